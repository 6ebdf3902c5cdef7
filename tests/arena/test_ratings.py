import math

import pytest

from rlgo.arena.ratings import elo, interval


def test_elo():
    assert [elo(0), elo(0.5), elo(1)] == [-math.inf, 0, math.inf]
    assert elo(10 / 11) == pytest.approx(400)


def test_wilson_intervals():
    assert interval(81, 0, 182) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert interval(0, 0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert interval(20, 0, 0)[1] == 1
    assert interval(0, 0, 0) == (0, 1)
    assert interval(10, 20, 30) == interval(20, 0, 40)


@pytest.mark.parametrize("chance", [0.3, 0.5, 0.75, 0.97])
def test_the_interval_covers_the_truth_95_times_in_100(chance):
    covered = 0
    for wins in range(201):
        low, high = interval(wins, 0, 200 - wins)
        if low <= chance <= high:
            covered += math.comb(200, wins) * chance**wins * (1 - chance) ** (200 - wins)
    assert 0.93 < covered < 0.97
