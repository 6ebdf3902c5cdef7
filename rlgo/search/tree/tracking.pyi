from collections.abc import Collection
from typing import final

from rlgo.board.board import Position
from rlgo.memory.short_term import ShortTermMemory

@final
class Tracker:
    """With no rectangles it corrects nothing, which leaves the long-term memory alone."""

    def __new__(
        cls, size: int, rectangles: Collection[tuple[int, int]], step_size: float, megabytes: float
    ) -> Tracker: ...
    @property
    def memory(self) -> ShortTermMemory: ...
    def correction(self, position: Position) -> float:
        """What the memory adds to the network's logit for Black."""
