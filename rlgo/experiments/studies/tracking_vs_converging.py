"""Tracking beats converging in 5×5 Go (Tables 3.1 and 3.2, Figure 3.7)."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from rlgo.arena.conditions import Conditions
from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE, Colour
from rlgo.board.rules import CGOS
from rlgo.experiments.comparisons import Comparison, at_least, exactly
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results
from rlgo.experiments.estimates import Estimate, mean
from rlgo.experiments.studies import _go
from rlgo.experiments.studies._go import FEATURE_SETS
from rlgo.features.shapes import Shapes
from rlgo.features.sharing import Sharing
from rlgo.player.player import Decision, Player
from rlgo.search.base import Memory
from rlgo.search.shapes import ShapesSearch
from rlgo.search.shapes_settings import DEFAULTS, THESIS, ShapesSettings
from rlgo.training import shapes as training

_SIZE = 5


class Greedy(Player):
    """The thesis's agent: it never resigns, and passes only with nothing else to play.

    On so small a board a player soon sees every point as lost, and would give up games that its
    opponent may yet throw away.
    """

    def choose(self, game: Game, colour: Colour | None = None, **_: Any) -> Decision:
        analysis = self.analyze(game, colour)
        return Decision(analysis.candidates[0].move, False, analysis)


@dataclass(frozen=True)
class Arm:
    """The thesis's protocol, or that with one thing changed."""

    tracking: ShapesSettings = THESIS
    converging: training.TrainingSettings = training.THESIS
    player: type[Player] = Greedy
    komi: float = 7.5  # the thesis gives none
    games: int = 100  # for each feature set: enough to tell the published rise from none


def _both_with(**changes: Any) -> Arm:
    rule = replace(THESIS.self_play, **changes)
    return Arm(replace(THESIS, self_play=rule), replace(training.THESIS, self_play=rule))


ARMS = {
    "thesis": Arm(games=200),
    "komi 0.5": Arm(komi=0.5),
    "komi 24.5": Arm(komi=24.5),  # perfect play takes all 25 points, so Black may make no mistake
    "two-move TD": _both_with(span=2),
    "no sharing": Arm(converging=replace(training.THESIS, sharing=Sharing.NONE)),
    "ε = 0.02": _both_with(exploration=0.02),
    "ε = 0.3": _both_with(exploration=0.3),
    "defaults": Arm(DEFAULTS, training.DEFAULTS, Player, games=200),
}


@dataclass(frozen=True)
class Scale:
    training_games: int
    simulations: int
    games: int | None = None  # in place of each arm's own number


FULL, QUICK = Scale(250_000, 10_000), Scale(10_000, 2000, games=2)

# For each feature set: Table 3.1's percentages, then Table 3.2's features and CPU minutes.
_PUBLISHED_WINS = {"as Black": (82, 90, 93), "as White": (43, 71, 80), "in all": (62.5, 80.5, 86.5)}
_PUBLISHED_FEATURES = (75, 1371, 178_518)
_PUBLISHED_MINUTES = {"tracking": (3.5, 5.7, 9.1), "converging": (10.1, 13.8, 22.2)}


def duel(
    seed: int, arm: str, features: str, game: int, training_games: int, simulations: int
) -> Record:
    """Train a converging agent afresh, and play one game against it from the empty board."""
    terms, rectangles = ARMS[arm], FEATURE_SETS[features]
    started, rule = time.process_time(), replace(terms.converging, rectangles=rectangles)
    weights = training.Trainer(_SIZE, rule, terms.komi, seed).train(training_games)
    training_seconds = time.process_time() - started

    search = partial(ShapesSearch, settings=replace(terms.tracking, rectangles=rectangles))
    short_term = partial(search, memory=Memory.SHORT)
    long_term = partial(search, memory=Memory.LONG, weights=weights)
    tracking = _go.entrant("tracking", short_term, simulations, terms.player)
    # Simulations teach the converging agent nothing. They only tell a full player when to pass.
    needed = 0 if terms.player is Greedy else simulations
    converging = _go.entrant("converging", long_term, needed, terms.player)
    conditions = Conditions(_SIZE, terms.komi, CGOS, opening_moves=0, seed=seed)
    record = _go.play(tracking, converging, conditions, game)
    return {**record, "b_cpu_seconds": record["b_cpu_seconds"] + training_seconds}


def plan(quick: bool) -> Iterator[Job]:
    scale = QUICK if quick else FULL
    effort = {"training_games": scale.training_games, "simulations": scale.simulations}
    for name, arm in ARMS.items():
        for features in FEATURE_SETS:
            for game in range(1, (scale.games or arm.games) + 1):
                yield Job(duel, {"arm": name, "features": features, "game": game, **effort})


def table(results: Results) -> Iterator[Record]:
    for arm, features in results.distinct("arm", "features"):
        count = _go.tally(results.of(duel, arm=arm, features=features))
        yield _go.row(count, arm=arm, features=features, komi=ARMS[arm].komi)


def _wins(results: Results, arm: str, side: str = "in all") -> list[Estimate]:
    """Tracking's percentage with each feature set."""
    counts = (_go.tally(results.of(duel, arm=arm, features=each)) for each in FEATURE_SETS)
    colour = {"as Black": BLACK, "as White": WHITE}.get(side)
    return [_go.percent(count.by_colour[colour] if colour else count.total) for count in counts]


def rise(first: Estimate, last: Estimate) -> Estimate:
    """The difference of two shares, with the interval of Newcombe's method."""
    change = last.value - first.value
    below = math.hypot(last.value - last.low, first.high - first.value)
    above = math.hypot(last.high - last.value, first.value - first.low)
    return Estimate(change, change - below, change + above)


def compare(results: Results) -> Iterator[Comparison]:
    for i, (features, rectangles) in enumerate(FEATURE_SETS.items()):
        for side, published in _PUBLISHED_WINS.items():
            name, won = f"thesis, {features}: % won {side}", _wins(results, "thesis", side)[i]
            majority = at_least(50) if side == "in all" else None
            yield Comparison(name, won, majority, str(published[i]), places=1)
        count, printed = Estimate(len(Shapes(_SIZE, rectangles))), _PUBLISHED_FEATURES[i]
        yield Comparison(f"{features}: features", count, exactly(printed), str(printed), places=0)
        games = results.of(duel, arm="thesis", features=features)
        for letter, (agent, minutes) in zip("ab", _PUBLISHED_MINUTES.items(), strict=True):
            name = f"thesis, {features}: {agent}, CPU seconds a game"
            seconds = mean(games[f"{letter}_cpu_seconds"], low=0)
            yield Comparison(name, seconds, published=f"{60 * minutes[i]:.0f}", places=2)
    for arm in ARMS:
        wins = _wins(results, arm)
        if arm != "thesis":
            for features, won in zip(FEATURE_SETS, wins, strict=True):
                bar = at_least(70) if (arm, features) == ("defaults", "3×3") else None
                yield Comparison(f"{arm}, {features}: % won", won, bar, places=1)
        name = f"{arm}: rise from 1×1 to 3×3"
        yield Comparison(name, rise(wins[0], wins[-1]), published="24", places=1)


def _draw_wins(panel: Panel, wins: list[Estimate], side: str, title: str) -> None:
    places, values = np.arange(len(wins)), [each.value for each in wins]
    panel.axhline(50, color="0.8", linewidth=0.8)
    panel.plot(places, _PUBLISHED_WINS[side], "s--", color="0.55", label="published")
    panel.errorbar(places, values, _go.error_bars(wins), fmt="o-", capsize=3, label="measured")
    panel.set_xticks(places, list(FEATURE_SETS))
    panel.set(title=title, xlabel="largest shapes", xlim=(-0.3, 2.3), ylim=(-3, 103))
    panel.set_ylabel("% won by tracking")
    panel.label_outer()


def _add_legend(panel: Panel) -> None:
    handles, labels = panel.get_legend_handles_labels()
    panel.figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False)


def draw(results: Results, panels: list[Panel]) -> None:
    for panel, side in zip(panels, _PUBLISHED_WINS, strict=True):
        _draw_wins(panel, _wins(results, "thesis", side), side, f"Figure 3.7: {side}")
    _add_legend(panels[0])


def draw_arms(results: Results, panels: list[Panel]) -> None:
    for panel, arm in zip(panels, ARMS, strict=True):
        _draw_wins(panel, _wins(results, arm), "in all", arm)
    _add_legend(panels[0])


EXPERIMENT = Experiment(
    plan,
    table,
    compare,
    [
        Chart(draw, columns=3, inches=(3.1, 3.3)),
        Chart(draw_arms, columns=4, rows=2, inches=(2.6, 2.8), name="arms"),
    ],
)
