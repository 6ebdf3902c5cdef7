import copy

import numpy as np
import pytest
from matplotlib.figure import Figure

from rlgo.benchmarks import prediction as benchmarks
from rlgo.prediction import (
    BitToBit,
    Compass,
    HalfMoon,
    Option,
    Question,
    TDNetwork,
    Tracking,
    ask,
    rmse,
    true_answers,
)
from rlgo.prediction.display import draw_subjective


def slow(network, experience, by_observation, chained):
    """The weights after learning, from the questions themselves, with x as one long vector."""
    questions, alphabet = network.questions, network.alphabet
    alpha, decay, shape = network.step_size, network.trace_decay, network.weights.shape
    w, e = np.zeros((2, shape[1], shape[0] * shape[2]))
    x, y, records = np.zeros(w.shape[1]), np.zeros(len(questions)), []
    last_seen, running = None, [False] * len(questions)
    for a, o in zip(experience.actions, experience.observations, strict=True):
        action, seen = alphabet.actions[a], alphabet.observations[o]
        new_x = np.zeros((shape[0], shape[2]))
        block = a * len(alphabet.observations) + o if by_observation else a
        new_x[block] = [1, *(name == seen for name in alphabet.observations), *y]
        sums = w @ new_x.ravel()
        new_y = 1 / (1 + np.exp(-sums)) if network.logistic else sums.clip(0, 1)
        c, beta, delta, targets = [], [], [], []
        for i, question in enumerate(questions):
            option, target = question.condition, question.target
            targets.append(questions.index(target) if isinstance(target, Question) else None)
            z = seen in target if targets[i] is None else new_y[targets[i]]
            beta.append(option.termination.get(seen, 1))
            delta.append(beta[i] * z + (1 - beta[i]) * new_y[i] - y[i])
            may = running[i] or option.initiation is None or last_seen in option.initiation
            c.append(may and action in (option.actions or alphabet.actions))
            running[i] = c[i] and beta[i] < 1
        if chained:
            records += [(i, x, i, 0) for i in range(len(questions))]
            records = [record for record in records if c[record[2]]]
            for i, old_x, j, k in records:
                w[i] += alpha * decay**k * delta[j] * old_x
            records = [
                (i, v, targets[j], k + 1) for i, v, j, k in records if targets[j] is not None
            ]
        else:
            e = np.c_[c] * (e + x)
            w += alpha * np.c_[delta] * e
            e *= decay * (1 - np.c_[beta])
        x, y, last_seen = new_x.ravel(), new_y, seen
    return w.reshape(shape[1], shape[0], shape[2]).swapaxes(0, 1)


FROM_A_WALL = Option("off", ["forward", "left"], {"white": 0.2}, initiation=["red", "blue"])
WITH_OPTIONS = [*Compass.questions()[:9], ask(["red", "green"], after=[FROM_A_WALL, "left"])]


@pytest.mark.parametrize("variant", [{}, {"logistic": True}, {"by_observation": True}])
@pytest.mark.parametrize(
    ("world", "questions", "chained"),
    [(Compass(5), WITH_OPTIONS, False), (BitToBit(), BitToBit.questions(3), True)],
)
def test_learning_matches_the_slow_version(world, questions, chained, variant):
    network = TDNetwork(questions, world.alphabet, 0.05, 0.8, **variant)
    experience = world.sample(400, seed=0)
    expected = slow(network, experience, "by_observation" in variant, chained)
    # Neither a pause, a copy nor a prediction in between may disturb it.
    network.learn(experience[:150])
    network.predict(experience)
    network = copy.deepcopy(network)
    network.learn(experience[150:])
    assert expected.any(axis=(0, 2)).all()
    np.testing.assert_allclose(network.weights, expected, atol=1e-12)


def test_a_few_questions_give_a_network_that_knows_its_heading():
    world = Compass()
    walls = ["orange", "yellow", "red", ["blue", "green"]]
    questions = [ask(wall, after=["left", Compass.LEAP]) for wall in walls]
    network = TDNetwork(questions, world.alphabet)
    assert network.questions == (*questions, *(question.target for question in questions))
    network.learn(world.sample(200_000, seed=0))
    walk = world.sample(3000, seed=1)
    answers, truth = network.predict(walk), true_answers(world, network.questions)[walk.states]
    assert rmse(answers[1000:], truth[1000:]) < 0.02
    assert np.array_equal(network.predict(walk[2000:], start=answers[1999]), answers[2000:])


def test_restart_keeps_only_the_weights():
    world = BitToBit()
    used, fresh = (TDNetwork(world.questions(3), world.alphabet) for _ in range(2))
    used.learn(world.sample(500, seed=0))
    used.restart()
    fresh.weights = used.weights
    for network in (used, fresh):
        network.learn(world.sample(20, seed=1))
    assert used.answers == fresh.answers


def test_a_huge_step_size_leaves_answers_finite():
    world = Compass()
    network = TDNetwork(world.questions(), world.alphabet, 1e30, 1)
    network.learn(world.sample(2000, seed=0))
    assert np.isfinite(network.weights).all()


def test_the_benchmarks_plain_loops_do_the_same_work():
    world = Compass()
    network, experience = TDNetwork(world.questions(), world.alphabet), world.sample(200, seed=0)
    plain = benchmarks.plain_network(network, experience)
    network.learn(experience)
    assert plain == pytest.approx(list(network.answers.values()))
    bits = [True, True, False, True]
    assert benchmarks.plain_tracking(bits, 4) == pytest.approx(
        Tracking(4).learn(bits).losses.mean()
    )
    assert [each.unit for each in benchmarks.measure(0.001)] == ["looks/s", "steps/s"]


def test_the_subjective_display_darkens_likely_paths():
    panel = Figure().subplots()
    questions = [ask("wall", after="forward"), ask("wall", after=["right", "forward"])]
    draw_subjective(panel, questions, [1, 0.25])
    ahead, to_the_right = panel.lines[:2]
    assert (float(ahead.get_color()), float(to_the_right.get_color())) == (0, 0.75)
    assert np.diff(ahead.get_xydata(), axis=0).tolist() == [[0, 1]]
    assert np.diff(to_the_right.get_xydata(), axis=0)[0] == pytest.approx([0.8, 0])


ROOM = BitToBit()


def small(**settings):
    return TDNetwork(ROOM.questions(1), ROOM.alphabet, **settings)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: TDNetwork([], ROOM.alphabet), "at least one Question"),
        (lambda: TDNetwork(["wall"], ROOM.alphabet), "at least one Question"),
        (lambda: TDNetwork(ROOM.questions(), ROOM), "expected an Alphabet"),
        (lambda: TDNetwork([Question("wall", "left")], ROOM.alphabet), "unknown action 'left'"),
        (lambda: small(step_size=float("nan")), "step_size"),
        (lambda: small(trace_decay=2), "trace_decay"),
        (lambda: small().learn(HalfMoon().sample(5)), "expected an Experience of"),
        (lambda: small().learn(np.zeros((5, 2))), "expected an Experience of"),
        (lambda: small().predict(ROOM.sample(5), start=[0]), "start must have shape"),
        (lambda: setattr(small(), "weights", np.zeros(3)), "weights must have shape"),
    ],
)
def test_bad_input_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_saved_weights_do_not_go_on_learning():
    world = BitToBit()
    network = TDNetwork(world.questions(3), world.alphabet)
    saved = network.weights
    network.learn(world.sample(500, seed=0))
    assert network.weights.any()
    assert not saved.any()
