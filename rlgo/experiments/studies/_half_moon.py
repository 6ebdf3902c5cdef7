"""The protocols of chapters 3 and 4, and their common figures.

Within a run every learner meets the same stream, so differences between learners are paired.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlgo.experiments.design import Job, Panel, Record, Results, repeat
from rlgo.experiments.estimates import Estimate, bootstrap, standard_error
from rlgo.prediction import (
    IDBD,
    LOOK,
    HalfMoon,
    Incoherent,
    Outcomes,
    Tracking,
    bayes_losses,
    outcomes,
)

LOOK_CHANCES = (0.8, 0.5, 0.2)
STEP_SIZES = tuple(2.0**power for power in range(-8, 7))
LOSS_LABEL = "loss per look (nats)"

# Figures 4.4 to 4.6 start from a poor weight. The thesis omits their μ; this one fits them best.
_EARLY_LOOKS, _EARLY_WEIGHT, _EARLY_META_STEP_SIZE = 2500, -5, 2**-8


def protocol(quick: bool) -> tuple[int, int]:
    """The runs, and the looks in each, of Figure 3.3 and its like."""
    return (4, 50_000) if quick else (30, 200_000)


def stream(seed: int, look: float, looks: int) -> Outcomes:
    return outcomes(LOOK, HalfMoon(look).sample_looks(looks, seed))


def sensations(seed: int, look: float, looks: int) -> NDArray[np.bool_]:
    """The stream with its looks alone."""
    targets, when = stream(seed, look, looks)
    return targets[when]


def late(losses: NDArray[np.float64]) -> float:
    """The thesis scores the second half of a run."""
    return float(losses[len(losses) // 2 :].mean())


def bayes(seed: int, look: float, looks: int) -> Record:
    world = HalfMoon(look)
    return {"loss": late(bayes_losses(world, LOOK, world.sample_looks(looks, seed)))}


def bayes_jobs(quick: bool) -> Iterator[Job]:
    runs, looks = protocol(quick)
    for look in LOOK_CHANCES:
        yield from repeat(runs, bayes, look=look, looks=looks)


def bayes_limit(results: Results, look: float) -> float:
    return float(results.of(bayes, look=look)["loss"].mean())


def bayes_text(results: Results, look: float) -> str:
    return f"Bayes {bayes_limit(results, look):.3f}"


def early(seed: int, world: str, largest: float) -> Record:
    """The loss from the very start, with each step size up to `largest` fixed and under IDBD."""
    if world == "half-moon":
        bits = sensations(seed, 0.5, _EARLY_LOOKS)
    else:
        bits = outcomes(LOOK, Incoherent().sample(_EARLY_LOOKS, seed)).targets
    alphas = [alpha for alpha in STEP_SIZES if alpha <= largest]
    fixed = [Tracking(alpha, weights=_EARLY_WEIGHT) for alpha in alphas]
    adaptive = [IDBD(alpha, _EARLY_META_STEP_SIZE, weights=_EARLY_WEIGHT) for alpha in alphas]
    return {
        "fixed": [learner.learn(bits).losses.mean() for learner in fixed],
        "idbd": [learner.learn(bits).losses.mean() for learner in adaptive],
    }


def early_jobs(quick: bool, world: str, largest: float) -> list[Job]:
    # The thesis has 30 runs. Ten times as many resolve the smallest gains, and cost little.
    return repeat(30 if quick else 300, early, world=world, largest=largest)


def early_losses(runs: Results, alpha: float) -> NDArray[np.float64]:
    """Indexed by (run, learner): the fixed step size, then IDBD."""
    return np.stack([runs["fixed"], runs["idbd"]], axis=1)[:, :, STEP_SIZES.index(alpha)]


def early_gains(runs: Results, alpha: float) -> NDArray[np.float64]:
    return np.asarray(np.subtract(*early_losses(runs, alpha).T))


def early_rows(runs: Results, **labels: Any) -> Iterator[Record]:
    for learner in ("fixed", "idbd"):
        yield from loss_rows("alpha", STEP_SIZES, runs[learner], **labels, learner=learner)


def draw_early(panel: Panel, runs: Results, title: str) -> None:
    draw_losses(panel, STEP_SIZES, runs["fixed"], "fixed α")
    draw_losses(panel, STEP_SIZES, runs["idbd"], "IDBD from α")
    panel.set_xscale("log", base=2)
    panel.set(title=title, xlabel="step size α", ylabel="loss over the first 2,500 looks (nats)")
    panel.set_ylim(bottom=0)
    panel.legend(frameon=False)


def best(settings: Sequence[float], losses: ArrayLike) -> Estimate:
    """The setting with the lowest mean loss, from losses indexed by (run, setting)."""
    return bootstrap(lambda means: settings[int(means.argmin())], losses)


def lowest(losses: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each run's loss at that setting."""
    return np.asarray(losses[:, losses.mean(axis=0).argmin()])


def loss_rows(
    name: str, settings: Sequence[float], losses: NDArray[np.float64], **labels: Any
) -> Iterator[Record]:
    for setting, runs in zip(settings, losses.T, strict=False):
        yield {**labels, name: setting, "loss": runs.mean(), "stderr": float(standard_error(runs))}


def draw_losses(
    panel: Panel, settings: Sequence[float], losses: NDArray[np.float64], label: str
) -> None:
    means, errors = losses.mean(axis=0), standard_error(losses)
    panel.errorbar(settings[: len(means)], means, errors, marker="o", markersize=3, label=label)


def draw_limits(panel: Panel, results: Results, look: float) -> None:
    panel.axhline(math.log(2), color="C2", linestyle=":", label="converged")
    panel.axhline(bayes_limit(results, look), color="black", linestyle="--", label="Bayes limit")
    panel.set(ylabel=LOSS_LABEL)
