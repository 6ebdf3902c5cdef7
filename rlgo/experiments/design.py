"""What an experiment is made of: independent jobs, and ways to present their results."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rlgo.experiments.comparisons import Comparison
from rlgo.experiments.estimates import standard_error

if TYPE_CHECKING:  # workers draw nothing, so they need not import Matplotlib
    from matplotlib.axes import Axes

type Panel = Axes
type Record = Mapping[str, Any]
"""Named values: whatever JSON can hold, and NumPy's numbers and arrays."""
type Work = Callable[..., Record]


@dataclass(frozen=True)
class Job:
    """One call of `work(seed, **settings)`, the unit that runs in parallel and is never repeated.

    `work` is a module-level function, and `settings` are JSON values.
    """

    work: Work
    settings: Record
    run: int = 0  # tells apart jobs that differ only in their seed

    @property
    def key(self) -> str:
        return f"{self.work.__name__} {json.dumps(self.settings, sort_keys=True)} {self.run}"

    def seed(self, experiment_seed: int) -> int:
        """A seed that does not depend on which other jobs there are, or on their order."""
        digest = hashlib.sha256(f"{experiment_seed} {self.key}".encode()).digest()
        return int.from_bytes(digest[:7])


def repeat(runs: int, work: Work, **settings: Any) -> list[Job]:
    return [Job(work, settings, run) for run in range(runs)]


@dataclass(frozen=True)
class Results:
    """Finished jobs, in the order of the plan. A job's record includes its settings."""

    finished: Sequence[tuple[Job, Record]]

    def of(self, work: Work, **settings: Any) -> Results:
        """The jobs that ran `work` with these settings, among any others."""
        return Results(
            [
                (job, record)
                for job, record in self.finished
                if job.work is work and settings.items() <= job.settings.items()
            ]
        )

    def distinct(self, *names: str) -> list[tuple[Any, ...]]:
        """The combinations of these settings that occur."""
        return list(dict.fromkeys(tuple(record[name] for name in names) for record in self))

    def __iter__(self) -> Iterator[Record]:
        return ({**job.settings, **record} for job, record in self.finished)

    def __getitem__(self, name: str) -> NDArray[Any]:
        """One value of every job, stacked along the first axis."""
        return np.array([record[name] for record in self])

    def rows(self, names: Iterable[str], **labels: Any) -> Iterator[Record]:
        """For results.csv: the mean of each of these values over the jobs, after `labels`."""
        for name in names:
            values = self[name]
            summary = {"value": values.mean(), "stderr": float(standard_error(values))}
            yield {**labels, "quantity": name, "runs": len(values), **summary}


@dataclass(frozen=True)
class Chart:
    """A figure: `draw` fills a grid of panels, each `inches` large."""

    draw: Callable[[Results, list[Panel]], None]
    columns: int = 1
    rows: int = 1
    inches: tuple[float, float] = (4.4, 3.3)
    name: str = "figure"  # of its PNG file


@dataclass(frozen=True)
class Experiment:
    plan: Callable[[bool], Iterable[Job]]  # given whether to be quick: under a minute on one core
    table: Callable[[Results], Iterable[Record]]  # the rows of results.csv
    compare: Callable[[Results], Iterable[Comparison]]
    charts: Sequence[Chart]
