"""A real Dask scheduler and two workers, each a process of its own, on loopback alone.

Use it with `from tests.cluster import dask_cluster  # noqa: F401`.
"""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

# Dask always opens an HTTP port. Here it is on loopback too, and serves nothing.
_SCHEDULER = """
import asyncio, distributed
async def serve():
    async with distributed.Scheduler(
        host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0"
    ) as scheduler:
        print(scheduler.address, flush=True)
        await scheduler.finished()
asyncio.run(serve())
"""
_WORKER = """
import asyncio, distributed, sys
async def serve():
    async with distributed.Worker(
        sys.argv[1], host="127.0.0.1", nthreads=1, local_directory=".",
        dashboard=False, dashboard_address="127.0.0.1:0",
    ) as worker:
        print(worker.address, flush=True)
        await worker.finished()
asyncio.run(serve())
"""


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]
    folders: list[Path]  # the workers' working directories, which nobody else uses


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def dask_cluster(tmp_path_factory):
    pytest.importorskip("distributed", reason="Dask is not installed (the extra 'cluster')")
    environment = os.environ | {
        "PYTHONPATH": str(Path(__file__).parents[1]),  # so that jobs may be defined in tests
        "DASK_DISTRIBUTED__SCHEDULER__HTTP__ROUTES": "[]",
        "DASK_DISTRIBUTED__WORKER__HTTP__ROUTES": "[]",
    }
    with ExitStack() as stack:

        def start(folder, *arguments):
            command = [sys.executable, "-c", *arguments]
            process = stack.enter_context(
                subprocess.Popen(
                    command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
                )
            )
            stack.callback(process.kill)
            return process

        scheduler = start(tmp_path_factory.mktemp("scheduler"), _SCHEDULER)
        address = scheduler.stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        folders = [tmp_path_factory.mktemp("worker") for _ in range(2)]
        workers = [start(folder, _WORKER, address) for folder in folders]
        for worker in workers:
            assert worker.stdout.readline().startswith("tcp://127.0.0.1:")
        yield Cluster(address, scheduler, workers, folders)
