"""Predictions grow into object concepts (Tables 7.1 to 7.5)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlgo.experiments.comparisons import Comparison, Expected, below, exactly, near
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results, Work, repeat
from rlgo.experiments.estimates import Estimate, mean
from rlgo.prediction import (
    LOOK,
    Configural,
    Existence,
    Experience,
    Incoherent,
    Outcomes,
    Permanence,
    Persistence,
    Predictive,
    Transient,
    World,
    bayes_losses,
    outcomes,
    search_outcomes,
)
from rlgo.prediction.checks import Flags, Floats

# The thesis gives neither. These reproduce every value in its tables.
_STEP_SIZE, _DECAY = 4, 0.98
_STEPS = 100_000
_SHOWN_STEPS = 1500

# Each table's decay, its targets (a dot for none), and its predictions in hundredths.
_TABLES = {
    "7.1: existence": (
        1,
        "11111110000000000000",
        "88 92 94 95 96 97 97 40 12 08 06 05 04 03 03 03 02 02 02 02",
    ),
    "7.2: persistence": (
        _DECAY,
        "1..111......0....000",
        "88 88 87 92 94 95 94 94 94 93 93 93 23 23 24 24 25 11 08 06",
    ),
    "7.3: permanence": (
        _DECAY,
        ".1.....111.1.1.1....",
        "50 88 88 87 87 86 86 91 93 95 94 95 95 96 95 96 96 95 95 95",
    ),
}
_TABLE_7_4 = {"0000000000100111": 1, "0000000001001110": 1, "0000000010001100": 0}


def _beliefs(lesson: Outcomes, decay: float = _DECAY) -> Floats:
    """The prediction after each step's update, which is what the tables show."""
    learner = Transient(_STEP_SIZE, decay)
    before = learner.learn(lesson.targets, when=lesson.when).predictions
    return np.append(before[1:], learner.predict())


def _losses(lesson: Outcomes, decay: float) -> Floats:
    return Transient(_STEP_SIZE, decay).learn(lesson.targets, when=lesson.when).losses


def _replay(table: str) -> tuple[Floats, Floats]:
    """A table's published predictions, and ours for the same targets."""
    decay, targets, hundredths = _TABLES[table]
    marks = np.array(list(targets))
    ours = _beliefs(Outcomes(marks == "1", marks != "."), decay)
    return np.array(hundredths.split(), dtype=float) / 100, ours


def _watch(world: World[Any], seed: int, decay: float) -> Record:
    experience = world.sample(_STEPS, seed)
    lesson = outcomes(LOOK, experience)
    losses, changed = _losses(lesson, decay), np.diff(lesson.targets[lesson.when])
    return {
        "loss": losses.mean(),
        "Bayes": bayes_losses(world, LOOK, experience).mean(),
        "surprise": losses[1:][changed].mean(),
        "unchanged": losses[1:][~changed].mean(),
        "without decay": _losses(lesson, 1).mean(),
    }


def existence(seed: int) -> Record:
    return {**_watch(Existence(), seed, 1), "fair bits": _watch(Incoherent(), seed, 1)["loss"]}


def persistence(seed: int) -> Record:
    return _watch(Persistence(), seed, _DECAY)


def _shown(beliefs: Floats, truth: Flags, sensed: Flags) -> Record:
    steps = slice(_SHOWN_STEPS)
    return {"beliefs": beliefs[steps].round(3), "truth": truth[steps], "sensed": sensed[steps]}


def permanence(seed: int) -> Record:
    world = Permanence()
    experience = world.sample(_STEPS, seed)
    found, present = experience.saw("1"), np.array(world.states)[experience.states] != "absent"
    beliefs = _beliefs(search_outcomes(found, experience.actions, len(world.SCREENS)))
    return {
        "accuracy": np.mean((beliefs > 0.5) == present),
        "sensation": np.mean(found == present),
        "belief while hidden": beliefs[present & ~found].mean(),
        "while absent": beliefs[~present].mean(),
        **_shown(beliefs, present, found),
    }


def _autocorrelation(series: ArrayLike) -> float:
    values = np.asarray(series, dtype=float)
    return float(np.corrcoef(values[:-1], values[1:])[0, 1])


def configural(seed: int) -> Record:
    world = Configural()
    experience, views = world.sample(_STEPS, seed), world.alphabet.observations
    found = experience.saw(filter(world.recognises, views))
    present = np.array(world.states)[experience.states, 0] == 1
    # The agent can tell where it has been by counting its own steps.
    places = np.cumsum(2 * experience.actions - 1) % world.WIDTH
    beliefs = _beliefs(search_outcomes(found, places, world.WIDTH))
    bits = (np.array([list(view) for view in views]) == "1")[experience.observations].T
    return {
        "accuracy": np.mean((beliefs > 0.5) == present),
        "recogniser": np.mean(found == present),
        "lag-1 correlation": _autocorrelation(beliefs),
        "recogniser's": _autocorrelation(found),
        "bits'": np.mean([_autocorrelation(bit) for bit in bits if bit.any()]),
        **_shown(beliefs, present, found),
    }


def _read_letters(world: Predictive, experience: Experience) -> tuple[Floats, Flags]:
    """Beliefs and recognitions, indexed by (letter, step), with the E first."""
    beliefs = np.array([_beliefs(outcomes(each, experience)) for each in world.questions()])
    likely = beliefs > 0.5
    return beliefs, experience.saw(world.ambiguous) & likely & ~likely[::-1]


def predictive(seed: int) -> Record:
    world = Predictive()
    experience = world.sample(_STEPS, seed)
    beliefs, recognised = _read_letters(world, experience)
    is_e = np.array(world.states)[experience.states, 0] == 1
    right = np.where(is_e, recognised[0], recognised[1])[experience.saw(world.ambiguous)]
    foot = outcomes(world.questions()[0], experience).targets
    return {"accuracy when ambiguous": right.mean(), **_shown(beliefs[0], is_e, foot)}


def _table_7_5() -> Flags:
    """What the E and F recognisers say, back at the ambiguous view after a look at an F's foot."""
    world = Predictive(change=0)
    visit = world.follow(["down", "down", "up", "up"], start=(False, 0))
    return np.asarray(_read_letters(world, visit)[1][:, -1])


# For each world: a score, what it should be, and the scores that give it a scale.
_SCORES: tuple[tuple[Work, str, Expected, list[str]], ...] = (
    (existence, "loss", near(0.135, 0.01), ["Bayes", "fair bits"]),
    (existence, "surprise", near(4.78, 0.1), ["unchanged"]),
    (persistence, "loss", near(0.262, 0.01), ["Bayes", "without decay"]),
    (persistence, "surprise", near(2.55, 0.1), ["unchanged"]),
    (permanence, "accuracy", near(0.978, 0.01), ["sensation"]),
    (permanence, "belief while hidden", near(0.916, 0.02), ["while absent"]),
    (configural, "accuracy", near(0.972, 0.01), ["recogniser"]),
    (configural, "lag-1 correlation", near(0.996, 0.01), ["recogniser's", "bits'"]),
    (predictive, "accuracy when ambiguous", near(0.988, 0.01), []),
)


def plan(quick: bool) -> Iterator[Job]:
    for work in (existence, persistence, permanence, configural, predictive):
        yield from repeat(3 if quick else 10, work)


def table(results: Results) -> Iterator[Record]:
    for work, score, _, beside in _SCORES:
        yield from results.of(work).rows([score, *beside], source=work.__name__)
    for name in _TABLES:
        for step, (published, ours) in enumerate(zip(*_replay(name), strict=True), 1):
            labels = {"source": f"Table {name}", "quantity": f"prediction at step {step}"}
            yield {**labels, "value": ours, "published": published}


def compare(results: Results) -> Iterator[Comparison]:
    for name in _TABLES:
        gap = Estimate(np.abs(np.subtract(*_replay(name))).max())
        yield Comparison(f"Table {name}, largest gap", gap, below(0.005), "20 values", places=4)
    outputs = [
        (f"7.4: pyramid in view {number}", Configural.recognises(view), published)
        for number, (view, published) in enumerate(_TABLE_7_4.items(), 1)
    ]
    outputs += zip(["7.5: E recognised", "7.5: F recognised"], _table_7_5(), [0, 1], strict=True)
    for name, output, published in outputs:
        measured = Estimate(float(output))
        yield Comparison(f"Table {name}", measured, exactly(published), str(published), places=0)
    for work, score, expected, beside in _SCORES:
        runs = results.of(work)
        yardstick = ", ".join(f"{other} {runs[other].mean():.3f}" for other in beside)
        yield Comparison(f"{work.__name__}, {score}", mean(runs[score]), expected, "", yardstick)


def draw(results: Results, panels: list[Panel]) -> None:
    for panel, name in zip(panels, _TABLES, strict=False):
        published, ours = _replay(name)
        steps = np.arange(1, len(ours) + 1)
        panel.plot(steps, ours, label="replayed")
        panel.plot(steps, published, "x", color="C3", markersize=4, label="published")
        panel.set(title=f"Table {name}", xticks=steps[4::5])
    panels[2].legend(frameon=False, loc="lower right")
    for panel, (work, title) in zip(
        panels[len(_TABLES) :],
        {
            permanence: "A hidden object",
            configural: "Table 7.4's pyramid",
            predictive: "Table 7.5's letter E",
        }.items(),
        strict=True,
    ):
        # Of all the runs, show the one whose stretch is nearest to half present.
        run = min(results.of(work), key=lambda run: abs(np.mean(run["truth"]) - 0.5))
        panel.fill_between(range(_SHOWN_STEPS), run["truth"], color="0.87", linewidth=0, step="mid")
        panel.plot(run["beliefs"], linewidth=0.8)
        sightings = np.flatnonzero(run["sensed"])
        panel.plot(
            sightings, np.full(len(sightings), 1.04), "k|", markersize=4, markeredgewidth=0.4
        )
        panel.set(title=title)
    for number, panel in enumerate(panels):
        key = "" if number < len(_TABLES) else " (shaded: present; ticks: seen)"
        panel.set(xlabel=f"step{key}", ylabel="prediction", ylim=(0, 1.08))


EXPERIMENT = Experiment(plan, table, compare, [Chart(draw, columns=3, rows=2, inches=(3.2, 2.6))])
