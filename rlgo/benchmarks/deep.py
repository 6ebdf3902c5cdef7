"""The deep player. Nearly all of its time should go to the network, so that is the yardstick."""

import io
import itertools
import time
from collections.abc import Iterator

import numpy as np

from rlgo.benchmarks import engine
from rlgo.benchmarks.measure import Measurement, Work, rate, rates
from rlgo.features.planes import PLANE_COUNT
from rlgo.gtp.engine import serve
from rlgo.memory.network import (
    SHIPPED,
    Evaluator,
    Komis,
    OnnxNetwork,
    Outputs,
    Planes,
    load_network,
)
from rlgo.player.player import Player
from rlgo.search.base import Memory
from rlgo.search.deep import DeepSearch
from rlgo.training.deep.jobs import Job, self_play
from rlgo.training.deep.self_play import Effort

_MOVES = b"genmove b\ngenmove w\n" * 3
_BATCH_POINTS = 16 * 81  # as many as a search sends at most
_SIMULATIONS = 250  # about what a tenth of a second gives


def measure(seconds: float) -> Iterator[Measurement]:
    network = load_network(SHIPPED)
    as_stored = OnnxNetwork(network.model, winograd=False)
    for size in (19, 13, 9):
        bare, plain = rates([_evaluating(each, size) for each in (network, as_stored)], seconds)
        note = f"{bare / plain:.2f}× the file's own convolutions"
        yield Measurement(f"network alone, {size}×{size}", bare, "evaluations/s", note)

    uses = {"search through GTP": _playing(network, 1), "self-play": _self_playing(network)}
    bare, *speeds = rates([_evaluating(network, 9), *uses.values()], seconds)
    for name, speed in zip(uses, speeds, strict=True):
        note = f"{speed / bare:.0%} of the network alone"
        yield Measurement(f"{name}, 9×9", speed, "evaluations/s", note)

    one, two = rates([_playing(network, count) for count in (1, 2)], seconds, time.monotonic)
    yield Measurement("search on two threads", two, "evaluations/s", f"{two / one:.2f}× one")

    # Both are far larger than the memory's cost, so the network's time is taken out of them.
    both, long = (_seconds_outside_network(network, m, seconds) for m in (Memory.BOTH, Memory.LONG))
    share = (both - long) / (both + 1 / bare)
    yield Measurement("short-term memory", 100 * share, "% of search time")
    yield from engine.start_up([])
    yield engine.memory([], 9, 10 * seconds)


def _evaluating(network: Evaluator, size: int) -> Work:
    shape = _BATCH_POINTS // size**2, size, size, PLANE_COUNT
    planes = np.random.default_rng(0).integers(2, size=shape, dtype=np.uint8)
    komi = np.full(len(planes), 8, np.float32)
    return lambda: len(network(planes, komi)[1])


def _playing(network: Evaluator, threads: int, memory: Memory = Memory.BOTH) -> Work:
    """Plays on in one game after another. Answers from the cache are not counted."""
    search = DeepSearch(evaluator=network, threads=threads, memory=memory)
    player = Player(search, simulations=_SIMULATIONS)

    def play() -> int:
        before = search.tree.evaluations
        serve(player, io.BytesIO(b"boardsize 9\nclear_board\n" + _MOVES), io.BytesIO())
        return search.tree.evaluations - before

    return play


def _self_playing(network: OnnxNetwork) -> Work:
    seeds = itertools.count()
    return lambda: self_play(Job(network.model, 9, 2, Effort(), next(seeds))).evaluations


def _seconds_outside_network(network: Evaluator, memory: Memory, seconds: float) -> float:
    """For each evaluation."""
    inside = 0.0

    def timed(planes: Planes, komi: Komis) -> Outputs:
        nonlocal inside
        start = time.process_time()
        outputs = network(planes, komi)
        inside += time.process_time() - start
        return outputs

    return 1 / rate(_playing(timed, 1, memory), seconds / 10, lambda: time.process_time() - inside)
