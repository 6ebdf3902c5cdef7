"""Win rates, their uncertainty, and the Elo scale."""

import math
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def elo(score: float) -> float:
    """The lead in Elo that a share of the points stands for. It is infinite at 0 and at 1."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def interval(wins: int, draws: int, losses: int) -> tuple[float, float]:
    """Wilson's 95% interval for the share of the points, a draw being half a win.

    Draws and paired openings both lower the true variance, so with them it errs on the wide side.
    """
    games = wins + draws + losses

    def lower(points: float) -> float:
        if not points:
            return 0.0
        spread = _Z * math.sqrt(points * (games - points) / games + _Z**2 / 4)
        return (points + _Z**2 / 2 - spread) / (games + _Z**2)

    return lower(wins + draws / 2), 1 - lower(losses + draws / 2)
