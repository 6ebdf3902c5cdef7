"""A player: any search, with limits, a clock and the judgement to end a game."""

import math
import time
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from rlgo.board.game import Game
from rlgo.board.notation import Colour, Move, format_move
from rlgo.player.choice import Allowance, Choice, judge
from rlgo.player.clock import STRETCH, Budget, Clock
from rlgo.player.effort import UNLIMITED, Effort, Timer, Watcher
from rlgo.player.endgame import Verdict, sensible_moves
from rlgo.search.base import Analysis, Beliefs, Search
from rlgo.support.errors import RlgoError


@dataclass(frozen=True)
class _Habits:
    seconds: float = 1  # a move, with no limit and no clock
    # It resigns below this win rate, on that many moves in a row so that one misreading cannot
    # end the game, and only on searches of that many simulations so that haste cannot.
    resign_below: float = 0.03
    resign_after: int = 3
    resign_simulations: int = 50


_HABITS = _Habits()
_UNWATCHED = Watcher()


@dataclass(frozen=True)
class Decision:
    move: Move  # what it would play even if it resigns
    resigns: bool
    analysis: Analysis

    def __str__(self) -> str:
        return "resign" if self.resigns else format_move(self.move)


class Player:
    """Plays either colour, one game at a time. It never changes a `Game` that it is given.

    A move takes `simulations` or `seconds`, whichever ends first, and less if a clock is short.
    With neither, the position decides how much it takes of the clock, or of a `pace` in seconds a
    move. `ponders` tells whoever runs the game to call `ponder`.
    """

    def __init__(
        self,
        search: Search,
        *,
        simulations: int | None = None,
        seconds: float | None = None,
        pace: float | None = None,
        ponders: bool = False,
        now: Timer = time.monotonic,
    ) -> None:
        if simulations is not None and simulations < 0:
            raise RlgoError("the number of simulations cannot be negative")
        if not all(0 <= time < math.inf for time in (seconds, pace) if time is not None):
            raise RlgoError("the seconds for a move must be a finite number, 0 or more")
        if pace is not None and (simulations, seconds) != (None, None):
            raise RlgoError("a pace cannot go with fixed seconds or simulations")
        self.search = search
        self.simulations, self.seconds, self.pace = simulations, seconds, pace
        self.ponders = ponders
        self._now = now
        self._size: int | None = None
        self._verdict: Verdict | None = None
        self._hopeless_moves = Counter[Colour]()

    def new_game(self) -> None:
        """Clear the short-term memory."""
        self.search.forget()
        self._verdict = None
        self._hopeless_moves.clear()

    def choose(
        self,
        game: Game,
        colour: Colour | None = None,
        *,
        clock: Clock | None = None,
        cleanup: bool = False,
        among: Collection[Move] = (),
        watcher: Watcher = _UNWATCHED,
    ) -> Decision:
        """Think about a move, and charge the time to `clock`.

        With `cleanup` it captures dead stones before it passes, whatever the rules. `among`
        confines it to those legal moves.
        """
        colour = colour or game.to_move
        effort = self._begin(game, watcher)
        choice = Choice(self.search, effort, self._allowance(game, clock), game, colour, cleanup)
        move = choice.make_among(among) if among else choice.make()
        self._verdict = choice.passed_on or self._verdict  # so that the count agrees with a pass
        hopeless = (
            choice.analysis.win_rate < _HABITS.resign_below
            and choice.analysis.simulations >= _HABITS.resign_simulations
            and Verdict(game, choice.analysis.ownership).is_hopeless(game, colour)
        )
        self._hopeless_moves[colour] = self._hopeless_moves[colour] + 1 if hopeless else 0
        resigns = self._hopeless_moves[colour] >= _HABITS.resign_after and move is not None
        if clock:
            clock.spend(effort.elapsed)
        return Decision(move, resigns and not cleanup, choice.analysis)

    def analyze(
        self, game: Game, colour: Colour | None = None, watcher: Watcher = _UNWATCHED
    ) -> Analysis:
        """Search for as long as a move would take."""
        effort, allowance = self._begin(game, watcher), self._allowance(game, None)
        self._look(effort, game, colour or game.to_move)
        effort.run(allowance.simulations, allowance.time.target)
        return effort.analysis()

    def beliefs(
        self, game: Game, colour: Colour | None = None, watcher: Watcher = _UNWATCHED
    ) -> Beliefs:
        """What each memory makes of each move, after such a search."""
        self.analyze(game, colour, watcher)
        return self.search.beliefs()

    def study(
        self, game: Game, colour: Colour, watcher: Watcher, moves: Collection[Move] = ()
    ) -> Analysis:
        """Search, among `moves` if given, until `watcher` says stop or nothing is left to learn."""
        effort = self._begin(game, watcher)
        self._look(effort, game, colour, moves)
        effort.run(UNLIMITED, math.inf)
        return effort.analysis()

    def ponder(self, game: Game, stop: Callable[[], bool]) -> None:
        """Think on the opponent's time, until `stop()`."""
        if not game.is_over:
            self.study(game, game.to_move, Watcher(stop))

    def verdict(self, game: Game) -> Verdict:
        """Dead stones and the score. The answer stands for as long as the stones do."""
        effort = self._begin(game, _UNWATCHED)
        if self._verdict is None or self._verdict.position.hash != game.position.hash:
            self._verdict = judge(self.search, effort, game, game.to_move, math.inf)
        return self._verdict

    def _begin(self, game: Game, watcher: Watcher) -> Effort:
        effort = Effort(self.search, watcher, self._now)
        if game.size != self._size:
            self.search.check_size(game.size)
            self.new_game()
            self._size = game.size
        return effort

    def _look(
        self, effort: Effort, game: Game, colour: Colour, moves: Collection[Move] = ()
    ) -> None:
        moves = moves or [*sensible_moves(game, colour, captures_dead=True), None]
        effort.look_at(game, colour, moves)

    def _allowance(self, game: Game, clock: Clock | None) -> Allowance:
        budget = clock.budget(int(np.sum(game.position.stones() == 0))) if clock else None
        if self.pace is not None:
            most = budget or Budget(math.inf, math.inf)
            budget = Budget(min(self.pace, most.target), min(STRETCH * self.pace, most.limit))
        if self.simulations is None and self.seconds is None:
            return Allowance(UNLIMITED, budget or Budget(_HABITS.seconds, _HABITS.seconds), True)
        seconds = math.inf if self.seconds is None else self.seconds
        if budget:
            seconds = min(seconds, budget.target)
        simulations = UNLIMITED if self.simulations is None else self.simulations
        return Allowance(simulations, Budget(seconds, seconds), False)
