"""A TD network keeps its bearings (section 6.4)."""

from collections.abc import Iterator

import numpy as np

from rlgo.experiments.comparisons import Comparison, at_least, below, near
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results, repeat
from rlgo.experiments.estimates import Estimate, mean, standard_error
from rlgo.experiments.studies._networks import Examination, draw_curve
from rlgo.prediction import Compass, Question, TDNetwork, rmse, true_answers
from rlgo.prediction.checks import Floats

_STEPS, _STEP_SIZE, _TRACE_DECAY = 250_000, 0.02, 0.9
_LARGER = (16, 32, 64)
_TURNS = 1000
_SHOWN_STEPS = 60

_QUESTIONS = Compass.questions()
_LEAP = [_QUESTIONS.index(Question(colour, Compass.LEAP)) for colour in Compass.COLOURS]
_FORWARD = [_QUESTIONS.index(Question(colour, "forward")) for colour in Compass.COLOURS]
_GROUPS = {"Leap": _LEAP, "all-node": list(range(len(_QUESTIONS))), "Forward": _FORWARD}


def _heading(examination: Examination, answers: Floats) -> float:
    """The percentage of white steps at which the largest Leap answer names the wall ahead."""
    walls = answers[:, _LEAP[:4]]
    walls[:, Compass.WALLS.index("blue")] += answers[:, _LEAP[4]]  # green is on the blue wall
    headings = np.array([pose.heading for pose in examination.world.states])
    right = walls.argmax(axis=1) == headings[examination.walk.states]
    return 100 * float(right[examination.walk.saw("white")].mean())


def _errors(examination: Examination, answers: Floats) -> dict[str, float]:
    return {
        f"{group} RMSE": rmse(answers[:, nodes], examination.truth[:, nodes])
        for group, nodes in _GROUPS.items()
    }


def _spin(world: Compass, network: TDNetwork, examination: Examination, answers: Floats) -> float:
    """The worst Leap error while turning on the spot, with nothing but white in sight."""
    step, pose = next(
        (step, pose)
        for step, pose in enumerate(world.states[state] for state in examination.walk.states)
        if all(world.is_clear(pose._replace(heading=heading)) for heading in range(4))
    )
    turns = world.follow(["left"] * _TURNS, start=pose)
    truth = true_answers(world, network.questions)[turns.states]
    return float(np.abs(network.predict(turns, answers[step]) - truth)[:, _LEAP].max())


def learn(seed: int) -> Record:
    world = Compass()
    network = TDNetwork(_QUESTIONS, world.alphabet, _STEP_SIZE, _TRACE_DECAY)
    experience, examination = world.sample(_STEPS, seed), Examination(world, network, seed + 1)
    curve = []
    for answers in examination.while_learning(experience):
        curve.append(_errors(examination, answers))
    memoryless = _errors(examination, examination.memoryless)
    larger = {size: Examination(Compass(size), network, seed + size) for size in _LARGER}
    return {
        **curve[-1],
        **{f"memoryless {name}": error for name, error in memoryless.items()},
        **{f"{name} curve": [errors[name] for errors in curve] for name in memoryless},
        **{
            f"heading on {size}": _heading(there, there.answers()) for size, there in larger.items()
        },
        "heading": _heading(examination, answers),
        "memoryless heading": _heading(examination, examination.memoryless),
        "spin error": _spin(world, network, examination, answers),
        "leaps": answers[:_SHOWN_STEPS, _LEAP].round(3),
        "seen": examination.walk.observations[:_SHOWN_STEPS],
    }


def from_scratch(seed: int, size: int, steps: int) -> Record:
    world = Compass(size)
    network = TDNetwork(_QUESTIONS, world.alphabet, _STEP_SIZE, _TRACE_DECAY)
    network.learn(world.sample(steps, seed))
    examination = Examination(world, network, seed + 1)
    return {
        "heading": _heading(examination, examination.answers()),
        "memoryless heading": _heading(examination, examination.memoryless),
    }


def plan(quick: bool) -> Iterator[Job]:
    yield from repeat(3 if quick else 10, learn)
    runs, steps = (2, _STEPS // 10) if quick else (5, _STEPS)
    for size in _LARGER:
        yield from repeat(runs, from_scratch, size=size, steps=steps)
    if not quick:
        # The sources do not say whether their 8×8 includes the walls. This is the other reading.
        for steps in (_STEPS, 4 * _STEPS):
            yield from repeat(5, from_scratch, size=10, steps=steps)


def _scratch_runs(results: Results) -> Iterator[tuple[int, int, Results]]:
    for size, steps in results.of(from_scratch).distinct("size", "steps"):
        yield size, steps, results.of(from_scratch, size=size, steps=steps)


def table(results: Results) -> Iterator[Record]:
    scores = ["heading", *(f"{group} RMSE" for group in _GROUPS)]
    scores += [f"memoryless {score}" for score in scores]
    scores += ["spin error", *(f"heading on {size}" for size in _LARGER)]
    yield from results.of(learn).rows(scores, trained_on=8, steps=_STEPS)
    for size, steps, runs in _scratch_runs(results):
        yield from runs.rows(["heading", "memoryless heading"], trained_on=size, steps=steps)


def compare(results: Results) -> Iterator[Comparison]:
    runs = results.of(learn)
    guess = f"memoryless {runs['memoryless heading'].mean():.0f}"
    yield Comparison("heading %", _percent(runs["heading"]), at_least(99), "always known", guess, 1)
    for name, expected, published in (
        ("Leap RMSE", below(0.02), ""),
        ("all-node RMSE", below(0.09), ""),
        ("Forward RMSE", near(0.139, 0.04), "lags"),
    ):
        memoryless = f"memoryless {runs[f'memoryless {name}'].mean():.3f}"
        yield Comparison(name, mean(runs[name], low=0), expected, published, memoryless)
    spin = mean(runs["spin error"], low=0)
    yield Comparison("worst Leap error in 1,000 turns", spin, below(0.05), "maintained")
    for size in _LARGER:
        heading = _percent(runs[f"heading on {size}"])
        name = f"heading %, moved to {size}×{size}"
        yield Comparison(name, heading, at_least(98), "transfers", places=1)
    for size, steps, scratch in _scratch_runs(results):
        name = f"heading %, {steps:,} steps on {size}×{size}"
        guess = f"memoryless {scratch['memoryless heading'].mean():.0f}"
        bound, claim = (below(60), "fails") if size in _LARGER else (None, "")
        yield Comparison(name, _percent(scratch["heading"]), bound, claim, guess, 1)


def _percent(runs: Floats) -> Estimate:
    return mean(runs, low=0, high=100)


def draw(results: Results, panels: list[Panel]) -> None:
    runs = results.of(learn)
    _draw_walk(panels[0], next(iter(runs)))

    for colour, group in enumerate(_GROUPS):
        draw_curve(panels[1], _STEPS, runs[f"{group} RMSE curve"], group, colour)
    panels[1].set_title("Leaps are learned best")
    panels[1].set_ylim(bottom=0)
    panels[1].legend(frameon=False)

    sizes = [f"{size}×{size}" for size in (8, *_LARGER)]
    scratch = [runs, *(results.of(from_scratch, size=size) for size in _LARGER)]
    for label, headings in {
        "trained on 8×8": [runs["heading"], *(runs[f"heading on {size}"] for size in _LARGER)],
        "trained there": [each["heading"] for each in scratch],
        "memoryless": [each["memoryless heading"] for each in scratch],
    }.items():
        means, errors = [each.mean() for each in headings], list(map(standard_error, headings))
        panels[2].errorbar(sizes, means, errors, fmt="o-", label=label)
    panels[2].set(title="Knowledge transfers", xlabel="grid", ylim=(0, 105))
    panels[2].set(ylabel="heading known (%)")
    panels[2].legend(frameon=False, loc="center right", bbox_to_anchor=(1, 0.7))


def _draw_walk(panel: Panel, run: Record) -> None:
    """A row of bars for each colour's Leap answer, under a row of what was sensed."""
    paints = ["white", "darkorange", "gold", "red", "royalblue", "green"]
    steps, leaps = np.arange(_SHOWN_STEPS), np.array(run["leaps"])
    for row, paint in enumerate(paints[1:]):
        panel.bar(steps, 0.85 * leaps[:, row], width=1, bottom=row, color=paint)
    sensed = [paints[seen] for seen in run["seen"]]
    panel.bar(steps, 0.5, 1, bottom=5.2, color=sensed, edgecolor="0.7", linewidth=0.3)
    panel.set_yticks(np.arange(6) + 0.43, [*Compass.COLOURS, "sensed"])
    panel.set(title="Where would a leap end?", xlabel="step of a walk")


EXPERIMENT = Experiment(plan, table, compare, [Chart(draw, columns=3, inches=(3.3, 3.4))])
