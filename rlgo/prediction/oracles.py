"""Exact answers, and the best that an agent could do, against which to score a learner."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlgo.prediction import checks, dynamics
from rlgo.prediction.checks import Floats
from rlgo.prediction.experience import Experience
from rlgo.prediction.questions import Question, QuestionNetwork, outcomes
from rlgo.prediction.worlds.base import World
from rlgo.support.errors import RlgoError

# An option that lasts n steps on average takes about 30n sweeps to reach rounding error.
_MOST_SWEEPS = 200_000


def true_answers(world: World[Any], questions: Iterable[Question]) -> Floats:
    """The answers of one who knows the true state, indexed by (state, question).

    An option chooses among its actions as the world's policy does. If it never ends, its target
    counts as 0.
    """
    network = QuestionNetwork(questions, world.alphabet)
    values = np.zeros((len(network.nodes), len(world.states)))
    for question in sorted(network.nodes, key=lambda question: len(question.conditions)):
        node = network.nodes[question]
        policy = world.policy * network.accepts[node]
        if not policy.any():
            policy = network.accepts[node] * 1.0  # actions that the agent never takes by itself
        chances = (policy / policy.sum())[:, None, None] * world.chances
        ends = network.ends[node][world.sensed]
        if isinstance(question.target, Question):
            targets = values[network.targets[node]][world.successors]
        else:
            targets = network.wanted[node][world.sensed]
        ending, going_on = (chances * ends * targets).sum(axis=(0, 2)), chances * (1 - ends)
        for _ in range(_MOST_SWEEPS):
            swept = ending + (going_on * values[node][world.successors]).sum(axis=(0, 2))
            change, values[node] = np.abs(swept - values[node]).max(), swept
            if change < 1e-15:
                break
        else:
            raise RlgoError(f"{question.condition.name} takes too long to end to be solved")
    return np.minimum(values[network.given].T, 1)


def bayes_answers(
    world: World[Any], questions: Iterable[Question], experience: Experience
) -> Floats:
    """The answers after each step of one who knows the world's laws but not its state.

    This is the exact Bayes filter, which no learner beats on average. Indexed by (step, question).
    """
    world.alphabet.check(experience)
    values = np.ascontiguousarray(true_answers(world, questions).T)
    answers = np.empty((len(experience), len(values)))
    steps = dynamics.filter_beliefs(
        world, experience.actions, experience.observations, values, answers
    )
    if steps < len(experience):
        raise RlgoError(f"step {steps} of this experience cannot happen in this world")
    return answers


def bayes_losses(world: World[Any], question: Question, experience: Experience) -> Floats:
    """The Bayes filter's loss at each outcome of `question`: the limit for `History.losses`."""
    targets, when = outcomes(question, experience)
    first = world.start @ true_answers(world, [question])
    before = np.concatenate([first, bayes_answers(world, [question], experience)[:, 0]])[:-1]
    return -np.log(np.where(targets[when], before[when], 1 - before[when]))


def memoryless_answers(truth: ArrayLike, experience: Experience) -> Floats:
    """The best answers from the last action and observation alone, given the truth at each step."""
    values = checks.floats("truth", truth, 0, 1)
    checks.shape("truth", values, (len(experience), *values.shape[1:]))
    pairs = experience.actions * len(experience.alphabet.observations) + experience.observations
    answers = np.empty_like(values)
    for pair in np.unique(pairs):
        answers[pairs == pair] = values[pairs == pair].mean(axis=0)
    return answers


def rmse(answers: ArrayLike, truth: ArrayLike) -> float:
    """The root of the mean squared error."""
    given, true = checks.floats("answers", answers), checks.floats("truth", truth)
    checks.shape("answers", given, true.shape)
    if not given.size:
        raise RlgoError("there are no answers to score")
    return float(np.sqrt(np.mean((given - true) ** 2)))
