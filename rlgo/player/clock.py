"""One side's clock, and how much of it a move may take. All times are in seconds."""

import math
from dataclasses import dataclass

STRETCH = 3
"""An unclear move of an even game may take this many times its share. Clear ones pay for it."""


@dataclass(frozen=True)
class TimeControl:
    """Main time alone is sudden death. The default is no clock at all."""

    main: float = math.inf
    period: float = 0  # of overtime
    stones: int = 0  # to play in each period, in Canadian overtime
    periods: int = 0  # in byo-yomi
    increment: float = 0  # Fischer's, added after each move
    cap: float = math.inf  # on the time that increments can pile up
    longest_move: float = math.inf


@dataclass(frozen=True)
class Budget:
    target: float  # for an ordinary move
    limit: float  # for one that stays unclear
    saves: bool = True  # whether time left unspent is of use later


@dataclass(frozen=True)
class _Pace:
    # Own moves still to come, for each empty point and beyond that. The guess is on the short
    # side, which puts time into the opening and middle game. As each move takes only a share
    # of what is left, no length of game runs the clock out.
    moves_per_empty_point: float = 0.25
    spare_moves: int = 12
    # Never planned for under sudden death: it pays for hundreds of instant moves, and for
    # more of them on an open board, on a machine that may be several times too busy.
    reserve: float = 2.5
    reserve_per_empty_point: float = 0.012
    reserve_share: float = 0.02
    # Left unused before a flag that falls on this move: a share of the time, up to a most.
    margin_share: float = 0.25
    margin: float = 1.5
    # Controllers round times to whole seconds, so lag is a mean over many moves, starting from
    # this many of none. A larger gap than `longest_lag` is an outage or an edited clock.
    lag_prior: int = 4
    longest_lag: float = 3


_PACE = _Pace()


class Clock:
    """Runs by itself through `spend`, and takes the controller's word through `set_left`."""

    def __init__(self, control: TimeControl | None = None) -> None:
        self._lost, self._reports = 0.0, _PACE.lag_prior
        self._least_lag = 0.0
        self._expected: tuple[float, int] | None = None  # what `set_left` should next be told
        self.reset(control or TimeControl())

    def reset(self, control: TimeControl) -> None:
        """Start afresh. What is known of the lag stays."""
        self.control = control
        self.main = control.main
        self.period = control.period  # left of the current one
        self.stones = control.stones
        self.periods = control.periods

    @property
    def lag(self) -> float:
        """How much more the controller charges for a move than the move took here."""
        return max(self._least_lag, self._lost / self._reports)

    def set_left(self, seconds: float, count: int = 0) -> None:
        """Main time if `count` is 0; otherwise overtime, with that many stones or periods left."""
        if self._expected:
            self._learn_lag(self._expected[0] - seconds, self._expected[1], count)
        if count == 0:
            self.reset(self.control)
            self.main = max(0, seconds)
            if seconds < 0:  # overtime has been running for that long
                self.period = max(0, self.period + seconds)
        else:
            self.main, self.period = 0, max(0, seconds)
            self.stones, self.periods = (0, count) if self.control.periods else (count, 0)
        self._expected = None

    def _learn_lag(self, gap: float, expected_count: int, count: int) -> None:
        if count and self.control.periods:
            # A period starts afresh after each move, so lag shows only when one is lost.
            if count < expected_count:
                self._least_lag = min(self.lag + _PACE.margin, _PACE.longest_lag)
        elif count == expected_count and abs(gap) < _PACE.longest_lag:
            self._lost += gap
            self._reports += 1

    def spend(self, seconds: float) -> None:
        """Charge one move."""
        control = self.control
        overtime = seconds - self.main
        self.main = min(max(0, -overtime) + control.increment, control.cap)
        self._expected = (self.main, 0) if overtime < 0 else None
        if overtime < 0:
            return
        if self.periods:
            if overtime > self.period:
                self.periods = max(1, self.periods - 1)
            self.period = control.period
            self._expected = self.period, self.periods
        elif self.stones > 1:
            self.period, self.stones = max(0, self.period - overtime), self.stones - 1
            self._expected = self.period, self.stones
        else:
            self.period, self.stones = control.period, control.stones

    def budget(self, empty_points: int) -> Budget | None:
        """The time for the next move, or None if there is no clock."""
        if self.main == math.inf:
            return None
        moves = _PACE.spare_moves + _PACE.moves_per_empty_point * empty_points
        if self.stones or self.periods:
            # Main time may run out, since overtime follows.
            stones = max(1, self.stones)
            each = self._within(self.period / stones)
            target = each + self.main / moves
            most = self.main + (self._within(self.period / 2) if stones > 1 else each)
            saves = self.main > 0 or stones > 1
        else:
            whole = self.control.main if self.control.main < math.inf else self.main
            increment = self.control.increment
            reserve = max(_PACE.reserve, _PACE.reserve_per_empty_point * empty_points)
            reserve = max(reserve + _PACE.reserve_share * whole, increment)
            target = (self.main - reserve) / moves + increment - self.lag
            most = self._within(min(self.main, self.control.longest_move))
            saves = True
        target = max(0, min(target, most))
        return Budget(target, min(STRETCH * target, most), saves)

    def _within(self, seconds: float) -> float:
        """How long to think so as to be safely inside `seconds`."""
        return max(0, seconds - min(_PACE.margin, _PACE.margin_share * seconds) - self.lag)
