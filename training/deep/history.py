"""How a run has gone so far, as counters, a table and curves."""

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rlgo.support.figures import figure
from rlgo.support.files import csv_text, write_atomically
from rlgo.training.deep.learner import LOSSES

_MOST_ROWS = 2000


@dataclass
class Totals:
    games: int = 0
    examples: int = 0
    steps: int = 0


@dataclass
class History:
    earlier_runs: list[dict[str, Any]] = field(default_factory=list)
    """Those that made the weights which this one started from."""
    totals: Totals = field(default_factory=Totals)
    """Of this run alone."""
    seconds: float = 0
    generation: int = 0
    losses: list[list[float]] = field(default_factory=list)
    """Rows of games played, and then LOSSES."""
    ratings: list[list[float]] = field(default_factory=lambda: [[0, 0]])
    """Rows of games played, and Elo above this run's start."""

    @classmethod
    def from_json(cls, facts: dict[str, Any]) -> History:
        return dataclasses.replace(cls(**facts), totals=Totals(**facts["totals"]))

    def lifetime(self) -> Totals:
        """Since the weights were random."""
        runs = [*self.earlier_runs, dataclasses.asdict(self.totals)]
        return Totals(*(sum(run[f.name] for run in runs) for f in dataclasses.fields(Totals)))

    def note_losses(self, losses: list[float]) -> None:
        if len(self.losses) == _MOST_ROWS:
            del self.losses[1::2]
        self.losses.append([self.totals.games, *(round(loss, 4) for loss in losses)])

    def write_curves(self, folder: Path) -> None:
        for name, columns, rows in (("loss", LOSSES, self.losses), ("elo", ["elo"], self.ratings)):
            write_atomically(folder / f"{name}.csv", csv_text([["games", *columns], *rows]))
        with figure(folder / "curves.png", columns=2, rows=2) as panels:
            for column, name in enumerate(LOSSES, 1):
                panels[column].plot([r[0] for r in self.losses], [r[column] for r in self.losses])
                panels[column].set(xlabel="self-play games", ylabel=f"{name} loss")
            panels[0].plot(*zip(*self.ratings, strict=True), marker="o")
            panels[0].set(xlabel="self-play games", ylabel="Elo, each against the one before")
