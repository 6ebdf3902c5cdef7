"""Temporal-difference networks: predictions of predictions, which serve as the agent's state."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from rlgo.prediction import checks, td
from rlgo.prediction.checks import Floats
from rlgo.prediction.experience import Alphabet, Experience
from rlgo.prediction.questions import Question, QuestionNetwork

_STEPS_BETWEEN_INTERRUPTS = 20_000  # Ctrl-C is noticed only between calls of the compiled loop


class TDNetwork:
    """Learns to answer `questions`, and any that they target, from one stream of experience.

    The answers are y = u(Wx), where u clips to [0, 1] or is `logistic`. The features x are
    [1, the observation one-hot, the previous answers]. Each action has its own block of weights;
    with `by_observation`, each pair of action and observation has.

    `trace_decay` is λ, and 0 gives the one-step rule. If every condition lasts one step, errors
    pass back along the chains of questions. Otherwise they pass back within each option.
    """

    def __init__(
        self,
        questions: Iterable[Question],
        alphabet: Alphabet,
        step_size: float = 0.01,
        trace_decay: float = 0.9,
        *,
        logistic: bool = False,
        by_observation: bool = False,
    ) -> None:
        self.alphabet, self.logistic = alphabet, logistic
        self.step_size = checks.number("step_size", step_size, 0, checks.LARGEST)
        self.trace_decay = checks.number("trace_decay", trace_decay, 0, 1)
        self.tables = QuestionNetwork(questions, alphabet)
        self.questions = tuple(self.tables.nodes)
        self.chained = bool(np.all(self.tables.ends == 1))

        actions, observations = len(alphabet.actions), len(alphabet.observations)
        pairs = np.arange(actions * observations, dtype=np.int32).reshape(actions, observations)
        self.block_after = pairs if by_observation else pairs // observations
        nodes = len(self.questions)
        self._weights = np.zeros((self.block_after.max() + 1, nodes, 1 + observations + nodes))
        self.restart()

    @property
    def weights(self) -> Floats:
        """A copy of W, indexed by (block, question, feature)."""
        return self._weights.copy()

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        weights = checks.floats("weights", values)
        checks.shape("weights", weights, self._weights.shape)
        self._weights = weights.copy()

    @property
    def answers(self) -> dict[Question, float]:
        """What the network predicts after the last step that it learned from."""
        return dict(zip(self.questions, self._activity.answers.tolist(), strict=True))

    def restart(self) -> None:
        """Keep the weights and clear the rest, before experience that does not follow on."""
        self._activity = Activity(self)

    def learn(self, experience: Experience) -> None:
        """Learn from every step, carrying on from any earlier call."""
        self._run(experience, self._activity, None)

    def predict(self, experience: Experience, start: ArrayLike | None = None) -> Floats:
        """The answers after each step, indexed by (step, question), with the weights frozen.

        Before the first step the answers are `start`, or all 0. The network is left as it was.
        """
        activity = Activity(self)
        if start is not None:
            answers = checks.floats("start", start, 0, 1)
            checks.shape("start", answers, activity.answers.shape)
            activity.answers[:] = answers
        record = np.empty((len(experience), len(self.questions)))
        self._run(experience, activity, record)
        return record

    def _run(self, experience: Experience, activity: Activity, record: Floats | None) -> None:
        self.alphabet.check(experience)
        stepper = td.Stepper(self, activity)
        for first in range(0, len(experience), _STEPS_BETWEEN_INTERRUPTS):
            steps = slice(first, first + _STEPS_BETWEEN_INTERRUPTS)
            actions, seen = experience.actions[steps], experience.observations[steps]
            stepper.run(actions, seen, record is None, None if record is None else record[steps])


class Activity:
    """What a network carries from one step to the next, apart from its weights."""

    def __init__(self, network: TDNetwork) -> None:
        blocks, nodes, width = network.weights.shape
        depth = network.tables.depth if network.chained else 1
        self.answers = np.zeros(nodes)
        self.is_open = network.tables.starts.all(axis=1)  # whether each option can be followed
        # The latest features, newest first, and the block of weights that each met.
        self.features = np.zeros((depth + 1, width))
        self.blocks = np.zeros(depth + 1, np.int32)
        self.traces = np.zeros((nodes, blocks, width))
        # For each recent answer, by (age, node): the node that its chain has reached, or −1.
        self.cursors = np.full((depth, nodes), -1, np.int32)
