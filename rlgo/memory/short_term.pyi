import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

@disjoint_base
class ShortTermMemory:
    def __init__(self, count: int, baseline: NDArray[np.float32] | None = None) -> None: ...
    @property
    def table(self) -> NDArray[np.float32]:
        """The baseline plus all that has been learned."""
    @property
    def baseline(self) -> NDArray[np.float32] | np.float32: ...
    def clear(self) -> None: ...
    def decay(self, kept: float) -> None:
        """Keep that fraction of what has been learned: the thesis's transience, ψ."""
