"""Live progress, on standard error so that results can be piped."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

_SECONDS_BETWEEN_LOG_LINES = 30


class Bar:
    """Shows how far a job is: as a bar on a terminal, and as a line now and then in a log."""

    def __init__(self, progress: Progress, title: str, total: int, done: int) -> None:
        self._progress, self._title, self._total = progress, title, total
        self._task = progress.add_task(title, total=total, completed=done, note="")
        self._logged = time.monotonic()

    def update(self, done: int, note: str = "") -> None:
        self._progress.update(self._task, completed=done, note=note)
        due = time.monotonic() - self._logged > _SECONDS_BETWEEN_LOG_LINES
        if due and self._progress.disable:
            self._logged = time.monotonic()
            self.say(f"{self._title} {done}/{self._total} {note}")

    def say(self, line: str) -> None:
        """Print a line of plain text above the bar."""
        self._progress.console.out(line, highlight=False)


@contextmanager
def progress_bar(title: str, total: int, done: int = 0) -> Iterator[Bar]:
    console = Console(stderr=True)
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        TextColumn("{task.fields[note]}", markup=False),
        console=console,
        disable=not console.is_terminal,
        refresh_per_second=2,
    ) as progress:
        yield Bar(progress, title, total, done)
