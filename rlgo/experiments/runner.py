"""Runs an experiment's jobs in a folder from which they resume, and writes what they show."""

import functools
from collections.abc import Iterable
from pathlib import Path

from rlgo.experiments import registry
from rlgo.experiments.comparisons import Comparison
from rlgo.experiments.design import Job, Record, Results
from rlgo.experiments.journal import Journal
from rlgo.support.executors import Workers
from rlgo.support.files import csv_text, write_atomically
from rlgo.support.progress import progress_bar
from rlgo.support.runs import claim_folder


def run_experiment(
    name: str, folder: Path, workers: Workers, *, quick: bool = False, seed: int = 0
) -> list[Comparison]:
    """Run whichever jobs `folder` lacks; write results.csv, comparison.csv and the figures."""
    from rlgo.support.figures import figure  # workers import this module, and draw nothing

    experiment = registry.load(name)
    jobs = list(experiment.plan(quick))
    with claim_folder(folder, "an experiment", {"experiment": name, "quick": quick, "seed": seed}):
        results = run_jobs(name, jobs, Journal(folder / "jobs.jsonl"), workers, seed)
        comparisons = list(experiment.compare(results))
        _write_table(folder / "results.csv", experiment.table(results))
        _write_table(folder / "comparison.csv", (_row(each, quick) for each in comparisons))
        for chart in experiment.charts:
            path = folder / f"{chart.name}.png"
            with figure(path, chart.columns, chart.rows, chart.inches) as panels:
                chart.draw(results, panels)
    return comparisons


def run_jobs(title: str, jobs: list[Job], journal: Journal, workers: Workers, seed: int) -> Results:
    missing = {job.key: job for job in jobs if job.key not in journal.records}
    done = len(jobs) - len(missing)
    with progress_bar(title, len(jobs), done) as bar:
        if done:
            bar.say(f"Resuming: {done} of {len(jobs)} jobs are already done.")
        for key, record in workers.run(functools.partial(_perform, seed), missing.values()):
            journal.add(key, record)
            done += 1
            bar.update(done)
    return Results([(job, journal.records[job.key]) for job in jobs])


def _perform(seed: int, job: Job) -> tuple[str, Record]:
    return job.key, job.work(job.seed(seed), **job.settings)


def _row(comparison: Comparison, quick: bool) -> Record:
    return {
        "quantity": comparison.quantity,
        "published": comparison.published,
        "measured": comparison.measured.value,
        "low": comparison.measured.low,
        "high": comparison.measured.high,
        "yardstick": comparison.yardstick,
        "expected": comparison.expected.text if comparison.expected else "",
        "holds": None if quick else comparison.holds,
    }


def _write_table(path: Path, records: Iterable[Record]) -> None:
    """The columns are those of every row, in the order first met."""
    rows = list(records)
    columns = dict.fromkeys(column for row in rows for column in row)
    write_atomically(path, csv_text([columns, *(map(row.get, columns) for row in rows)]))
