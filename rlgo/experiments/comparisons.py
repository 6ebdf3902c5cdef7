"""A measured value, beside what was published and what a correct run should give."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from rlgo.experiments.estimates import Estimate


@dataclass(frozen=True)
class Expected:
    """What a full run should measure. Where that differs from the publication, both are shown."""

    text: str
    admits: Callable[[float], bool]


def near(value: float, tolerance: float) -> Expected:
    return Expected(f"{value:g} ± {tolerance:g}", lambda x: abs(x - value) <= tolerance)


def near_percent(value: float, percent: float) -> Expected:
    return Expected(f"{value:g} ± {percent:g}%", near(value, value * percent / 100).admits)


def exactly(value: float) -> Expected:
    return Expected(f"{value:.4g}", lambda x: math.isclose(x, value))


def below(limit: float) -> Expected:
    return Expected(f"< {limit:g}", lambda x: x < limit)


def at_least(limit: float) -> Expected:
    return Expected(f"≥ {limit:g}", lambda x: x >= limit)


@dataclass(frozen=True)
class Comparison:
    quantity: str
    measured: Estimate
    expected: Expected | None = None
    published: str = ""
    yardstick: str = ""  # a limit or a baseline that gives the value its scale
    places: int = 3  # decimal places worth showing

    @property
    def holds(self) -> bool | None:
        return self.expected.admits(self.measured.value) if self.expected else None

    @property
    def value_text(self) -> str:
        return f"{self.measured.value:z.{self.places}f}"

    @property
    def interval_text(self) -> str:
        low, high = self.measured.low, self.measured.high
        return "" if math.isnan(low) else f"{low:z.{self.places}f} to {high:z.{self.places}f}"
