"""Tracking beats converging (Figures 3.2 and 3.3)."""

import math
from collections.abc import Iterator

import numpy as np

from rlgo.experiments.comparisons import Comparison, exactly, near, near_percent
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results, repeat
from rlgo.experiments.estimates import mean
from rlgo.experiments.studies import _half_moon as shared
from rlgo.experiments.studies._half_moon import LOOK_CHANCES, STEP_SIZES
from rlgo.prediction import LOOK, Converging, HalfMoon, Tracking, outcomes

# By the chance of looking: the best α, its published and its expected loss, the loss at α = 64,
# and the Bayes limit.
_REFERENCE = {
    0.8: (8, "0.10", 0.111, 0.65, 0.052),
    0.5: (4, "0.24", 0.248, 1.85, 0.156),
    0.2: (4, "0.45", 0.463, 4.26, 0.334),
}
_TRAJECTORY_STEPS = 50


def sweep(seed: int, look: float, looks: int) -> Record:
    bits = shared.sensations(seed, look, looks)
    return {
        "tracking": [shared.late(Tracking(alpha).learn(bits).losses) for alpha in STEP_SIZES],
        "converging": shared.late(Converging().learn(bits).losses),
        "converged": shared.late(Tracking(0).learn(bits).losses),  # w = 0 is the best fixed weight
    }


def trajectory(seed: int) -> Record:
    """A stretch that crosses from black to white a third of the way in, as Figure 3.2's does."""
    world = HalfMoon(0.5)
    experience = world.sample(20_000, seed)
    targets, when = outcomes(LOOK, experience)
    black = experience.states < world.size // 2
    shape = np.where(np.arange(_TRAJECTORY_STEPS) < _TRAJECTORY_STEPS // 3, 1, -1)
    first = int(np.correlate(2 * black - 1, shape).argmax())
    steps = slice(first, first + _TRAJECTORY_STEPS)
    predictions = Tracking(2).learn(targets[steps], when=when[steps]).predictions
    return {"black": black[steps], "looked": when[steps], "predictions": predictions}


def plan(quick: bool) -> Iterator[Job]:
    runs, looks = shared.protocol(quick)
    yield Job(trajectory, {})
    for look in LOOK_CHANCES:
        yield from repeat(runs, sweep, look=look, looks=looks)
    yield from shared.bayes_jobs(quick)


def table(results: Results) -> Iterator[Record]:
    for look in LOOK_CHANCES:
        losses = results.of(sweep, look=look)["tracking"]
        yield from shared.loss_rows("alpha", STEP_SIZES, losses, look=look)


def compare(results: Results) -> Iterator[Comparison]:
    every = results.of(sweep)
    yield Comparison("converged loss", mean(every["converged"]), exactly(math.log(2)), "0.69")
    yield Comparison("converging learner's loss", mean(every["converging"]), published="0.69")
    for look, (alpha, published, loss, largest, limit) in _REFERENCE.items():
        losses, p = results.of(sweep, look=look)["tracking"], f"p={look}"
        best, lowest = shared.best(STEP_SIZES, losses), mean(shared.lowest(losses))
        bayes = shared.bayes_text(results, look)
        yield Comparison(f"{p} best α", best, exactly(alpha), str(alpha), places=0)
        yield Comparison(f"{p} best loss", lowest, near(loss, 0.004), published, bayes)
        yield Comparison(
            f"{p} loss at α=64", mean(losses[:, -1]), near_percent(largest, 3), "> 0.69", places=2
        )
        filtered = mean(results.of(shared.bayes, look=look)["loss"])
        yield Comparison(f"{p} Bayes limit", filtered, near(limit, 0.003))


def draw(results: Results, panels: list[Panel]) -> None:
    (path,) = results.of(trajectory)
    steps, looked, black = np.arange(_TRAJECTORY_STEPS), np.array(path["looked"]), path["black"]
    panel = panels[0]
    panel.bar(steps, 1, width=1, color=np.where(black, "0.85", "white").tolist())
    panel.step(steps, path["predictions"], where="pre", label="tracking, α=2")
    panel.axhline(0.5, color="C2", linestyle=":", label="converged")
    panel.plot(steps[looked], np.array(black)[looked], "k.", label="a look")
    panel.set(title="Figure 3.2: from black (shaded) to white", xlabel="step", ylim=(-0.04, 1.04))
    panel.set(ylabel="predicted chance of black")
    panel.legend(frameon=False, loc="upper right")

    for panel, look in zip(panels[1:], LOOK_CHANCES, strict=True):
        shared.draw_losses(panel, STEP_SIZES, results.of(sweep, look=look)["tracking"], "tracking")
        shared.draw_limits(panel, results, look)
        alpha, published = _REFERENCE[look][:2]
        panel.plot(alpha, float(published), "x", color="C3", label="published best", zorder=3)
        panel.set_xscale("log", base=2)
        panel.set(title=f"Figure 3.3: looking with p={look}", xlabel="step size α", ylim=(0, 1))
    panels[1].legend(frameon=False, ncols=2, loc="upper left")


EXPERIMENT = Experiment(plan, table, compare, [Chart(draw, columns=2, rows=2)])
