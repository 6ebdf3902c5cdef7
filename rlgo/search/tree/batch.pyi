from typing import final

import numpy as np
from numpy.typing import NDArray

from rlgo.board.board import Position
from rlgo.memory.network import Evaluator

@final
class Batch:
    def __new__(cls, size: int, capacity: int) -> Batch: ...
    @property
    def size(self) -> int: ...
    @property
    def capacity(self) -> int: ...
    @property
    def count(self) -> int: ...
    def put(self, position: Position, komi: float, symmetry: int = 0) -> None: ...
    def evaluate(self, evaluator: Evaluator) -> NDArray[np.float32]:
        """An answer for each position, as batch.pxd lays it out. The next call overwrites them."""
    def clear(self) -> None: ...

def split_answers(answers: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Black's value logits, and Black's leads by area."""
