"""Self-play against TD(λ) and greedy choice as a textbook writes them."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, Colour
from rlgo.board.rules import RULES
from rlgo.features.shapes import SQUARES, Shapes
from rlgo.features.sharing import Sharing
from rlgo.memory.long_term import LongTermMemory
from rlgo.search.shapes_settings import DEFAULTS, THESIS
from rlgo.search.td_search import SelfPlay
from tests.diagrams import game_from
from tests.features.games import random_game

RECTANGLES = tuple(itertools.product((1, 2, 3), repeat=2))


class Learner:
    """A SelfPlay with random weights, shared or not, and a slow view of its features."""

    def __init__(self, size, rectangles, sharing, settings, seed):
        self.shapes, random = Shapes(size, rectangles), np.random.default_rng(seed)
        self.memory = sharing and LongTermMemory(self.shapes, sharing)
        if self.memory:
            self.memory.weights = 0.05 * random.standard_normal(len(self.memory.weights))
            self.table, slots = self.memory.signed, self.memory.slots
        else:
            self.table = 0.05 * random.standard_normal(len(self.shapes) + 2, np.float32)
            slots = None
        self.player = SelfPlay(self.shapes, self.table, settings, seed, slots)

    def weights(self):
        return (self.memory.weights if self.memory else self.table).astype(float)

    def features(self, position):
        """The sparse vector x, as indices and values."""
        active = np.array([*self.shapes.active(position), len(self.shapes) + position.to_move - 1])
        if not self.memory:
            return active, np.ones(len(active))
        slots = self.memory.slots[active].ravel()
        indices, which = np.unique(np.abs(slots), return_inverse=True)
        return indices, np.bincount(which, np.sign(slots))

    def logit(self, weights, position):
        indices, x = self.features(position)
        return weights[indices] @ x

    def play(self, position, komi, openings=()):
        """The positions of one game."""
        self.player.start_from(position, komi, openings)
        self.player.play(1)
        moves = self.player.moves()
        return list(
            itertools.accumulate(moves, lambda p, m: p.after(p.to_move, m), initial=position)
        )


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def learn_slowly(learner, weights, positions, komi, settings):
    lead = positions[-1].area().sum() - komi
    soft = sigmoid(lead / positions[0].size)
    reward = (1 - settings.margin_share) * (np.sign(lead) + 1) / 2 + settings.margin_share * soft
    least_empty = round(settings.least_empty * positions[0].size ** 2)
    taught = []
    for t, position in enumerate(positions[:-1]):
        if t >= (settings.greedy_moves or np.inf) and np.sum(position.stones() == 0) < least_empty:
            break
        taught.append(position)
    values = [sigmoid(learner.logit(weights, position)) for position in taught]
    learned = weights.copy()
    for t, position in enumerate(taught):
        errors = np.diff([*values[t :: settings.span], reward])
        error = errors @ settings.trace_decay ** np.arange(len(errors))
        indices, x = learner.features(position)
        learned[indices] += settings.step_size * error * x / (x @ x)
    return learned


@pytest.mark.parametrize("settings", [DEFAULTS.self_play, THESIS.self_play], ids=["best", "thesis"])
@pytest.mark.parametrize("sharing", [None, *Sharing])
@pytest.mark.parametrize(("size", "rectangles"), [(2, SQUARES), (4, RECTANGLES), (6, SQUARES)])
def test_learning_is_td_lambda(size, rectangles, sharing, settings):
    learner = Learner(size, rectangles, sharing, settings, seed=size)
    for moves, komi in ((0, 0.5), (size + 1, -3)):
        before = learner.weights()
        positions = learner.play(random_game(size, moves, seed=3).position, komi)
        expected = learn_slowly(learner, before, positions, komi, settings)
        assert np.abs(expected - before).max() > 1e-4
        assert np.abs(learner.weights() - expected).max() < 2e-6


def test_learning_follows_a_suicide():
    game = game_from(". X O\nO O O\n. O .", rules=RULES["tromp-taylor"])
    learner = Learner(3, SQUARES, None, DEFAULTS.self_play, seed=0)
    before = learner.weights()
    positions = learner.play(game.position, 0.5, [(2, 0)])
    assert positions[1].removed == 2
    expected = learn_slowly(learner, before, positions, 0.5, DEFAULTS.self_play)
    assert np.abs(learner.weights() - expected).max() < 2e-6


@pytest.mark.parametrize("sharing", [None, Sharing.BOTH])
@pytest.mark.parametrize(("size", "rectangles"), [(3, RECTANGLES), (5, RECTANGLES), (7, SQUARES)])
def test_every_greedy_move_leads_to_the_best_position(size, rectangles, sharing):
    learner = Learner(size, rectangles, sharing, replace(THESIS.self_play, exploration=0), seed=1)
    weights, points = learner.weights(), Game(size).points()
    positions = learner.play(random_game(size, size, seed=2).position, 0.5)
    assert any(position.removed for position in positions)
    for position, move in zip(positions, learner.player.moves(), strict=False):
        colour = Colour(position.to_move)
        values = {
            point: colour.sign * learner.logit(weights, position.after(colour, point))
            for point in points
            if not position.at(point)
            and point != position.ko
            and not (position.is_eye(colour, point) or position.is_suicide(colour, point))
        }
        assert values[move] > max(values.values()) - 1e-5 if values else move is None


def test_values_are_those_of_the_positions_after_each_opening():
    game, learner = random_game(5, 21, seed=4), Learner(5, SQUARES, None, THESIS.self_play, 0)
    colour, position = game.to_move, game.position
    moves = [m for m in game.legal_moves(colour) if not (m and position.is_eye(colour, m))]
    learner.player.start_from(position, 0.5, moves)
    expected = [
        colour.sign * learner.logit(learner.table, position.after(colour, m)) for m in moves
    ]
    assert learner.player.values(learner.table) == pytest.approx(expected, abs=1e-5)


def test_each_opening_has_the_gain_of_its_best_reply():
    game, learner = random_game(5, 19, seed=5), Learner(5, SQUARES, None, DEFAULTS.self_play, 0)
    colour, other, weights = game.to_move, game.to_move.opponent, learner.weights()
    moves, expected = game.legal_moves(colour), []
    for move in moves:
        after = game.position.after(colour, move)
        replies = [
            other.sign * learner.logit(weights, after.after(other, point))
            for point in game.points()
            if not (after.at(point) or point == after.ko)
            and not (after.is_eye(other, point) or after.is_suicide(other, point))
        ]
        expected.append(
            max(replies) - other.sign * learner.logit(weights, after.after(other, None))
        )
    learner.play(game.position, 0.5, moves)
    assert learner.player.results()[4] == pytest.approx(expected, abs=1e-5)


def test_remembered_values_give_the_same_games_while_nothing_is_learned():
    position, games = random_game(7, 40, seed=6).position, {}
    for refresh_games in (1, 5):
        settings = replace(DEFAULTS.self_play, step_size=0, refresh_games=refresh_games)
        player = Learner(7, SQUARES, None, settings, seed=0).player
        player.start_from(position, 0.5)
        games[refresh_games] = [player.play(1) or player.moves() for _ in range(20)]
    assert games[1] == games[5]


def test_random_first_moves_say_nothing_of_how_the_position_stands():
    player = Learner(3, SQUARES, None, DEFAULTS.self_play, 0).player
    # The corner fills one of Black's two eyes, and greedy play never would.
    player.start_from(game_from(". X X\nX X X\nX X .", BLACK).position, 0.5, [(0, 2), None])
    player.play(200)
    (filled, _), (wins, _) = player.results()[:2]
    assert 30 < filled < 70
    assert wins < filled
    assert player.earnest["wins"] == player.earnest["games"] > 70
    assert (player.ownership() == player.earnest["games"]).all()


def test_results_add_up_the_games_and_a_draw_is_half():
    player = (learner := Learner(3, SQUARES, None, DEFAULTS.self_play, 0)).player
    finished = game_from(". X .\nX X X\n. X .", BLACK).position
    for komi, wins in ((8, 10), (9, 5), (10, 0)):
        player.start_from(finished, komi, [None])
        player.play(10)
        assert player.results()[:3, 0].tolist() == [10, wins, 10 * (9 - komi)]
        assert (player.ownership() == player.earnest["games"]).all()
    with pytest.raises(ValueError, match="not an empty point"):
        learner.play(finished, 0, [(1, 1)])
