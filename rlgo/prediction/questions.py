"""What a prediction asks: a target, and a way of behaving as its condition (thesis section 5.5)."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rlgo.prediction import checks, td
from rlgo.prediction.checks import Codes, Flags, Floats
from rlgo.prediction.experience import Alphabet, Experience, as_names
from rlgo.support.errors import RlgoError


@dataclass(init=False, unsafe_hash=True)
class Option:
    """A way of behaving that may last many steps (thesis section 5.4).

    The option is followed while the agent takes any of `actions`. After an observation it ends
    with the probability β that `termination` gives, and for certain after one not listed there.
    It can start after any of the observations `initiation`. None stands for all.
    """

    name: str
    actions: frozenset[str] | None
    termination: Mapping[str, float] = field(hash=False)
    initiation: frozenset[str] | None

    def __init__(
        self,
        name: str,
        actions: str | Iterable[str] | None = None,
        termination: Mapping[str, float] | None = None,
        initiation: str | Iterable[str] | None = None,
    ) -> None:
        if not isinstance(termination, Mapping | None):
            raise RlgoError(f"{name}'s termination must map observations to probabilities")
        self.name = name
        self.actions = None if actions is None else _some(f"{name}'s actions", actions)
        self.termination = {
            seen: checks.number(f"{name}'s termination after {seen}", chance, 0, 1)
            for seen, chance in (termination or {}).items()
        }
        self.initiation = None if initiation is None else _some(f"{name}'s initiation", initiation)


@dataclass(init=False, unsafe_hash=True)
class Question:
    """If I followed `condition`, an action or an option, what would `target` be when it ended?

    The target is an observation, any of several, or the answer to another question. Unrolled,
    every question asks whether `conditions`, taken in turn, would lead to one of `observations`.
    """

    conditions: tuple[Option, ...]
    observations: frozenset[str]

    def __init__(self, target: str | Iterable[str] | Question, condition: str | Option) -> None:
        if not isinstance(condition, str | Option):
            raise RlgoError(f"a condition must be an action's name or an Option, not {condition!r}")
        self.condition = Option(condition, condition) if isinstance(condition, str) else condition
        self.target = target if isinstance(target, Question) else _some("a target", target)
        if isinstance(self.target, Question):
            self.conditions = (self.condition, *self.target.conditions)
            self.observations = self.target.observations
        else:
            self.conditions, self.observations = (self.condition,), self.target

    def __repr__(self) -> str:
        names = [condition.name for condition in self.conditions]
        return " → ".join([*names, "|".join(sorted(self.observations))])


def _some(what: str, names: str | Iterable[str]) -> frozenset[str]:
    if not (result := frozenset(as_names(names))):
        raise RlgoError(f"{what} must not be empty")
    return result


def ask(target: str | Iterable[str] | Question, after: Iterable[str | Option]) -> Question:
    """The question of `target` after several actions or options, taken in the order given."""
    conditions = [after] if isinstance(after, str | Option) else list(after)
    if not conditions:
        raise RlgoError("a question needs at least one action or option as its condition")
    return functools.reduce(Question, reversed(conditions[:-1]), Question(target, conditions[-1]))


class QuestionNetwork:
    """Questions as tables for the inner loops, with a row for each node.

    The nodes are the distinct questions given, in order, and then any others that they target.
    """

    def __init__(self, questions: Iterable[Question], alphabet: Alphabet) -> None:
        if not isinstance(alphabet, Alphabet):
            raise RlgoError(f"expected an Alphabet, not a {type(alphabet).__name__}")
        given = list(questions) if isinstance(questions, Iterable) else []
        if not given or not all(isinstance(question, Question) for question in given):
            raise RlgoError("questions must be a list of at least one Question")
        self.nodes: dict[Question, int] = {}
        pending = given.copy()
        for question in pending:  # which grows as targets are found
            if question not in self.nodes:
                self.nodes[question] = len(self.nodes)
                if isinstance(question.target, Question):
                    pending.append(question.target)

        self.given = [self.nodes[question] for question in given]
        self.depth = max(len(question.conditions) for question in self.nodes)
        actions, observations = alphabet.actions, alphabet.observations
        options = [question.condition for question in self.nodes]
        self.accepts: Flags = np.array([actions.among(o.actions) for o in options])
        self.starts: Flags = np.array([observations.among(o.initiation) for o in options])
        self.ends: Floats = np.ones(self.starts.shape)
        self.wanted: Flags = np.zeros(self.starts.shape, np.bool_)  # target observations
        self.targets: Codes = np.full(len(options), -1, np.int32)  # target nodes, or −1
        for question, node in self.nodes.items():
            chances = question.condition.termination
            self.ends[node, observations.encode(as_names(chances))] = list(chances.values())
            if isinstance(question.target, Question):
                self.targets[node] = self.nodes[question.target]
            else:
                self.wanted[node] = observations.among(question.target)


class Outcomes(NamedTuple):
    """What a `Learner` needs: `targets`, which count only at the steps marked in `when`."""

    targets: Flags
    when: Flags


def outcomes(question: Question, experience: Experience) -> Outcomes:
    """The steps at which the agent happened to complete the condition, and what it then saw."""
    network = QuestionNetwork([question], experience.alphabet)
    if isinstance(question.target, Question) or np.any(network.ends % 1):
        raise RlgoError(
            f"experience alone does not settle {question}, which targets a question or ends by "
            "chance: use a TDNetwork"
        )
    when = np.empty(len(experience), np.bool_)
    td.mark_endings(network, experience.actions, experience.observations, when)
    return Outcomes(experience.saw(question.target) & when, when)


def search_outcomes(found: ArrayLike, places: ArrayLike, count: int) -> Outcomes:
    """The outcomes of one search after another, an option that remembers where it has been.

    Each step visits one of `count` places. A search ends with target 1 at a step marked in
    `found`, or with 0 once it has visited them all (thesis section 7.3).
    """
    targets = checks.flags("found", found)
    visits = checks.codes("places", places, checks.whole("count", count, 1))
    checks.shape("found", targets, visits.shape)
    when = np.empty_like(targets)
    td.mark_searches(targets, visits, np.zeros(count, np.intp), when)
    return Outcomes(targets, when)
