"""What every benchmark reports, and how it counts."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    unit: str
    note: str = ""  # usually a ratio to a yardstick measured in the same run


type Work = Callable[[], int]
"""Returns how many items it did."""
type Clock = Callable[[], float]


def rates(works: Sequence[Work], seconds: float, clock: Clock = time.process_time) -> list[float]:
    """Items a second, for each of `works`. Its first call warms it up.

    They take turns, so that their ratios hold on a machine whose speed drifts. The default clock is
    CPU time, which other programs disturb least.
    """
    for work in works:
        work()
    spent, done = [0.0] * len(works), [0] * len(works)
    while (least := min(spent)) < seconds:
        turn, start = spent.index(least), clock()
        done[turn] += works[turn]()
        spent[turn] += clock() - start
    return [items / elapsed for items, elapsed in zip(done, spent, strict=True)]


def rate(work: Work, seconds: float, clock: Clock = time.process_time) -> float:
    return rates([work], seconds, clock)[0]
