import numpy as np
import pytest

from rlgo.prediction import (
    Alphabet,
    BitToBit,
    Compass,
    Configural,
    Existence,
    Experience,
    HalfMoon,
    Incoherent,
    Permanence,
    Persistence,
    Pose,
    Predictive,
    World,
)

WORLDS = [HalfMoon, Incoherent, Compass, BitToBit]
WORLDS += [Existence, Persistence, Permanence, Configural, Predictive]


def seen(experience):
    return [experience.alphabet.observations[code] for code in experience.observations]


@pytest.mark.parametrize("kind", WORLDS)
def test_samples_are_seeded_and_obey_the_definition(kind):
    world = kind()
    experience = world.sample(500, seed=1)
    assert np.array_equal(experience.states, world.sample(500, seed=1).states)
    assert not np.array_equal(experience.states, world.sample(500, seed=2).states)
    states, observations = [world.states[n] for n in experience.states], seen(experience)
    for step in range(1, 500):
        action = world.alphabet.actions[experience.actions[step]]
        assert world.move(states[step - 1], action)[states[step]] > 0
        assert world.sense(states[step], action) == observations[step]


def test_moves_have_the_stated_frequencies():
    world = Permanence(change=0.8)
    states = world.sample(200_000, seed=0).states
    after_first = states[1:][states[:-1] == world.states.index("first")]
    shares = np.bincount(after_first) / len(after_first)
    assert shares == pytest.approx([0.4, 0.3, 0.1, 0.1, 0.1], abs=0.01)


def test_half_moon_is_a_ring_that_counts_looks():
    world = HalfMoon(0.2)
    assert world.move(0, "wander") == {19: 0.5, 1: 0.5}
    assert "".join(world.sense(state, "look") for state in world.states) == "1" * 10 + "0" * 10
    experience = world.sample_looks(20_000, seed=0)
    assert experience.actions.sum() == 20_000
    assert len(experience) == pytest.approx(100_000, rel=0.02)


def test_compass_walls():
    world = Compass()
    assert (len(world.floor), len(set(world.questions()))) == (36, 45)
    tour = world.follow(["left", "right", "right", "forward", "left"], start=Pose(0, 0, 0))
    assert seen(tour) == ["green", "orange", "white", "white", "orange"]
    assert seen(world.follow(["forward", "left"], start=Pose(5, 0, 3))) == ["blue", "red"]
    assert seen(world.follow(["forward"], start=Pose(2, 4, 1))) == ["yellow"]


def test_a_map_may_be_one_string():
    world = BitToBit("""
        ..#
        ...
    """)
    assert seen(world.follow(["forward", "right"], start=Pose(0, 0, 1))) == ["wall", "clear"]
    assert len(set(world.questions())) == 62


def test_the_pyramid_slides_through_the_views_of_table_7_4():
    world = Configural(change=0)
    views = seen(world.follow(["right"] * 3, start=(True, 6)))
    assert views == ["0000000000100111", "0000000001001110", "0000000010001100"]
    assert [world.recognises(view) for view in views] == [True, True, False]


class Leaky(World):
    def __init__(self, moves):
        self.moves = moves
        super().__init__(Alphabet(["wait"], ["nothing"]), [0, 1])

    def move(self, state, action):
        return self.moves

    def sense(self, state, action):
        return "nothing"


AB = Alphabet(["a", "b"], ["x"])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: HalfMoon(1.5), "look"),
        (lambda: Compass(2), "size"),
        (lambda: Existence(-0.1), "change"),
        (lambda: BitToBit(["..", "."]), "rows of one length"),
        (lambda: BitToBit("##"), "some floor"),
        (lambda: HalfMoon().sample(-1), "steps"),
        (lambda: HalfMoon().sample(5, seed=-1), "seed"),
        (lambda: HalfMoon().follow(["jump"]), "unknown action 'jump': choose from wander, look"),
        (lambda: HalfMoon().follow([2]), "actions must be numbered from 0 to 1"),
        (lambda: HalfMoon().follow([1], start=20), "not one of this world's states"),
        (lambda: Leaky({0: 0.5}), "must sum to 1"),
        (lambda: Leaky({}), "must lead somewhere"),
        (lambda: Leaky({2: 1}), "2 is not one of"),
        (lambda: Alphabet(["a", "a"], ["x"]), "same name"),
        (lambda: Alphabet(["a"], [0, 1]), "must be a string"),
        (lambda: Experience(AB, ["a", "b"], ["x"]), r"observations must have shape \(2,\)"),
        (lambda: Experience(AB, [0.5], [0]), "names or whole numbers"),
        (lambda: Experience(AB, ["a"], ["x"]).states, "true states"),
        (lambda: Experience(AB, ["a"], ["x"])[0], "slice"),
    ],
)
def test_bad_input_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
