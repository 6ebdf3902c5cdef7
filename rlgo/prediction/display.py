"""The bit-to-bit world drawn on Matplotlib axes: as it is, and as the agent believes it to be."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlgo.prediction import checks
from rlgo.prediction.questions import Question
from rlgo.prediction.worlds.grids import BitToBit, Pose
from rlgo.support.errors import RlgoError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Paths on the true grid would lie on top of each other. A turn is therefore drawn as a bend, and
# each action smaller than the one before.
_TURN_RADIUS, _SHRINKING = 0.45, 0.8


def draw_map(panel: Axes, world: BitToBit, pose: Pose) -> None:
    walls = np.pad([[mark == "#" for mark in row] for row in world.rows], 1, constant_values=True)
    panel.imshow(walls, cmap="Greys", vmin=-0.2, vmax=1.5)
    panel.plot(pose.column + 1, pose.row + 1, "^>v<"[pose.heading], color="C3", markersize=14)
    panel.set_axis_off()


def draw_subjective(panel: Axes, questions: Sequence[Question], answers: ArrayLike) -> None:
    """Draw each question as a path from the agent, who faces up, in darker grey when likelier.

    A question's shade is on the last stretch of its path, because shorter ones share the rest.
    """
    chances = checks.floats("answers", answers, 0, 1)
    checks.shape("answers", chances, (len(questions),))
    for question, chance in zip(questions, chances, strict=True):
        points, scale = _last_stretch(question)
        panel.plot(points.real, points.imag, color=f"{1 - chance:.3f}", linewidth=4 * scale**1.5)
    panel.plot(0, 0, "^", color="C3", markersize=11)
    panel.set(facecolor="#a9c7e4", aspect="equal", xticks=[], yticks=[])
    panel.spines[:].set_visible(False)


def _last_stretch(question: Question) -> tuple[NDArray[np.complex128], float]:
    """The points of a question's last action, in the complex plane, and their scale."""
    points, heading = np.array([0j]), 1j
    for depth, condition in enumerate(question.conditions):
        scale = _SHRINKING**depth
        if condition.name == "forward":
            points = points[-1] + scale * heading * np.array([0, 1])
        elif condition.name == "right":
            spoke = scale * _TURN_RADIUS * heading * 1j
            points = points[-1] + spoke * (np.exp(np.linspace(0, -0.5j * np.pi, 9)) - 1)
            heading *= -1j
        else:
            raise RlgoError(f"cannot draw {question}: only forward and right make a path")
    return points, scale
