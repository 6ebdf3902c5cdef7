from collections.abc import Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

from rlgo.board.board import Position
from rlgo.board.notation import Move
from rlgo.memory.network import Evaluator
from rlgo.search.tree.batch import Batch
from rlgo.search.tree.branch import Branch
from rlgo.search.tree.cache import Cache
from rlgo.search.tree.nodes import Pool
from rlgo.search.tree.settings import TreeSettings
from rlgo.search.tree.tracking import Tracker

@final
class Tree:
    def __new__(cls, cache: Cache, settings: TreeSettings, seed: int) -> Tree:
        """Trees may share a cache if they share an evaluator and a thread."""
    @property
    def size(self) -> int: ...
    @property
    def pool(self) -> Pool: ...
    @property
    def tracker(self) -> Tracker: ...
    @property
    def evaluations(self) -> int: ...
    def start(self, positions: Iterable[Position], komi: float, situational: bool = False) -> None:
        """Drop the tree and turn to a game, whose last position becomes the root."""
    def advance(self, position: Position) -> None:
        """Go on to the game's next position, keeping the subtree that is already there."""
    def open_root(self, answer: NDArray[np.float32], moves: Iterable[Move]) -> None:
        """Give the root the network's `answer` for it, and exactly these moves."""
    def simulate(self, batch: Batch, evaluator: Evaluator, simulations: int) -> None: ...
    def summary(self) -> Branch: ...
    def branches(self) -> list[Branch]:
        """One for each of the root's moves that has a visit."""
    def priors(self) -> dict[Move, float]: ...
    def certainty(self) -> float:
        """The mean magnitude of `ownership`."""
    def ownership(self) -> NDArray[np.float32]:
        """The network's mean opinion over the latest simulations, from Black's side."""
