"""Measured values with their 95% intervals."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float = math.nan  # with no interval, the value is exact or comes from a single run
    high: float = math.nan


def standard_error(runs: ArrayLike) -> NDArray[np.float64]:
    """Of the mean over the first axis."""
    values = np.asarray(runs, dtype=float)
    return np.asarray(values.std(axis=0, ddof=1) / math.sqrt(len(values)))


def mean(runs: ArrayLike, low: float = -math.inf, high: float = math.inf) -> Estimate:
    """The mean of independent runs, with Student's interval kept from `low` to `high`."""
    values = np.asarray(runs, dtype=float)
    centre = float(values.mean())
    if len(values) < 2:
        return Estimate(centre)
    margin = _student_quantile(len(values) - 1) * float(standard_error(values))
    return Estimate(centre, max(centre - margin, low), min(centre + margin, high))


def bootstrap(statistic: Callable[[NDArray[Any]], float], runs: ArrayLike) -> Estimate:
    """A statistic of the means over the first axis, such as a ratio or the best setting."""
    values = np.asarray(runs)
    picks = np.random.default_rng(0).integers(len(values), size=(_RESAMPLES, len(values)))
    spread = [statistic(values[pick].mean(axis=0)) for pick in picks]
    low, high = np.quantile(spread, [0.025, 0.975], method="nearest")
    return Estimate(float(statistic(values.mean(axis=0))), float(low), float(high))


def _student_quantile(freedom: int) -> float:
    """The 97.5% point. Written as t = √ν tan θ, the density of θ is cos(θ) to the power ν − 1."""
    edges = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))
