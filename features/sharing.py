"""Which located features share a long-term weight (Koop 2008, section 2.4).

A feature's *slot* is the index of its weight, negated where the feature is the colour inverse of
the one that the weight stands for. A shape that is its own inverse favours neither side: it gets
slot 0, which holds no weight.
"""

import functools
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from rlgo.features.shapes import Shapes

type Slots = NDArray[np.int32]
_Cells = tuple[int, ...]  # a window's points, or its digits, in some order


class Sharing(StrEnum):
    BOTH = "both"
    DEPENDENT = "dependent"  # on location: equal under the board's eight symmetries
    INDEPENDENT = "independent"  # of location: equal anywhere
    NONE = "none"


def share(shapes: Shapes, sharing: Sharing) -> Slots:
    """Two slots for each feature, and then for each side to move.

    The first is location-dependent and the second location-independent.
    """
    slots = np.zeros((len(shapes) + 2, 2), np.int32)
    if sharing is Sharing.NONE:
        slots[:, 0] = np.arange(1, len(slots) + 1)
        return slots
    slots[-2:, 0] = 1, 2
    used = 2
    for column, kind in enumerate((Sharing.DEPENDENT, Sharing.INDEPENDENT)):
        if sharing in (kind, Sharing.BOTH):
            used = _number(shapes, slots[:, column], used, located=kind is Sharing.DEPENDENT)
    return slots


def _number(shapes: Shapes, slots: Slots, used: int, *, located: bool) -> int:
    """Fill `slots` with numbers after `used`, and return the last."""
    offsets: dict[_Cells, int] = {}
    for first, corner, rectangle in shapes.windows():
        images = _images(shapes.size, corner, rectangle, located)
        # Windows share if their lowest images are the same points.
        home = min(tuple(sorted(image)) for image in images)
        orders = {tuple(map(home.index, image)) for image in images if set(image) == set(home)}
        classes = _classes(frozenset(orders))
        if home not in offsets:
            offsets[home] = used
            used += int(np.abs(classes).max())
        slots[first : first + len(classes)] = classes + np.sign(classes) * offsets[home]
    return used


def _images(
    size: int, corner: tuple[int, int], rectangle: tuple[int, int], located: bool
) -> list[_Cells]:
    """Where each of the eight symmetries takes a window's points, as numbers."""
    points = np.indices(rectangle).reshape(2, -1) + np.array(corner)[:, None]
    images = []
    for rows, columns in (points, points[::-1]):
        for r in (rows, size - 1 - rows):
            for c in (columns, size - 1 - columns):
                image = r * size + c
                images.append(tuple((image if located else image - image.min()).tolist()))
    return images


@functools.lru_cache(maxsize=64)
def _classes(orders: frozenset[_Cells]) -> Slots:
    """Number a window's arrangements from 1, with signs. Each order moves digit i to order[i]."""
    cells = len(next(iter(orders)))
    digits = np.indices((3,) * cells, np.int8).reshape(cells, -1)[::-1]
    places = 3 ** np.array(list(orders), np.float32)  # floats are exact here, and multiply faster
    lowest = (places @ digits).min(axis=0).astype(np.int32)
    lowest_inverse = (places @ (-digits % 3)).min(axis=0).astype(np.int32)
    sign, representative = np.sign(lowest_inverse - lowest), np.minimum(lowest, lowest_inverse)
    has_weight = np.zeros(len(sign), bool)
    has_weight[representative[sign != 0]] = True
    classes: Slots = sign * np.cumsum(has_weight, dtype=np.int32)[representative]
    return classes
