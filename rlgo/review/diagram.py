"""A board in a figure, with a value on each point."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Circle, Rectangle

from rlgo.board.board import Position
from rlgo.board.notation import BLACK, COLUMNS, Move
from rlgo.player.life import points_of
from rlgo.search.base import Grid

_WOOD, _LINES, _RING = "#ecd9ae", "#8a7a58", "#00873c"
_SHADES = colormaps["RdBu"]
_LEAST_SPREAD = 0.005  # smaller differences in win rate are not blown up to full colour


def board_inches(size: int) -> float:
    """The side of a panel in which every number can be read."""
    return max(3.4, 1 + 0.34 * size)


def draw_board(panel: Axes, position: Position, title: str, caption: str = "") -> None:
    size, stones = position.size, position.stones()
    lines, edges = range(size), (-0.6, size - 0.4)
    panel.set(xlim=edges, ylim=edges, aspect="equal", facecolor=_WOOD)
    panel.set_title(title, fontsize=11)
    panel.set_xlabel(caption, fontsize=9)
    panel.set_xticks(lines, list(COLUMNS[:size]))
    panel.set_yticks(lines, [str(row + 1) for row in lines])
    panel.tick_params(length=0, labelsize=8, labelcolor="0.35")
    panel.spines[:].set_visible(False)
    for rule in (panel.hlines, panel.vlines):
        rule(lines, 0, size - 1, color=_LINES, linewidth=0.6, zorder=0)
    points = points_of(stones != 0)
    discs = [Circle((column, row), 0.47) for row, column in points]
    colours = ["0.08" if stones[point] == BLACK else "white" for point in points]
    panel.add_collection(PatchCollection(discs, facecolor=colours, edgecolor="0.1", linewidth=0.6))


def draw_values(panel: Axes, values: Grid, *, signed: bool = False) -> None:
    """Write each value as a percentage: on blue if above the median, and on red if below.

    Only differences between moves decide the choice, so those are what the colours show. `signed`
    values are changes, and those that round to nothing are left out.
    """
    known = np.isfinite(values)
    if not known.any():
        return
    offsets = values - median(values)
    spread = max(_LEAST_SPREAD, float(np.abs(offsets[known]).max()))
    # A tenth of a percent is shown if it matters, and there is room for it.
    places = int(spread < 0.05 and (len(values) <= 7 or np.abs(values[known]).max() < 0.0995))
    for row, column in points_of(known):
        percent = round(100 * float(values[row, column]), places)
        if signed and not percent:
            continue
        shade = float(offsets[row, column] / spread)
        corner = column - 0.43, row - 0.43
        panel.add_artist(Rectangle(corner, 0.86, 0.86, color=_SHADES(0.5 + 0.42 * shade), lw=0))
        panel.text(
            column,
            row,
            f"{percent:{'+' if signed else ''}.{places}f}".replace("-", "−"),
            color="white" if abs(shade) > 0.7 else "black",
            fontsize=11 if len(values) <= 7 else 7.5,
            ha="center",
            va="center_baseline",
            in_layout=False,
        )


def draw_ownership(panel: Axes, ownership: Grid) -> None:
    """A square in the likely owner's colour, whose area grows with the certainty."""
    for row, column in points_of(np.abs(ownership) > 0.05):
        share = float(ownership[row, column])
        side = 0.55 * abs(share) ** 0.5
        corner, colour = (column - side / 2, row - side / 2), "0.08" if share > 0 else "white"
        panel.add_artist(Rectangle(corner, side, side, color=colour, lw=0))


def ring(panel: Axes, move: Move) -> None:
    if move:
        panel.add_artist(Circle(move[::-1], 0.55, fill=False, color=_RING, linewidth=2.2, zorder=4))


def median(values: Grid) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if known.size else 0


def favourite(values: Grid) -> Move:
    """The point of the highest value, or None if there is nothing to choose between."""
    known = values[np.isfinite(values)]
    if not known.size or (known.size > 1 and known.min() == known.max()):
        return None
    return points_of(values == known.max())[0]
