"""What the search has found out about one node, for Python to read."""

from typing import NamedTuple

from rlgo.board.notation import Move


class Branch(NamedTuple):
    """Everything is from the side to move at the root."""

    variation: tuple[Move, ...]  # the most visited line; empty for the root itself
    visits: int
    prior: float
    value: float  # from −1 to +1
    variance: float  # of the values that it is the mean of
    score: float  # komi included
    utility: float  # the blend of value and score that the search maximises
