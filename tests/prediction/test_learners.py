import copy
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlgo.prediction import IDBD, Converging, LearnedDecay, Tracking, Transient


def sigmoid(logit):
    return 1 / (1 + np.exp(-logit))


def logit(probability):
    return math.log(probability / (1 - probability))


def drifting(steps, size, seed=0):
    """Targets of a logistic model whose weights drift, with two steps in three scored."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(steps, size))
    weights = random.normal(size=(steps, size)).cumsum(axis=0) * 0.2
    targets = random.random(steps) < sigmoid((x * weights).sum(axis=1))
    return targets, x, random.random(steps) < 2 / 3


def slow(targets, features, when, alpha, psi=1.0, mu=0.0, learns_decay=False):
    w, h, k = np.zeros((3, features.shape[1]))
    b, g, losses = math.log(alpha), logit(psi) if learns_decay else None, []
    for z, x, scored in zip(targets, features, when, strict=True):
        y = sigmoid(w @ x)
        delta, q = (z - y, y * (1 - y)) if scored else (0, 0)
        if scored:
            losses.append(-math.log(y if z else 1 - y))
        b = b + mu * delta * x * h
        alpha = np.exp(b)
        if learns_decay:
            g = g + mu * delta * x * k
            psi = sigmoid(g)
            k = k * (psi - alpha * x * x * q) + psi * (1 - psi) * w
        h = h * (psi - alpha * x * x * q) + alpha * delta * x
        w = psi * w + alpha * delta * x
    return losses, w, alpha


@pytest.mark.parametrize("size", [1, 5])
@pytest.mark.parametrize(
    ("kind", "arguments", "settings"),
    [
        (Tracking, (0.3,), {}),
        (Transient, (0.3, 0.8), {"psi": 0.8}),
        (IDBD, (0.3, 0.02), {"mu": 0.02}),
        (LearnedDecay, (0.3, 0.02, 0.8), {"psi": 0.8, "mu": 0.02, "learns_decay": True}),
    ],
)
def test_learners_follow_the_equations(kind, arguments, settings, size):
    targets, features, when = drifting(300, size)
    learner = kind(*arguments, size=size)
    history = learner.learn(targets, features, when=when)
    losses, weights, step_sizes = slow(targets, features, when, 0.3, **settings)
    assert history.losses == pytest.approx(losses)
    assert learner.weights == pytest.approx(weights)
    assert history.step_sizes[-1] == pytest.approx(step_sizes)


@pytest.mark.parametrize("size", [1, 3])
def test_meta_gradients_match_finite_differences(size):
    """With a tiny μ, each meta-parameter moves by −μ times the total loss's derivative by it."""
    targets, features, when = drifting(400, size)
    # IDBD ignores the effect of one weight on another. With one feature at a time there is none.
    features *= np.eye(size)[np.arange(400) % size]
    mu, nudge = 1e-9, 1e-5

    def derivative(learner_at):
        for i in range(size):
            mine = when & (features[:, i] != 0)
            ahead, behind = (
                learner_at(step).learn(targets, features[:, [i]], when=mine).losses.sum()
                for step in (nudge, -nudge)
            )
            yield (ahead - behind) / (2 * nudge)

    idbd, both = IDBD(0.5, mu, size=size), LearnedDecay(0.5, mu, 0.9, size=size)
    for learner, decay in ((idbd, 1), (both, 0.9)):
        learner.learn(targets, features, when=when)
        expected = derivative(lambda step, decay=decay: Transient(0.5 * math.exp(step), decay))
        assert -np.log(learner.step_sizes / 0.5) / mu == pytest.approx(list(expected), rel=1e-4)
    expected = derivative(lambda step: Transient(0.5, sigmoid(logit(0.9) + step)))
    moved = [(logit(0.9) - logit(decay)) / mu for decay in both.decays]
    assert moved == pytest.approx(list(expected), rel=1e-4)


def test_converging_finds_the_best_fixed_weights():
    random = np.random.default_rng(0)
    x, truth = random.normal(size=(100_000, 3)), [1.5, -0.5, 0]
    x[:, 2] = 1
    learner = Converging(size=3)
    learner.learn(random.random(len(x)) < sigmoid(x @ truth), x)
    assert learner.weights == pytest.approx(truth, abs=0.04)
    assert learner.predict([[1, 0, 1], [0, 0, 1]]) == pytest.approx([0.818, 0.5], abs=0.01)


def test_idbd_speeds_up_relevant_features_and_slows_the_rest():
    random = np.random.default_rng(0)
    x = random.choice([-1.0, 1.0], (50_000, 10))
    sign = np.repeat(random.choice([-3, 3], 500), 100)
    learner = IDBD(meta_step_size=2**-5, size=10)
    learner.learn(random.random(len(x)) < sigmoid(sign * x[:, 0]), x)
    assert learner.step_sizes[0] > 0.5
    assert learner.step_sizes[1:].max() < 0.05


def test_one_step_at_a_time_is_the_same_as_all_at_once():
    targets, features, when = drifting(50, 2)
    whole, piecemeal = LearnedDecay(size=2), LearnedDecay(size=2)
    predictions = whole.learn(targets, features, when=when).predictions
    for z, x, scored, expected in zip(targets, features, when, predictions, strict=True):
        assert piecemeal.predict(x) == pytest.approx(expected)
        piecemeal = copy.deepcopy(piecemeal)
        piecemeal.learn(z, x, when=scored)
    assert np.array_equal(piecemeal.weights, whole.weights)


def test_the_loss_is_exact_for_soft_targets_and_confident_mistakes():
    assert Tracking(0, weights=-900).learn([1, 0]).losses.tolist() == [900, 0]
    y = sigmoid(2)
    expected = -0.3 * math.log(y) - 0.7 * math.log(1 - y)
    assert Tracking(0, weights=2).learn([0.3]).losses == pytest.approx([expected])


def test_a_missing_target_may_be_nan_where_when_excludes_it():
    targets = np.array([1, np.nan, 0])
    assert len(Tracking().learn(targets, when=~np.isnan(targets)).losses) == 2
    assert len(Tracking().learn([]).losses) == 0


@given(
    step_size=st.floats(100, 1e308),
    meta=st.sampled_from([0, 2**-4, 1e6, 1e308]),
    scale=st.sampled_from([1e-30, 1, 1e29]),
)
def test_no_step_size_gives_an_infinite_loss(step_size, meta, scale):
    targets, features, when = drifting(200, 2)
    features[::7] = 0
    for learner in (
        Converging(step_size, size=2),
        Tracking(step_size, size=2),
        Transient(step_size, 0, size=2),
        IDBD(step_size, meta, size=2),
        LearnedDecay(step_size, meta, size=2),
    ):
        history = learner.learn(targets, features * scale, when=when)
        assert np.isfinite([history.losses.sum(), history.predictions.sum()]).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Tracking(-1), "step_size must be a finite number at least 0, not -1"),
        (lambda: Tracking(math.inf), "step_size"),
        (lambda: Tracking("4"), "step_size"),
        (lambda: Transient(1, 1.5), "decay .* at most 1"),
        (lambda: IDBD(0), "step_size .* above 0"),
        (lambda: IDBD(1, math.nan), "meta_step_size"),
        (lambda: LearnedDecay(decay=1), "decay .* below 1"),
        (lambda: Converging(size=0), "size"),
        (lambda: Converging(size=2, weights=[1, 2, 3]), r"weights must have shape \(2,\)"),
        (lambda: Converging(weights=math.nan), "weights must be finite"),
        (lambda: Tracking(size=2).predict([1, 2, 3]), "features must have shape"),
    ],
)
def test_bad_parameters_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize(
    ("targets", "features", "when", "message"),
    [
        ([1, math.nan], np.ones((2, 2)), None, "targets must be finite"),
        ([1, -1], np.ones((2, 2)), None, "targets .* from 0 to 1, but one is -1"),
        (["1", "0"], np.ones((2, 2)), None, "targets must hold numbers"),
        ([[1], [0]], np.ones((2, 2)), None, r"targets must have shape \(2,\)"),
        (np.ma.masked_equal([1, 0], 0), np.ones((2, 2)), None, "masked"),
        ([1, 0], [[1, 1], [1, math.inf]], None, "features must be finite"),
        ([1, 0], [[1, 1], [1]], None, "features must have rows of one length"),
        ([1, 0], np.ones((3, 2)), None, r"must have shape \(2, 2\), not \(3, 2\)"),
        ([1, 0], None, None, "learner of size 2"),
        ([1, 0], np.ones((2, 2)), [True], "when must have shape"),
        ([1, 0], np.ones((2, 2)), [0.5, 1], "when must hold True or False"),
    ],
)
def test_bad_data_is_refused_and_changes_nothing(targets, features, when, message):
    learner = IDBD(size=2)
    with pytest.raises(ValueError, match=message):
        learner.learn(targets, features, when=when)
    assert not learner.weights.any()
