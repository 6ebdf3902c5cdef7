"""Online learners of one probability, y = σ(w·x), under the cross-entropy loss."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rlgo.prediction import checks, learning
from rlgo.prediction.checks import Floats

WEIGHT = np.dtype(
    [
        ("value", float),
        ("step_size", float),
        ("decay", float),
        ("log_step_size", float),
        ("decay_logit", float),
        ("step_size_trace", float),
        ("decay_trace", float),
    ]
)


def _logistic(logits: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


@dataclass(frozen=True, eq=False)
class History:
    """What happened during one call of `Learner.learn`."""

    logits: Floats  # w·x at every step, before its update
    losses: Floats  # in nats, one for each step that had a target
    step_sizes: Floats  # indexed by (step, weight)

    @property
    def predictions(self) -> Floats:
        """The probability given at every step, before its target was seen."""
        return _logistic(self.logits)


class Learner:
    """The interface of all learners, which differ only in how they set α and ψ in w ← ψw + αδx.

    `size` is the number of features. `weights` is the starting value of every weight, or of each.
    """

    _anneals = _learns_step_size = _learns_decay = False
    _meta_step_size = 0.0

    def __init__(
        self, step_size: float | None = None, *, size: int = 1, weights: ArrayLike = 0.0
    ) -> None:
        self._weights = np.zeros(checks.whole("size", size, 1), WEIGHT)
        start = checks.floats("weights", weights)
        if start.ndim:
            checks.shape("weights", start, (size,))
        self._weights["value"] = start
        # With features of about 1, the default moves the logit by about δ, however many there are.
        step_size = 1 / size if step_size is None else step_size
        self._weights["step_size"] = checks.number("step_size", step_size)
        self._weights["decay"] = 1

    @property
    def weights(self) -> Floats:
        return self._weights["value"].copy()

    @property
    def step_sizes(self) -> Floats:
        return self._weights["step_size"].copy()

    @property
    def decays(self) -> Floats:
        return self._weights["decay"].copy()

    def predict(self, features: ArrayLike = (1.0,)) -> Floats:
        """The probability for one feature vector, or for each row of many. Nothing is learned."""
        x = checks.floats("features", features)
        checks.shape("features", x, (*x.shape[:-1], len(self._weights)))
        return _logistic(x @ self.weights)

    def learn(
        self,
        targets: ArrayLike,
        features: ArrayLike | None = None,
        *,
        when: ArrayLike | None = None,
    ) -> History:
        """Predict each target in turn and learn from it, carrying on from any earlier call.

        `targets` lie from 0 to 1. `features` has a row for each, and defaults to the constant 1.
        At a step where `when` is False there is no target, whatever `targets` holds: time passes,
        and weights decay. A refused call changes nothing.
        """
        given = checks.array("targets", targets)
        steps, size = given.size, len(self._weights)
        if given.ndim:
            checks.shape("targets", given, (steps,))
        if when is None:
            scored = np.ones(steps, np.bool_)
        else:
            scored = checks.flags("when", when)
            checks.shape("when", scored, given.shape)
            given = np.where(scored, given, False)
        z = checks.floats("targets", given, 0, 1)
        if features is None:
            x = np.broadcast_to(1.0, (*given.shape, 1))
        else:
            x = checks.floats("features", features)
        checks.shape(f"features, for a learner of size {size},", x, (*given.shape, size))

        rule = {
            "anneals": self._anneals,
            "learns_step_size": self._learns_step_size,
            "learns_decay": self._learns_decay,
            "meta_step_size": self._meta_step_size,
        }
        logits, losses = np.empty(steps), np.empty(np.count_nonzero(scored))
        varying = np.empty((steps, size)) if self._anneals or self._learns_step_size else None
        x = x.reshape(steps, size)
        learning.learn(self._weights, rule, x, z.ravel(), scored.ravel(), logits, losses, varying)
        fixed = np.broadcast_to(self.step_sizes, x.shape)
        return History(logits, losses, fixed if varying is None else varying)


class Converging(Learner):
    """Settles on the single best weights, because its step sizes shrink as 1/t."""

    _anneals = True


class Tracking(Learner):
    """Follows recent targets, because its step size stays fixed (thesis section 3.1)."""


class Transient(Learner):
    """Tracks, and forgets: every step keeps the fraction `decay` of each weight (section 3.2)."""

    def __init__(
        self, step_size: float, decay: float, *, size: int = 1, weights: ArrayLike = 0.0
    ) -> None:
        super().__init__(step_size, size=size, weights=weights)
        self._weights["decay"] = checks.number("decay", decay, 0, 1)


class IDBD(Learner):
    """Learns a step size for each weight, by gradient descent on the loss (Algorithm 1)."""

    _learns_step_size = True

    def __init__(
        self,
        step_size: float | None = None,
        meta_step_size: float = 2**-10,
        *,
        size: int = 1,
        weights: ArrayLike = 0.0,
    ) -> None:
        if step_size is not None:
            step_size = min(checks.number("step_size", step_size, strict=True), checks.LARGEST)
        super().__init__(step_size, size=size, weights=weights)
        self._meta_step_size = checks.number("meta_step_size", meta_step_size)
        self._weights["log_step_size"] = np.log(self.step_sizes)


class LearnedDecay(IDBD):
    """IDBD that also learns how fast each weight should decay, by the same gradient descent."""

    _learns_decay = True

    def __init__(
        self,
        step_size: float | None = None,
        meta_step_size: float = 2**-10,
        decay: float = 0.9,
        *,
        size: int = 1,
        weights: ArrayLike = 0.0,
    ) -> None:
        super().__init__(step_size, meta_step_size, size=size, weights=weights)
        self._weights["decay"] = checks.number("decay", decay, 0, 1, strict=True)
        self._weights["decay_logit"] = math.log(decay / (1 - decay))
