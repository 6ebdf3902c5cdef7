"""The deep player with the shipped weights, far from the games that it was trained on."""

import random

import pytest

from rlgo.board.game import Game
from rlgo.board.handicap import fixed_handicap
from rlgo.board.notation import BLACK, WHITE
from rlgo.player.kinds import make_player


def ladder(length, breaker):
    """Black has chased a stone across 19×19 for `length` moves. Also returns the next of them."""
    game = Game(19)
    black, white = [(15, 3), (16, 4), (16, 5), (2, 5)], [(15, 4), (3, 3), (15, 15)]
    game.set_up(black, [*white, (4, 15) if breaker else (2, 9)], to_move=BLACK)
    steps = [(-1, 0), (0, 1), (0, 2), (-1, 1)]
    line = [(15 - i + row, 4 + i + column) for i in range(10) for row, column in steps]
    for point in line[:length]:
        game.play(game.to_move, point)
    return game, line[length]


@pytest.mark.parametrize("breaker", [False, True])
@pytest.mark.parametrize("length", [12, 13, 20, 21])
def test_a_long_ladder_is_played_on_by_the_side_that_wins_it(length, breaker):
    game, onward = ladder(length, breaker)
    winner = WHITE if breaker else BLACK
    move = make_player(simulations=100, seed=1).choose(game).move
    assert (move == onward) == (game.to_move == winner)


@pytest.mark.parametrize(
    ("size", "komi", "handicap", "colour"),
    [
        (5, 7.5, 0, WHITE),
        (9, -7.5, 0, WHITE),
        (9, 0.5, 2, BLACK),
        (9, 0.5, 9, BLACK),
        (9, 0.5, 9, WHITE),
        (13, 0.5, 9, WHITE),
    ],
)
def test_it_beats_a_random_player_who_never_resigns(size, komi, handicap, colour):
    rng, game, player = random.Random(1), Game(size, komi), make_player(simulations=16, seed=1)
    if handicap:
        game.place_handicap(fixed_handicap(size, handicap))
    while not game.is_over:
        assert len(game.turns) < 6 * size**2
        if game.to_move == colour:
            move = player.choose(game).move
            assert move or len(game.turns) > size**2 / 5
            game.play(colour, move)
        else:
            game.play(game.to_move, rng.choice(game.legal_moves(game.to_move)[:-1] or [None]))
    assert colour.sign * game.score() > 0


@pytest.mark.parametrize(("size", "simulations"), [(9, 128), (19, 24)])
def test_a_count_takes_few_simulations(size, simulations):
    player = make_player(seed=1)
    player.verdict(Game(size))
    assert player.search.analysis().simulations == simulations
