"""IDBD finds the best step size (Figures 4.1 to 4.4)."""

from collections.abc import Iterator

import numpy as np

from rlgo.experiments.comparisons import Comparison, near, near_percent
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results, repeat
from rlgo.experiments.estimates import bootstrap, mean, standard_error
from rlgo.experiments.studies import _half_moon as shared
from rlgo.experiments.studies._half_moon import LOOK_CHANCES
from rlgo.prediction import IDBD, Tracking

_STARTS = (0.1, 0.5, 1, 5, 10)  # Figure 4.1's α₀
_START_META_STEP_SIZE = 1e-4
_POWERS = (-6, -8, -10, -12, -14, -16)  # Figure 4.3's μ, as powers of 2
_FINE_STEP_SIZES = tuple(quarters / 4 for quarters in range(8, 33))
_SETTLED = 4.3  # just under the α that the runs end at
_CURVE_POINTS = 250

_GAINS = {-6: 0.107, -5: 0.080, -4: 0.075, -3: 0.076, -2: 0.070, -1: 0.055}  # by log₂ α
_LONG_RUN_LOSS = (0.107, 0.248, 0.458)


def adapt(seed: int, alpha: float, mu: float, looks: int) -> Record:
    alphas = IDBD(alpha, mu).learn(shared.sensations(seed, 0.5, looks)).step_sizes[:, 0]
    later, settled = alphas[looks // 10 :], alphas > _SETTLED
    return {
        "curve": alphas[:: looks // _CURVE_POINTS],
        "final": alphas[-looks // 100 :].mean(),
        "least": later.min(),
        "most": later.max(),
        "settled": settled.argmax() if settled.any() else np.nan,
    }


def sweep(seed: int, looks: int) -> Record:
    bits = shared.sensations(seed, 0.5, looks)
    return {"losses": [shared.late(Tracking(a).learn(bits).losses) for a in _FINE_STEP_SIZES]}


def long_run(seed: int, look: float, looks: int) -> Record:
    return {"loss": shared.late(IDBD().learn(shared.sensations(seed, look, looks)).losses)}


def plan(quick: bool) -> Iterator[Job]:
    # The thesis has one run for each curve. Ten give its figures an interval.
    for alpha, mu in [(a, _START_META_STEP_SIZE) for a in _STARTS] + [(1, 2**p) for p in _POWERS]:
        yield from repeat(2 if quick else 10, adapt, alpha=alpha, mu=mu, looks=10**6)
    runs, looks = shared.protocol(quick)
    yield from repeat(runs, sweep, looks=looks)
    yield from shared.early_jobs(quick, "half-moon", 32)
    for look in LOOK_CHANCES:
        yield from repeat(runs, long_run, look=look, looks=looks)
    yield from shared.bayes_jobs(quick)


def table(results: Results) -> Iterator[Record]:
    losses = results.of(sweep)["losses"]
    yield from shared.loss_rows("alpha", _FINE_STEP_SIZES, losses, figure=4.2, learner="fixed")
    yield from shared.early_rows(results.of(shared.early), figure=4.4)
    for alpha, mu in results.of(adapt).distinct("alpha", "mu"):
        finals = results.of(adapt, alpha=alpha, mu=mu)["final"]
        yield {
            "figure": 4.1 if mu == _START_META_STEP_SIZE else 4.3,
            "learner": "idbd",
            "alpha": alpha,
            "mu": mu,
            "final_alpha": finals.mean(),
            "stderr": float(standard_error(finals)),
        }


def compare(results: Results) -> Iterator[Comparison]:
    yield from _compare_step_sizes(results)
    early = results.of(shared.early)
    for alpha, published, ratio in ((16, "almost 2", 1.67), (32, "almost 3", 2.86)):
        measured = bootstrap(lambda both: both[0] / both[1], shared.early_losses(early, alpha))
        name = f"4.4 fixed ÷ IDBD loss, α={alpha}"
        yield Comparison(name, measured, near_percent(ratio, 15), published, places=2)
    for power, gain in _GAINS.items():
        measured = mean(shared.early_gains(early, 2**power))
        yield Comparison(f"4.4 gain, α=2^{power}", measured, near(gain, 0.015), "about 0.07")
    for alpha in (2, 4, 8):
        measured = mean(shared.early_gains(early, alpha))
        yield Comparison(f"4.4 gain, α={alpha}", measured, published="none", places=4)
    for look, loss in zip(LOOK_CHANCES, _LONG_RUN_LOSS, strict=True):
        measured, bayes = (
            mean(results.of(long_run, look=look)["loss"]),
            shared.bayes_text(results, look),
        )
        yield Comparison(f"long-run loss, p={look}", measured, near(loss, 0.004), "", bayes)


def _compare_step_sizes(results: Results) -> Iterator[Comparison]:
    starts = results.of(adapt, mu=_START_META_STEP_SIZE)
    yield Comparison("4.1 final α", mean(starts["final"]), near(4.52, 0.25), "4.7–4.9", places=2)
    settled = mean(starts.of(adapt, alpha=0.1)["settled"] / 1000)
    name = "4.1 thousand looks to settle, α₀=0.1"
    yield Comparison(name, settled, near_percent(610, 15), "500", places=0)

    losses = results.of(sweep)["losses"]
    best = shared.best(_FINE_STEP_SIZES, losses)
    yield Comparison("4.2 best α", best, near(4.5, 0.5), "4.25–5.5", places=2)
    lowest = mean(shared.lowest(losses))
    yield Comparison(
        "4.2 its loss", lowest, near(0.247, 0.004), "", shared.bayes_text(results, 0.5)
    )

    for power, which, expected, published in (
        (-6, "least", near(2.9, 0.8), "3.2"),
        (-6, "most", near(7.0, 0.8), "7.4"),
        (-10, "least", near(4.1, 0.3), "4.3"),
        (-10, "most", near(5.0, 0.3), "5.3"),
        (-14, "final", near(4.52, 0.2), "4.72–4.79"),
        (-16, "final", near(2.75, 0.15), "far below 4"),
    ):
        measured = mean(results.of(adapt, mu=2**power)[which])
        yield Comparison(f"4.3 μ=2^{power}, {which} α", measured, expected, published, places=2)


def _draw_curves(panel: Panel, curves: dict[str, Results], title: str, top: float) -> None:
    for label, runs in curves.items():
        thousands = np.linspace(0, runs["looks"][0] / 1000, _CURVE_POINTS, endpoint=False)
        panel.plot(thousands, runs["curve"][0], linewidth=1, label=label)
    panel.axhspan(4.7, 4.9, color="0.8", label="published")
    panel.set(title=title, xlabel="thousand looks", ylabel="step size α", ylim=(0, top))
    panel.legend(frameon=False, ncols=3, fontsize="small", loc="upper right", columnspacing=1)


def draw(results: Results, panels: list[Panel]) -> None:
    starts = {f"α₀={a}": results.of(adapt, alpha=a, mu=_START_META_STEP_SIZE) for a in _STARTS}
    _draw_curves(panels[0], starts, "Figure 4.1: from any start", 10)
    shared.draw_losses(panels[1], _FINE_STEP_SIZES, results.of(sweep)["losses"], "fixed α")
    final = results.of(adapt, mu=_START_META_STEP_SIZE)["final"].mean()
    panels[1].axvline(final, color="C1", label="found by IDBD")
    panels[1].axvspan(4.25, 5.5, color="0.9", label="published best")
    panels[1].set(title="Figure 4.2: the best α", xlabel="step size α", ylabel=shared.LOSS_LABEL)
    panels[1].legend(fontsize="small", loc="upper center", framealpha=1)
    metas = {f"μ=$2^{{{power}}}$": results.of(adapt, mu=2**power) for power in _POWERS}
    _draw_curves(panels[2], metas, "Figure 4.3: the meta step size", 10)
    shared.draw_early(panels[3], results.of(shared.early), "Figure 4.4: early loss")


EXPERIMENT = Experiment(plan, table, compare, [Chart(draw, columns=2, rows=2)])
