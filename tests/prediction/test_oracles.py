import itertools
import math

import numpy as np
import pytest

from rlgo.prediction import (
    LOOK,
    BitToBit,
    Compass,
    Existence,
    Experience,
    HalfMoon,
    Incoherent,
    Option,
    Pose,
    Question,
    ask,
    bayes_answers,
    bayes_losses,
    memoryless_answers,
    rmse,
    true_answers,
)


def test_true_answers_are_what_the_actions_lead_to():
    world = BitToBit(BitToBit.IRREGULAR)
    questions = world.questions(3)[::-1]
    for pose, answers in zip(world.states, true_answers(world, questions), strict=True):
        for question, answer in zip(questions, answers, strict=True):
            trial = world.follow([each.name for each in question.conditions], start=pose)
            assert answer == trial.saw("wall")[-1]


def test_only_the_top_row_leaps_to_green():
    world, leap = Compass(), Compass.LEAP
    questions = [Question("green", leap), ask("green", after=[leap, "left", leap])]
    direct, by_the_north_wall = true_answers(world, questions).T
    assert direct.tolist() == [pose.row == 0 and pose.heading == 3 for pose in world.states]
    assert by_the_north_wall.tolist() == [pose.heading == 0 for pose in world.states]


def test_an_option_that_ends_by_chance_matches_simulation():
    world, start = Compass(), Pose(1, 0, 0)
    expected = true_answers(world, [Question("orange", Compass.WANDER)])[world.states.index(start)]
    random, hits = np.random.default_rng(0), 0
    for _ in range(10_000):
        pose, colour = start, None
        while colour is None or (colour == "white" and random.random() < 0.5):
            (pose,) = world.move(pose, ["forward", "forward", "left", "right"][random.integers(4)])
            colour = world.sense(pose, "")
        hits += colour == "orange"
    assert hits / 10_000 == pytest.approx(expected[0], abs=0.015)


def test_an_option_that_never_ends_counts_as_0():
    spin = Question("orange", Option("spin", "left", {"white": 0}))
    world = Compass()
    assert true_answers(world, [spin])[world.states.index(Pose(2, 2, 0))] == 0


def test_the_bayes_filter_matches_a_sum_over_every_history():
    world = HalfMoon(size=4)
    experience = world.follow(["look", "wander", "look", "wander", "wander"], seed=3)
    mass = np.zeros(2)
    for path in itertools.product(world.states, repeat=6):
        chance = 1
        for step, (before, after) in enumerate(itertools.pairwise(path)):
            action = world.alphabet.actions[experience.actions[step]]
            fits = world.sense(after, action) == str(experience.observations[step])
            chance *= world.move(before, action).get(after, 0) * fits
        mass[int(world.sense(path[-1], "look"))] += chance
    assert bayes_answers(world, [LOOK], experience)[-1] == pytest.approx([mass[1] / mass.sum()])


def test_bayes_losses_are_scored_before_the_observation():
    world = Existence(0.1)
    losses = bayes_losses(world, LOOK, Experience(world.alphabet, [0, 0, 0], [1, 1, 0]))
    assert losses == pytest.approx(-np.log([0.5, 0.9, 0.1]))
    fair = Incoherent()
    assert bayes_losses(fair, LOOK, fair.sample(9, seed=0)) == pytest.approx([math.log(2)] * 9)


def test_impossible_experience_is_refused():
    world = HalfMoon()
    with pytest.raises(ValueError, match=r"step 1 .* cannot happen"):
        bayes_answers(world, [LOOK], Experience(world.alphabet, ["look", "look"], ["0", "1"]))


def test_memoryless_answers_average_over_the_last_action_and_observation():
    experience = Experience(HalfMoon().alphabet, [0, 1, 0, 1], [0, 0, 0, 1])
    truth = [[0], [0.2], [1], [0.9]]
    assert memoryless_answers(truth, experience).tolist() == [[0.5], [0.2], [0.5], [0.9]]
    assert rmse(memoryless_answers(truth, experience), truth) == pytest.approx(math.sqrt(1 / 8))
    with pytest.raises(ValueError, match="shape"):
        rmse([0, 1], [[0], [1]])
