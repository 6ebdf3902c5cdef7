"""The interface of all worlds: finitely many hidden states, and known chances of moving."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from rlgo.prediction import checks, dynamics
from rlgo.prediction.checks import Floats
from rlgo.prediction.experience import Alphabet, Experience
from rlgo.support.errors import RlgoError


class World[State: Hashable](ABC):
    """A subclass says how to `move` and what to `sense`. Both are tabulated once, here.

    `policy` gives the probability of each action in the agent's random behaviour, and defaults
    to equal ones. The agent starts in any state with equal probability.

    The tables are indexed by (action, state, branch): a branch has probability `chances`, leads
    to the state numbered `successors`, and gives the observation coded `sensed`.
    """

    def __init__(
        self, alphabet: Alphabet, states: Iterable[State], policy: Sequence[float] | None = None
    ) -> None:
        self.alphabet, self.states = alphabet, tuple(states)
        self._numbers = {state: number for number, state in enumerate(self.states)}
        if not self.states or len(self._numbers) < len(self.states):
            raise RlgoError("a world needs at least one state, and no two alike")
        self.start = np.full(len(self.states), 1 / len(self.states))
        count = len(alphabet.actions)
        self.policy = _distribution("policy", [1 / count] * count if policy is None else policy)
        checks.shape("policy", self.policy, (count,))
        self._tabulate()

    @abstractmethod
    def move(self, state: State, action: str) -> Mapping[State, float]:
        """The states that may come next, each with its probability."""

    @abstractmethod
    def sense(self, state: State, action: str) -> str:
        """What the agent observes on arriving in `state` by `action`."""

    def sample(self, steps: int, seed: int | None = None) -> Experience:
        """That many steps of random behaviour."""
        random = checks.generator(seed)
        actions = random.choice(len(self.policy), checks.whole("steps", steps), p=self.policy)
        return self.follow(actions, int(random.integers(2**63)))

    def follow(
        self, actions: ArrayLike, seed: int | None = None, start: State | None = None
    ) -> Experience:
        """The experience of taking these actions, from `start` or from a random state."""
        random = checks.generator(seed)
        codes = self.alphabet.actions.encode(actions)
        first = int(random.integers(len(self.states))) if start is None else self._number(start)
        states, seen = np.empty_like(codes), np.empty_like(codes)
        dynamics.walk(self, codes, first, int(random.integers(2**63)), states, seen)
        return Experience(self.alphabet, codes, seen, states)

    def _number(self, state: State) -> int:
        if state not in self._numbers:
            raise RlgoError(f"{state!r} is not one of this world's states")
        return self._numbers[state]

    def _tabulate(self) -> None:
        moves = [
            (action, [branch for branch in self.move(state, action).items() if branch[1]])
            for action in self.alphabet.actions
            for state in self.states
        ]
        width = max(len(branches) for _, branches in moves)
        successors, chances, sensed = [], [], []
        for action, branches in moves:
            if not branches:
                raise RlgoError(f"{action} must lead somewhere from every state")
            # Padding repeats a real branch, so a rounding error in a draw is harmless.
            for state, chance in branches + [(branches[-1][0], 0.0)] * (width - len(branches)):
                successors.append(self._number(state))
                chances.append(chance)
                sensed.append(self.sense(state, action))
        shape = (len(self.alphabet.actions), len(self.states), width)
        self.successors = checks.codes("states", successors, len(self.states)).reshape(shape)
        self.chances = _distribution("a move's probabilities", np.reshape(chances, shape))
        self.sensed = self.alphabet.observations.encode(sensed).reshape(shape)


def _distribution(name: str, chances: ArrayLike) -> Floats:
    result = checks.floats(name, chances, 0, 1)
    if not np.allclose(result.sum(axis=-1), 1, rtol=0, atol=1e-9):
        raise RlgoError(f"{name} must sum to 1")
    return result
