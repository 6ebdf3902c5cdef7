import subprocess
import sys

import numpy as np
import pytest

from rlgo.experiments import registry
from rlgo.experiments.comparisons import Comparison, below
from rlgo.experiments.design import repeat
from rlgo.experiments.estimates import Estimate
from rlgo.experiments.journal import Journal
from rlgo.experiments.report import print_comparisons
from rlgo.experiments.runner import run_experiment, run_jobs
from rlgo.support.errors import RlgoError
from rlgo.support.executors import open_workers
from tests.cluster import dask_cluster  # noqa: F401


class Dice:
    """Work that counts its calls, and can be interrupted after some."""

    __name__ = "dice"

    def __init__(self, patience=None):
        self.calls, self.patience = 0, patience

    def __call__(self, seed, sides):
        if self.calls == self.patience:
            raise KeyboardInterrupt
        self.calls += 1
        return {"rolls": np.random.default_rng(seed).integers(sides, size=3)}


def roll(dice, path, workers, seed=0, runs=3):
    jobs = repeat(runs, dice, sides=10**6) + repeat(runs, dice, sides=10**9)
    return run_jobs("dice", jobs, Journal(path), workers, seed)


def test_an_interrupted_run_resumes_to_the_same_results(tmp_path, workers):
    expected = list(roll(Dice(), tmp_path / "whole", workers))
    with pytest.raises(KeyboardInterrupt):
        roll(Dice(patience=4), tmp_path / "broken", workers)
    with (tmp_path / "broken").open("a") as journal:
        journal.write('{"job": "cut short by a cra')
    dice = Dice()
    assert list(roll(dice, tmp_path / "broken", workers)) == expected
    assert list(roll(dice, tmp_path / "broken", workers)) == expected
    assert dice.calls == 2


def test_each_job_has_its_own_seed_whatever_else_is_planned(tmp_path, workers):
    dice = Dice()
    results = roll(dice, tmp_path / "a", workers)
    assert len(set(results["rolls"].flat)) == 18
    assert results.distinct("sides") == [(10**6,), (10**9,)]
    fewer = roll(dice, tmp_path / "b", workers, runs=2)
    assert list(fewer.of(dice, sides=10**9)) == list(results.of(dice, sides=10**9))[:2]
    other = roll(dice, tmp_path / "c", workers, seed=1)
    assert not set(other["rolls"].flat) & set(results["rolls"].flat)


def test_a_damaged_journal_is_named_and_left_alone(tmp_path):
    path, text = tmp_path / "jobs.jsonl", '{"job": "a", "record": {}}\n\n[1]\n{"job'
    path.write_text(text)
    with pytest.raises(RlgoError, match="damaged at line 3"):
        Journal(path)
    assert path.read_text() == text


def test_the_report_marks_what_is_not_as_expected(capsys):
    comparisons = [
        Comparison("[bold]good", Estimate(0.5, 0.4, 0.6), below(1), "0.45", places=1),
        Comparison("bad", Estimate(2), below(1), places=0),
    ]
    print_comparisons(comparisons, quick=False)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[2:4] == ["[bold]good 0.45 0.5 0.4 to 0.6 ✓ < 1", "bad 2 ✗ < 1"]
    assert lines[-1] == "1 of 2 values are as expected."


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)


def rlgo(*arguments):
    return python("-m", "rlgo", "experiment", *arguments)


def test_listing_imports_nothing_heavy():
    listing = python("-X", "importtime", "-c", "from rlgo.cli.experiment import command; command()")
    assert [line.split()[0] for line in listing.stdout.splitlines()] == list(registry.summaries())
    assert "Figures 3.2 and 3.3" in listing.stdout
    imported = {line.rpartition("|")[2].strip() for line in listing.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "matplotlib", "rich"}


def test_a_cluster_gives_the_same_results(tmp_path, workers, dask_cluster):  # noqa: F811
    with open_workers(cluster=dask_cluster.address) as cluster:
        there = roll(Dice(), tmp_path / "there", cluster)
    assert list(there) == list(roll(Dice(), tmp_path / "here", workers))


def test_processes_give_the_same_results_and_other_settings_are_refused(tmp_path, workers):
    run = rlgo("coherence", "--quick", "--seed", 5, "--out", tmp_path / "a", "--parallel", 2)
    assert run.returncode == 0, run.stderr
    assert "Published" in run.stdout
    run_experiment("coherence", tmp_path / "b", workers, quick=True, seed=5)
    assert (tmp_path / "a/results.csv").read_text() == (tmp_path / "b/results.csv").read_text()
    with pytest.raises(RlgoError, match="started with quick True, not False"):
        run_experiment("coherence", tmp_path / "a", workers, seed=5)


def test_an_unknown_name_gets_one_line_and_no_folder(tmp_path):
    run = rlgo("half-moon", "--out", tmp_path / "out")
    assert run.returncode == 1
    assert run.stderr.startswith("rlgo: unknown experiment 'half-moon': choose from bit-to-bit, ")
    assert run.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()
