import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

from rlgo.board.notation import Move, Point

@disjoint_base
class Position:
    def __init__(self, stones: ArrayLike) -> None: ...
    @property
    def size(self) -> int: ...
    @property
    def to_move(self) -> int: ...
    @property
    def passes(self) -> int:
        """How many alternating passes led up to this position."""
    @property
    def hash(self) -> int:
        """Of the stones alone."""
    @property
    def ko(self) -> Point | None:
        """Where the side to move may not recapture."""
    @property
    def removed(self) -> int:
        """How many stones the last move took off."""
    def at(self, point: Point) -> int: ...
    def stones(self) -> NDArray[np.uint8]: ...
    def area(self) -> NDArray[np.int8]:
        """Each point's owner if every stone lives: +1 for Black, −1 for White, or 0."""
    def chain(self, point: Point) -> list[Point]: ...
    def liberties(self, point: Point) -> list[Point]: ...
    def is_suicide(self, colour: int, point: Point) -> bool: ...
    def is_eye(self, colour: int, point: Point) -> bool: ...
    def hash_after(self, colour: int, move: Move) -> int: ...
    def with_turn(self, colour: int) -> Position:
        """The same stones with `colour` to move. A change of turn forgets ko and recent moves."""
    def after(self, colour: int, move: Move) -> Position:
        """The position after a move on an empty point. Ko and suicide go unchecked."""
