from typing import final

import numpy as np
from numpy.typing import NDArray

from rlgo.board.notation import Move
from rlgo.search.tree.batch import Batch
from rlgo.search.tree.tree import Tree

MOST_POSITIONS: int
"""That one call of `gather` adds to a batch."""

@final
class GumbelSearch:
    """Call `begin`; then, while `gather` is true, evaluate the batch and `absorb` it."""

    def __new__(cls, tree: Tree, seed: int) -> GumbelSearch: ...
    def begin(self, simulations: int, samples: bool) -> None:
        """With `samples` the move is drawn from the improved policy. Otherwise it is the best."""

    def gather(self, batch: Batch) -> bool: ...
    def absorb(self, batch: Batch) -> None: ...
    def conclude(self) -> tuple[Move, NDArray[np.float32], float]:
        """The move to play, the improved policy, and that policy's value for Black."""
