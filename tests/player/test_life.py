import random

import numpy as np
import pytest

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE
from rlgo.player.life import can_kill, certain_owners
from tests.diagrams import game_from, marked


def test_two_eyes_keep_their_points_and_the_stones_inside():
    position = game_from("""
        . X . O X .
        X X X X X .
        . . . . . .
        O O O O O .
        O . . . O .
        O O O O O .
    """).position
    owners = certain_owners(position, suicide=False)
    assert (owners[4:, :5] == 1).all()
    assert np.count_nonzero(owners) == 10


def test_a_false_eye_is_not_enough():
    position = game_from("""
        . X . X .
        X X X O .
        . . . . .
        . . . . .
        . . . . .
    """).position
    assert not certain_owners(position, suicide=False).any()


def can_capture(position, attacker, target, suicide, seen):
    """Try every sequence of moves by one side, while the other only passes."""
    if position.at(target) != attacker.opponent:
        return True
    if position.hash in seen:
        return False
    seen.add(position.hash)
    empty = map(tuple, np.argwhere(position.stones() == 0).tolist())
    return any(
        can_capture(position.after(attacker, point), attacker, target, suicide, seen)
        for point in empty
        if suicide or not position.is_suicide(attacker, point)
    )


@pytest.mark.parametrize("suicide", [False, True])
def test_certain_stones_are_exactly_those_that_no_run_of_moves_captures(suicide):
    rng, safe = random.Random(1), 0
    for _ in range(40):
        game = Game(4)
        for _ in range(rng.randrange(12, 24)):
            colour = game.to_move
            moves = [
                m for m in game.legal_moves(colour)[:-1] if not game.position.is_eye(colour, m)
            ]
            game.play(colour, rng.choice(moves or [None]))
        owners = certain_owners(game.position, suicide)
        for colour in (BLACK, WHITE):
            for point in game.points():
                if game.position.at(point) == colour:
                    lives = not can_capture(game.position, colour.opponent, point, suicide, set())
                    assert (owners[point] == colour.sign) == lives
                    safe += lives
    assert safe > 50


@pytest.mark.parametrize(
    ("shape", "kills"),
    [
        ("X X X", True),
        ("X X\nX X", True),
        ("X X X\nX X .", True),
        ("X . .\nX X X", True),  # bent four in the corner
        ("X X X\n. . X", False),  # the same away from it
        ("X X X X", False),
        ("X X X\nX X X", False),
    ],
)
def test_killing_shapes(shape, kills):
    assert can_kill(marked(shape, "X"), 9) == kills
