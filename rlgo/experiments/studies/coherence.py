"""IDBD with and without coherence (Figures 4.5 and 4.6)."""

from collections.abc import Iterator

from rlgo.experiments.comparisons import Comparison, below, near
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results
from rlgo.experiments.estimates import mean
from rlgo.experiments.studies import _half_moon as shared

_TITLES = {"half-moon": "Figure 4.5: Half-Moon world", "incoherent": "Figure 4.6: fair bits"}


def plan(quick: bool) -> Iterator[Job]:
    for world in _TITLES:
        yield from shared.early_jobs(quick, world, 8)


def table(results: Results) -> Iterator[Record]:
    for world in _TITLES:
        yield from shared.early_rows(results.of(shared.early, world=world), world=world)


def compare(results: Results) -> Iterator[Comparison]:
    coherent, fair = (results.of(shared.early, world=world) for world in _TITLES)
    for alpha in (0.125, 2, 4, 8):
        gain, name = mean(shared.early_gains(coherent, alpha)), f"4.5 gain, α={alpha}"
        if alpha == 4:
            yield Comparison(name, gain, below(0.003), "insignificant", places=4)
        else:
            yield Comparison(name, gain, published="significant", places=4)
    for alpha in (0.0625, 0.125, 0.25, 0.5):
        gain = mean(shared.early_gains(fair, alpha))
        yield Comparison(f"4.6 gain, α={alpha}", gain, below(0.01), "insignificant", places=4)
    fixed, adaptive = map(mean, shared.early_losses(fair, 8).T)
    yield Comparison("4.6 fixed loss, α=8", fixed, near(2.02, 0.04), "higher", "Bayes 0.693")
    yield Comparison("4.6 IDBD loss, α=8", adaptive, near(0.86, 0.04), "lower", "Bayes 0.693")


def draw(results: Results, panels: list[Panel]) -> None:
    for panel, (world, title) in zip(panels, _TITLES.items(), strict=True):
        shared.draw_early(panel, results.of(shared.early, world=world), title)
    panels[0].set_ylim(panels[1].get_ylim())


EXPERIMENT = Experiment(plan, table, compare, [Chart(draw, columns=2)])
