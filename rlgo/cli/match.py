"""rlgo match"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_ENGINE = "A GTP engine's command line, in quotes; or gnugo (level 10), or gnugo:LEVEL."


def command(
    a: Annotated[str, Argument(help=_ENGINE)],
    b: Annotated[str, Argument(help="Its opponent, likewise.")],
    games: Annotated[int, Option(min=1, help="More than last time extends the match.")] = 100,
    size: Annotated[int, Option(help="The board size, from 2 to 19.")] = 9,
    komi: Annotated[float | None, Option(show_default="7.5; with a handicap 0.5")] = None,
    out: Annotated[
        Path | None, Option(help="The folder for games and results.", show_default="under runs/")
    ] = None,
    rules: Annotated[
        str | None,
        Option(
            help="chinese, cgos, tromp-taylor, aga, new-zealand or japanese.",
            show_default="chinese, and the engines keep their own settings",
        ),
    ] = None,
    handicap: Annotated[int, Option(help="Stones for A, who then always takes Black.")] = 0,
    clock: Annotated[
        int | None, Option(min=1, max=10**6, help="Each side's seconds for a whole game.")
    ] = None,
    timeout: Annotated[
        float, Option(help="Seconds without a reply, after which an engine counts as hung.")
    ] = 120,
    opening_moves: Annotated[
        int | None,
        Option(min=0, help="Random moves that start a game.", show_default="4; 2 below 9×9"),
    ] = None,
    seed: Annotated[int, Option(help="Chooses the openings.")] = 0,
    parallel: Annotated[
        int | None, Option(min=1, max=4096, help="Games at a time.", show_default="one a core")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
    ] = None,
) -> None:
    """Play two GTP engines against each other. The same command again resumes."""
    from rlgo.arena.conditions import Conditions
    from rlgo.arena.engines import Engine
    from rlgo.arena.match import Match
    from rlgo.arena.report import summary
    from rlgo.board.rules import rules_named
    from rlgo.support.executors import open_workers

    told = rules_named(rules) if rules else None
    komi = komi if komi is not None else 0.5 if handicap else 7.5
    terms = Conditions(size, komi, told or Conditions.rules, handicap, clock, opening_moves, seed)
    match = Match(Engine(a, told, timeout), Engine(b, told, timeout), terms)
    folder = out or match.default_folder
    try:
        with open_workers(parallel, cluster) as workers:
            tally = match.run(games, folder, workers)
    except KeyboardInterrupt:
        print(f"Finished games are in {folder}. The same command resumes.", file=sys.stderr)
        raise
    print(f"{summary((a, b), tally)}Games and results are in {folder}")
