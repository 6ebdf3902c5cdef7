from dataclasses import replace

import pytest

from rlgo.board.game import Game
from rlgo.player.clock import Clock, TimeControl
from rlgo.support.errors import RlgoError
from tests.player.fakes import FakeSearch


def seconds_taken(clock, search=None, **limits):
    search = search or FakeSearch()
    search.seconds_each = 0.01
    start = search.time
    search.player(**limits).choose(Game(9), clock=clock)
    return search.time - start


def empty_points(move):
    return max(20, 361 - 2 * move)


def test_with_no_clock_a_move_takes_a_second():
    assert Clock().budget(81) is None
    assert seconds_taken(Clock()) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(
    ("main", "overhead", "moves"),
    [(5, 0.003, 400), (5, 0.02, 200), (10, 0.003, 400), (900, 0.003, 3000)],
)
def test_sudden_death_outlasts_a_long_game_in_which_every_move_is_unclear(main, overhead, moves):
    clock = Clock(TimeControl(main))
    for move in range(moves):
        clock.spend(max(overhead, clock.budget(empty_points(move)).limit))
    assert clock.main > 0


def test_sudden_death_uses_most_of_the_time_in_a_game_of_usual_length():
    clock = Clock(TimeControl(300))
    for move in range(35):
        clock.spend(clock.budget(81 - 2 * move).target)
    assert 30 < clock.main < 100


@pytest.mark.parametrize("lag", [0.1, 0.5])
def test_lag_is_learned_from_times_that_are_rounded_down(lag):
    clock, left = Clock(TimeControl(300)), 300
    for move in range(130):
        clock.reset(clock.control)  # some bridges repeat the settings before every move
        clock.set_left(int(left))
        thinking = clock.budget(empty_points(move)).target
        clock.spend(thinking)
        left -= thinking + lag
    assert left > 0
    assert clock.lag == pytest.approx(lag, abs=0.03)


def test_a_byoyomi_period_lost_to_lag_is_the_last_to_be_lost():
    clock, periods = Clock(TimeControl(0, 10, periods=3)), 3
    for move in range(20):
        clock.set_left(10, periods)
        thinking = clock.budget(empty_points(move)).target
        clock.spend(thinking)
        periods -= thinking + 2 > 10
    assert periods == 2


def test_lag_is_learned_in_canadian_overtime():
    clock, left = Clock(TimeControl(0, 300, stones=50)), 300
    for stones in range(50, 0, -1):
        clock.set_left(left, stones)
        thinking = clock.budget(empty_points(50 - stones)).target
        clock.spend(thinking)
        left -= thinking + 2
    assert left > 0
    assert clock.lag == pytest.approx(2, abs=0.2)


def test_an_outage_is_not_taken_for_lag():
    clock = Clock(TimeControl(300))
    clock.spend(1)
    clock.set_left(200)
    assert clock.lag == 0


@pytest.mark.parametrize("control", [TimeControl(300), TimeControl()])
@pytest.mark.parametrize(("left", "most"), [(2, 0.1), (0, 0.01), (-3, 0.01)])
def test_it_answers_at_once_when_nearly_out(control, left, most):
    clock = Clock(control)
    clock.set_left(left)
    assert seconds_taken(clock) <= most


def test_byoyomi_uses_most_of_one_period_however_many_are_left():
    for periods in (1, 3):
        clock = Clock(TimeControl(0, 10, periods=3))
        clock.set_left(10, periods)
        assert 8 < seconds_taken(clock) < 9
        assert 8 < seconds_taken(clock) < 9
        assert clock.periods == periods


def test_a_negative_time_counts_against_the_first_period():
    clock = Clock(TimeControl(60, 10, periods=3))
    clock.set_left(-2)
    assert 5 < clock.budget(81).limit < 7


def test_canadian_periods_are_never_overrun_and_mostly_used():
    clock = Clock(TimeControl(0, 100, stones=10))
    for _ in range(3):
        spent = 0
        for _ in range(10):
            spent += (seconds := clock.budget(200).limit)
            clock.spend(seconds)
        assert 85 < spent < 100
        assert (clock.period, clock.stones) == (100, 10)


def test_main_time_runs_into_overtime():
    clock = Clock(TimeControl(10, 30, stones=5))
    clock.spend(14)
    assert (clock.main, clock.period, clock.stones) == (0, 26, 4)


@pytest.mark.parametrize(
    "control",
    [
        TimeControl(60, increment=5),
        TimeControl(3, increment=10),
        TimeControl(20, increment=10, cap=20, longest_move=4),
    ],
)
def test_fischer_spends_the_increment_and_keeps_within_every_limit(control):
    clock = Clock(control)
    for move in range(300):
        budget = clock.budget(empty_points(move))
        assert budget.limit < min(clock.main, control.longest_move)
        clock.spend(budget.limit)
        assert clock.main <= control.cap
    assert clock.budget(20).target > 0.7 * min(control.increment, control.longest_move)


class SettledSearch(FakeSearch):
    """Its favourite gets `share` of the visits, and one rival the rest."""

    share = 1

    def analysis(self):
        analysis = super().analysis()
        visits = round(self.share * self.simulations)
        first, second = analysis.candidates[:2]
        pair = replace(first, visits=visits), replace(second, visits=self.simulations - visits)
        return replace(analysis, candidates=pair)


@pytest.mark.parametrize(
    ("share", "win_rate", "seconds"),
    [(1, 0.5, 0.8), (0.7, 0.5, 1.5), (0.5, 0.5, 3), (0.5, 0.1, 1.25), (0.5, 0.99, 0.2)],
)
def test_time_goes_to_unclear_moves_of_even_games(share, win_rate, seconds):
    search = SettledSearch(win_rate=win_rate)
    search.share = share
    assert seconds_taken(None, search, pace=1) == pytest.approx(seconds, abs=0.011)
    clock = Clock(TimeControl(300))
    usual = clock.budget(81).target
    assert seconds_taken(clock, search) == pytest.approx(seconds * usual, abs=0.011)


@pytest.mark.parametrize("limits", [{"seconds": 1}, {"simulations": 0}])
def test_a_pace_with_a_fixed_limit_is_refused(limits):
    with pytest.raises(RlgoError, match="a pace cannot go with"):
        FakeSearch().player(pace=1, **limits)


def test_a_period_that_cannot_be_saved_is_used_even_on_a_settled_move():
    assert seconds_taken(Clock(TimeControl(0, 10, periods=1)), SettledSearch()) > 8


@pytest.mark.parametrize("search", [SettledSearch(), FakeSearch(win_rate=0.99), FakeSearch()])
def test_fixed_seconds_are_used_in_full(search):
    assert seconds_taken(None, search, seconds=2) == pytest.approx(2, abs=0.011)


def test_a_short_clock_overrides_fixed_limits():
    assert seconds_taken(Clock(TimeControl(5)), seconds=10) < 0.2
    assert seconds_taken(Clock(TimeControl(5)), simulations=10_000) < 0.2
    assert seconds_taken(Clock(TimeControl(5)), pace=10) < 0.3
