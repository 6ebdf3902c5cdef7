"""Positions drawn as text."""

from rlgo.board.game import Game
from rlgo.board.notation import BLACK
from rlgo.board.rules import CGOS


def marked(diagram, marks):
    """The points of a diagram that show one of `marks`. Its first line is the top row."""
    rows = [line.split() for line in reversed(diagram.strip().splitlines())]
    return [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark in marks]


def game_from(diagram, to_move=BLACK, komi=7.5, rules=CGOS):
    """X is Black, O is White, and any other mark is an empty point."""
    game = Game(len(diagram.strip().splitlines()), komi, rules)
    game.set_up(marked(diagram, "X"), marked(diagram, "O"), to_move=to_move)
    return game
