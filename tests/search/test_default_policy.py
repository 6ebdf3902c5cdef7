import numpy as np
import pytest

from rlgo.board.notation import WHITE, Colour
from rlgo.search.default_policy import choose, is_wasteful
from rlgo.search.default_policy_replies import reply_table
from tests.board import reference
from tests.diagrams import game_from, marked
from tests.features.games import random_game

# White has just played @, and Black's answers are marked *.
ANSWERS = {
    "capture": """
        . . . . .
        . . X . .
        . X @ X .
        . . * . .
        . . . . .""",
    "run": """
        . . . . .
        . . O . .
        . @ X O .
        . . * . .
        . . . . .""",
    "run, or capture an attacker": """
        . . . . . .
        . . * . . .
        . X O X . .
        . @ X O . .
        . . * . . .
        . . . . . .""",
    "hane": """
        . . . . . . .
        . . . . . . .
        . . * * . . .
        . . X @ . . .
        . . * * . . .
        . . . . . . .
        . . . . . . .""",
}


@pytest.mark.parametrize("diagram", ANSWERS.values(), ids=ANSWERS)
def test_it_answers_the_last_move(diagram):
    game = game_from(diagram, WHITE)
    game.play(WHITE, *marked(diagram, "@"))
    assert {choose(game.position, seed) for seed in range(60)} == set(marked(diagram, "*"))


def test_it_leaves_a_seki_and_its_own_eyes_alone():
    diagram = """
        X X X . O O O
        X X X . O O O
        O O O O X X X
        O O O O X X X
        . O . O X . X
        O O O O X X X
        O O O O X . X"""
    assert choose(game_from(diagram).position, seed=0) is None


@pytest.mark.parametrize("seed", range(4))
def test_moves_are_legal_and_waste_is_what_the_slow_rules_say(seed):
    game = random_game(6, 70, seed)
    for position in game.positions:
        colour, stones = Colour(position.to_move), reference.stones_of(position)
        for point in set(game.points()) - stones.keys():
            after = reference.after(stones, colour, point, 6)
            self_atari = point not in after or (
                len(after) > len(stones)
                and len(reference.liberties(after, point, 6)) == 1
                and len(reference.region(after, point, 6)[0]) > 1
            )
            assert is_wasteful(position, point) == (self_atari or position.is_eye(colour, point))
        if move := choose(position, seed):
            assert move != position.ko
            assert not position.is_suicide(colour, move)
            assert not position.is_eye(colour, move)


def test_replies_are_the_same_for_both_colours():
    table = reply_table().reshape((4,) * 8)
    swapped = table[np.ix_(*[[0, 2, 1, 3]] * 8)]
    assert np.array_equal(table & 1, swapped >> 1)
