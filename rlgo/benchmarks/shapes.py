"""The shapes player. The yardstick is Pachi, whose playouts do no learning."""

import functools
import re
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from rlgo.benchmarks import engine
from rlgo.benchmarks.measure import Measurement, rate, rates
from rlgo.board.game import Game
from rlgo.board.notation import BLACK
from rlgo.memory.long_term import shipped_for
from rlgo.search.shapes import ShapesSearch
from rlgo.search.shapes_settings import DEFAULTS, SelfPlaySettings
from rlgo.support.errors import RlgoError
from rlgo.training.shapes import Trainer

_GREEDY = replace(DEFAULTS.self_play, greedy_moves=None, guidance=0, exploration=0.1, probing=0)
_PLAYOUTS = replace(DEFAULTS.self_play, greedy_moves=0, step_size=0, least_empty=1)
_OPTIONS = ["--player", "shapes"]
_PACHI_PLAYOUTS = 5000  # the fewest that it accepts, and about half a second's worth


def measure(seconds: float, pachi: Path | None = None) -> Iterator[Measurement]:
    yardstick = _pachi_rate(pachi, seconds) if pachi else None
    if yardstick:
        yield Measurement("Pachi, 9×9", yardstick, "playouts/s")

    def games(name: str, work: Callable[[], int], size: int = 9) -> Measurement:
        speed = rate(work, seconds)
        note = f"{speed / yardstick:.2f}× Pachi" if yardstick and size == 9 else ""
        return Measurement(f"{name}, {size}×{size}", speed, "games/s", note)

    for size in (9, 5, 19):
        yield games("simulations", _simulating(size), size)
    yield games("ε-greedy throughout", _simulating(9, _GREEDY))
    yield games("default policy, no learning", _simulating(9, _PLAYOUTS))
    for size in (9, 5):
        yield games("long-term training", _training(size), size)

    one, two = rates([_simulating(9, threads=n) for n in (1, 2)], seconds, time.monotonic)
    yield Measurement("simulations on two threads", two, "games/s", f"{two / one:.2f}× one")
    yield Measurement("position and analysis, 9×9", 1000 / rate(_analysing(9), seconds / 4), "ms")
    yield from engine.start_up(_OPTIONS)
    for size in (9, 19):
        yield engine.memory(_OPTIONS, size, seconds / 4)


def _at_start(size: int, self_play: SelfPlaySettings, threads: int) -> ShapesSearch:
    search = ShapesSearch(threads=threads, settings=replace(DEFAULTS, self_play=self_play))
    search.set_position(Game(size), BLACK, Game(size).points())
    return search


def _simulating(
    size: int, self_play: SelfPlaySettings = DEFAULTS.self_play, threads: int = 1
) -> Callable[[], int]:
    """From the empty board, where games are longest."""
    search = _at_start(size, self_play, threads)
    return functools.partial(search.run, 50 * threads * search.chunk)


def _training(size: int) -> Callable[[], int]:
    trainer = Trainer(size)
    trainer.memory.weights = shipped_for(size).weights  # games as they are for most of a run

    def train() -> int:
        trainer.train(trainer.round)
        return trainer.round

    return train


def _analysing(size: int) -> Callable[[], int]:
    """What a move costs besides its simulations."""
    game, search = Game(size), _at_start(size, DEFAULTS.self_play, 1)

    def analyse() -> int:
        search.set_position(game, BLACK, game.points())
        search.analysis()
        return 1

    return analyse


def _pachi_rate(pachi: Path, seconds: float) -> float:
    """Two searches of different lengths, so that start-up drops out of the difference."""
    few, brief = _pachi_search(pachi, _PACHI_PLAYOUTS)
    many, long = _pachi_search(pachi, round(_PACHI_PLAYOUTS * (2 + 2 * seconds)))
    return (many - few) / (long - brief)


def _pachi_search(pachi: Path, playouts: int) -> tuple[int, float]:
    """The playouts that it really ran, and its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    try:
        done = subprocess.run(
            [pachi.resolve(), "--nodcnn", "-t", f"={playouts}", "threads=1"],
            input=b"boardsize 9\nclear_board\nkomi 7.5\ngenmove b\nquit\n",
            capture_output=True,
            cwd=pachi.resolve().parent,  # where its patterns are
            timeout=60 + playouts / 100,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise RlgoError(f"cannot run {pachi}: {error}") from None
    if not (count := re.search(rb"WINNER is .*/(\d+) games", done.stderr)):
        raise RlgoError(f"{pachi} did not report its playouts as Pachi does")
    return int(count[1]), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
