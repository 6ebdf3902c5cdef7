"""What only a fresh process can show: how soon the engine answers, and how much memory it holds."""

import time
from collections.abc import Iterator

import psutil

from rlgo.benchmarks.measure import Measurement
from rlgo.gtp.controller import Controller


def start_up(options: list[str]) -> Iterator[Measurement]:
    start = time.monotonic()
    with Controller(["rlgo", "gtp", "--simulations", "100", *options]) as engine:
        for name, command in (("first GTP reply", "boardsize 9"), ("first move", "genmove b")):
            engine.ask(command)
            waited, used = time.monotonic() - start, engine.cpu_seconds()
            yield Measurement(name, 1000 * waited, "ms", f"{1000 * used:.0f} ms of CPU")


def memory(options: list[str], size: int, seconds: float) -> Measurement:
    """After a move by each side."""
    others = set(psutil.Process().children())
    with Controller(["rlgo", "gtp", "--seconds", str(seconds), *options], 60 + seconds) as engine:
        for command in (f"boardsize {size}", "genmove b", "genmove w"):
            engine.ask(command)
        (process,) = set(psutil.Process().children()) - others
        megabytes = process.memory_info().rss / 1e6
    return Measurement(f"memory in play, {size}×{size}", megabytes, "MB", f"{seconds:g} s a move")
