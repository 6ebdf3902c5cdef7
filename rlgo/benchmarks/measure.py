"""What every benchmark reports, and how it counts."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    unit: str
    note: str = ""  # usually a ratio to a yardstick measured in the same run


def rate(
    work: Callable[[], int], seconds: float, clock: Callable[[], float] = time.process_time
) -> float:
    """Items a second, where each call of `work` returns how many it did. The first call warms up.

    The default clock is CPU time, which other programs disturb least.
    """
    work()
    start, done = clock(), 0
    while (elapsed := clock() - start) < seconds:
        done += work()
    return done / elapsed
