"""Checks on what callers pass in. The compiled loops trust whatever has come through here."""

import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlgo.support.errors import RlgoError

type Floats = NDArray[np.float64]
type Flags = NDArray[np.bool_]
type Codes = NDArray[np.int32]

LARGEST = 1e30
"""No feature or weight exceeds this, so that a product of several of them is still finite."""


def number(
    name: str, value: object, low: float = 0, high: float = math.inf, *, strict: bool = False
) -> float:
    """A finite number from `low` to `high`, or with `strict` between them."""
    if isinstance(value, numbers.Real):
        real = float(value)
        if math.isfinite(real) and (low < real < high if strict else low <= real <= high):
            return real
    above, below = ("above", "below") if strict else ("at least", "at most")
    ceiling = f" and {below} {high:g}" if high < math.inf else ""
    raise RlgoError(f"{name} must be a finite number {above} {low:g}{ceiling}, not {value!r}")


def whole(name: str, value: object, low: int = 0) -> int:
    if not isinstance(value, int | np.integer) or value < low:
        raise RlgoError(f"{name} must be a whole number of at least {low}, not {value!r}")
    return int(value)


def array(name: str, values: ArrayLike, kinds: str = "biuf", noun: str = "numbers") -> NDArray[Any]:
    """`values` as an array of one of NumPy's `kinds`. Nothing is coerced, so nothing is lost."""
    try:
        result = np.asarray(values)
    except ValueError:
        raise RlgoError(f"{name} must have rows of one length") from None
    if result.size and result.dtype.kind not in kinds:
        raise RlgoError(f"{name} must hold {noun}, not {result.dtype.name} values")
    if np.ma.is_masked(values):
        raise RlgoError(f"{name} must have no masked values")
    return result


def floats(name: str, values: ArrayLike, low: float = -LARGEST, high: float = LARGEST) -> Floats:
    result = np.asarray(array(name, values), dtype=np.float64, order="C")
    # A NaN makes both comparisons false.
    if result.size and not (result.min() >= low and result.max() <= high):
        bad = result[~((result >= low) & (result <= high))][0]
        raise RlgoError(f"{name} must be finite and from {low:g} to {high:g}, but one is {bad:g}")
    return result


def flags(name: str, values: ArrayLike) -> Flags:
    return np.asarray(array(name, values, "b", "True or False"), dtype=np.bool_, order="C")


def codes(name: str, values: ArrayLike, count: int) -> Codes:
    """A read-only copy of a sequence of indices below `count`."""
    given = array(name, values, "biu", "whole numbers")
    shape(name, given, (given.size,))
    if given.size and not (given.min() >= 0 and given.max() < count):
        raise RlgoError(f"{name} must be numbered from 0 to {count - 1}")
    result = given.astype(np.int32)
    result.flags.writeable = False
    return result


def shape(name: str, values: NDArray[Any], expected: tuple[int, ...]) -> None:
    if values.shape != expected:
        raise RlgoError(f"{name} must have shape {expected}, not {values.shape}")


def generator(seed: int | None) -> np.random.Generator:
    return np.random.default_rng(None if seed is None else whole("seed", seed))
