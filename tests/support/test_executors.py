import itertools
import os
import signal
import socket
import subprocess
import sys

import pytest

from rlgo.support import executors
from rlgo.support.errors import RlgoError
from rlgo.support.executors import open_workers
from tests.cluster import dask_cluster, is_gone, wait_until  # noqa: F401


def die_once(job):
    number, mark = job
    if number == 2 and not mark.exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return number


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def refuse(job):
    raise RlgoError(f"no {job}")


def start_a_child(_):
    return subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid


def test_endless_jobs_are_drawn_only_as_workers_come_free():
    jobs = itertools.count()
    with open_workers(1) as workers:
        assert list(itertools.islice(workers.run(abs, jobs), 5)) == [0, 1, 2, 3, 4]
        assert next(jobs) == 6
        with pytest.raises(RlgoError, match="no 7"):
            list(workers.run(refuse, [7]))


def test_the_jobs_of_a_dead_worker_run_again(tmp_path):
    mark = tmp_path / "died"
    with open_workers(2) as workers:
        results = sorted(workers.run(die_once, [(number, mark) for number in range(6)]))
    assert mark.exists()
    assert results == list(range(6))


def test_a_job_that_always_kills_its_worker_gets_one_line(monkeypatch):
    monkeypatch.setattr(executors, "_ATTEMPTS", 2)
    with open_workers(1) as workers, pytest.raises(RlgoError, match="died 2 times"):
        list(workers.run(die, [0]))


def test_a_worker_takes_its_children_with_it():
    with open_workers(1) as workers:
        (child,) = workers.run(start_a_child, [0])
        assert not is_gone(child)
    wait_until(lambda: is_gone(child))


def test_a_killed_parent_leaves_no_warning():
    script = (
        "import os; from rlgo.support.executors import open_workers\n"
        "with open_workers(1) as workers: list(workers.run(abs, [1])); os.kill(os.getpid(), 9)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (-9, "")


def test_an_absent_scheduler_gets_one_line(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(RlgoError, match="no Dask scheduler"), open_workers(cluster=address):
            pass
    with pytest.raises(RlgoError, match="address"), open_workers(cluster="tcp://127.0.0.1:port"):
        pass


def test_a_cluster_runs_jobs_until_its_scheduler_is_lost(dask_cluster):  # noqa: F811
    with open_workers(cluster=dask_cluster.address) as workers:
        assert workers.count == 2
        assert sorted(workers.run(abs, range(-5, 0))) == [1, 2, 3, 4, 5]
        with pytest.raises(RlgoError, match="no 7"):
            list(workers.run(refuse, [7]))
        results = workers.run(abs, itertools.count())
        next(results)
        dask_cluster.scheduler.kill()
        with pytest.raises(RlgoError, match="lost the Dask scheduler"):
            list(results)
