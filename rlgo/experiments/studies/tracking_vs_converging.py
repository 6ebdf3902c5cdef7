"""Tracking beats converging in 5×5 Go (Tables 3.1 and 3.2, Figure 3.7)."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from rlgo.arena.conditions import Conditions
from rlgo.arena.contestant import Entrant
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
from rlgo.training.shapes import THESIS as THESIS_TRAINING
from rlgo.training.shapes import Trainer, TrainingSettings

_SIZE = 5
_COLOURS = {"as Black": BLACK, "as White": WHITE}


class Greedy(Player):
    """The thesis's agent: it never resigns, and passes only with nothing else to play.

    On so small a board a player soon sees every point as lost, and would give up games that its
    opponent may yet throw away.
    """

    def choose(self, game: Game, colour: Colour | None = None, **_: Any) -> Decision:
        analysis = self.analyze(game, colour)
        return Decision(analysis.candidates[0].move, False, analysis)


@dataclass(frozen=True)
class Agent:
    search: ShapesSettings = THESIS
    player: type[Player] = Greedy


@dataclass(frozen=True)
class Arm:
    """The thesis's protocol, or that with one thing changed."""

    tracking: Agent = Agent()
    converging: Agent = Agent()
    training: TrainingSettings = THESIS_TRAINING
    komi: float = 7.5  # the thesis gives none
    # The published total is furthest from ours with these shapes, so 50 games can show a cause.
    features: tuple[str, ...] = ("3×3",)
    games: int = 50  # for each of those


def _both_with(**changes: Any) -> Arm:
    rule = replace(THESIS.self_play, **changes)
    agent = Agent(replace(THESIS, self_play=rule))
    return Arm(agent, agent, replace(THESIS_TRAINING, self_play=rule))


_ALL, _PRODUCT = tuple(FEATURE_SETS), Agent(DEFAULTS, Player)
ARMS = {
    "thesis": Arm(features=_ALL, games=200),
    "no sharing": Arm(
        training=replace(THESIS_TRAINING, sharing=Sharing.NONE), features=_ALL, games=100
    ),
    "komi 0.5": Arm(komi=0.5),
    "komi 24.5": Arm(komi=24.5),  # perfect play takes all 25 points, so Black may make no mistake
    "two-move TD": _both_with(span=2),
    "ε = 0.02": _both_with(exploration=0.02),
    "ε = 0.3": _both_with(exploration=0.3),
    "default tracking": Arm(_PRODUCT, games=100),
    "defaults": Arm(_PRODUCT, _PRODUCT, TrainingSettings(), games=100),
}
# The thesis describes shared weights (section 2.4), but counts unshared ones (Table 3.2).
_READINGS = {"thesis": "converging shares weights", "no sharing": "neither shares"}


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
    started, rule = time.process_time(), replace(terms.training, rectangles=rectangles)
    weights = Trainer(_SIZE, rule, terms.komi, seed).train(training_games)
    training_seconds = time.process_time() - started

    def entrant(name: str, agent: Agent, simulations: int, **memory: Any) -> Entrant:
        settings = replace(agent.search, rectangles=rectangles)
        search = partial(ShapesSearch, settings=settings, **memory)
        return _go.entrant(name, search, simulations, agent.player)

    tracking = entrant("tracking", terms.tracking, simulations, memory=Memory.SHORT)
    # Simulations teach the converging agent nothing. A full player uses them for its look at the
    # reply, and to tell when to pass.
    needed = 0 if terms.converging.player is Greedy else simulations
    converging = entrant(
        "converging", terms.converging, needed, memory=Memory.LONG, weights=weights
    )
    conditions = Conditions(_SIZE, terms.komi, CGOS, opening_moves=0, seed=seed)
    record = _go.play(tracking, converging, conditions, game)
    return {**record, "b_cpu_seconds": record["b_cpu_seconds"] + training_seconds}


def plan(quick: bool) -> Iterator[Job]:
    scale = QUICK if quick else FULL
    effort = {"training_games": scale.training_games, "simulations": scale.simulations}
    for name, arm in ARMS.items():
        for features in arm.features:
            for game in range(1, (scale.games or arm.games) + 1):
                yield Job(duel, {"arm": name, "features": features, "game": game, **effort})


def table(results: Results) -> Iterator[Record]:
    for arm, features in results.distinct("arm", "features"):
        count = _go.tally(results.of(duel, arm=arm, features=features))
        yield _go.row(count, arm=arm, features=features, komi=ARMS[arm].komi)


def _wins(results: Results, arm: str, features: str, side: str = "in all") -> Estimate:
    """Tracking's percentage."""
    count = _go.tally(results.of(duel, arm=arm, features=features))
    return _go.percent(count.by_colour[_COLOURS[side]] if side in _COLOURS else count.total)


def compare(results: Results) -> Iterator[Comparison]:
    for i, (features, rectangles) in enumerate(FEATURE_SETS.items()):
        for side, published in _PUBLISHED_WINS.items():
            name, won = (
                f"thesis, {features}: % won {side}",
                _wins(results, "thesis", features, side),
            )
            majority = at_least(50) if side == "in all" else None
            yield Comparison(name, won, majority, str(published[i]), places=1)
        count, printed = Estimate(len(Shapes(_SIZE, rectangles))), _PUBLISHED_FEATURES[i]
        yield Comparison(f"{features}: features", count, exactly(printed), str(printed), places=0)
        games = results.of(duel, arm="thesis", features=features)
        for letter, (agent, minutes) in zip("ab", _PUBLISHED_MINUTES.items(), strict=True):
            name = f"thesis, {features}: {agent}, CPU seconds a game"
            seconds = mean(games[f"{letter}_cpu_seconds"], low=0)
            yield Comparison(name, seconds, published=f"{60 * minutes[i]:.0f}", places=2)
    for arm, terms in ARMS.items():
        if arm != "thesis":
            bar = at_least(70) if terms.tracking is _PRODUCT else None
            for features in terms.features:
                name, won = f"{arm}, {features}: % won", _wins(results, arm, features)
                black, white = (_wins(results, arm, features, side).value for side in _COLOURS)
                sides = f"{black:.0f} as Black, {white:.0f} as White"
                yield Comparison(name, won, bar, yardstick=sides, places=1)


def draw(results: Results, panels: list[Panel]) -> None:
    places = np.arange(len(_ALL))
    for panel, (side, published) in zip(panels, _PUBLISHED_WINS.items(), strict=True):
        panel.axhline(50, color="0.8", linewidth=0.8)
        panel.plot(places, published, "s--", color="0.55", label="published")
        for shift, (arm, label) in zip((-0.04, 0.04), _READINGS.items(), strict=True):
            wins = [_wins(results, arm, features, side) for features in _ALL]
            values, errors = [each.value for each in wins], _go.error_bars(wins)
            panel.errorbar(places + shift, values, errors, fmt="o-", capsize=3, label=label)
        panel.set_xticks(places, _ALL)
        panel.set(title=f"Figure 3.7: {side}", xlabel="largest shapes", ylim=(-3, 103))
        panel.set_ylabel("% won by tracking")
        panel.label_outer()
    handles, labels = panels[0].get_legend_handles_labels()
    panels[0].figure.legend(handles, labels, loc="outside lower center", ncols=3, frameon=False)


def draw_arms(results: Results, panels: list[Panel]) -> None:
    (panel,), published = panels, _PUBLISHED_WINS["in all"][-1]
    wins = [_wins(results, arm, "3×3") for arm in ARMS]
    panel.axvline(50, color="0.8", linewidth=0.8)
    panel.axvline(published, color="0.55", linestyle="--", label="published")
    values, errors = [each.value for each in wins], _go.error_bars(wins)
    panel.errorbar(values, list(ARMS), xerr=errors, fmt="o", capsize=3, label="measured")
    panel.set(title="Shapes up to 3×3", xlabel="% won by tracking", xlim=(-3, 103))
    panel.invert_yaxis()
    panel.figure.legend(loc="outside lower center", ncols=2, frameon=False)


EXPERIMENT = Experiment(
    plan,
    table,
    compare,
    [
        Chart(draw, columns=3, inches=(3.1, 3.3)),
        Chart(draw_arms, inches=(6, 3.8), name="arms"),
    ],
)
