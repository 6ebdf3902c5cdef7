"""The course of a game: Black's win rate and lead, with the largest mistakes marked."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rlgo.board.notation import BLACK, format_move
from rlgo.review.judgement import Mistake, Reading
from rlgo.support.figures import figure

_MISTAKE = "#c62828"


def draw_graph(
    path: Path, readings: Sequence[Reading], marked: Sequence[Mistake], title: str
) -> None:
    """`marked` is the largest first."""
    win_rates = [100 * reading.win_rate for reading in readings]
    scores = [reading.score for reading in readings]
    with figure(path, rows=2, inches=(10, 2.9)) as (upper, lower):
        _draw_curve(upper, win_rates, 50, marked)
        _draw_curve(lower, scores, 0, marked)
        upper.set(title=title, ylabel="Black's win rate, %", ylim=(-6, 106))
        reach = 1.15 * max(5, *map(abs, scores))
        lower.set(xlabel="moves played", ylabel="Black's lead, points", ylim=(-reach, reach))
        if marked:
            upper.legend(
                title="Largest mistakes",
                alignment="left",
                loc="upper left",
                bbox_to_anchor=(1, 1),
                frameon=False,
                handlelength=0,
                handletextpad=0,
                markerscale=0,
            )


def _draw_curve(panel: Axes, values: list[float], even: float, marked: Sequence[Mistake]) -> None:
    """Shaded dark where Black is ahead, and light where White is."""
    moves, ahead = np.arange(len(values)), np.array(values) > even
    for where, shade in ((ahead, "0.6"), (~ahead, "0.92")):
        panel.fill_between(moves, values, even, where.tolist(), True, color=shade, linewidth=0)
    panel.axhline(even, color="0.4", linewidth=0.6)
    panel.plot(values, color="black", linewidth=1.2, marker="o" if len(values) == 1 else "")
    for mistake in marked:
        number, black = mistake.number, mistake.turn.colour is BLACK
        label = f"{number}. {mistake.name}, better {format_move(mistake.better[0])}"
        step = values[number - 1 : number + 1]
        panel.plot([number - 1, number], step, color=_MISTAKE, linewidth=2.5, label=label)
        panel.text(
            number,
            values[number],
            str(number),
            color="white" if black else "black",
            fontsize=7,
            ha="center",
            va="center",
            bbox={"boxstyle": "circle", "fc": "black" if black else "white", "ec": _MISTAKE},
        )
    panel.set_xlim(-0.5, max(1, len(values) - 0.5))
    panel.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
