import math

import numpy as np
import pytest

from rlgo.experiments.comparisons import at_least, below, exactly, near, near_percent
from rlgo.experiments.estimates import bootstrap, mean, standard_error


@pytest.mark.parametrize(
    ("runs", "quantile"), [(2, 12.706), (3, 4.303), (10, 2.262), (3000, 1.961)]
)
def test_intervals_match_tables_of_students_t(runs, quantile):
    values = np.arange(runs)
    estimate, error = mean(values), math.sqrt((runs + 1) / 12)
    assert standard_error(values) == pytest.approx(error)
    assert (estimate.high - estimate.value) / error == pytest.approx(quantile, abs=0.001)
    assert estimate.low + estimate.high == pytest.approx(runs - 1)


def test_an_interval_keeps_to_what_is_possible_and_needs_two_runs():
    assert (mean([0, 1], low=0, high=1).low, mean([0, 1], low=0, high=1).high) == (0, 1)
    assert math.isnan(mean([3]).low)


def test_the_bootstrap_agrees_with_student_on_a_mean():
    values = np.random.default_rng(0).normal(size=400)
    assert vars(bootstrap(float, values)) == pytest.approx(vars(mean(values)), abs=0.015)


@pytest.mark.parametrize(
    ("expected", "inside", "outside"),
    [
        (near(1, 0.1), 0.95, 0.85),
        (near_percent(200, 3), 205, 207),
        (exactly(4), 4, 4.01),
        (below(1), 0.9, 1),
        (at_least(1), 1, 0.9),
    ],
)
def test_expectations(expected, inside, outside):
    assert [expected.admits(x) for x in (inside, outside, math.nan)] == [True, False, False]
