"""The deep search with the shipped weights, on positions where one fight decides the game."""

import numpy as np
import pytest

from rlgo.board.notation import BLACK, WHITE
from rlgo.board.rules import RULES
from rlgo.memory.network import SHIPPED, load_network
from rlgo.player.player import Player
from rlgo.search.deep import DeepSearch
from tests.diagrams import game_from, marked

# The lower half of most problems. If all of the upper half is Black's, Black leads by 9.
BELOW = """
    X X X X X X X X X
    O O O O O O O O O
    . . . O . O . . .
    . O . O . O . O .
    . . . O . O . . .
"""
STRAIGHT_THREE = """
    . * . O X . X . .
    O O O O X . X . .
    X X X X X X X . .
    . . . . . . X . ."""
BULKY_FIVE = """
    . * . O X . X . .
    . . O O X . X . .
    O O O X X X X . .
    X X X X . . X . ."""
SEKI_TO_MAKE = """
    . X * X . O X . .
    O O O O O O X . .
    X X X X X X X . .
    . . . . . . X . ."""
RACE_FOR_BLACK = """
    . O . X O * X . .
    . O . X O * X . .
    . O O X O X X . .
    . . O O X X . . .
    O O O O X X X X X
    . . . O X . . . .
    . O . O X . X . .
    . . . O X . . . .
    . . . O X . . . .
"""
KO = """
    X . X . X . X X X
    X X X X X X X X X
    X X X X X X X X X
    X X X X X X X X X
    X X X X O X X X X
    O O O O * O O O O
    O O O O O O O O O
    O O O O O O O O O
    O . O . O . O O O
"""


def analysed(game):
    network = load_network(SHIPPED)

    def without_policy(planes, komi):
        """The policy knows most of the answers, and would leave the search nothing to find."""
        policy, value, owners = network(planes, komi)
        return 0 * policy, value, owners

    search = DeepSearch(evaluator=without_policy, seed=1)
    search.set_position(game, game.to_move, game.legal_moves(game.to_move))
    search.run(2500)
    return search.analysis()


@pytest.mark.parametrize(
    ("diagram", "colour", "komi"),
    [
        pytest.param(STRAIGHT_THREE + BELOW, BLACK, 0.5, id="kill a straight three"),
        pytest.param(STRAIGHT_THREE + BELOW, WHITE, 0.5, id="live with a straight three"),
        pytest.param(BULKY_FIVE + BELOW, BLACK, 0.5, id="kill a bulky five"),
        pytest.param(SEKI_TO_MAKE + BELOW, BLACK, -8.5, id="make a seki"),
        pytest.param(SEKI_TO_MAKE + BELOW, WHITE, -8.5, id="prevent a seki"),
        pytest.param(RACE_FOR_BLACK, BLACK, 7.5, id="win a capturing race"),
        pytest.param(KO, BLACK, 9, id="take the last ko"),
        pytest.param(KO, WHITE, 9, id="fill the last ko"),
    ],
)
def test_it_finds_the_winning_move(diagram, colour, komi):
    best = analysed(game_from(diagram, colour, komi)).candidates[0]
    assert best.move in marked(diagram, "*")
    assert best.win_rate > 0.5


@pytest.mark.parametrize("colour", [BLACK, WHITE])
def test_it_leaves_a_seki_alone(colour):
    diagram = SEKI_TO_MAKE.replace(". X * X .", "* X X X *") + BELOW
    best = analysed(game_from(diagram, colour, komi=-7)).candidates[0]
    assert best.move not in marked(diagram, "*")


def test_it_fights_on_rather_than_pass_into_a_narrow_loss():
    diagram = """
        . . O O X . . . X
        . . O X X X X X O
        . . O X O O O O .
        . . . O X X X . .
        . . . O O X . O .
        . . . O X X . X .
        . . . O X . . . .
        . . . O X . X . .
        . . . O O X . . .
    """
    game = game_from(diagram, WHITE, 7.5)
    game.rules = RULES["chinese"]
    network = load_network(SHIPPED)

    def unsure(planes, komi):
        """White, who gets the komi, has one chance in five."""
        policy, _, owners = network(planes, komi)
        return policy, 0.7 * np.sign(komi), owners * 0.9

    decision = Player(DeepSearch(evaluator=unsure), simulations=200).choose(game)
    assert 0.1 < decision.analysis.candidates[0].win_rate < 0.3
    assert decision.move is not None
