"""Child processes, and theirs."""

import contextlib
from collections.abc import Iterable

import psutil


def family(process: psutil.Process) -> list[psutil.Process]:
    """A process and all its descendants, or nothing if it is gone."""
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def end_processes(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
