"""The shapes player's long-term memory: shared weights on local shapes, and their file."""

import functools
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlgo.features.shapes import Shapes
from rlgo.features.sharing import Sharing, share
from rlgo.support.errors import RlgoError
from rlgo.support.files import load_arrays, save_arrays
from rlgo.weights import FOLDER

type Table = NDArray[np.float32]

_KIND, _VERSION = "shape weights", 1
_LARGEST_WEIGHT = 1000  # in logits; training stays below 10


class LongTermMemory:
    """Each feature adds the weights of its two `slots` to the logit."""

    def __init__(self, shapes: Shapes, sharing: Sharing = Sharing.BOTH) -> None:
        self.shapes, self.sharing = shapes, sharing
        self.slots = share(shapes, sharing)
        # Slot 0 is in the middle, and each weight is mirrored by its negative.
        self.signed: Table = np.zeros(2 * int(np.abs(self.slots).max()) + 1, np.float32)
        self.notes: Mapping[str, Any] = {}  # JSON values that travel with the file

    @property
    def weights(self) -> Table:
        """A copy of the weights of slots 0 and up."""
        return self.signed[len(self.signed) // 2 :].copy()

    @weights.setter
    def weights(self, weights: Table) -> None:
        self.signed[:] = np.concatenate([-weights[:0:-1], [0], weights[1:]])

    def save(self, path: Path) -> None:
        facts = {
            "size": self.shapes.size,
            "rectangles": self.shapes.rectangles,
            "sharing": self.sharing,
            "notes": self.notes,
        }
        save_arrays(path, _KIND, _VERSION, {"weights": self.weights}, facts)

    @classmethod
    def load(cls, path: Path) -> LongTermMemory:
        if path.suffix == ".onnx" and path.exists():
            raise RlgoError(f"{path} is a network for the deep player, not {_KIND}")
        arrays, facts = load_arrays(path, _KIND, _VERSION)
        try:
            memory = cls(Shapes(facts["size"], facts["rectangles"]), Sharing(facts["sharing"]))
            memory.notes, weights = dict(facts["notes"]), arrays["weights"].astype(np.float32)
        except (KeyError, TypeError, ValueError) as error:
            raise RlgoError(f"{path} is damaged: its header makes no sense") from error
        if weights.shape != memory.weights.shape or not (np.abs(weights) < _LARGEST_WEIGHT).all():
            raise RlgoError(f"{path} is damaged: its weights are too few, too many or too large")
        memory.weights = weights
        return memory

    def located(self, shapes: Shapes) -> Table:
        """One weight for each feature of `shapes` and each side to move, with nothing shared.

        On another board size a window takes the weights of the one that is as far from the nearest
        edges, or as near to that as there is. Windows that this memory lacks get zeros.
        """
        by_slot = np.roll(self.signed, len(self.signed) // 2 + 1)  # negative slots from the end
        own = by_slot[self.slots[:, 0]] + by_slot[self.slots[:, 1]]
        firsts = {(corner, sides): first for first, corner, sides in self.shapes.windows()}
        table = np.zeros(len(shapes) + 2, np.float32)
        table[-2:] = own[-2:]
        for first, (row, column), (height, width) in shapes.windows():
            rows = _counterparts(row, shapes.size - height, self.shapes.size - height)
            columns = _counterparts(column, shapes.size - width, self.shapes.size - width)
            count, share_of_each = 3 ** (height * width), 1 / (len(rows) * len(columns))
            for corner in itertools.product(rows, columns):
                if (source := firsts.get((corner, (height, width)))) is not None:
                    table[first : first + count] += share_of_each * own[source : source + count]
        return table


def _counterparts(place: int, last: int, other_last: int) -> list[int]:
    """The places from 0 to `other_last` that match one from 0 to `last`: two, for the middle."""
    inset = min(place, last - place, other_last // 2)
    return [inset] * (2 * place <= last) + [other_last - inset] * (2 * place >= last)


@functools.cache
def _shipped(size: int) -> LongTermMemory:
    return LongTermMemory.load(FOLDER / f"shapes-{size}x{size}.npz")


def shipped_for(size: int) -> LongTermMemory:
    """The shipped memory that suits a board best. It is shared, so leave it unchanged."""
    return _shipped(5 if size <= 6 else 9)
