from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from rlgo.board.board import Position
from rlgo.board.notation import Point

SQUARES: tuple[tuple[int, int], ...]

@disjoint_base
class Shapes:
    def __init__(self, size: int, rectangles: Iterable[tuple[int, int]] = ...) -> None: ...
    @property
    def size(self) -> int: ...
    @property
    def rectangles(self) -> tuple[tuple[int, int], ...]: ...
    def __len__(self) -> int:
        """The number of features."""
    def windows(self) -> list[tuple[int, Point, tuple[int, int]]]:
        """Each window's first feature, bottom left point and (height, width), in index order."""
    def active(self, position: Position, over: Point | None = None) -> NDArray[np.intc]:
        """The active feature of every window, or of those `over` one point."""
