"""A game: the board with its history, under a rule set and a komi."""

import copy
import itertools
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from rlgo.board.board import Position
from rlgo.board.notation import BLACK, WHITE, Colour, Move, Point, format_move
from rlgo.board.rules import CGOS, Ko, Rules
from rlgo.support.errors import RlgoError

MIN_SIZE, MAX_SIZE = 2, 19
MAX_KOMI = 1000  # far past the point at which komi alone decides any game


class IllegalMoveError(RlgoError):
    pass


class Turn(NamedTuple):
    colour: Colour
    move: Move


class _State(NamedTuple):
    position: Position
    turn: Turn | None  # what led here; None at the start and after set-up stones
    placed: int  # Black's stones less White's, ever put on the board


def check_size(size: int) -> int:
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise RlgoError(f"the board size must be from {MIN_SIZE} to {MAX_SIZE}")
    return size


def check_komi(komi: float) -> float:
    if not abs(komi) <= MAX_KOMI:
        raise RlgoError(f"komi must be a number from -{MAX_KOMI} to {MAX_KOMI}")
    return float(komi)


class Game:
    """Either colour may move at any time, and play may go on after two passes.

    A call that raises leaves the game as it was.
    """

    def __init__(self, size: int = 9, komi: float = 7.5, rules: Rules = CGOS) -> None:
        self.size = check_size(size)
        self.komi = komi
        self.rules = rules
        self.declared_handicap = 0
        self._states = [_State(Position(np.zeros((size, size))), None, 0)]
        self._seen = Counter([(self.position.hash, self.position.to_move)])

    def copy(self) -> Game:
        twin = copy.copy(self)
        twin._states, twin._seen = self._states.copy(), self._seen.copy()
        return twin

    @property
    def komi(self) -> float:
        return self._komi

    @komi.setter
    def komi(self, komi: float) -> None:
        self._komi = check_komi(komi)

    @property
    def position(self) -> Position:
        return self._states[-1].position

    @property
    def positions(self) -> list[Position]:
        """Every position so far, the current one last."""
        return [state.position for state in self._states]

    @property
    def turns(self) -> list[Turn]:
        return [state.turn for state in self._states if state.turn]

    @property
    def to_move(self) -> Colour:
        return Colour(self.position.to_move)

    @property
    def is_over(self) -> bool:
        return self.position.passes >= 2

    @property
    def handicap(self) -> int:
        """As declared, or else the run of black moves that opens the game, as some servers send."""
        if self.declared_handicap:
            return self.declared_handicap
        turns = (state.turn for state in itertools.islice(self._states, 1, None))
        run = itertools.takewhile(lambda turn: turn and turn.colour is BLACK and turn.move, turns)
        stones = sum(1 for _ in run)
        return stones if stones >= 2 else 0

    def points(self) -> list[Point]:
        return [(row, column) for row in range(self.size) for column in range(self.size)]

    def is_legal(self, colour: Colour, move: Move) -> bool:
        return self._objection(colour, move, superko=True) is None

    def legal_moves(self, colour: Colour) -> list[Move]:
        """Every legal move, the pass last."""
        return [move for move in [*self.points(), None] if self.is_legal(colour, move)]

    def play(self, colour: Colour, move: Move, *, superko: bool = True) -> None:
        """Play a move. With `superko` off, a repetition longer than a simple ko is accepted."""
        if objection := self._objection(colour, move, superko):
            raise IllegalMoveError(f"{colour.letter} {format_move(move)} {objection}")
        placed = self._states[-1].placed + (colour.sign if move else 0)
        self._push(_State(self.position.after(colour, move), Turn(colour, move), placed))

    def undo(self) -> None:
        """Take back one move. Set-up and handicap stones are not moves."""
        if self._states[-1].turn is None:
            raise RlgoError("cannot undo")
        position = self._states.pop().position
        self._seen[position.hash, position.to_move] -= 1

    def set_up(
        self,
        black: Iterable[Point] = (),
        white: Iterable[Point] = (),
        empty: Iterable[Point] = (),
        to_move: Colour | None = None,
    ) -> None:
        """Edit the board directly, as a problem diagram does."""
        stones = self.position.stones()
        before = _balance(self.position)
        for points, content in ((empty, 0), (black, BLACK), (white, WHITE)):
            for point in points:
                self._check_on_board(point)
                stones[point] = content
        try:
            position = Position(stones).with_turn(to_move or self.to_move)
        except ValueError as error:
            raise RlgoError(f"impossible set-up stones: {error}") from None
        self._push(_State(position, None, self._states[-1].placed + _balance(position) - before))

    def place_handicap(self, points: Collection[Point]) -> None:
        if self.position.stones().any():
            raise RlgoError("board not empty")
        if not 2 <= len(set(points)) == len(points) < self.size**2:
            raise RlgoError("bad vertex list")
        self.set_up(black=points, to_move=WHITE)
        self.declared_handicap = len(points)

    @property
    def area_komi(self) -> float:
        """All that White adds to a count by area, so that a search needs no other kind of count."""
        if self.rules.counts_territory:
            # Territory and prisoners come to the area less every stone that was ever placed.
            return self.komi + self._states[-1].placed
        return self.komi + self.rules.compensation(self.handicap)

    def score(self, dead: Iterable[Point] = ()) -> float:
        """Black's lead once the `dead` stones are taken off."""
        stones = self.position.stones()
        for point in dead:
            stones[point] = 0
        return int(Position(stones).area().sum()) - self.area_komi

    def _push(self, state: _State) -> None:
        self._states.append(state)
        self._seen[state.position.hash, state.position.to_move] += 1

    def _check_on_board(self, point: Point) -> None:
        if not (0 <= point[0] < self.size and 0 <= point[1] < self.size):
            raise RlgoError(f"{point} is off the {self.size}x{self.size} board")

    def _objection(self, colour: Colour, move: Move, superko: bool) -> str | None:
        if move is None:
            return None
        self._check_on_board(move)
        position = self.position
        if position.at(move):
            return "is on an occupied point"
        if move == position.ko and colour == position.to_move:
            return "retakes a ko at once"
        after = position.hash_after(colour, move)
        if position.is_suicide(colour, move) and (not self.rules.suicide or after == position.hash):
            return "is suicide"
        if superko and self._repeats(after, colour.opponent):
            return "repeats an earlier position"
        return None

    def _repeats(self, stones_hash: int, to_move: Colour) -> bool:
        if self.rules.ko is Ko.SIMPLE:
            return False
        turns = (BLACK, WHITE) if self.rules.ko is Ko.POSITIONAL else (to_move,)
        return any(self._seen.get((stones_hash, turn)) for turn in turns)


def _balance(position: Position) -> int:
    stones = position.stones()
    return int((stones == BLACK).sum() - (stones == WHITE).sum())
