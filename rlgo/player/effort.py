"""Running a search within limits: simulations, time, and a caller who says stop."""

import math
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from rlgo.board.game import Game
from rlgo.board.notation import Colour, Move
from rlgo.search.base import Analysis, Search

type Timer = Callable[[], float]
UNLIMITED = sys.maxsize


@dataclass(frozen=True)
class Watcher:
    """Someone who follows a search, and may cut it short."""

    stop: Callable[[], bool] = lambda: False  # asked every few milliseconds
    report: Callable[[Analysis], None] = lambda _: None
    interval: float = math.inf  # seconds between reports


class Effort:
    """The work on one request, which may look at several positions. Limits are running totals."""

    def __init__(self, search: Search, watcher: Watcher, now: Timer = time.monotonic) -> None:
        self._search, self._watcher, self._now = search, watcher, now
        self._start = now()
        self._next_report = watcher.interval
        self._exhausted = UNLIMITED
        self._analysis: Analysis | None = None
        self.simulations = 0

    @property
    def elapsed(self) -> float:
        return self._now() - self._start

    def look_at(self, game: Game, colour: Colour, moves: Collection[Move]) -> None:
        if game.position.passes:
            # A search takes two passes as the end, with every stone alive. Ending the game is
            # the player's decision, and it needs to know what would happen if play went on.
            game = game.copy()
            game.set_up(to_move=colour.opponent)
            game.set_up(to_move=colour)
        self._search.set_position(game, colour, moves)
        self._analysis = None
        enough = self._search.enough
        self._exhausted = UNLIMITED if enough is None else self.simulations + enough

    def analysis(self) -> Analysis:
        """Made anew only after more simulations: on a large board it costs as much as a few."""
        self._analysis = self._analysis or self._search.analysis()
        return self._analysis

    def run(self, simulations: int, seconds: float) -> None:
        """Search on until either total is reached."""
        simulations = min(simulations, self._exhausted)
        while self.simulations < simulations and self.elapsed < seconds:
            self._run_until(simulations, min(seconds, self._next_report))
            if self._watcher.stop():
                return
            if self.elapsed >= self._next_report:
                self._watcher.report(self.analysis())
                self._next_report = self.elapsed + self._watcher.interval

    def _run_until(self, simulations: int, seconds: float) -> None:
        self._analysis = None
        self.simulations += self._search.run(
            simulations - self.simulations, lambda: self.elapsed >= seconds or self._watcher.stop()
        )
