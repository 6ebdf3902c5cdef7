import itertools

import pytest

from rlgo.board.game import Game
from rlgo.features.shapes import SQUARES, Shapes
from rlgo.support.errors import RlgoError
from tests.features.games import random_game

RECTANGLES = list(itertools.product((1, 2, 3), repeat=2))


@pytest.mark.parametrize(("largest", "count"), [(1, 75), (2, 1371), (3, 178_518)])
def test_feature_counts_are_those_of_table_3_2(largest, count):
    assert len(Shapes(5, SQUARES[:largest])) == count


@pytest.mark.parametrize("size", [2, 3, 6, 19])
def test_active_features_spell_out_their_windows(size):
    shapes, position = Shapes(size, RECTANGLES), random_game(size, size * size, seed=1).position
    stones, over = position.stones(), {point: [] for point in Game(size).points()}
    expected = []
    for first, (row, column), (height, width) in shapes.windows():
        points = list(itertools.product(range(row, row + height), range(column, column + width)))
        expected.append(first + sum(int(stones[p]) * 3**i for i, p in enumerate(points)))
        for point in points:
            over[point].append(expected[-1])
    assert shapes.active(position).tolist() == expected
    assert {point: shapes.active(position, point).tolist() for point in over} == over


@pytest.mark.parametrize("rectangles", [[], [(4, 1)], [(0, 2)]])
def test_impossible_feature_sets_are_refused(rectangles):
    with pytest.raises(RlgoError, match="1x1 to 3x3"):
        Shapes(9, rectangles)
