"""Positions for the end of a game, with their true owners."""

import numpy as np

from rlgo.board.board import Position
from tests.diagrams import game_from, marked

# Lower-case letters are dead stones. A star is a liberty shared in seki.
WALL = """
    . . . . X O . . .
    . . . . X O . . .
    . . X . X O . O .
    . . . . X O . . .
    o . . . X O . . .
    . . . . X O . . .
    . . X . X O . O .
    . . . . X O . . .
    . . . . X O . . .
"""
SEKI = """
    * O O O * X O
    X X X X X X O
    O O O O O O O
    . O . O . O .
    O O O O O O O
    X X X X X X X
    . X . X . X .
"""
SEKI_WITH_EYES = """
    . X * O O O * X .
    X X X O O O X X X
    O O O X X X O O O
    . O O X . X O O .
    O O O X X X O O O
    . O O X . X O O .
    O O O X X X O O O
    O O O X . X O O O
    O O O X X X O O O
"""


def game_and_owners(diagram, **settings):
    game = game_from(diagram.upper(), **settings)
    stones = game.position.stones()
    for point in marked(diagram, "xo"):
        stones[point] = 0
    return game, Position(stones).area().astype(np.float32)
