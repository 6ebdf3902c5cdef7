"""The work that goes to other processes or machines. A job carries all that it needs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE
from rlgo.memory.network import Evaluator, OnnxNetwork
from rlgo.training.deep.examples import Examples, examples_from
from rlgo.training.deep.self_play import Effort, Side, play_out
from rlgo.training.deep.starts import Variety, starting_games


@dataclass(frozen=True)
class Job:
    model: bytes
    size: int
    games: int
    effort: Effort
    seed: int
    on_gpu: bool = False
    rival: bytes | None = None
    """With a rival the games are a match, and nothing is learned from them."""


class Lesson(NamedTuple):
    games: int
    examples: Examples
    evaluations: int


class Contest(NamedTuple):
    games: int
    points: float  # the model's, against its rival


def run_job(job: Job) -> Lesson | Contest:
    return self_play(job) if job.rival is None else contest(job, job.rival)


def self_play(job: Job) -> Lesson:
    rng = np.random.default_rng(job.seed)
    side = _side(job.model, job, seat=0)
    games = starting_games(job.size, job.games, side.evaluator, rng, Variety())
    records = play_out(games, [{BLACK: side, WHITE: side}] * job.games, job.effort, rng)
    examples = np.concatenate(list(map(examples_from, games, records, strict=True)))
    return Lesson(job.games, examples, side.evaluations)


def contest(job: Job, rival: bytes) -> Contest:
    ours, theirs = _side(job.model, job, seat=0), _side(rival, job, seat=1)
    colours = [WHITE if i % 2 else BLACK for i in range(job.games)]
    games = [Game(job.size) for _ in colours]
    sides = [{colour: ours, colour.opponent: theirs} for colour in colours]
    play_out(games, sides, job.effort, np.random.default_rng(job.seed))
    leads = [colour.sign * game.score() for colour, game in zip(colours, games, strict=True)]
    return Contest(job.games, float((np.sign(leads) + 1).sum() / 2))


def _side(model: bytes, job: Job, seat: int) -> Side:
    evaluator = _on_gpu(model, seat) if job.on_gpu else OnnxNetwork(model)
    return Side(evaluator, job.size, job.games)


def _on_gpu(model: bytes, seat: int) -> Evaluator:
    # Imported late, so that workers without a GPU are spared PyTorch's time and memory.
    import torch

    from rlgo.training.deep.export import restore
    from rlgo.training.deep.gpu import seated

    torch.set_num_threads(1)
    return seated(restore(OnnxNetwork(model, winograd=False)), seat)
