"""The two players that come with rlgo."""

import secrets
from enum import StrEnum
from os import PathLike
from pathlib import Path

from rlgo.player.player import Player
from rlgo.search.base import Memory, Search
from rlgo.support.errors import RlgoError

MAX_THREADS = 256


class Kind(StrEnum):
    DEEP = "deep"
    SHAPES = "shapes"


def make_player(
    kind: str = Kind.DEEP,
    *,
    memory: str = Memory.BOTH,
    simulations: int | None = None,
    seconds: float | None = None,
    pace: float | None = None,
    threads: int = 1,
    weights: str | PathLike[str] | None = None,
    seed: int | None = None,
    ponders: bool = False,
) -> Player:
    """The "deep" or the "shapes" player, with the shipped weights unless others are named."""
    kind, memory = _one_of(Kind, kind, "player"), _one_of(Memory, memory, "memory")
    if kind is Kind.DEEP and memory is Memory.SHORT:
        raise RlgoError("only the shapes player can play with the short-term memory alone")
    if not 1 <= threads <= MAX_THREADS:
        raise RlgoError(f"the number of threads must be from 1 to {MAX_THREADS}")
    path = None if weights is None else Path(weights)
    seed = random_seed() if seed is None else seed % 2**64
    # Each search is imported only when chosen, which keeps start-up short.
    search: Search
    if kind is Kind.DEEP:
        from rlgo.search.deep import DeepSearch

        search = DeepSearch(memory=memory, weights=path, threads=threads, seed=seed)
    else:
        from rlgo.search.shapes import ShapesSearch

        search = ShapesSearch(memory=memory, weights=path, threads=threads, seed=seed)
    return Player(search, simulations=simulations, seconds=seconds, pace=pace, ponders=ponders)


def random_seed() -> int:
    return secrets.randbits(32)


def _one_of[Name: StrEnum](names: type[Name], name: str, what: str) -> Name:
    try:
        return names(name)
    except ValueError:
        raise RlgoError(f"unknown {what} {name!a}: choose from {', '.join(names)}") from None
