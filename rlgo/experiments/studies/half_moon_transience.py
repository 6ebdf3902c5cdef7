"""Forgetting helps when looks are rare (Figure 3.4)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rlgo.experiments.comparisons import Comparison, exactly, near
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results, repeat
from rlgo.experiments.estimates import Estimate, bootstrap, mean
from rlgo.experiments.studies import _half_moon as shared
from rlgo.experiments.studies._half_moon import LOOK_CHANCES
from rlgo.prediction import LearnedDecay, Transient

_STEP_SIZE = 4
_DECAYS = tuple(tenths / 10 for tenths in range(1, 11))
# The thesis says that weights decay at every step, but its figure fits decay at looks only.
# For each rule: the best ψ and its loss at each chance of looking, and the least helpful ψ.
_REFERENCE = {
    "looks only": ((1, 0.9, 0.8), (0.115, 0.217, 0.392), 0.2),
    "every step": ((1, 0.9, 0.9), (0.115, 0.223, 0.375), 0.7),
}
_PUBLISHED_BEST = ("1", "0.9", "")
_LEARNED_LOSS = (0.093, 0.207, 0.365)


def sweep(seed: int, look: float, looks: int) -> Record:
    targets, when = shared.stream(seed, look, looks)
    bits = targets[when]

    def every_step(decay: float) -> float:
        return shared.late(Transient(_STEP_SIZE, decay).learn(targets, when=when).losses)

    return {
        "looks only": [shared.late(Transient(_STEP_SIZE, d).learn(bits).losses) for d in _DECAYS],
        "every step": [every_step(decay) for decay in _DECAYS],
        "slight": every_step(0.99),
        "learned": shared.late(LearnedDecay().learn(targets, when=when).losses),
    }


def plan(quick: bool) -> Iterator[Job]:
    runs, looks = shared.protocol(quick)
    for look in LOOK_CHANCES:
        yield from repeat(runs, sweep, look=look, looks=looks)
    yield from shared.bayes_jobs(quick)


def table(results: Results) -> Iterator[Record]:
    for rule in _REFERENCE:
        for look in LOOK_CHANCES:
            losses = results.of(sweep, look=look)[rule]
            yield from shared.loss_rows("decay", _DECAYS, losses, rule=rule, look=look)


def _helpful(losses: NDArray[np.float64], end: int) -> Estimate:
    """The first (0) or the last (−1) of the decays that beat none at all."""
    return bootstrap(lambda means: np.array(_DECAYS)[means < means[-1]][end], losses)


def compare(results: Results) -> Iterator[Comparison]:
    for rule, (decays, expected, least) in _REFERENCE.items():
        for look, decay, loss, published in zip(
            LOOK_CHANCES, decays, expected, _PUBLISHED_BEST, strict=True
        ):
            losses, name = results.of(sweep, look=look)[rule], f"{rule}, p={look}"
            best, bayes = shared.best(_DECAYS, losses), shared.bayes_text(results, look)
            yield Comparison(f"{name} best ψ", best, exactly(decay), published, places=1)
            lowest = mean(shared.lowest(losses))
            yield Comparison(f"{name} its loss", lowest, near(loss, 0.004), yardstick=bayes)
        rare = results.of(sweep, look=0.2)[rule]
        name = f"{rule}, p=0.2 helpful ψ"
        yield Comparison(f"{name} from", _helpful(rare, 0), exactly(least), "0.2", places=1)
        yield Comparison(f"{name} to", _helpful(rare, -1), exactly(0.9), "0.9", places=1)

    even = results.of(sweep, look=0.5)["looks only"]
    gain = mean(even[:, -1] - even[:, -2])
    yield Comparison("looks only, p=0.5 gain at ψ=0.9", gain, published="marginal", places=4)
    slight = mean(results.of(sweep, look=0.8)["slight"])
    yield Comparison(
        "every step, p=0.8 loss at ψ=0.99", slight, yardstick=shared.bayes_text(results, 0.8)
    )
    for look, loss in zip(LOOK_CHANCES, _LEARNED_LOSS, strict=True):
        learned, bayes = (
            mean(results.of(sweep, look=look)["learned"]),
            shared.bayes_text(results, look),
        )
        yield Comparison(f"learned decay, p={look} loss", learned, near(loss, 0.004), "", bayes)


def draw(results: Results, panels: list[Panel]) -> None:
    for panel, look in zip(panels, LOOK_CHANCES, strict=True):
        runs = results.of(sweep, look=look)
        for rule in _REFERENCE:
            shared.draw_losses(panel, _DECAYS, runs[rule], f"decay: {rule}")
        panel.axhline(runs["learned"].mean(), color="C4", linewidth=1, label="learned decay")
        shared.draw_limits(panel, results, look)
        panel.set(title=f"Figure 3.4: p={look}", xlabel="decay ψ, with α=4", ylim=(0, 0.8))
    panels[-1].legend(frameon=False, loc="lower left", fontsize="small")


EXPERIMENT = Experiment(plan, table, compare, [Chart(draw, columns=3, inches=(3.1, 3.6))])
