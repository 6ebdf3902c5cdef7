"""Work on several cores or machines, behind the one interface of concurrent.futures."""

import itertools
import logging
import multiprocessing
import os
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import closing, contextmanager
from multiprocessing.connection import Connection

from rlgo.support.errors import RlgoError, needing_extra

_ATTEMPTS = 4  # at a job under which workers keep dying; Dask allows as many
_SECONDS_BETWEEN_LOOKS = 2  # at a cluster's size and health, while no job finishes
_SECONDS_TO_CONNECT = 20  # enough for a loaded machine, or for a scheduler that is still starting
# After kill -9, a helper process of multiprocessing's cleans up, and would warn that it had to.
_NO_LEAK_WARNING = "ignore:resource_tracker:UserWarning"


def core_count() -> int:
    """The cores that this process may use."""
    return os.process_cpu_count() or 1


class Workers(ABC):
    executor: Executor

    @property
    @abstractmethod
    def count(self) -> int:
        """How many jobs run at a time."""

    @abstractmethod
    def close(self) -> None:
        """Abandon any unfinished jobs."""

    @abstractmethod
    def _submit[Job, Result](self, work: Callable[[Job], Result], job: Job) -> Future[Result]: ...

    def _result[Result](self, future: Future[Result]) -> Result:
        return future.result()

    def run[Job, Result](
        self, work: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Iterator[Result]:
        """Yield `work(job)` for every job, in the order in which they finish.

        A job is drawn only when a worker is free, so `jobs` may be endless and may depend on the
        results so far. `work`, the jobs and the results must be picklable. A job whose worker dies
        is run again.
        """
        jobs = iter(jobs)
        running: dict[Future[Result], tuple[Job, int]] = {}
        finished: list[Future[Result]] = []
        while True:
            for job in itertools.islice(jobs, max(0, self.count - len(running))):
                running[self._submit(work, job)] = job, 1
            yield from map(self._result, finished)
            if not running:
                return
            finished = []
            for future in wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                job, attempts = running.pop(future)
                if future.cancelled() or not isinstance(future.exception(), BrokenExecutor):
                    finished.append(future)
                elif attempts < _ATTEMPTS:
                    running[self._submit(work, job)] = job, attempts + 1
                else:
                    raise RlgoError(f"a worker died {attempts} times on one job: is memory short?")


@contextmanager
def open_workers(count: int | None = None, cluster: str | None = None) -> Iterator[Workers]:
    """Local processes, one a core by default, or the workers of the Dask scheduler at `cluster`."""
    with closing(_Cluster(cluster, count) if cluster else _Processes(count)) as workers:
        yield workers


class _Processes(Workers):
    def __init__(self, count: int | None) -> None:
        self._count = count or core_count()
        if _NO_LEAK_WARNING not in sys.warnoptions:
            sys.warnoptions.append(_NO_LEAK_WARNING)
        self._start()

    @property
    def count(self) -> int:
        return self._count

    def close(self) -> None:
        self._held_end.close()
        self.executor.shutdown()
        self._lifeline.close()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._lifeline, self._held_end = context.Pipe(duplex=False)
        self.executor = ProcessPoolExecutor(self._count, context, _tie_to_parent, (self._lifeline,))

    def _submit[Job, Result](self, work: Callable[[Job], Result], job: Job) -> Future[Result]:
        # A new worker inherits the mask, so Ctrl-C cannot catch it before it has learned to ignore.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self.executor.submit(work, job)
        except BrokenExecutor:  # one dead worker breaks the whole pool
            self.close()
            self._start()
            return self.executor.submit(work, job)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _tie_to_parent(lifeline: Connection) -> None:
    """End this worker and its children once the parent, even a killed one, lets go of the pipe."""
    import psutil

    from rlgo.support.processes import end_processes

    def end(*_: object) -> None:
        end_processes(psutil.Process().children(recursive=True))
        os._exit(0)

    def watch() -> None:
        lifeline.poll(None)
        end()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    signal.signal(signal.SIGTERM, end)
    threading.Thread(target=watch).start()  # no daemon, so that it always has the last word


class _Cluster(Workers):
    def __init__(self, address: str, count: int | None) -> None:
        with needing_extra("cluster"):
            from distributed import Client
        # Dask logs a traceback for every failure that is reported here in one line.
        for name in ("distributed", "distributed.client", "tornado.application", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        self._address, self._limit = address, count
        try:
            self._client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except OSError:
            raise RlgoError(f"no Dask scheduler answers at {address}") from None
        except (ValueError, TypeError, RuntimeError) as error:
            raise RlgoError(f"cannot use the scheduler address {address!r}: {error}") from None
        self.executor = self._client.get_executor(pure=False)
        self._threads = 1

    @property
    def count(self) -> int:
        """It follows the cluster as workers come and go."""
        with self._explaining():
            threads: int = sum(self._client.nthreads().values())
        if self._threads and not threads:
            logging.getLogger(__name__).warning("Waiting for a worker to join %s.", self._address)
        self._threads = threads
        return self._limit or threads or 1

    def close(self) -> None:
        self._client.close()

    def _submit[Job, Result](self, work: Callable[[Job], Result], job: Job) -> Future[Result]:
        with self._explaining():
            return self.executor.submit(work, job)

    def _result[Result](self, future: Future[Result]) -> Result:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            raise RlgoError(f"workers of {self._address} keep dying on one job") from None
        except CancelledError:
            raise RlgoError(f"lost the Dask scheduler at {self._address}") from None
        except (ImportError, RuntimeError) as error:
            if not isinstance(error, ImportError) and "deserialization" not in str(error):
                raise
            raise RlgoError(f"install this rlgo on every machine of {self._address}") from None

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
            raise RlgoError(f"lost the Dask scheduler at {self._address}") from None
