"""Both real players, through the logic that they share."""

import random

import pytest

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE
from rlgo.board.rules import RULES
from rlgo.player.kinds import Kind, make_player
from rlgo.support.errors import RlgoError
from tests.diagrams import marked
from tests.player.positions import SEKI, SEKI_WITH_EYES, WALL, game_and_owners

pytestmark = pytest.mark.parametrize("kind", Kind)


def test_a_seed_and_a_simulation_count_give_the_same_game(kind):
    def game_from_seed(seed):
        game, player = Game(7), make_player(kind, simulations=30, seed=seed)
        for _ in range(16):
            game.play(game.to_move, player.choose(game).move)
        return game.turns

    first = game_from_seed(1)
    assert game_from_seed(1) == first
    assert any(game_from_seed(seed) != first for seed in range(2, 10))


@pytest.mark.parametrize("diagram", [SEKI, SEKI_WITH_EYES], ids=["no eyes", "eyes"])
@pytest.mark.parametrize("komi", [-20, 20])
def test_both_sides_leave_a_seki_alone(kind, diagram, komi):
    game, _ = game_and_owners(diagram, komi=komi)
    player = make_player(kind, simulations=50, seed=1)
    assert [player.choose(game, colour).move for colour in (BLACK, WHITE)] == [None, None]
    assert not player.verdict(game).dead


def test_under_japanese_rules_it_passes_in_a_finished_game(kind):
    game, _ = game_and_owners(WALL, komi=0.5, rules=RULES["japanese"])
    player = make_player(kind, simulations=400, seed=1)
    assert player.choose(game, BLACK).move is None
    assert player.verdict(game).dead == set(marked(WALL, "o"))
    assert player.verdict(game).score(game) == (34 + 1) - 25 - 0.5


def test_it_beats_a_random_player_and_leaves_no_dead_stone(kind):
    rng, game, player = random.Random(1), Game(7), make_player(kind, simulations=30, seed=1)
    while not game.is_over:
        assert len(game.turns) < 600
        game.play(BLACK, player.choose(game).move)
        if not game.is_over:
            game.play(WHITE, rng.choice(game.legal_moves(WHITE)[:-1] or [None]))
    assert game.score() == player.verdict(game).score(game) > 0


@pytest.mark.parametrize("size", [2, 3, 19])
def test_it_moves_with_no_simulations(kind, size):
    game = Game(size)
    assert game.is_legal(BLACK, make_player(kind, simulations=0).choose(game).move)


@pytest.mark.parametrize(
    "options",
    [
        {"simulations": -1},
        {"seconds": float("nan")},
        {"threads": 0},
        {"memory": "medium"},
        {"weights": "no such file"},
        {"weights": __file__},
    ],
)
def test_bad_options_are_refused(kind, options):
    with pytest.raises(RlgoError):
        make_player(kind, **options)
