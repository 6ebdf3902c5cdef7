"""A TD network learns a room from one bit a step."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from rlgo.experiments.comparisons import Comparison, Expected, below
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results, repeat
from rlgo.experiments.estimates import Estimate, mean
from rlgo.experiments.studies._networks import Examination, draw_curve
from rlgo.prediction import BitToBit, Pose, Question, TDNetwork, rmse
from rlgo.prediction.checks import Floats
from rlgo.prediction.display import draw_map, draw_subjective

_QUESTIONS = BitToBit.questions()
_FORWARD = _QUESTIONS.index(Question("wall", "forward"))
_QUICK_STEPS = 50_000

# Each map's rows, step size and training steps.
_MAPS = {
    "Room": (BitToBit.ROOM, 0.01, 250_000),
    "Pillar": (BitToBit.PILLAR, 0.003, 5_000_000),
    "Irregular": (BitToBit.IRREGULAR, 0.003, 5_000_000),
}
# Each rule's λ, and whether its weights depend on the observation as well as the action.
_RULES = {"chain": (1, False), "one-step": (0, False), "chain by observation": (1, True)}


class _Case(NamedTuple):
    layout: str
    rule: str
    runs: int
    expected: Expected | None = None


_CASES = (
    _Case("Room", "chain", 10, below(0.02)),
    _Case("Room", "one-step", 10),
    _Case("Pillar", "chain", 5, below(0.02)),
    _Case("Pillar", "one-step", 3),
    _Case("Irregular", "chain", 3, below(0.37)),
    _Case("Irregular", "chain by observation", 3),
)
_CLAIMS = ("wall stays ahead", "bump changes nothing", "four turns change nothing", "wall recalled")
_PROBES = 200  # enough to start from nearly every pose
# The subjective display follows a network that starts out lost, in the middle of the Room.
_TOUR_START = Pose(2, 1, 0)
_TOUR = ("forward", "forward", "right", "right", "right", "forward", "right", "right", "forward")
_TOUR_STOPS = (1, 2, 6, 9)


def _common_sense(network: TDNetwork, examination: Examination, answers: Floats) -> Record:
    """The worst error under each claim, when a walk is broken off to try something out."""

    def after(step: int, actions: list[str]) -> Floats:
        pose = examination.world.states[examination.walk.states[step]]
        trial = examination.world.follow(actions, start=pose)
        return np.asarray(network.predict(trial, answers[step])[-1])

    at_wall = np.flatnonzero(examination.walk.saw("wall"))[:_PROBES].tolist()
    # Turn about, step away, spin once, and turn back: the wall is one step ahead, out of sight.
    round_trip = ["right"] * 2 + ["forward"] + ["right"] * 6
    errors: tuple[Any, ...] = (
        1 - answers[at_wall, _FORWARD],
        [after(step, ["forward"]) - answers[step] for step in at_wall],
        [after(step, ["right"] * 4) - answers[step] for step in range(_PROBES)],
        [1 - after(step, round_trip)[_FORWARD] for step in at_wall],
    )
    return {claim: np.abs(each).max() for claim, each in zip(_CLAIMS, errors, strict=True)}


def learn(seed: int, layout: str, rule: str, steps: int) -> Record:
    rows, step_size, _ = _MAPS[layout]
    trace_decay, by_observation = _RULES[rule]
    world = BitToBit(rows)
    network = TDNetwork(
        _QUESTIONS, world.alphabet, step_size, trace_decay, by_observation=by_observation
    )
    experience, examination = world.sample(steps, seed), Examination(world, network, seed + 1)
    curve = []
    for answers in examination.while_learning(experience):
        curve.append(rmse(answers, examination.truth))
    record = {
        "curve": curve,
        "RMSE": curve[-1],
        "memoryless RMSE": rmse(examination.memoryless, examination.truth),
        **_common_sense(network, examination, answers),
    }
    if layout == "Room":
        record["tour"] = network.predict(world.follow(_TOUR, start=_TOUR_START)).round(3)
    return record


def plan(quick: bool) -> Iterator[Job]:
    for case in _CASES:
        runs, steps = (2, _QUICK_STEPS) if quick else (case.runs, _MAPS[case.layout][2])
        yield from repeat(runs, learn, layout=case.layout, rule=case.rule, steps=steps)


def _runs(results: Results) -> Iterator[tuple[_Case, Results]]:
    return ((case, results.of(learn, layout=case.layout, rule=case.rule)) for case in _CASES)


def table(results: Results) -> Iterator[Record]:
    for case, runs in _runs(results):
        scores = ["RMSE", "memoryless RMSE", *_CLAIMS]
        yield from runs.rows(scores, layout=case.layout, rule=case.rule, steps=runs["steps"][0])


def compare(results: Results) -> Iterator[Comparison]:
    for case, runs in _runs(results):
        name, error = f"{case.layout} RMSE, {case.rule}", mean(runs["RMSE"], low=0)
        published = "learns much" if case.rule == "one-step" else ""
        memoryless = f"memoryless {runs['memoryless RMSE'].mean():.3f}"
        yield Comparison(name, error, case.expected, published, memoryless)
    for name in ("Room", "Pillar"):
        for claim in _CLAIMS:
            worst = Estimate(results.of(learn, layout=name, rule="chain")[claim].max())
            yield Comparison(f"{name}: {claim}, worst error", worst, below(0.02), "holds")


def draw(results: Results, panels: list[Panel]) -> None:
    by_map = dict(zip(_MAPS, panels, strict=True))
    for case, runs in _runs(results):
        colour = list(_RULES).index(case.rule)
        draw_curve(by_map[case.layout], runs["steps"][0], runs["curve"], case.rule, colour)
    for name, panel in by_map.items():
        memoryless = results.of(learn, layout=name)["memoryless RMSE"].mean()
        panel.axhline(memoryless, color="black", linestyle=":", label="memoryless")
        panel.set(title=name, ylim=(-0.01, 0.6))
        panel.legend(frameon=False, loc="upper right", fontsize="small")


def draw_tour(results: Results, panels: list[Panel]) -> None:
    world = BitToBit(BitToBit.ROOM)
    states = world.follow(_TOUR, start=_TOUR_START).states
    answers = results.of(learn, layout="Room", rule="chain")["tour"][0]
    for column, stop in enumerate(_TOUR_STOPS):
        draw_map(panels[column], world, world.states[states[stop - 1]])
        panels[column].set_title("after " + " ".join(action[0].upper() for action in _TOUR[:stop]))
        draw_subjective(panels[len(_TOUR_STOPS) + column], _QUESTIONS, answers[stop - 1])
    panels[len(_TOUR_STOPS)].set_ylabel("chance of a wall: white 0, black 1")


EXPERIMENT = Experiment(
    plan,
    table,
    compare,
    [
        Chart(draw, columns=3, inches=(3.1, 3.2)),
        Chart(draw_tour, len(_TOUR_STOPS), rows=2, inches=(2.3, 3), name="subjective"),
    ],
)
