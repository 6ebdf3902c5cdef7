"""Commands that set the clocks."""

import math
from collections.abc import Callable
from inspect import signature

from rlgo.board.notation import parse_colour
from rlgo.gtp.framing import Handler, parse_integer, parse_number
from rlgo.gtp.session import Session
from rlgo.player.clock import TimeControl
from rlgo.support.errors import RlgoError


def _seconds(word: str) -> float:
    return max(0, parse_number(word))


def _optional(word: str) -> float:
    seconds = parse_number(word)
    return math.inf if seconds < 0 else seconds


def _canadian(main: str, period: str, stones: str) -> TimeControl:
    control = TimeControl(_seconds(main), _seconds(period), stones=parse_integer(stones, least=0))
    if not control.period:
        return TimeControl(control.main)
    return control if control.stones else TimeControl()  # GTP's way to say "no limit"


def _byoyomi(main: str, period: str, periods: str) -> TimeControl:
    control = TimeControl(_seconds(main), _seconds(period), periods=parse_integer(periods, least=0))
    return control if control.period and control.periods else TimeControl(control.main)


def _fischer(main: str, increment: str, cap: str, longest_move: str) -> TimeControl:
    return TimeControl(
        _seconds(main),
        increment=_seconds(increment),
        cap=_optional(cap),
        longest_move=_optional(longest_move),
    )


_SYSTEMS: dict[str, Callable[..., TimeControl]] = {
    "none": lambda: TimeControl(),
    "absolute": lambda main: TimeControl(_seconds(main)),
    "byoyomi": _byoyomi,
    "canadian": _canadian,
    "fischer": lambda main, increment: _fischer(main, increment, "-1", "-1"),
    "fischer-capped": _fischer,
}


class TimeCommands:
    def __init__(self, session: Session) -> None:
        self._clocks = session.clocks

    def handlers(self) -> dict[str, Handler]:
        return {
            "time_settings": lambda *numbers: self.settings("canadian", *numbers),
            "kgs-time_settings": self.settings,
            "kata-time_settings": self.settings,
            "kata-list_time_settings": lambda: " ".join(_SYSTEMS),
            "time_left": self.time_left,
        }

    def settings(self, system: str, *numbers: str) -> None:
        read = _SYSTEMS.get(system.lower())
        if not read:
            raise RlgoError(f"syntax error: the time system must be one of {', '.join(_SYSTEMS)}")
        names = signature(read).parameters
        if len(numbers) != len(names):
            raise RlgoError(f"syntax error: expected {', '.join(names) or 'no numbers'}")
        control = read(*numbers)
        for clock in self._clocks.values():
            clock.reset(control)

    def time_left(self, colour: str, seconds: str, count: str) -> None:
        clock = self._clocks[parse_colour(colour)]
        clock.set_left(parse_number(seconds), parse_integer(count, least=0))
