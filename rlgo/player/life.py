"""What the stones alone say about life and death, with no search."""

import functools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rlgo.board.board import Position
from rlgo.board.notation import BLACK, WHITE, Colour, Point

type Mask = NDArray[np.bool_]

# The shapes of four stones or more that leave one eye when they are captured, each known by how
# many neighbours its stones have: square, pyramid, bulky five, crossed five and rabbity six.
_KILLING_SHAPES = {(2, 2, 2, 2), (1, 1, 1, 3), (1, 2, 2, 2, 3), (1, 1, 1, 1, 4), (1, 1, 2, 2, 2, 4)}


def points_of(mask: Mask) -> list[Point]:
    rows, columns = mask.nonzero()
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def neighbour_counts(mask: Mask) -> NDArray[np.int8]:
    """For each point, how many of its neighbours are in `mask`."""
    counts = np.zeros(mask.shape, np.int8)
    counts[1:] += mask[:-1]
    counts[:-1] += mask[1:]
    counts[:, 1:] += mask[:, :-1]
    counts[:, :-1] += mask[:, 1:]
    return counts


def beside(mask: Mask) -> Mask:
    return neighbour_counts(mask) > 0


def chains(position: Position) -> Iterator[list[Point]]:
    seen: set[Point] = set()
    for point in points_of(position.stones() != 0):
        if point not in seen:
            chain = position.chain(point)
            seen.update(chain)
            yield chain


def self_atari(position: Position, colour: Colour, point: Point) -> list[Point]:
    """The stones that this move, capturing nothing, would leave with one liberty."""
    after = position.after(colour, point)
    return [] if after.removed or len(after.liberties(point)) > 1 else after.chain(point)


def can_kill(sacrifice: list[Point], size: int) -> bool:
    """Whether giving up these stones could leave the side that takes them short of two eyes."""
    if len(sacrifice) > 6:
        return False
    degrees = [sum(abs(r - y) + abs(c - x) == 1 for y, x in sacrifice) for r, c in sacrifice]
    bent_four_in_the_corner = len(sacrifice) == 4 and any(
        degree == 2 and {*point} <= {0, size - 1}
        for point, degree in zip(sacrifice, degrees, strict=True)
    )
    return (
        len(sacrifice) < 4 or tuple(sorted(degrees)) in _KILLING_SHAPES or bent_four_in_the_corner
    )


class _Bits:
    """Sets of points as the bits of an integer. A spare column keeps the rows apart."""

    def __init__(self, size: int) -> None:
        self._size, self._stride = size, size + 1

    def pack(self, mask: Mask) -> int:
        padded = np.zeros((self._size, self._stride), bool)
        padded[:, :-1] = mask
        return int.from_bytes(np.packbits(padded, bitorder="little").tobytes(), "little")

    def unpack(self, points: int) -> Mask:
        count = self._size * self._stride
        packed = np.frombuffer(points.to_bytes(count // 8 + 1, "little"), np.uint8)
        padded = np.unpackbits(packed, count=count, bitorder="little").reshape(self._size, -1)
        return padded[:, :-1].astype(bool)

    def grow(self, points: int) -> int:
        return points | points << 1 | points >> 1 | points << self._stride | points >> self._stride

    def components(self, points: int) -> Iterator[int]:
        while points:
            part = points & -points
            while (grown := self.grow(part) & points) != part:
                part = grown
            points ^= part
            yield part


@functools.lru_cache(maxsize=2)  # each move asks several times about one position
def certain_owners(position: Position, suicide: bool) -> NDArray[np.int8]:
    """+1 or −1 where Black or White keeps the point even by passing for ever, and 0 elsewhere."""
    stones, bits = position.stones(), _Bits(position.size)
    owners = np.zeros(stones.shape, np.int8)
    empty = bits.pack(stones == 0)
    for colour in (BLACK, WHITE):
        own = stones == colour.value
        others = bits.pack(~own)
        # Where suicide is allowed, an invader can turn its stones back into empty points.
        if safe := _pass_alive(bits, bits.pack(own), others, others if suicide else empty):
            owners[bits.unpack(safe)] = colour.sign
    owners.flags.writeable = False
    return owners


def _pass_alive(bits: _Bits, own: int, others: int, empty: int) -> int:
    """Benson's algorithm: the chains that cannot be captured, and the regions that they keep."""
    regions = list(bits.components(others))
    if len(regions) < 2:
        return 0
    # A region is vital to a chain if each of its empty points is a liberty of that chain.
    small = [region for region in regions if not region & empty & ~bits.grow(own)]
    vital = {}
    for chain in bits.components(own):
        reach = bits.grow(chain)
        vital[chain] = [r for r in small if r & reach and not r & empty & ~reach]
    alive = own
    while True:
        exposed = bits.grow(own ^ alive)
        kept = sum(c for c, eyes in vital.items() if sum(not eye & exposed for eye in eyes) >= 2)
        if kept == alive:
            break
        alive = kept
    # An invader needs two points away from the walls for its two eyes.
    walls = bits.grow(alive)
    kept_regions = (r for r in regions if not r & exposed and (r & ~walls).bit_count() < 2)
    return alive and alive | sum(kept_regions)
