"""`rlgo play`"""

from pathlib import Path
from typing import Annotated

import typer

from rlgo.board.game import Game
from rlgo.board.handicap import free_handicap
from rlgo.board.notation import parse_colour
from rlgo.board.rules import rules_named
from rlgo.cli.options import PlayerOptions, with_player_options


@with_player_options
def command(
    options: PlayerOptions,
    size: Annotated[int, typer.Option(metavar="N", help="From 2 to 19.")] = 9,
    komi: Annotated[
        float | None, typer.Option(metavar="K", help="7.5 by default, or 0.5 with a handicap.")
    ] = None,
    colour: Annotated[
        str, typer.Option("--colour", "--color", metavar="black|white", help="Your stones.")
    ] = "black",
    handicap: Annotated[int, typer.Option(metavar="N", min=0, help="Stones for Black.")] = 0,
    sgf: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the game in this new file.")
    ] = None,
) -> None:
    """Play against the engine in the terminal."""
    from rlgo.player.terminal import TerminalGame

    if komi is None:
        komi = 0.5 if handicap else 7.5
    game = Game(size, komi, rules_named(options.rules))
    if handicap > 1:  # a handicap of one is the first move, with no komi
        game.place_handicap(free_handicap(size, handicap))
    TerminalGame(options.make_player(), game, parse_colour(colour), sgf).play()
