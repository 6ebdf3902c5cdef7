"""Gathers the commands, and turns every expected failure into one line."""

import sys

import typer

from rlgo.cli import analyze, bench, cgos, experiment, gtp, match, play, train_deep, train_shapes
from rlgo.support.errors import RlgoError

app = typer.Typer(
    help="A Go engine with two memories: one converges offline, one tracks the current game.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("gtp")(gtp.command)
app.command("play")(play.command)
app.command("cgos")(cgos.command)
app.command("match")(match.command)
app.command("analyze")(analyze.command)
app.command("experiment")(experiment.command)
app.command("bench")(bench.command)

train = typer.Typer(no_args_is_help=True, help="Train a long-term memory by self-play.")
train.command("deep")(train_deep.command)
train.command("shapes")(train_shapes.command)
app.add_typer(train, name="train")


def main() -> None:
    try:
        app(prog_name="rlgo")
    except (RlgoError, OSError) as error:
        sys.exit(f"rlgo: {error}")
