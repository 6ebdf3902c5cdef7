"""`rlgo analyze`"""

from pathlib import Path
from typing import Annotated

import typer

from rlgo.board.rules import rules_named
from rlgo.cli.options import PlayerOptions, with_player_options


@with_player_options
def command(
    options: PlayerOptions,
    context: typer.Context,
    record: Annotated[Path, typer.Argument(metavar="GAME.sgf", help="It is never changed.")],
    move: Annotated[
        int | None,
        typer.Option(metavar="N", help="Only draw what each memory makes of this move's position."),
    ] = None,
    komi: Annotated[
        float | None, typer.Option(metavar="K", help="In place of the record's.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")] = Path(
        "runs/analysis"
    ),
) -> None:
    """Review a game: a win-rate graph, and a copy with comments and better variations.

    The record's own rules apply unless --rules is given.
    """
    from rlgo.review.report import review_game, review_move
    from rlgo.review.transcript import Transcript

    source = context.get_parameter_source("rules")
    rules = rules_named(options.rules) if source and source.name == "COMMANDLINE" else None
    transcript, player = Transcript(record, rules, komi), options.make_player()
    player.search.check_size(transcript.size)
    if move is None:
        options.rules = transcript.before(1).rules.name
        review_game(player, transcript, out, str(options))
    else:
        review_move(player, transcript, out, move)
