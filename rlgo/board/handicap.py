"""Where handicap stones go."""

import numpy as np

from rlgo.board.notation import Point
from rlgo.support.errors import RlgoError


def most_fixed_stones(size: int) -> int:
    if size < 7:
        return 0
    return 9 if size % 2 and size > 7 else 4


def fixed_handicap(size: int, count: int) -> list[Point]:
    """The placement that GTP 2 prescribes."""
    if not 2 <= count <= most_fixed_stones(size):
        raise RlgoError("invalid number of stones")
    low = 3 if size >= 13 else 2
    middle, high = size // 2, size - 1 - low
    corners = [(low, low), (high, high), (high, low), (low, high)]
    sides = [(middle, low), (middle, high), (low, middle), (high, middle)]
    if count > 4 and count % 2:
        return [*(corners + sides)[: count - 1], (middle, middle)]
    return (corners + sides)[:count]


def free_handicap(size: int, count: int) -> list[Point]:
    """The fixed stones as far as they go, and then each stone where there is most room."""
    if not 2 <= count < size**2:
        raise RlgoError("invalid number of stones")
    fixed = min(count, most_fixed_stones(size))
    stones = fixed_handicap(size, fixed) if fixed else []
    rows, columns = np.indices((size, size))
    line = np.minimum.reduce([rows, columns, size - 1 - rows, size - 1 - columns]) + 1
    room = 1.5 * line  # the edge crowds a stone less than another stone does
    for index in range(count):
        if index == len(stones):
            stones.append(divmod(int(room.argmax()), size))
        row, column = stones[index]
        room = np.minimum(room, np.hypot(rows - row, columns - column))
    return stones
