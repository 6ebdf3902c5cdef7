"""Whole runs of deep training, on a tiny scale."""

import dataclasses
import subprocess
import sys
import threading

import psutil
import pytest

from rlgo.memory.network import SHIPPED, load_network
from rlgo.support.errors import RlgoError
from rlgo.support.files import load_arrays
from rlgo.training.deep.export import export
from rlgo.training.deep.jobs import Job, contest
from rlgo.training.deep.network import Architecture, Network
from rlgo.training.deep.recipe import Recipe, Schedule
from rlgo.training.deep.run import KIND, VERSION, train_deep
from rlgo.training.deep.self_play import Effort
from tests.cluster import dask_cluster, is_gone, wait_until  # noqa: F401

TINY = Recipe(
    Architecture(blocks=2, channels=16),
    Effort(simulations=16),
    schedule=Schedule(batch=64, reuse=2, job_games=2, contest_games=20, contest_gap=100),
)


def history_in(folder):
    return load_arrays(folder / "checkpoint.npz", KIND, VERSION)[1]["history"]


def games_in(folder):
    return history_in(folder)["totals"]["games"] if (folder / "checkpoint.npz").exists() else 0


def test_a_tiny_run_improves_against_its_own_start(tmp_path):
    start = tmp_path / "start.onnx"
    start.write_bytes(export(Network(TINY.architecture), [], []))
    out = tmp_path / "run"
    trained = train_deep(out, 1, size=5, start=start, games=300, workers=1, seed=0, recipe=TINY)

    job = Job(trained.read_bytes(), 5, 100, Effort(simulations=4), seed=1)
    assert contest(job, start.read_bytes()).points > 75
    assert len((out / "elo.csv").read_text().splitlines()) >= 3
    assert (out / "curves.png").read_bytes().startswith(b"\x89PNG")

    before = trained.read_bytes()
    train_deep(out, 1, size=5, start=start, games=300, recipe=TINY)
    assert trained.read_bytes() == before
    with pytest.raises(RlgoError, match="was started with size 5, not 7"):
        train_deep(out, 1, size=7, start=start)
    with pytest.raises(RlgoError, match="was started with from"):
        train_deep(out, 1, size=5, start=tmp_path / "elsewhere" / start.name)
    larger = dataclasses.replace(TINY, architecture=Architecture(4, 24))
    train_deep(out, 1, size=5, start=start, games=302, workers=1, recipe=larger)
    assert load_network(trained).header["architecture"] == {"blocks": 4, "channels": 24}
    job = Job(trained.read_bytes(), 5, 100, Effort(simulations=4), seed=1)
    assert contest(job, start.read_bytes()).points > 75
    before = trained.read_bytes()
    with pytest.raises(RlgoError, match="4x24 network cannot shrink to 2x16"):
        train_deep(out, 1, size=5, start=start, recipe=TINY)
    (out / "checkpoint.npz").unlink()
    with pytest.raises(RlgoError, match="weights but no checkpoint"):
        train_deep(out, 1, size=5, start=start)
    assert trained.read_bytes() == before


def test_the_same_command_resumes_after_kill_9(tmp_path):
    arguments = ["train", "deep", "--size", "4", "--workers", "1", "--out", str(tmp_path)]
    arguments += ["--from", str(SHIPPED), "--hours", "1"]
    script = (
        "import rlgo.training.deep.recipe as r, rlgo.cli.app;"
        "schedule = r.Schedule(generation_seconds=0, job_games=2);"
        "r.usual_recipe = lambda _: r.Recipe(schedule=schedule);"
        "rlgo.cli.app.main()"
    )
    games, replays = 0, []
    for _ in range(2):
        with subprocess.Popen([sys.executable, "-c", script, *arguments]) as trainer:
            try:
                wait_until(lambda before=games: games_in(tmp_path) > before + 4)
                children = psutil.Process(trainer.pid).children()
            finally:
                trainer.kill()
        games = games_in(tmp_path)
        replays.append((tmp_path / "replay" / "00000001.npz").read_bytes())
        wait_until(lambda left=children: all(is_gone(child.pid) for child in left))
    assert replays[0] == replays[1]  # a run that began again would have played other games
    assert load_network(tmp_path / "weights.onnx").header["training"][0]["games"] > 1000


def test_a_cluster_trains_on_although_a_worker_is_killed(tmp_path, dask_cluster):  # noqa: F811
    def kill_a_worker():
        wait_until(lambda: games_in(tmp_path))
        dask_cluster.workers[0].kill()

    killer = threading.Thread(target=kill_a_worker)
    killer.start()
    weights = train_deep(tmp_path, 1, size=5, games=150, cluster=dask_cluster.address, recipe=TINY)
    assert dask_cluster.workers[0].poll() is not None
    killer.join()
    assert games_in(tmp_path) >= 150
    assert load_network(weights).header["training"][-1]["steps"] > 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"hours": 0}, "positive"),
        ({"hours": float("nan")}, "positive"),
        ({"hours": 1, "size": 25}, "from 2 to 19"),
        ({"hours": 1, "start": "missing.onnx"}, "cannot read"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(tmp_path, settings, cause):
    with pytest.raises(RlgoError, match=cause):
        train_deep(tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()
