"""Work on several cores or machines, behind the one interface of concurrent.futures."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TypeVar

from rlgo.support.errors import RlgoError

Job = TypeVar("Job")
Result = TypeVar("Result")


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int

    def run(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Yield `work(job)` for every job, in the order in which they finish.

        A job is drawn only when a worker is free, so `jobs` may be endless and may depend on the
        results so far. `work`, the jobs and the results must be picklable.
        """
        jobs = iter(jobs)
        running: set[Future[Result]] = set()
        finished: set[Future[Result]] = set()
        while True:
            fresh = itertools.islice(jobs, self.count - len(running))
            running |= {self.executor.submit(work, job) for job in fresh}
            for future in finished:
                yield future.result()
            if not running:
                return
            finished, running = wait(running, return_when=FIRST_COMPLETED)


@contextmanager
def open_workers(count: int | None = None, cluster: str | None = None) -> Iterator[Workers]:
    """Local processes, one a core by default, or the workers of the Dask scheduler at `cluster`."""
    with _dask_workers(cluster, count) if cluster else _local_workers(count) as workers:
        yield workers


@contextmanager
def _local_workers(count: int | None) -> Iterator[Workers]:
    count = count or core_count()
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _end_with_parent, (lifeline,))
    try:
        yield Workers(pool, count)
        pool.shutdown(wait=False, cancel_futures=True)
    finally:
        held_end.close()
        pool.shutdown()


def _end_with_parent(lifeline: Connection) -> None:
    """End this worker when the parent lets go of the pipe, as even a killed parent does."""

    def watch() -> None:
        lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _dask_workers(address: str, count: int | None) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise RlgoError("--cluster needs Dask: pip install '.[cluster]' in rlgo's folder") from None
    with Client(address) as client:
        yield Workers(client.get_executor(pure=False), count or sum(client.nthreads().values()))
