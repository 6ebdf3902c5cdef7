import numpy as np
import pytest

from rlgo.prediction import (
    Alphabet,
    Experience,
    Option,
    Question,
    ask,
    outcomes,
    search_outcomes,
)

ALPHABET = Alphabet(["a", "b"], ["s", ".", "x", "y"])


def as_text(lesson):
    return "".join(np.where(lesson.when, np.where(lesson.targets, "1", "0"), "-"))


def test_questions_are_values():
    question = ask("x", after=["a", "b"])
    assert {question} == {Question(Question(["x"], "b"), Option("a", ["a"]))}
    assert question != ask("x", after=["b", "a"])
    assert Question("x", Option("o", "a", {".": 0})) != Question("x", Option("o", "a", {".": 1}))
    assert repr(question) == "a → b → x"
    assert len({ask("x", after=["a"] * 2000) for _ in range(2)}) == 1


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("a", "10010-1000"),
        (Option("run", "a", {".": 0, "s": 0}), "1--1--1--0"),
        # Only a run that began after an s, and was not broken off, has an outcome.
        (Option("run", "a", {".": 0, "s": 0}, initiation="s"), "---1-----0"),
    ],
)
def test_outcomes_come_when_the_condition_is_completed(condition, expected):
    experience = Experience(ALPHABET, list("aaaaabaaaa"), list("xs.xs.xs.y"))
    assert as_text(outcomes(Question("x", condition), experience)) == expected


def test_a_search_ends_on_finding_or_after_every_place():
    found = np.array([False, False, True, False, False, False, False, False])
    assert as_text(search_outcomes(found, [0, 1, 1, 2, 0, 0, 1, 2], 3)) == "--1---0-"


def test_searches_give_the_targets_of_table_7_3():
    actions = np.array(list("12411132224212323111"), dtype=int) - 1
    targets = as_text(search_outcomes(actions == 1, actions, 4))
    assert targets == "-1-----111-1-1-1----"


EXPERIENCE = Experience(ALPHABET, ["a"], ["x"])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Question("x", 3), "a condition must be"),
        (lambda: Question([], "a"), "must not be empty"),
        (lambda: ask("x", after=[]), "at least one action"),
        (lambda: Option("o", "a", {"x": 2}), "termination after x"),
        (lambda: Option("o", "a", 0.5), "must map observations"),
        (lambda: outcomes(Question("z", "a"), EXPERIENCE), "unknown observation 'z'"),
        (lambda: outcomes(Question("x", Option("o", "a", {"z": 0})), EXPERIENCE), "'z'"),
        (lambda: outcomes(ask("x", after=["a", "b"]), EXPERIENCE), "use a TDNetwork"),
        (lambda: outcomes(Question("x", Option("o", "a", {"x": 0.5})), EXPERIENCE), "by chance"),
        (lambda: search_outcomes([True], [3], 3), "places must be numbered"),
        (lambda: search_outcomes([True], [0, 1], 3), "found must have shape"),
    ],
)
def test_bad_input_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
