"""Dead stones, the score and the moves still worth playing, all from one estimate of ownership."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rlgo.board.board import Position
from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE, Colour, Point
from rlgo.board.rules import Ko
from rlgo.player import life, seki
from rlgo.search.base import Grid


@dataclass(frozen=True)
class _Thresholds:
    # A chain is dead if its mean ownership is this far on the other side. Nearer to zero lie
    # sekis and open fights, whose stones have to count as alive.
    dead: float = 0.2
    # A walled-in point is territory if its owner keeps it three times in four.
    settled: float = 0.5
    endgame: float = 0.2  # it has begun once less than this share of the board is in doubt
    # A point is past hope if the opponent keeps it four times in five.
    lost: float = 0.6
    # How full the board must be to give a game up. Estimates assume an equal opponent, so White
    # is always far behind in a handicap game, and must give Black time to go wrong.
    fullness: float = 0.25
    handicap_fullness: float = 0.55


_THRESHOLDS = _Thresholds()


def sensible_moves(game: Game, colour: Colour, captures_dead: bool) -> list[Point]:
    """The legal moves, less those that the stones alone show to be useless or ruinous."""
    if game.rules.ko is Ko.SIMPLE:  # keep out of long cycles unasked, so that every game ends
        game = game.copy()
        game.rules = replace(game.rules, ko=Ko.SITUATIONAL)
    position = game.position
    stones, owners = position.stones(), life.certain_owners(position, game.rules.suicide)
    empty = stones == 0
    playable = empty & (owners == 0)
    if captures_dead:
        prisoners = (stones == colour.opponent.value) & (owners == colour.sign)
        playable |= empty & life.beside(prisoners)
    cramped = set(life.points_of(playable & (life.neighbour_counts(empty) < 2)))

    def is_ruinous(point: Point) -> bool:
        return (
            position.is_eye(colour, point)
            or position.is_suicide(colour, point)
            or not life.can_kill(life.self_atari(position, colour, point), game.size)
        )

    return [
        point
        for point in life.points_of(playable)
        if game.is_legal(colour, point) and not (point in cramped and is_ruinous(point))
    ]


class Verdict:
    """How a position stands if play stops here.

    The search's estimate gives way only where the stones prove it wrong.
    """

    def __init__(self, game: Game, ownership: Grid) -> None:
        self.position = position = game.position
        certain = life.certain_owners(position, game.rules.suicide)
        self.ownership: Grid = np.where(certain, certain, ownership).astype(np.float32)
        self._stones = position.stones()
        # On a small board one stone may seem to own everything, long before that is proved.
        self.is_early = bool(np.mean(self._stones != 0) < _THRESHOLDS.fullness)
        self._respect_sekis()
        self.dead: frozenset[Point] = self._find_dead()
        cleared = self._stones.copy()
        for point in self.dead:
            cleared[point] = 0
        self._cleared = Position(cleared)
        self._area = self._cleared.area()
        self._owners = self._find_owners()

    def _health(self) -> Grid:
        """For each stone, its own side's ownership."""
        signs = (self._stones == BLACK.value).astype(np.int8) - (self._stones == WHITE.value)
        health: Grid = signs * self.ownership
        return health

    def _respect_sekis(self) -> None:
        for truce in seki.truces(self.position):
            walls = life.beside(truce) & ~truce & (self._stones != 0)
            if (self._health()[walls] > _THRESHOLDS.settled).all():
                self.ownership[truce] = self.position.area()[truce]

    def _find_dead(self) -> frozenset[Point]:
        health = self._health()
        dead: set[Point] = set()
        seen: set[Point] = set()
        for suspect in life.points_of(health < -_THRESHOLDS.dead):
            if suspect not in seen:
                chain = self.position.chain(suspect)
                seen.update(chain)
                if sum(health[stone] for stone in chain) < -_THRESHOLDS.dead * len(chain):
                    dead.update(chain)
        return frozenset(dead)

    def _find_owners(self) -> NDArray[np.int8]:
        """+1 or −1 where a point is settled, and 0 where a move may yet change the count."""
        black, white = self.ownership > _THRESHOLDS.settled, self.ownership < -_THRESHOLDS.settled
        likely = black.astype(np.int8) - white
        settled = likely == self._area
        if np.mean(likely == 0) < _THRESHOLDS.endgame and not self.is_early:
            # Where a wall still has a gap, only the gap needs a move, not the land behind it.
            inland = black & ~life.beside(~black) | white & ~life.beside(~white)
            settled |= inland & (self._area == 0)
        return np.where(settled, likely, 0)

    @cached_property
    def _seki(self) -> life.Mask:
        """The living stones that are in seki, with their liberties."""
        found = np.zeros(self._stones.shape, bool)
        for truce in seki.truces(self._cleared):
            found |= truce
        return found

    @property
    def seki(self) -> frozenset[Point]:
        return frozenset(life.points_of(self._seki & (self._stones != 0))) - self.dead

    @property
    def alive(self) -> frozenset[Point]:
        return frozenset(life.points_of(self._stones != 0)) - self.dead - self.seki

    def score(self, game: Game) -> float:
        """Black's lead, by the rules and komi of `game`."""
        score = game.score(self.dead)
        if game.rules.counts_territory:  # an eye in a seki is no territory
            score -= int(self._area[self._seki & (self._cleared.stones() == 0)].sum())
        return score

    def has_prisoners(self, colour: Colour) -> bool:
        """Whether dead stones are left for `colour` to capture."""
        return bool(self._prisoners(colour).any())

    def is_territory(self, colour: Colour, point: Point) -> bool:
        return bool(self._owners[point] == colour.sign)

    def breaks_seki(self, colour: Colour, point: Point) -> bool:
        """Whether the move gives away living stones, with no dead ones beside them to win."""
        sacrifice = life.self_atari(self.position, colour, point)
        if len(sacrifice) < 2 or not self.dead.isdisjoint(sacrifice):
            return False
        beside_prisoners = life.beside(self._prisoners(colour))
        return not any(beside_prisoners[stone] for stone in sacrifice)

    def useful(self, colour: Colour, moves: Iterable[Point], captures_dead: bool) -> list[Point]:
        """Those of `moves` that could change the count. With none left, the game is finished."""
        in_doubt = (self._owners == 0) & ~self._seki
        wanted = in_doubt | life.beside(in_doubt & (self._stones != 0))
        safe = [move for move in moves if not self.breaks_seki(colour, move)]
        if captures_dead and self.has_prisoners(colour):
            liberties = life.beside(self._prisoners(colour))
            if not any(liberties[move] for move in safe):
                return safe  # an approach move has to come first
            wanted |= liberties
        return [move for move in safe if wanted[move]]

    def is_hopeless(self, game: Game, colour: Colour) -> bool:
        """Whether the game is well on, and `colour` loses even with every point still in doubt."""
        gives_handicap = colour is WHITE and game.handicap
        fullness = _THRESHOLDS.handicap_fullness if gives_handicap else _THRESHOLDS.fullness
        lost = np.count_nonzero(self.ownership * colour.sign < -_THRESHOLDS.lost)
        at_best = game.size**2 - 2 * lost - colour.sign * game.area_komi
        return bool(np.count_nonzero(self._stones) >= fullness * game.size**2 and at_best < 0)

    def _prisoners(self, colour: Colour) -> life.Mask:
        prisoners: life.Mask = self._stones == colour.opponent.value
        prisoners &= self._cleared.stones() == 0
        return prisoners
