"""Positions to test on."""

import random

from rlgo.board.game import Game


def random_game(size, moves, seed):
    """A game of legal moves that fill no eye."""
    rng, game = random.Random(seed), Game(size)
    for _ in range(moves):
        colour = game.to_move
        points = rng.sample(game.points(), size * size)
        fit = (
            p for p in points if game.is_legal(colour, p) and not game.position.is_eye(colour, p)
        )
        game.play(colour, next(fit, None))
    return game
