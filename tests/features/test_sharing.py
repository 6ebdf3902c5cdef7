import itertools

import numpy as np
import pytest

from rlgo.features.shapes import Shapes
from rlgo.features.sharing import Sharing, share

SIZE = 4
SHAPES = Shapes(SIZE, [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3)])


def pictures():
    """Each feature as a whole board, with −1 outside its window."""
    for _, (row, column), (height, width) in SHAPES.windows():
        for digits in itertools.product(range(3), repeat=height * width):
            picture = np.full((SIZE, SIZE), -1)
            picture[row : row + height, column : column + width].flat = digits[::-1]
            yield picture


def cropped(picture):
    return picture[np.ix_((picture >= 0).any(axis=1), (picture >= 0).any(axis=0))]


def lowest_image(picture):
    return min(np.rot90(p, turns).tolist() for p in (picture, picture.T) for turns in range(4))


@pytest.mark.parametrize(("column", "view"), [(0, lambda picture: picture), (1, cropped)])
def test_features_share_exactly_when_they_are_images_of_each_other(column, view):
    slots = share(SHAPES, Sharing.BOTH)[:-2, column]
    meanings = set()
    for picture, slot in zip(map(view, pictures()), slots.tolist(), strict=True):
        own, inverse = (
            lowest_image(picture),
            lowest_image(np.where(picture > 0, 3 - picture, picture)),
        )
        assert (slot == 0) == (own == inverse)
        if slot:
            meanings |= {(str(own), slot), (str(inverse), -slot)}
    assert len(meanings) == len({m for m, _ in meanings}) == len({s for _, s in meanings})


def test_the_two_kinds_and_the_turns_use_separate_slots_with_no_gaps():
    slots = np.abs(share(Shapes(5), Sharing.BOTH))
    groups = [set(part.tolist()) - {0} for part in (slots[:-2, 0], slots[:-2, 1], slots[-2:, 0])]
    assert sorted(itertools.chain(*groups)) == list(range(1, slots.max() + 1))


def test_each_kind_can_be_switched_off():
    assert not share(SHAPES, Sharing.DEPENDENT)[:, 1].any()
    assert not share(SHAPES, Sharing.INDEPENDENT)[:-2, 0].any()
    assert len(set(share(SHAPES, Sharing.NONE)[:, 0].tolist()) - {0}) == len(SHAPES) + 2
