from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from rlgo.board.board import Position
from rlgo.board.notation import Move
from rlgo.features.shapes import Shapes
from rlgo.features.sharing import Slots
from rlgo.memory.long_term import Table
from rlgo.search.shapes_settings import SelfPlaySettings

@disjoint_base
class SelfPlay:
    def __init__(
        self,
        shapes: Shapes,
        table: Table,
        settings: SelfPlaySettings,
        seed: int,
        slots: Slots | None = None,
    ) -> None:
        """`table` has a weight for each feature and each side to move, or else is `signed`."""
    @property
    def games(self) -> int:
        """Played since `start_from`."""
    @property
    def earnest(self) -> dict[str, float]:
        """The `games`, `wins` and total `lead` of those whose first move was not a random one."""
    def start_from(self, position: Position, komi: float, openings: Iterable[Move] = ()) -> None:
        """With `openings`, every game's first move is one of them."""
    def play(self, games: int, step_scale: float = 1.0) -> None:
        """Play and learn, without the GIL, with the step size multiplied by `step_scale`."""
    def duel(self, games: int) -> float:
        """The share that greedy play wins against the default policy, taking colours in turn."""
    def values(self, table: Table) -> NDArray[np.float64]:
        """The mover's logit after each opening, by a table of located weights."""
    def results(self) -> NDArray[np.float64]:
        """A column for each opening: its games, their wins and total lead, its mean gain times
        the earnest games, and its best reply's mean gain times all the games played. Several
        threads' results can be added."""
    def ownership(self) -> NDArray[np.int64]:
        """How often each point ended an earnest game as Black's, less how often as White's."""
    def variation(self, opening: int, length: int) -> tuple[Move, ...]:
        """The opening with that index, and greedy play after it."""
    def moves(self) -> tuple[Move, ...]:
        """Those of the game that `play` has just finished."""
