import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlgo.board.board import Position
from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE
from rlgo.features.planes import Plane, facts_of, komi_of, planes_of, symmetry_orders
from tests.board import reference
from tests.diagrams import game_from, marked
from tests.features.games import random_game

LADDER_PLANES = {Plane.IN_LADDER, Plane.STARTS_LADDER}


def lit(position, plane):
    return {tuple(point) for point in np.argwhere(facts_of(position) >> plane & 1).tolist()}


def slow_planes(game, point):
    position, size, colour = game.position, game.size, game.to_move
    stones = reference.stones_of(position)
    recent = [turn.move for turn in game.turns[::-1]] + [0, 0]
    facts = {
        "ON_BOARD": True,
        "KO": point == position.ko,
        "LAST_MOVE": point == recent[0],
        "MOVE_BEFORE_LAST": point == recent[1],
        "PASS_ENDS_GAME": recent[0] is None,
    }
    if point in stones:
        side = "OWN" if stones[point] is colour else "THEIR"
        count = len(reference.liberties(stones, point, size))
        return facts | {f"{side}_STONE": True, f"{side}_LIBERTIES_{count}": count < 4}

    around = reference.neighbours(point, size)

    def in_atari(owner):
        chains = [near for near in around if stones.get(near) is owner]
        return [near for near in chains if len(reference.liberties(stones, near, size)) == 1]

    def left(mover):
        found = reference.liberties(stones | {point: mover}, point, size)
        return len(found) + len(in_atari(mover.opponent))

    eye = position.is_eye(colour, point)
    laddered = lit(position, Plane.IN_LADDER).intersection(in_atari(colour))
    runs = left(colour) == 2 and any(len(position.chain(stone)) >= 5 for stone in laddered)
    return facts | {
        f"LEAVES_LIBERTIES_{left(colour)}": 0 < left(colour) < 4,
        "PROTECTED": left(colour.opponent) < 2,
        "CAPTURES": in_atari(colour.opponent),
        "THEY_CAPTURE": in_atari(colour),
        "OWN_EYE": eye,
        "THEIR_EYE": position.is_eye(colour.opponent, point),
        "CANDIDATE": not position.is_suicide(colour, point)
        and point != position.ko
        and not (eye or runs),
    }


@given(st.integers(2, 9), st.floats(0, 1.5), st.integers(0, 2**32))
def test_the_planes_match_a_slow_reading(size, fullness, seed):
    game = random_game(size, int(fullness * size**2), seed)
    facts = facts_of(game.position)
    for point in game.points():
        found = {plane.name for plane in set(Plane) - LADDER_PLANES if facts[point] >> plane & 1}
        assert found == {name for name, true in slow_planes(game, point).items() if true}


def ladder(size, *breakers):
    game = Game(size)
    game.set_up(black=[(2, 1), (1, 2), (1, 3)], white=[(2, 2), *breakers], to_move=BLACK)
    return game


@pytest.mark.parametrize("size", [9, 19])
def test_a_ladder_is_read_across_the_whole_board(size):
    game = ladder(size)
    assert lit(game.position, Plane.IN_LADDER) == {(2, 2)}
    assert lit(game.position, Plane.STARTS_LADDER) == {(3, 2)}
    game.play(BLACK, (3, 2))
    assert lit(game.position, Plane.IN_LADDER) == {(2, 2)}


@pytest.mark.parametrize("size", [9, 19])
def test_a_far_stone_breaks_the_ladder(size):
    game = ladder(size, (size - 3, size - 3))
    assert not lit(game.position, Plane.IN_LADDER) | lit(game.position, Plane.STARTS_LADDER)


@pytest.mark.parametrize("breakers", [[], [(16, 16)]])
def test_only_a_long_lost_ladder_is_not_run_on(breakers):
    game, offered = ladder(19, *breakers), []
    game.set_up(black=[(3, 2)], to_move=WHITE)
    for step in range(2, 6):
        for run, chase in (
            ((step, step + 1), (step, step + 2)),
            ((step + 1,) * 2, (step + 2, step + 1)),
        ):
            offered.append(run in lit(game.position, Plane.CANDIDATE))
            game.play(WHITE, run)
            game.play(BLACK, chase)
    assert offered == [True] * 4 + [bool(breakers)] * 4


def test_a_chain_that_can_capture_is_in_no_ladder():
    diagram = """
    . . . . . .
    . . . . . .
    . . . . . .
    . O . . . .
    . O X X . .
    . X O . . .
    """
    game = game_from(diagram, WHITE)
    assert (0, 2) not in lit(game.position, Plane.IN_LADDER)
    game.set_up(empty=marked(diagram, "O")[1:])
    assert (0, 2) in lit(game.position, Plane.IN_LADDER)


def test_a_symmetry_gives_the_planes_of_the_turned_board():
    stones = random_game(7, 30, 1).position.stones()
    facts = np.stack([facts_of(Position(stones))] * 8)
    planes = planes_of(facts, np.arange(8, dtype=np.uint8))
    assert len({order.tobytes() for order in symmetry_orders(7)}) == 8
    for order, turned in zip(symmetry_orders(7), planes, strict=True):
        expected = facts_of(Position(stones.ravel()[order].reshape(7, 7)))
        assert np.array_equal(turned, expected[..., None] >> np.arange(len(Plane)) & 1)


@pytest.mark.parametrize(
    ("size", "komi", "told"),
    [(9, 7, 7), (9, 7.5, 8), (9, 8.5, 8), (9, 6.5, 6), (9, -7.5, -8), (8, 7.5, 7), (8, 6, 6)],
)
def test_komis_that_give_the_same_game_look_the_same(size, komi, told):
    position = Game(size).position
    assert komi_of(position, komi) == told
    assert komi_of(position.with_turn(WHITE), komi) == -told
