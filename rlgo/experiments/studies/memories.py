"""Two memories beat either alone, against GNU Go on 9×9 (section 3.4)."""

import functools
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rlgo.arena import waiting
from rlgo.arena.conditions import Conditions
from rlgo.arena.engines import Engine
from rlgo.experiments.comparisons import Comparison
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results
from rlgo.experiments.estimates import Estimate
from rlgo.experiments.studies import _go
from rlgo.memory.long_term import LongTermMemory
from rlgo.search.base import Memory
from rlgo.search.shapes import ShapesSearch
from rlgo.search.shapes_settings import THESIS
from rlgo.training import shapes as training

_KOMI = 7.5


@dataclass(frozen=True)
class Pairing:
    memory: Memory
    simulations: int  # the long-term memory alone uses them only to tell when to pass
    level: int  # GNU Go's
    published: int  # percent won


PAIRINGS = {
    "long-term, level 0": Pairing(Memory.LONG, 1000, 0, 5),
    "short-term, level 0": Pairing(Memory.SHORT, 1000, 0, 18),
    "both, level 0": Pairing(Memory.BOTH, 1000, 0, 32),
    "both, level 10": Pairing(Memory.BOTH, 10_000, 10, 57),
}


@dataclass(frozen=True)
class Scale:
    size: int
    games: int
    training_games: int
    thrift: int  # the simulations are divided by this


FULL = Scale(9, 200, 100_000, thrift=1)
QUICK = Scale(7, 2, 5000, thrift=5)  # on 9×9, GNU Go's level 10 alone takes 13 s a game


@functools.cache
def _long_term(size: int, games: int) -> LongTermMemory:
    """One memory serves every game. With a fixed seed, each worker trains the very same."""
    return training.Trainer(size, training.THESIS, _KOMI, seed=0).train(games)


def challenge(
    seed: int, pairing: str, size: int, game: int, training_games: int, simulations: int
) -> Record:
    memory, level = PAIRINGS[pairing].memory, PAIRINGS[pairing].level
    weights = None if memory is Memory.SHORT else _long_term(size, training_games)
    search = functools.partial(ShapesSearch, memory=memory, weights=weights, settings=THESIS)
    # GNU Go reads its seed as a C int, and takes the time of day for 0.
    words = [*Engine(f"gnugo:{level}").words(), "--seed", str(1 + seed % 2**30)]
    conditions = Conditions(size, _KOMI, opening_moves=0, seed=seed)
    try:
        ours = _go.entrant(pairing, search, simulations)
        return _go.play(ours, Engine(shlex.join(words)), conditions, game)
    finally:
        waiting.retire_all()  # no later game has this seed


def plan(quick: bool) -> Iterator[Job]:
    scale = QUICK if quick else FULL
    for name, pairing in PAIRINGS.items():
        simulations = pairing.simulations // scale.thrift
        effort = {"training_games": scale.training_games, "simulations": simulations}
        for game in range(1, scale.games + 1):
            yield Job(challenge, {"pairing": name, "size": scale.size, "game": game, **effort})


def table(results: Results) -> Iterator[Record]:
    for name, simulations in results.distinct("pairing", "simulations"):
        count = _go.tally(results.of(challenge, pairing=name))
        yield _go.row(count, pairing=name, simulations=simulations)


def _wins(results: Results) -> list[Estimate]:
    return [_go.percent(_go.tally(results.of(challenge, pairing=name)).total) for name in PAIRINGS]


def compare(results: Results) -> Iterator[Comparison]:
    for (name, pairing), won in zip(PAIRINGS.items(), _wins(results), strict=True):
        yield Comparison(f"{name}: % won", won, published=str(pairing.published), places=1)


def draw(results: Results, panels: list[Panel]) -> None:
    (panel,), wins, places = panels, _wins(results), np.arange(len(PAIRINGS))
    published = [pairing.published for pairing in PAIRINGS.values()]
    values, errors = [each.value for each in wins], _go.error_bars(wins)
    panel.bar(places - 0.2, published, 0.38, color="0.7", label="published")
    panel.bar(places + 0.2, values, 0.38, yerr=errors, capsize=3, label="measured")
    labels = [
        name.replace(", ", "\n" if name.startswith("long") else f"\n{count:,} simulations\n")
        for name, count in results.distinct("pairing", "simulations")
    ]
    panel.set_xticks(places, labels)
    size = results["size"][0]
    panel.set(title=f"Section 3.4: {size}×{size} against GNU Go", ylabel="% won", ylim=(0, 100))
    panel.legend(frameon=False, loc="upper left", ncols=2)


EXPERIMENT = Experiment(plan, table, compare, [Chart(draw, inches=(6.8, 3.8))])
