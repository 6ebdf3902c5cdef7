"""Two memories beat either alone, against GNU Go on 9×9 (section 3.4)."""

import functools
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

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
from rlgo.search.shapes_settings import DEFAULTS, THESIS, ShapesSettings
from rlgo.training import shapes as training
from rlgo.training.shapes import TrainingSettings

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
class Arm:
    search: ShapesSettings
    training: TrainingSettings
    pairings: tuple[str, ...]


_THESIS = replace(THESIS, reply_share=1)  # section 3.4 adds a look at the opponent's reply
# As in the source of RLGO 2.5: two-move TD, and a default policy after six simulated moves.
_TWO_MOVES = replace(THESIS.self_play, span=2)
_RLGO = replace(_THESIS, self_play=replace(_TWO_MOVES, greedy_moves=6))
_NAMES = tuple(PAIRINGS)
# The thesis's settings win too rarely to rank the memories, so two arms play level 0 again,
# with half the games.
ARMS = {
    "thesis": Arm(_THESIS, training.THESIS, _NAMES),
    "RLGO 2.5": Arm(_RLGO, replace(training.THESIS, self_play=_TWO_MOVES), _NAMES[:3]),
    "defaults": Arm(DEFAULTS, training.DEFAULTS, _NAMES[:3]),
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
def _long_term(size: int, settings: TrainingSettings, games: int) -> LongTermMemory:
    """One memory serves every game. With a fixed seed, each worker trains the very same."""
    return training.Trainer(size, settings, _KOMI, seed=0).train(games)


def challenge(
    seed: int, arm: str, pairing: str, size: int, game: int, training_games: int, simulations: int
) -> Record:
    terms, memory, level = ARMS[arm], PAIRINGS[pairing].memory, PAIRINGS[pairing].level
    weights = None if memory is Memory.SHORT else _long_term(size, terms.training, training_games)
    search = functools.partial(ShapesSearch, memory=memory, weights=weights, settings=terms.search)
    # GNU Go reads its seed as a C int, and takes the time of day for 0.
    words = [*Engine(f"gnugo:{level}").words(), "--seed", str(1 + seed % 2**30)]
    # Nothing in the long-term memory is random, so from the empty board a few games would repeat.
    opening_moves = 2 if memory is Memory.LONG else 0
    conditions = Conditions(size, _KOMI, opening_moves=opening_moves, seed=seed)
    try:
        ours = _go.entrant(pairing, search, simulations)
        return _go.play(ours, Engine(shlex.join(words)), conditions, game)
    finally:
        waiting.retire_all()  # no later game has this seed


def plan(quick: bool) -> Iterator[Job]:
    scale = QUICK if quick else FULL
    for name, arm in ARMS.items():
        games = scale.games if name == "thesis" else (scale.games + 1) // 2
        for pairing in arm.pairings:
            simulations = PAIRINGS[pairing].simulations // scale.thrift
            terms = {"arm": name, "pairing": pairing, "size": scale.size}
            effort = {"training_games": scale.training_games, "simulations": simulations}
            for game in range(1, games + 1):
                yield Job(challenge, {**terms, "game": game, **effort})


def table(results: Results) -> Iterator[Record]:
    for arm, pairing, simulations in results.distinct("arm", "pairing", "simulations"):
        count = _go.tally(results.of(challenge, arm=arm, pairing=pairing))
        yield _go.row(count, arm=arm, pairing=pairing, simulations=simulations)


def _wins(results: Results, arm: str, pairing: str) -> Estimate:
    return _go.percent(_go.tally(results.of(challenge, arm=arm, pairing=pairing)).total)


def compare(results: Results) -> Iterator[Comparison]:
    for arm, pairing in results.distinct("arm", "pairing"):
        published = str(PAIRINGS[pairing].published) if arm == "thesis" else ""
        won = _wins(results, arm, pairing)
        yield Comparison(f"{arm}, {pairing}: % won", won, published=published, places=1)


def draw(results: Results, panels: list[Panel]) -> None:
    (panel,), width = panels, 0.21
    published = [pairing.published for pairing in PAIRINGS.values()]
    panel.bar(
        np.arange(len(PAIRINGS)) - 1.5 * width, published, width, color="0.7", label="published"
    )
    for index, (name, arm) in enumerate(ARMS.items()):
        wins = [_wins(results, name, pairing) for pairing in arm.pairings]
        places = [_NAMES.index(pairing) + (index - 0.5) * width for pairing in arm.pairings]
        values, errors = [each.value for each in wins], _go.error_bars(wins)
        panel.bar(places, values, width, yerr=errors, capsize=2, label=name)
    labels = [
        name.replace(", ", "\n" if name.startswith("long") else f"\n{count:,} simulations\n")
        for name, count in results.distinct("pairing", "simulations")
    ]
    panel.set_xticks(range(len(PAIRINGS)), labels)
    size = results["size"][0]
    panel.set(title=f"Section 3.4: {size}×{size} against GNU Go", ylabel="% won", ylim=(0, 100))
    panel.legend(frameon=False, loc="upper left", ncols=4)


EXPERIMENT = Experiment(plan, table, compare, [Chart(draw, inches=(6.8, 3.8))])
