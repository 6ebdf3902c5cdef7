"""Gathers the commands, and turns every expected failure into one line."""

import importlib
import pkgutil
import sys
from pathlib import Path

import typer

from rlgo.support.errors import RlgoError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
train = typer.Typer(no_args_is_help=True, help="Train a long-term memory by self-play.")
app.add_typer(train, name="train")


@app.callback()
def _describe() -> None:
    """A Go engine with two memories: one converges offline, one tracks the current game."""


for _module in pkgutil.iter_modules([str(Path(__file__).parent)]):
    if _module.name != "app":
        _command = getattr(importlib.import_module(f"rlgo.cli.{_module.name}"), "command", None)
        if _command:
            _group = train if _module.name.startswith("train_") else app
            _group.command(_module.name.removeprefix("train_"))(_command)


def main() -> None:
    try:
        app(prog_name="rlgo")
    except (RlgoError, OSError) as error:
        sys.exit(f"rlgo: {error}")
