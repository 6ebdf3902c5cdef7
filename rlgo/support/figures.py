"""Figures, drawn without a display and saved atomically."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rlgo.support.files import write_atomically


@contextmanager
def figure(
    path: Path, columns: int = 1, rows: int = 1, inches: tuple[float, float] = (5, 3.6)
) -> Iterator[list[Axes]]:
    """Yield a grid of panels, each `inches` large, then save them as a PNG."""
    canvas = Figure(figsize=(inches[0] * columns, inches[1] * rows), layout="constrained")
    panels = list(canvas.subplots(rows, columns, squeeze=False).flat)
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    yield panels
    image = io.BytesIO()
    canvas.savefig(image, format="png", dpi=110)
    write_atomically(path, image.getvalue())
