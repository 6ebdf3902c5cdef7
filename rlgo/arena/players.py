"""Our own players as contestants, in the referee's process."""

from collections.abc import Callable
from dataclasses import dataclass

from rlgo.arena.contestant import Contestant, Defeat, Ending
from rlgo.board.game import Game
from rlgo.board.notation import Colour, Move, Point
from rlgo.player.clock import Clock, TimeControl
from rlgo.player.player import Player


@dataclass(frozen=True)
class InProcess:
    """An entrant that calls `make(seed=...)` for each game, so that every game can be repeated.

    For example: `InProcess("long", functools.partial(make_player, "shapes", memory="long"))`.
    """

    name: str
    make: Callable[..., Player]

    def start(self) -> Contestant:
        return _SeatedPlayer(self.make)


class _SeatedPlayer(Contestant):
    def __init__(self, make: Callable[..., Player]) -> None:
        self._make = make

    def begin(self, game: Game, clock: int | None, seed: int) -> None:
        self._player = self._make(seed=seed)
        self._clock = Clock(TimeControl(main=clock)) if clock else None

    def choose(self, game: Game, colour: Colour, seconds_left: float | None, cleanup: bool) -> Move:
        if self._clock and seconds_left is not None:
            self._clock.set_left(seconds_left)
        decision = self._player.choose(game, colour, clock=self._clock, cleanup=cleanup)
        if decision.resigns:
            raise Defeat(Ending.RESIGNATION)
        return decision.move

    def dead_stones(self, game: Game) -> set[Point]:
        return set(self._player.verdict(game).dead)
