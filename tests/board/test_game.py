import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlgo.board.game import Game, IllegalMoveError
from rlgo.board.notation import BLACK, WHITE, format_move, format_score, parse_move
from rlgo.board.rules import RULES, Ko, rules_named
from rlgo.gtp.controller import Controller
from rlgo.support.errors import RlgoError
from tests.board import reference
from tests.diagrams import game_from


def is_legal(history, colour, point, size, rules):
    """`history` lists (stones, side to move)."""
    stones = history[-1][0]
    if point in stones:
        return False
    after = reference.after(stones, colour, point, size)
    if point not in after and (not rules.suicide or after == stones):
        return False
    if rules.ko is Ko.SIMPLE:
        return len(history) < 2 or after != history[-2][0]
    return not any(
        after == earlier and (rules.ko is Ko.POSITIONAL or to_move is colour.opponent)
        for earlier, to_move in history
    )


@given(st.integers(2, 6), st.sampled_from(list(RULES.values())), st.integers(0, 2**32))
def test_random_games_follow_the_slow_rules(size, rules, seed):
    rng, game, history = random.Random(seed), Game(size, 0.5, rules), [({}, BLACK)]
    for _ in range(80):
        stones, colour = history[-1]
        legal = [p for p in game.points() if is_legal(history, colour, p, size, rules)]
        assert game.legal_moves(colour) == [*legal, None]
        if len(history) > 1 and rng.random() < 0.1:
            game.undo()
            history.pop()
        else:
            move = rng.choice([*legal, None])
            game.play(colour, move)
            after = reference.after(stones, colour, move, size) if move else stones
            history.append((after, colour.opponent))
        stones = history[-1][0]
        assert reference.stones_of(game.position) == stones
        assert game.position.area().sum() == reference.area(stones, size)
        for stone in stones:
            assert set(game.position.liberties(stone)) == reference.liberties(stones, stone, size)


@pytest.mark.parametrize(("size", "moves"), [(2, 40), (3, 100), (5, 200), (9, 300), (19, 700)])
def test_random_games_agree_with_gnu_go(gnugo, size, moves):
    rng, game = random.Random(size), Game(size)
    with Controller([gnugo, "--mode", "gtp", "--chinese-rules", "--positional-superko"]) as peer:
        peer.ask(f"boardsize {size}")
        for _ in range(moves):
            colour, legal = game.to_move, game.legal_moves(game.to_move)
            theirs = peer.ask(f"all_legal {colour.letter}").split()
            assert {parse_move(vertex, size) for vertex in theirs} == set(legal[:-1])
            move = rng.choice(legal[:-1] or legal)
            game.play(colour, move)
            peer.ask(f"play {colour.letter} {format_move(move)}")
        for colour in (BLACK, WHITE):
            theirs = {parse_move(v, size) for v in peer.ask(f"list_stones {colour.letter}").split()}
            assert theirs == {point for point in game.points() if game.position.at(point) == colour}


KO = """
. X O .
X O . O
. X O .
. . . .
"""


def test_a_ko_cannot_be_retaken_at_once_even_leniently():
    game = game_from(KO)
    game.play(BLACK, (2, 2))
    with pytest.raises(IllegalMoveError, match="retakes a ko"):
        game.play(WHITE, (2, 1), superko=False)
    game.play(WHITE, (0, 0))
    game.play(BLACK, (0, 3))
    game.play(WHITE, (2, 1))
    assert not game.position.at((2, 2))


@pytest.mark.parametrize(
    ("rules", "komi", "result"),
    [
        ("cgos", 0.5, "B+2.5"),
        ("aga", 0.5, "B+3.5"),
        ("tromp-taylor", 5, "0"),
        ("cgos", -3, "B+6.0"),
    ],
)
def test_the_count_has_komi_and_handicap_compensation(rules, komi, result):
    game = Game(5, komi, rules_named(rules))
    game.place_handicap([(0, 2), (1, 2)])
    game.set_up(black=[(row, 2) for row in range(2, 5)], white=[(row, 3) for row in range(5)])
    assert format_score(game.score()) == result


@pytest.mark.parametrize(
    "misuse",
    [
        lambda game: game.play(BLACK, (2, 1)),
        lambda game: game.play(BLACK, (4, 0)),
        lambda game: game.play(WHITE, (3, 0)),
        lambda game: game.set_up(white=[(3, 0)]),
        lambda game: game.place_handicap([(0, 0), (0, 1)]),
        lambda game: game.undo(),
        lambda game: setattr(game, "komi", float("nan")),
    ],
)
def test_a_refused_call_changes_nothing(misuse):
    game = game_from(KO.replace(". X O .", ". X X .", 1))
    stones = game.position.stones()
    with pytest.raises(RlgoError):
        misuse(game)
    assert np.array_equal(game.position.stones(), stones)
    assert (game.to_move, game.komi, game.turns) == (BLACK, 7.5, [])


@pytest.mark.parametrize("size", [1, 20, -3])
def test_sizes_out_of_range_are_refused(size):
    with pytest.raises(RlgoError, match="from 2 to 19"):
        Game(size)
