"""What a player asks of a search, whichever memories it uses."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from rlgo.board.game import Game
from rlgo.board.notation import Colour, Move

type Grid = NDArray[np.float32]
"""One number for each point, indexed by (row, column)."""


class Memory(StrEnum):
    BOTH = "both"
    LONG = "long"
    SHORT = "short"


@dataclass(frozen=True)
class Candidate:
    """A move, valued for the side that plays it."""

    move: Move
    visits: int
    win_rate: float  # a draw is half a win
    lower_bound: float  # a cautious win rate
    score: float  # the expected lead in points, komi included
    prior: float  # the long-term memory's preference; all legal moves' sum to 1
    variation: tuple[Move, ...]  # starts with the move itself


@dataclass(frozen=True)
class Analysis:
    colour: Colour  # the side to move, whose view `win_rate` and `score` take
    simulations: int
    win_rate: float
    score: float
    candidates: tuple[Candidate, ...]  # best first, and never empty
    ownership: Grid  # who will own each point in the end: +1 for Black, −1 for White


@dataclass(frozen=True)
class Beliefs:
    """The mover's win rate after each move, by memory. NaN where the move is not considered."""

    long_term: Grid
    short_term: Grid  # what tracking adds to `long_term`


class Search(ABC):
    """Simulated self-play from one position at a time. Calls must not overlap."""

    chunk: int
    """Simulations between two looks at `stop`: some milliseconds' worth at most."""
    verdict_chunks: int = 60
    """Behind a count: under a tenth of a second, with ownership steady to a few percent."""
    enough: int | None = None
    """Simulations beyond which nothing more can be learned, if there is such a number."""
    luck: float = 0.3
    """The win rate that a hopeless move may get. One with more beats passing into a loss."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._helpers = ThreadPoolExecutor(threads)

    @abstractmethod
    def check_size(self, size: int) -> None:
        """Raise RlgoError if this search's weights are for another board."""

    @abstractmethod
    def forget(self) -> None:
        """Clear the short-term memory and all else that belongs to one game."""

    @abstractmethod
    def set_position(self, game: Game, colour: Colour, moves: Collection[Move]) -> None:
        """Turn to `game` with `colour` to move, choosing among `moves`: legal, and at least one.

        The search works out for itself what it can keep from earlier positions. It keeps no
        reference to `game`. From here on `analysis` works, even with no simulation.
        """

    @abstractmethod
    def analysis(self) -> Analysis: ...

    @abstractmethod
    def beliefs(self) -> Beliefs: ...

    @abstractmethod
    def _simulate(self, thread: int, count: int) -> None:
        """Run `count` simulations. Every thread may be in here at once."""

    def run(self, simulations: int, stop: Callable[[], bool] = lambda: False) -> int:
        """Run that many simulations, or until `stop()`, and return how many were run.

        Only the calling thread calls `stop`, which must not call this search.
        """
        left = simulations
        lock, halted = threading.Lock(), threading.Event()

        def work(thread: int, halt: Callable[[], bool]) -> None:
            nonlocal left
            while left and not halt():
                with lock:
                    count = min(left, self.chunk)
                    left -= count
                self._simulate(thread, count)

        helpers = [self._helpers.submit(work, i, halted.is_set) for i in range(1, self.threads)]
        try:
            work(0, stop)
        finally:
            halted.set()
            for helper in helpers:
                helper.result()
        return simulations - left
