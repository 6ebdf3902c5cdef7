"""The shapes player's search: tracking by simulated self-play (Koop 2008, sections 3.3 and 3.4)."""

from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, Colour, Move
from rlgo.features.shapes import Shapes
from rlgo.memory.long_term import LongTermMemory, shipped_for
from rlgo.memory.short_term import ShortTermMemory
from rlgo.search.base import Analysis, Beliefs, Candidate, Grid, Memory, Search
from rlgo.search.default_policy import is_wasteful
from rlgo.search.shapes_settings import DEFAULTS, ShapesSettings
from rlgo.search.td_search import SelfPlay
from rlgo.support.errors import RlgoError

type Numbers = NDArray[np.float64]

_CHUNK_POINTS = 3000  # a millisecond simulates games on about this many points
_GAMES_BETWEEN_MERGES = 600  # on each thread; a merge takes about as long as 40
_GAMES_FOR_OWNERSHIP = 400  # which is all that simulations are for when nothing is learned
_GUESS_GAMES = 10  # a move's own results outweigh a guess at them after this many
_PRIOR_TEMPERATURE = 0.1  # in logits
_LINES, _LINE_MOVES = 10, 6  # so many of the best moves get a variation, of that length


class ShapesSearch(Search):
    """`weights` is a file, a memory trained in this process, or None for the shipped ones."""

    def __init__(
        self,
        *,
        memory: Memory = Memory.BOTH,
        weights: Path | LongTermMemory | None = None,
        threads: int = 1,
        seed: int = 0,
        settings: ShapesSettings = DEFAULTS,
    ) -> None:
        super().__init__(threads)
        self.memory, self.settings = Memory(memory), settings
        if self.memory is Memory.SHORT and weights is not None:
            raise RlgoError("weights are a long-term memory, which 'short' leaves out")
        self._own = LongTermMemory.load(weights) if isinstance(weights, Path) else weights
        self._tracks = self.memory is not Memory.LONG
        self.enough = None if self._tracks else _GAMES_FOR_OWNERSHIP
        self.chunk = 1
        self._random = np.random.default_rng(seed)
        self._size: int | None = None
        self._moves_played: int | None = None  # at the last position; None in a new game
        self._colour = BLACK
        self._openings: list[Move] = []

    def check_size(self, size: int) -> None:
        if self._own and (own := self._own.shapes.size) != size:
            raise RlgoError(f"the weights are for a {own}x{own} board, not {size}x{size}")

    def forget(self) -> None:
        self._moves_played = None

    def set_position(self, game: Game, colour: Colour, moves: Collection[Move]) -> None:
        if game.size != self._size:
            self._build(game.size)
        self._age(len(game.turns))
        position = game.position.with_turn(colour)
        points = [move for move in dict.fromkeys(moves) if move]
        openings: list[Move] = [
            p for p in points if not (position.is_eye(colour, p) or position.is_suicide(colour, p))
        ]
        # As in simulations, a pass is considered only when there is nothing sound to play.
        if None in moves and all(is_wasteful(position, point) for point in points):
            openings.append(None)
        self._colour, self._openings = colour, openings or list(points)
        self._position, self._komi = position, game.area_komi
        for player in self._players:
            player.start_from(position, self._komi, self._openings)
        self._long_term_values = self._players[0].values(self._long_term)

    def analysis(self) -> Analysis:
        games, wins, leads, gains, replies = np.sum([p.results() for p in self._players], axis=0)
        # Games that open at random say what that move is worth, but not how the position stands.
        earnest, won = (sum(p.earnest[key] for p in self._players) for key in ("games", "wins"))
        total, values = int(games.sum()), self._values()
        worths = gains / earnest if earnest and self.settings.averages else values
        worths = worths - self.settings.reply_share * replies / max(1, total)
        if earnest:
            ownership = np.sum([p.ownership() for p in self._players], axis=0) / earnest
        else:
            ownership = self._position.area()
        lead = self._colour.sign * (float(np.sum(ownership)) - self._komi)

        # Values rank moves well, but results are the better calibrated chance of winning. So each
        # move's results are pooled with a guess: the overall result, less what the move gives up.
        overall = (won + _logistic(values).max()) / (earnest + 1)
        odds = overall * np.exp(worths - worths.max())
        pooled = games + _GUESS_GAMES
        win_rates = (wins + _GUESS_GAMES * odds / (odds + 1 - overall)) / pooled
        bounds = np.maximum(0, win_rates - 2 * np.sqrt(win_rates * (1 - win_rates) / pooled))
        scores = (leads + _GUESS_GAMES * lead) / pooled
        priors = _softmax(self._long_term_values / _PRIOR_TEMPERATURE)
        candidates = tuple(
            Candidate(
                move=self._openings[i],
                visits=int(games[i]),
                win_rate=float(win_rates[i]),
                lower_bound=float(bounds[i]),
                score=float(scores[i]),
                prior=float(priors[i]),
                variation=self._players[0].variation(i, _LINE_MOVES if rank < _LINES else 1),
            )
            for rank, i in enumerate(np.argsort(-worths, kind="stable").tolist())
        )
        best = candidates[0]
        grid = np.asarray(ownership, np.float32)
        return Analysis(self._colour, total, best.win_rate, best.score, candidates, grid)

    def beliefs(self) -> Beliefs:
        long_term = self._grid(_logistic(self._long_term_values))
        return Beliefs(long_term, self._grid(_logistic(self._values())) - long_term)

    def run(self, simulations: int, stop: Callable[[], bool] = lambda: False) -> int:
        """Each thread learns in a table of its own, and the tables are averaged now and then.

        Every game writes to the same small shapes, so threads that shared one table would spend
        all that they gain on passing its cache lines back and forth.
        """
        if self.threads == 1 or not self._tracks:
            return super().run(simulations, stop)
        first, *others = self._tables
        done, wanted, ran = 0, 0, 0
        while done < simulations and ran == wanted:
            for table in others:
                table[:] = first
            wanted = min(simulations - done, self.threads * _GAMES_BETWEEN_MERGES)
            ran = super().run(wanted, stop)
            done += ran
            for table in others:
                first += table
            first /= self.threads
        return done

    def _simulate(self, thread: int, count: int) -> None:
        # A mean of several tables is less noisy than one, which leaves room for larger steps.
        scale = min(2, self.threads**0.5)
        self._players[thread].play(count, step_scale=scale if self._tracks else 0)

    def _build(self, size: int) -> None:
        self.check_size(size)
        if self.memory is Memory.SHORT:
            shapes = Shapes(size, self.settings.rectangles)
            self._long_term = np.zeros(len(shapes) + 2, np.float32)
        else:
            memory = self._own or shipped_for(size)
            shapes = Shapes(size, self.settings.rectangles + memory.shapes.rectangles)
            self._long_term = memory.located(shapes)
        self._short_term = ShortTermMemory(len(self._long_term), self._long_term)
        self._tables = [self._short_term.table]
        for _ in range(1, self.threads):
            self._tables.append(ShortTermMemory(len(self._long_term), self._long_term).table)
        seeds = self._random.integers(2**63, size=self.threads).tolist()
        self._players = [
            SelfPlay(shapes, table, self.settings.self_play, seed)
            for table, seed in zip(self._tables, seeds, strict=True)
        ]
        self._size, self._moves_played = size, None
        self.chunk = _CHUNK_POINTS // size**2

    def _age(self, moves_played: int) -> None:
        """Start the short-term memory afresh, or let it fade for each move since it was used."""
        noise, table = self.settings.initial_noise, self._short_term.table
        if self._moves_played is None:
            self._short_term.clear()
            if noise and self._tracks:
                table += noise * self._random.standard_normal(len(table), np.float32)
        elif (kept := self.settings.decay ** abs(moves_played - self._moves_played)) < 1:
            self._short_term.decay(kept)
        self._moves_played = moves_played

    def _values(self) -> Numbers:
        return self._players[0].values(self._short_term.table)

    def _grid(self, numbers: Numbers) -> Grid:
        grid = np.full((self._position.size,) * 2, np.nan, np.float32)
        for move, number in zip(self._openings, numbers, strict=True):
            if move:
                grid[move] = number
        return grid


def _logistic(logits: Numbers) -> Numbers:
    """Kept a little off 0 and 1, so that odds stay finite."""
    chances: Numbers = 1 / (1 + np.exp(-np.clip(logits, -20, 20)))
    return chances


def _softmax(logits: Numbers) -> Numbers:
    shares: Numbers = np.exp(logits - logits.max())
    shares /= shares.sum()
    return shares
