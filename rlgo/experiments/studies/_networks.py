"""How a TD network is scored: frozen, on a fresh walk, against the exact answers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rlgo.experiments.design import Panel
from rlgo.experiments.estimates import standard_error
from rlgo.prediction import Experience, TDNetwork, World, memoryless_answers, true_answers
from rlgo.prediction.checks import Floats

# A network starts out lost, so its first steps go unscored.
_UNSCORED_STEPS, _SCORED_STEPS = 1000, 20_000
_CHECKPOINTS = 10


class Examination:
    """A walk through `world`. Its arrays have a row for each scored step."""

    def __init__(self, world: World[Any], network: TDNetwork, seed: int) -> None:
        self._network = network
        self._whole = world.sample(_UNSCORED_STEPS + _SCORED_STEPS, seed)
        self.world, self.walk = world, self._whole[_UNSCORED_STEPS:]
        self.truth = true_answers(world, network.questions)[self.walk.states]
        self.memoryless = memoryless_answers(self.truth, self.walk)

    def answers(self) -> Floats:
        """The network's, with its present weights."""
        return self._network.predict(self._whole)[_UNSCORED_STEPS:]

    def while_learning(self, experience: Experience) -> Iterator[Floats]:
        """Train the network on `experience`, and yield its answers at each checkpoint."""
        stride = len(experience) // _CHECKPOINTS
        for first in range(0, len(experience), stride):
            self._network.learn(experience[first : first + stride])
            yield self.answers()


def draw_curve(panel: Panel, steps: int, errors: Floats, label: str, colour: int) -> None:
    """Errors indexed by (run, checkpoint), over that many steps of training."""
    thousands = np.linspace(0, steps / 1000, _CHECKPOINTS + 1)[1:]
    means, spread = errors.mean(axis=0), standard_error(errors)
    panel.errorbar(thousands, means, spread, label=label, color=f"C{colour}")
    panel.set(xlabel="thousand steps", ylabel="RMSE")
