"""Choosing one move: how long to think, and whether to play the search's favourite or to pass."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from rlgo.board.game import Game
from rlgo.board.notation import Colour, Move, Point
from rlgo.player.clock import STRETCH, Budget
from rlgo.player.effort import UNLIMITED, Effort
from rlgo.player.endgame import Verdict, sensible_moves
from rlgo.search.base import Analysis, Candidate, Search


@dataclass(frozen=True)
class _Tuning:
    # The search gets this much of a move's allowance before the endgame logic has its say. The
    # rest goes to more of the same, or to checking a pass or the alternatives to an idle move.
    first_look: float = 0.75
    # Where the position decides the time, the player asks whether to go on after these multiples
    # of an ordinary move's. It stops once its choice leads in visits by a share of those to come:
    # a rival seldom gets nearly all of them.
    checks: tuple[float, ...] = (0.2, 0.3, 0.45, 0.6, 0.8, 1, 1.25, 1.5, 1.8, 2.1, 2.5)
    safe_lead: float = 0.3
    decided: float = 0.97  # past this win rate, either way, the contest is over
    # A useful move replaces one inside the player's own territory if it costs less than this
    # in win rate and in points. If it costs more, the territory needed defending.
    tolerance: float = 0.03
    point_tolerance: float = 3
    blunder: float = 0.25  # a move that costs this much against a winning pass is not useful


TUNING = _Tuning()


@dataclass(frozen=True)
class Allowance:
    simulations: int
    time: Budget
    flexible: bool  # whether the position decides how much of it is used


def judge(search: Search, effort: Effort, game: Game, colour: Colour, seconds: float) -> Verdict:
    """Estimate ownership with `colour` to move."""
    effort.look_at(game, colour, [*sensible_moves(game, colour, captures_dead=True), None])
    start = effort.simulations
    effort.run(start + search.chunk, math.inf)  # however short the time
    effort.run(start + search.verdict_chunks * search.chunk, seconds)
    return Verdict(game, effort.analysis().ownership)


class Choice:
    """Once `make` has run, `analysis` holds the grounds for its move."""

    analysis: Analysis
    passed_on: Verdict | None = None  # the count behind a pass that was not forced

    def __init__(
        self,
        search: Search,
        effort: Effort,
        allowance: Allowance,
        game: Game,
        colour: Colour,
        cleanup: bool,
    ) -> None:
        self._search, self._effort, self._allowance = search, effort, allowance
        self._game, self._colour = game, colour
        self._seconds = allowance.time.limit
        self._was_clear = False
        self._captures_dead = cleanup or not game.rules.removes_dead
        self._moves = sensible_moves(game, colour, self._captures_dead)

    def make(self) -> Move:
        self._effort.look_at(self._game, self._colour, [*self._moves, None])
        if not self._moves:
            self.analysis = self._effort.analysis()
            return None
        self._first_look()
        self._verdict = Verdict(self._game, self.analysis.ownership)
        if self._wins_by_passing(self._verdict):
            return self._pass_if_won()
        useful = self._useful(self._verdict)
        if not useful:
            return self._pass_if_finished()
        favourite = self.analysis.candidates[0]
        if favourite.move is None or self._verdict.breaks_seki(self._colour, favourite.move):
            return self._instead_of_passing(favourite, useful)
        if self._is_idle(favourite.move, useful):
            return self._instead_of_filling(favourite, useful)
        self._finish()
        return self._best_safe_move() or favourite.move

    def make_among(self, moves: Collection[Move]) -> Move:
        """The search's favourite among moves that the user has picked."""
        self._effort.look_at(self._game, self._colour, moves)
        self._first_look()
        self._finish()
        return self.analysis.candidates[0].move

    # Time

    def _think(self, share: float) -> Analysis:
        simulations = self._allowance.simulations
        if simulations < UNLIMITED:
            simulations = math.ceil(share * simulations)
        self._effort.run(simulations, share * self._seconds)
        return self._effort.analysis()

    def _first_look(self) -> None:
        self._effort.run(min(1, self._allowance.simulations), math.inf)  # however short the time
        self._deliberate(TUNING.first_look)

    def _finish(self) -> None:
        if not self._was_clear:
            self._deliberate(1)

    def _deliberate(self, share: float) -> None:
        """Think for that share of the time, or until the choice is clear."""
        for multiple in TUNING.checks if self._allowance.flexible else ():
            seconds = multiple * self._allowance.time.target
            if seconds >= share * self._seconds:
                break
            self._effort.run(UNLIMITED, seconds)
            self.analysis = self._effort.analysis()
            if self._is_clear():
                self._was_clear = True
                # The checks before a pass keep their share.
                self._seconds = min(self._seconds, seconds / TUNING.first_look)
                return
        self.analysis = self._think(share)

    def _is_decided(self) -> bool:
        return max(self.analysis.win_rate, 1 - self.analysis.win_rate) > TUNING.decided

    def _is_clear(self) -> bool:
        time, effort = self._allowance.time, self._effort
        if not time.saves:
            return self._is_decided()
        # The more one-sided the game, the less a better move can change.
        chance = self.analysis.win_rate
        left = STRETCH * time.target * 4 * chance * (1 - chance) - effort.elapsed
        favourite, *rivals = self.analysis.candidates
        lead = favourite.visits - max((rival.visits for rival in rivals), default=0)
        return left <= 0 or lead * effort.elapsed > TUNING.safe_lead * left * effort.simulations

    # Passing

    def _lead(self, verdict: Verdict) -> float:
        """The mover's lead if the game ended now."""
        game = self._game
        return self._colour.sign * (
            verdict.score(game) if game.rules.removes_dead else game.score()
        )

    def _must_capture(self, verdict: Verdict) -> bool:
        return self._captures_dead and verdict.has_prisoners(self._colour)

    def _wins_by_passing(self, verdict: Verdict) -> bool:
        """Whether a pass ends the game with a win that rests on no judgement of life and death."""
        game = self._game
        ends_game = game.position.passes > 0 and game.to_move is self._colour
        return (
            ends_game
            and not game.rules.removes_dead
            and self._lead(verdict) > 0
            and not self._must_capture(verdict)
        )

    def _useful(self, verdict: Verdict) -> list[Point]:
        useful = verdict.useful(self._colour, self._moves, self._captures_dead)
        # A lead that rests on dead stones is none: the opponent need not pass, and will take them.
        lead = min(self._lead(verdict), self._colour.sign * verdict.score(self._game))
        if useful or lead >= 0:
            return useful
        if verdict.is_early:
            return self._moves
        return [
            candidate.move
            for candidate in self.analysis.candidates
            if candidate.move
            and candidate.visits
            and candidate.win_rate > self._search.luck
            and verdict.is_territory(self._colour.opponent, candidate.move)
        ]

    def _judge(self, colour: Colour) -> Verdict:
        return judge(self._search, self._effort, self._game, colour, self._seconds)

    def _pass_with(self, verdict: Verdict) -> Move:
        self.passed_on = verdict
        return None

    def _pass_if_won(self) -> Move:
        check = self._judge(self._colour)
        return self._pass_with(check) if self._wins_by_passing(check) else self._play_on(check)

    def _pass_if_finished(self) -> Move:
        """The first look had the player move first. A pass must hold if the opponent does."""
        check = self._judge(self._colour.opponent)
        if check.dead == self._verdict.dead and not self._useful(check):
            return self._pass_with(check)
        return self._play_on(check)

    def _play_on(self, check: Verdict) -> Move:
        """The search's favourite among the moves that settle what `check` has put in doubt."""
        moves = [move for move in self._moves if not self._verdict.breaks_seki(self._colour, move)]
        if check.dead == self._verdict.dead:
            moves = [move for move in self._useful(check) if move in moves]
        for candidate in self.analysis.candidates:
            if candidate.move in moves:
                return candidate.move
        return self._best_among(moves).move if moves else None

    # Moves that the search likes, and should not

    def _is_idle(self, move: Point, useful: list[Point]) -> bool:
        # Where no one minds how the board looks, the search has its way while there is a contest.
        game = self._game
        tidy = game.rules.removes_dead or game.position.passes > 0 or self._is_decided()
        return tidy and move not in useful and self._verdict.is_territory(self._colour, move)

    def _best_among(self, moves: list[Point]) -> Candidate:
        self._effort.look_at(self._game, self._colour, moves)
        return self._think(1).candidates[0]

    def _instead_of_filling(self, favourite: Candidate, useful: list[Point]) -> Move:
        other = self._best_among(useful)
        as_good = (
            other.win_rate > favourite.win_rate - TUNING.tolerance
            and other.score > favourite.score - TUNING.point_tolerance
        )
        return other.move if as_good else favourite.move

    def _instead_of_passing(self, favourite: Candidate, useful: list[Point]) -> Move:
        other = self._best_among(useful)
        disputed = self._game.rules.removes_dead and self._must_capture(self._verdict)
        may_pass = self._lead(self._verdict) > 0 and not disputed
        harmful = favourite.move is None and other.win_rate < favourite.win_rate - TUNING.blunder
        return self._pass_with(self._verdict) if may_pass and harmful else other.move

    def _best_safe_move(self) -> Move:
        moves = (candidate.move for candidate in self.analysis.candidates)
        return next(
            (m for m in moves if m and not self._verdict.breaks_seki(self._colour, m)), None
        )
