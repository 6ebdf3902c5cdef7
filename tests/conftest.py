import os
import shutil
import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# A shell's background jobs ignore Ctrl-C, and so would the programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a skip, unless it needs a GPU")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips") and "gpu" not in item.keywords:
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def gnugo():
    """The path of GNU Go."""
    path = shutil.which("gnugo", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if not path:
        pytest.skip("GNU Go is not installed (on Debian: apt-get install gnugo)")
    return path
