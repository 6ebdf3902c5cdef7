"""What a player makes of each position of a game, and which moves were mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rlgo.board.game import Game, Turn
from rlgo.board.notation import BLACK, Colour, Move, format_move, format_score
from rlgo.player.player import Player
from rlgo.review.transcript import Transcript


@dataclass(frozen=True)
class _Standards:
    # A point counts as this much win rate. Otherwise a decided game, or one with a handicap, would
    # have no mistakes.
    point: float = 0.01
    least_cost: float = 0.1  # below this, two short searches of one position may differ as much
    largest: int = 5  # as many as a graph can label
    variation: int = 8  # moves; later ones rest on very few simulations


_STANDARDS = _Standards()


@dataclass(frozen=True)
class Reading:
    """One position, valued for Black."""

    win_rate: float
    score: float
    colour: Colour  # the side to move
    best: tuple[Move, ...]  # the line that the player expects
    played: Turn | None  # the record's next move
    follows: bool  # whether the last move alone led here, with no set-up stones or skipped turn
    is_over: bool  # after two passes

    def __str__(self) -> str:
        return f"Black wins {self.win_rate:.0%}, {format_score(round(self.score, 1))}"


@dataclass(frozen=True)
class Mistake:
    number: int
    turn: Turn
    win_rate: float  # lost by the side that played it
    points: float
    better: tuple[Move, ...]

    @property
    def cost(self) -> float:
        return self.win_rate + _STANDARDS.point * self.points

    @property
    def name(self) -> str:
        return f"{self.turn.colour.letter} {format_move(self.turn.move)}"

    def __str__(self) -> str:
        change = f"{-self.win_rate:+z.0%}, {-self.points:+z.1f} points"
        return f"{self.name} is a mistake ({change}). Better: {format_line(self.better)}"


def format_line(moves: Sequence[Move]) -> str:
    return " ".join(map(format_move, moves))


def read_positions(player: Player, transcript: Transcript) -> Iterator[Reading]:
    """From the first position to the last. The short-term memory lasts throughout, as in play."""
    player.new_game()
    expected = None
    for game, turn in zip(transcript.games(), [*transcript.turns, None], strict=True):
        analysis, colour = player.analyze(game), game.to_move
        yield Reading(
            win_rate=analysis.win_rate if colour is BLACK else 1 - analysis.win_rate,
            score=colour.sign * analysis.score,
            colour=colour,
            best=_legal_part(game, analysis.candidates[0].variation[: _STANDARDS.variation]),
            played=turn,
            follows=(game.position.hash, colour) == expected,
            is_over=game.is_over,
        )
        if turn:
            expected = game.position.hash_after(*turn), colour.opponent


def find_mistakes(readings: Sequence[Reading]) -> list[Mistake]:
    """The moves that were not the player's choice, and after which their side stood worse."""
    mistakes = []
    for number, (before, after) in enumerate(pairwise(readings), 1):
        if (turn := before.played) and after.follows and turn.move != before.best[0]:
            win_rate = turn.colour.sign * (before.win_rate - after.win_rate)
            points = turn.colour.sign * (before.score - after.score)
            mistakes.append(Mistake(number, turn, win_rate, points, before.best))
    return [mistake for mistake in mistakes if mistake.cost >= _STANDARDS.least_cost]


def largest(mistakes: Sequence[Mistake]) -> list[Mistake]:
    return sorted(mistakes, key=lambda mistake: -mistake.cost)[: _STANDARDS.largest]


def _legal_part(game: Game, moves: Sequence[Move]) -> tuple[Move, ...]:
    """Simulations know only the simple ko, so a line may go on into a forbidden repetition."""
    game = game.copy()
    for count, move in enumerate(moves):
        if not game.is_legal(game.to_move, move):
            return tuple(moves[:count])
        game.play(game.to_move, move)
    return tuple(moves)
