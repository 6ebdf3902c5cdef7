"""One position three times: the long-term memory's view, the short-term's changes, ownership."""

from pathlib import Path

import numpy as np

from rlgo.board.notation import format_move, format_score
from rlgo.player.endgame import Verdict
from rlgo.player.player import Player
from rlgo.review import diagram
from rlgo.review.transcript import Transcript
from rlgo.search.base import Beliefs, Grid
from rlgo.support.figures import figure


def draw_memories(path: Path, player: Player, transcript: Transcript, number: int) -> str:
    """Search the position before move `number` and draw it. Returns the figure's heading."""
    game = transcript.before(number)
    analysis, beliefs = player.analyze(game), player.search.beliefs()
    mover, choice = game.to_move.name.title(), analysis.candidates[0].move
    instinct = diagram.favourite(beliefs.long_term)
    lead = format_score(round(game.to_move.sign * analysis.score, 1))
    outlook = f"{mover} wins {analysis.win_rate:.0%}, {lead}"
    heading = f"Move {number}, {mover} to play"
    if number <= len(transcript.turns):
        heading += f" (in the game: {format_move(transcript.turns[number - 1].move)})"

    side = diagram.board_inches(game.size)
    with figure(path, columns=3, inches=(side, side + 1.05)) as (long_term, short_term, owners):
        long_term.figure.suptitle(heading, fontweight="bold")
        verdict = f"It prefers {format_move(instinct)}" if instinct else "It has no preference"
        caption = f"{mover}'s win rate after each move, in %\n{verdict}"
        diagram.draw_board(long_term, game.position, "What the long-term memory believes", caption)
        diagram.draw_values(long_term, beliefs.long_term)
        diagram.ring(long_term, instinct)

        shift, changes = split_changes(beliefs)
        common = f", after {100 * shift:+.0f} overall" if round(100 * shift) else ""
        verdict = f"{analysis.simulations:,} simulations prefer {format_move(choice)}"
        caption = f"Added to the win rate{common.replace('-', '−')}\n{verdict}"
        diagram.draw_board(short_term, game.position, "What the short-term memory changed", caption)
        diagram.draw_values(short_term, changes, signed=True)
        diagram.ring(short_term, choice)

        caption = f"The larger the square, the surer\n{outlook}"
        diagram.draw_board(owners, game.position, "Who will own each point", caption)
        diagram.draw_ownership(owners, Verdict(game, analysis.ownership).ownership)
    return f"{heading}. {verdict}: {outlook}."


def split_changes(beliefs: Beliefs) -> tuple[float, Grid]:
    """What tracking added to the win rate of the position as a whole, and then to each move's.

    The first would hide the second. It multiplies all odds alike, because memories add as logits.
    """
    both = beliefs.long_term + beliefs.short_term
    long_term_odds = _odds(beliefs.long_term)
    odds = long_term_odds * diagram.median(_odds(both) / long_term_odds)
    shifted = odds / (1 + odds)
    return diagram.median(shifted - beliefs.long_term), both - shifted


def _odds(win_rates: Grid) -> Grid:
    uncertain = np.clip(win_rates, 1e-5, 1 - 1e-5)
    return uncertain / (1 - uncertain)
