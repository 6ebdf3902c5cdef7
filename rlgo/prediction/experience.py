"""Experience: the actions that an agent took, and what it observed after each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rlgo.prediction import checks
from rlgo.prediction.checks import Codes, Flags
from rlgo.support.errors import RlgoError


def as_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """One name or many, as a tuple. A string is one name, never a sequence of letters."""
    result = (
        tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else (names,)
    )
    for name in result:
        if not isinstance(name, str):
            raise RlgoError(f"a name must be a string, not {name!r}")
    return result


class Names(tuple[str, ...]):
    """The names of the actions, or of the observations. Arrays hold their positions, as codes."""

    kind = "name"

    def encode(self, values: ArrayLike) -> Codes:
        """Codes for a sequence of names, or of codes."""
        given = checks.array(f"{self.kind}s", values, "biuUO", "names or whole numbers")
        if given.dtype.kind in "UO":
            checks.shape(f"{self.kind}s", given, (given.size,))
            known = {name: code for code, name in enumerate(self)}
            try:
                given = np.array([known[name] for name in given.tolist()])
            except KeyError as error:
                raise RlgoError(
                    f"unknown {self.kind} {error}: choose from {', '.join(self)}"
                ) from None
        return checks.codes(f"{self.kind}s", given, len(self))

    def among(self, names: str | Iterable[str] | None) -> Flags:
        """For each code, whether its name is one of `names`. None stands for them all."""
        chosen = np.zeros(len(self), np.bool_)
        chosen[self.encode(as_names(self if names is None else names))] = True
        return chosen


def _names(kind: str, names: Sequence[str]) -> Names:
    result = Names(as_names(names))
    result.kind = kind
    if not result or len(set(result)) < len(result):
        raise RlgoError(f"there must be at least one {kind}, and no two with the same name")
    return result


@dataclass(init=False)
class Alphabet:
    """What an agent can do and observe."""

    actions: Names
    observations: Names

    def __init__(self, actions: Sequence[str], observations: Sequence[str]) -> None:
        self.actions = _names("action", actions)
        self.observations = _names("observation", observations)

    def check(self, experience: Experience) -> None:
        if not isinstance(experience, Experience) or experience.alphabet != self:
            raise RlgoError(f"expected an Experience of {self}")


class Experience:
    """A stream of steps, each an action and the observation that followed, as names or codes.

    `states`, which a simulated world supplies, numbers the true state after each step. It serves
    to score answers; no learner sees it.
    """

    def __init__(
        self,
        alphabet: Alphabet,
        actions: ArrayLike,
        observations: ArrayLike,
        states: Codes | None = None,
    ) -> None:
        self.alphabet = alphabet
        self.actions = alphabet.actions.encode(actions)
        self.observations = alphabet.observations.encode(observations)
        checks.shape("observations", self.observations, self.actions.shape)
        self._states = states

    @property
    def states(self) -> Codes:
        if self._states is None:
            raise RlgoError("only experience drawn from a World knows its true states")
        return self._states

    def __len__(self) -> int:
        return len(self.actions)

    def __getitem__(self, steps: slice) -> Experience:
        if not isinstance(steps, slice):
            raise RlgoError("an Experience takes a slice; its actions and observations are arrays")
        states = None if self._states is None else self._states[steps]
        return Experience(self.alphabet, self.actions[steps], self.observations[steps], states)

    def saw(self, observations: str | Iterable[str]) -> Flags:
        """At each step, whether the observation was one of these."""
        return self.alphabet.observations.among(observations).take(self.observations)
