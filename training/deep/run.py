"""A training run: hands out self-play, learns from what comes back, and publishes generations."""

import dataclasses
import os
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from rlgo.arena.ratings import elo
from rlgo.board.game import check_size
from rlgo.memory.network import load_network
from rlgo.support.errors import RlgoError
from rlgo.support.executors import core_count, open_workers
from rlgo.support.files import load_arrays, save_arrays, write_atomically
from rlgo.support.progress import progress_bar
from rlgo.support.runs import claim_folder
from rlgo.training.deep.examples import minibatch
from rlgo.training.deep.export import export, restore
from rlgo.training.deep.gpu import worker_count
from rlgo.training.deep.growth import grown
from rlgo.training.deep.history import History
from rlgo.training.deep.jobs import Contest, Job, Lesson, run_job
from rlgo.training.deep.learner import Learner
from rlgo.training.deep.network import Architecture, Network
from rlgo.training.deep.recipe import Recipe, plays_on_gpu, usual_recipe
from rlgo.training.deep.replay import Replay
from rlgo.training.deep.starts import SIZE_SHARES

KIND, VERSION = "deep training", 1


def train_deep(
    out: Path | str,
    hours: float,
    *,
    size: int | None = None,
    start: Path | str | None = None,
    games: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    seed: int | None = None,
    recipe: Recipe | None = None,
) -> Path:
    """Train in `out` until it has had `hours` or `games` in all, and return the weights' path.

    Without a `size`, the games are on a mix of sizes. `start` names weights to go on from.
    """
    if not 0 < hours < 1e6:
        raise RlgoError("hours must be a positive number")
    shares = SIZE_SHARES if size is None else {check_size(size): 1.0}
    out, start = Path(out), Path(start) if start else None
    recipe = recipe or usual_recipe(cluster)
    if not (out / "checkpoint.npz").exists():
        if (out / "weights.onnx").exists():
            raise RlgoError(
                f"{out} has weights but no checkpoint: go on --from them in another folder"
            )
        if start:
            # Refused now, before the folder is tied to it.
            network = restore(load_network(start))
            grown(network, recipe.architecture or network.architecture)
    if on_gpu := plays_on_gpu(cluster):
        workers = workers or worker_count()
    with claim_folder(out, KIND, {"size": size, "from": start and os.path.relpath(start, out)}):
        torch.set_num_threads(1 if on_gpu else max(1, core_count() // 2))
        run = _Run(out, shares, start, recipe, np.random.default_rng(seed))
        total = round(hours * 3600)

        def progress() -> float:
            history = run.history
            return max(history.seconds / (hours * 3600), history.totals.games / (games or np.inf))

        if progress() < 1:
            with (
                open_workers(workers, cluster) as pool,
                progress_bar("seconds", total, min(total, int(run.history.seconds))) as bar,
            ):
                try:
                    for result in pool.run(run_job, run.jobs(on_gpu)):
                        run.take(result, progress())
                        bar.update(min(total, int(run.history.seconds)), run.status())
                        if progress() >= 1:
                            break
                finally:
                    run.publish()
                    run.history.write_curves(out)
    return out / "weights.onnx"


class _Run:
    _learner: Learner

    def __init__(
        self,
        folder: Path,
        shares: dict[int, float],
        start: Path | None,
        recipe: Recipe,
        rng: np.random.Generator,
    ) -> None:
        self._folder, self._shares, self._recipe = folder, shares, recipe
        self._schedule = recipe.schedule
        torch.manual_seed(rng.integers(2**63))
        if (folder / "checkpoint.npz").exists():
            self._resume()
        else:
            self._begin(start)
        if recipe.architecture and recipe.architecture != self._learner.average.architecture:
            network = grown(self._learner.average, recipe.architecture)
            self._learner = Learner(network, recipe.descent)
        # A resumed run must not repeat the games that its seed began with.
        self._rng = np.random.default_rng([int(rng.integers(2**63)), self.history.generation])
        self._replay = Replay(folder / "replay", self.history.generation)
        self._challenger: bytes | None = None  # the model whose contest is being played
        self._challenger_games = 0
        self._losses: list[np.ndarray] = []
        self._unpublished = 0
        self._clock = self._drawn = time.monotonic()
        self._save()

    def _begin(self, start: Path | None) -> None:
        self.history = History()
        if start:
            exported = load_network(start)
            self.history.earlier_runs = exported.header["training"]
            network, self._model = restore(exported), exported.model
        else:
            network = Network(self._recipe.architecture or Architecture())
            self._model = export(network, [], [])
        self._learner = Learner(network, self._recipe.descent)
        self._rival = self._model

    def _resume(self) -> None:
        arrays, facts = load_arrays(self._folder / "checkpoint.npz", KIND, VERSION)
        self.history = History.from_json(facts["history"])
        network = Network(Architecture(**facts["architecture"]))
        self._learner = Learner(network, self._recipe.descent)
        self._learner.load_state(arrays)
        self._model, self._rival = arrays["model"].tobytes(), arrays["rival"].tobytes()

    def jobs(self, on_gpu: bool) -> Iterator[Job]:
        """Each is made only when a worker is free, and so has the newest generation."""
        schedule = self._schedule
        while True:
            games, seed = self.history.totals.games, int(self._rng.integers(2**63))
            since_rating = games - self.history.ratings[-1][0]
            if not self._challenger and since_rating >= max(schedule.contest_gap, games / 5):
                self._challenger, self._challenger_games = self._model, games
                size = max(self._shares, key=self._shares.__getitem__)
                model, count, rival = self._model, schedule.contest_games, self._rival
            else:
                (size, count), rival = self._draw_size_and_games(), None
                # A GPU has no use for the 8-bit layers, which are what makes publishing slow.
                is_ahead = on_gpu and self._losses
                model = export(self._learner.average, [], []) if is_ahead else self._model
            effort = self._recipe.effort
            if self.history.lifetime().examples < schedule.early_examples:
                effort = dataclasses.replace(effort, simulations=effort.simulations // 2)
            yield Job(model, size, count, effort, seed, on_gpu, rival)

    def _draw_size_and_games(self) -> tuple[int, int]:
        schedule, games = self._schedule, self.history.lifetime().games
        usual = schedule.job_games + min(games // 100, schedule.more_job_games)
        sizes = np.array(list(self._shares))
        # A game's cost is its length times the cost of an evaluation: the area squared.
        costs = (sizes / 9) ** 4
        counts = np.clip(np.round(usual / costs), usual // 10 + 1, 2 * usual)
        odds = np.array(list(self._shares.values())) / np.maximum(counts * costs, usual / 4)
        choice = self._rng.choice(len(sizes), p=odds / odds.sum())
        return int(sizes[choice]), int(counts[choice])

    def take(self, result: Lesson | Contest, progress: float) -> None:
        if isinstance(result, Contest):
            self._rate(result)
        else:
            self._learn(result, progress)
        now = time.monotonic()
        self.history.seconds += now - self._clock
        self._clock = now
        if now - self._published > self._schedule.generation_seconds or (
            self._unpublished >= self._generation_length()
        ):
            self.publish()
        if isinstance(result, Contest) or now - self._drawn > self._schedule.curve_seconds:
            self.history.write_curves(self._folder)
            self._drawn = now

    def _generation_length(self) -> float:
        share = self._schedule.generation_share * self.history.lifetime().examples
        return self._schedule.least_generation + share

    def _learn(self, lesson: Lesson, progress: float) -> None:
        schedule, totals = self._schedule, self.history.totals
        self._replay.add(lesson.examples)
        totals.games += lesson.games
        totals.examples += len(lesson.examples)
        self._unpublished += len(lesson.examples)
        # Trained weights would lose more than they gain from the first few games of a new run.
        if len(self._replay) < min(self._generation_length(), schedule.most_window / 10):
            return
        due = int(totals.examples * schedule.reuse / schedule.batch) - totals.steps
        # Steps that were put off are made up a few at a time, so that no checkpoint is late.
        steps = min(due, int(2 * len(lesson.examples) * schedule.reuse / schedule.batch) + 1)
        if steps > 0:
            drawn = self._replay.draw(steps, schedule.batch, self._rng)
            batches = (minibatch(examples, self._rng) for examples in drawn)
            self._losses.extend(
                self._learner.learn(batches, self.history.lifetime().steps, progress)
            )
            totals.steps += steps

    def _rate(self, contest: Contest) -> None:
        assert self._challenger
        # Half a point each way keeps a clean sweep finite.
        gain = elo((contest.points + 0.5) / (contest.games + 1))
        ratings = self.history.ratings
        ratings.append([self._challenger_games, round(ratings[-1][1] + gain)])
        self._rival, self._challenger = self._challenger, None

    def publish(self) -> None:
        """Start a new generation. Whichever write a crash stops at, the run can resume."""
        history, schedule = self.history, self._schedule
        history.generation += 1
        if self._losses:
            history.note_losses(np.mean(self._losses, 0).tolist())
        if len(self._replay):
            drawn = (minibatch(rows, self._rng) for rows in self._replay.draw(8, 32, self._rng))
            samples = [(batch.planes, batch.komi) for batch in drawn]
            self._model = export(self._learner.average, samples, self._recipes())
        self._replay.store(history.generation)
        self._save()
        window = schedule.least_window + schedule.window_share * history.lifetime().examples
        self._replay.trim(min(int(window), schedule.most_window))
        self._losses, self._unpublished = [], 0

    def _save(self) -> None:
        models = {"model": self._model, "rival": self._rival}
        arrays = {name: np.frombuffer(model, np.uint8) for name, model in models.items()}
        facts = {
            "history": dataclasses.asdict(self.history),
            "architecture": dataclasses.asdict(self._learner.average.architecture),
        }
        path = self._folder / "checkpoint.npz"
        save_arrays(path, KIND, VERSION, self._learner.state() | arrays, facts, compress=False)
        write_atomically(self._folder / "weights.onnx", self._model)
        self._published = time.monotonic()

    def _recipes(self) -> list[dict[str, object]]:
        """How the weights were trained, run by run."""
        this_run = dataclasses.asdict(self.history.totals) | {
            "hours": round(self.history.seconds / 3600, 3),
            "cores": core_count(),
            "device": self._learner.device.type,
            "sizes": list(self._shares),
            "recipe": dataclasses.asdict(self._recipe),
        }
        return [*self.history.earlier_runs, this_run]

    def status(self) -> str:
        history = self.history
        losses = (
            "/".join(f"{loss:.2f}" for loss in history.losses[-1][1:]) if history.losses else "-"
        )
        return f"{history.totals.games:,} games, loss {losses}, Elo {history.ratings[-1][1]:+.0f}"
