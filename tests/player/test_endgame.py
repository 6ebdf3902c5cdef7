"""The endgame logic, on a search that is told the ownership and may like the wrong moves."""

import random

import numpy as np
import pytest

from rlgo.board.game import Game
from rlgo.board.handicap import fixed_handicap
from rlgo.board.notation import BLACK, WHITE, parse_move
from rlgo.board.rules import CGOS, RULES
from rlgo.player.endgame import Verdict, sensible_moves
from tests.diagrams import game_from, marked
from tests.player.fakes import FakeSearch
from tests.player.positions import SEKI, SEKI_WITH_EYES, WALL, game_and_owners

JAPANESE, CHINESE = RULES["japanese"], RULES["chinese"]
CLEAN_WALL = WALL.replace("o", ".")
WALL_WITH_DAME = CLEAN_WALL.replace("X O . . .", "X . O . .", 1)  # at F9


def choice(game, owners, colour=BLACK, cleanup=False, **opinions):
    player = FakeSearch(owners, **opinions).player(simulations=100)
    return str(player.choose(game, colour, cleanup=cleanup))


@pytest.mark.parametrize("favourite", ["pass", "D9"])
@pytest.mark.parametrize("komi", [7, -50])  # with the second, even an uncleaned board is a win
def test_dead_stones_are_captured_before_a_pass(favourite, komi):
    game, owners = game_and_owners(WALL, komi=komi)
    player = FakeSearch(owners, {favourite: 1}, win_rate=0.99).player(simulations=10)
    moves = []
    for _ in range(4):
        game.play(WHITE, None)
        decision = player.choose(game)
        game.play(BLACK, decision.move)
        moves.append(str(decision))
    assert moves == ["A4", "B5", "A6", "pass"]


@pytest.mark.parametrize("rules", [JAPANESE, CHINESE])
@pytest.mark.parametrize("komi", [0.5, 50])
def test_by_agreement_it_passes_and_leaves_dead_stones_unless_told_to_clean_up(rules, komi):
    game, owners = game_and_owners(WALL, rules=rules, komi=komi)
    opinions = {"values": {"B5": 0.2}, "win_rate": 0.1}
    assert choice(game, owners, **opinions) == "pass"
    assert choice(game, owners, cleanup=True, **opinions) == "B5"


def test_it_takes_a_neutral_point_rather_than_fill_territory_or_pass():
    game, owners = game_and_owners(WALL_WITH_DAME, rules=JAPANESE)
    assert choice(game, owners, values={"B2": 0.51}) == "F9"
    assert choice(game, owners, values={"pass": 0.51}) == "F9"


def test_it_defends_inside_its_territory_when_the_search_sees_the_need():
    game, owners = game_and_owners(WALL_WITH_DAME, rules=JAPANESE)
    assert choice(game, owners, values={"B2": 0.9}) == "B2"


def test_it_does_not_pass_if_its_territory_would_fall_to_the_next_move():
    game, owners = game_and_owners(CLEAN_WALL, rules=JAPANESE)
    invaded = owners.copy()
    invaded[:2, :2] = 0

    def ownership(search):
        return owners if search.colour is BLACK else invaded

    assert choice(game, ownership, values={"B2": 0.6, "D9": 0.7}) == "B2"


def test_it_never_passes_into_a_loss_with_a_point_left_to_take():
    game, owners = game_and_owners(WALL_WITH_DAME, komi=30)
    game.play(WHITE, None)
    assert choice(game, owners, values={"pass": 0.9}, win_rate=0.1) == "F9"


def test_it_tries_a_promising_invasion_rather_than_pass_into_a_loss():
    game, owners = game_and_owners(CLEAN_WALL, komi=30)
    assert choice(game, owners, values={"H5": 0.4}, win_rate=0.1) == "H5"
    assert choice(game, owners, win_rate=0.1) == "pass"


def test_it_does_not_throw_a_win_away_for_a_point():
    game, owners = game_and_owners(WALL_WITH_DAME, komi=0.5)
    assert choice(game, owners, values={"pass": 0.9}, win_rate=0.1) == "pass"


def test_it_ends_a_won_game_when_the_opponent_passes():
    game, owners = game_and_owners(WALL_WITH_DAME, komi=0.5)
    game.play(WHITE, None)
    assert choice(game, owners) == "pass"


def test_the_count_is_the_one_that_it_passed_on():
    game, owners = game_and_owners(WALL, rules=CHINESE, komi=7)
    search = FakeSearch(owners)
    player = search.player(simulations=10)
    assert player.choose(game).move is None
    game.play(BLACK, None)
    game.play(WHITE, None)
    search.ownership = -owners
    assert player.verdict(game).dead == {parse_move("A5", 9)}
    assert player.verdict(game).score(game) == 2
    game.komi = 0
    assert player.verdict(game).score(game) == 9


def test_the_search_is_never_told_that_a_pass_ends_the_game():
    game, owners = game_and_owners(WALL)
    game.play(WHITE, None)
    search = FakeSearch(owners)
    search.player(simulations=1).choose(game)
    assert (search.position.passes, game.position.passes) == (0, 1)


@pytest.mark.parametrize("diagram", [SEKI, SEKI_WITH_EYES])
@pytest.mark.parametrize("colour", [BLACK, WHITE])
@pytest.mark.parametrize("komi", [-30, 30])
def test_it_keeps_a_seki_even_when_losing(diagram, colour, komi):
    game, owners = game_and_owners(diagram, komi=komi)
    assert choice(game, owners, colour, values={"pass": 0.1}) == "pass"


def test_seki_is_listed_and_its_eyes_count_as_area_but_not_as_territory():
    game, owners = game_and_owners(SEKI_WITH_EYES, komi=0)
    verdict = Verdict(game, owners)
    assert verdict.seki == {point for point in marked(SEKI_WITH_EYES, "XO") if point[0] >= 7}
    assert verdict.score(game) == (8 + 18 + 2 + 3) - (6 + 38 + 4)
    game.rules = JAPANESE
    assert verdict.score(game) == 3 - 4


def test_it_keeps_a_seki_whose_stones_have_a_killing_shape():
    game, owners = game_and_owners("""
        . X * O . O X
        X X O O O O X
        O O X X X X X
        . O X . X . X
        O O O X X X X
        . O . O X . X
        O O O O X X X
    """)
    assert choice(game, owners, values={"C7": 0.9}) == "pass"


@pytest.mark.parametrize("diagram", [SEKI, SEKI_WITH_EYES])
@pytest.mark.parametrize("taker", [BLACK, WHITE])
def test_a_seki_is_recognised_whichever_side_the_search_gives_it_to(diagram, taker):
    game, owners = game_and_owners(diagram)
    mistaken = owners.copy()
    mistaken[-2:, :-1] = taker.sign
    assert (Verdict(game, mistaken).ownership[-2:, :-1] == owners[-2:, :-1]).all()


def test_a_neutral_point_that_needs_a_connection_first_is_no_seki():
    game, owners = game_and_owners(
        """
        . . . . . . O O .
        . . . . O O X O X
        . . O . O X X X .
        . . . O O O X . X
        O O O X X O O X .
        X X X X X X X X .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
    """,
        rules=JAPANESE,
        komi=0,
    )
    verdict = Verdict(game, owners)
    assert not verdict.seki
    assert verdict.score(game) == 31 - 16


def test_it_closes_a_gap_and_does_not_fill_the_land_behind_it():
    game, owners = game_and_owners(CLEAN_WALL, rules=JAPANESE)
    game.set_up(empty=[parse_move("E9", 9)])
    assert choice(game, owners, values={"B2": 0.51, "D9": 0.505}) == "E9"


def test_a_seki_falls_with_its_wall():
    game = game_from("""
        * O O O * X O .
        X X X X X X O X
        O O O O O O O X
        X X X X X X X X
        . X . X . X . X
        X X X X X X X X
        . X . X . X . X
        X X X X X X X X
    """)
    verdict = Verdict(game, np.ones((8, 8), np.float32))
    assert {game.position.at(point) for point in verdict.dead} == {WHITE}
    assert len(verdict.dead) == 12


def test_a_sacrifice_that_kills_is_allowed():
    diagram = """
        . X X . o X X
        o o o o o X X
        X X X X X X X
        . X . X . X .
        X X X X X X X
        O O O O O O O
        . O . O . O .
    """
    game, owners = game_and_owners(diagram)
    assert choice(game, owners) in ("A7", "D7")


def test_certain_life_overrules_the_estimate():
    game, owners = game_and_owners(SEKI)
    assert (Verdict(game, -owners).ownership[:5] == owners[:5]).all()


def test_it_is_offered_neither_its_eyes_nor_a_long_cycle():
    game = game_from(". X .\nX X X\n. . .", rules=JAPANESE)
    assert sensible_moves(game, BLACK, captures_dead=True) == []
    game = game_from(". X O .\nX O . O\n. X O .\n. . . .", rules=JAPANESE)
    game.play(BLACK, (2, 2))
    game.play(WHITE, None)
    game.play(BLACK, None)
    assert game.is_legal(WHITE, (2, 1))
    assert (2, 1) not in sensible_moves(game, WHITE, captures_dead=False)


def resignations(game, owners, colour, win_rate=0.0, simulations=100):
    player = FakeSearch(owners, win_rate=win_rate).player(simulations=simulations)
    return [player.choose(game, colour).resigns for _ in range(3)]


def test_it_resigns_a_hopeless_game_on_the_third_look():
    game, owners = game_and_owners(WALL_WITH_DAME, komi=0)
    assert resignations(game, owners, WHITE) == [False, False, True]
    assert not any(resignations(game, owners, WHITE, win_rate=0.1))
    assert not any(resignations(game, owners, WHITE, simulations=5))
    assert not any(resignations(game, owners / 2, WHITE))
    game.declared_handicap = 2
    assert not any(resignations(game, owners, WHITE))


def test_it_does_not_resign_a_handicap_opening():
    game = Game(19, 0.5)
    game.place_handicap(fixed_handicap(19, 9))
    assert not any(resignations(game, np.full((19, 19), 0.7, np.float32), WHITE))


@pytest.mark.parametrize("rules", [CGOS, JAPANESE, RULES["new-zealand"]])
@pytest.mark.parametrize("size", [2, 3, 5])
def test_a_game_against_a_random_player_ends_even_with_no_idea_of_ownership(rules, size):
    rng, game = random.Random(size), Game(size, rules=rules)
    player = FakeSearch().player(simulations=1)
    while not game.is_over:
        assert len(game.turns) < 1000
        if game.to_move is BLACK:
            game.play(BLACK, player.choose(game).move)
        else:
            game.play(WHITE, rng.choice(game.legal_moves(WHITE)))


@pytest.mark.parametrize("rules", ["cgos", "chinese"])
@pytest.mark.parametrize("opening", [[], [(2, 2)]])
def test_it_plays_on_a_nearly_empty_board_that_seems_to_be_all_blacks(rules, opening):
    game = Game(5, rules=RULES[rules])
    for move in opening:
        game.play(BLACK, move)
    player = FakeSearch(np.full((5, 5), 0.9, np.float32)).player(simulations=10)
    assert player.choose(game).move is not None


@pytest.mark.parametrize("rules", ["cgos", "chinese", "japanese"])
def test_it_does_not_pass_early_on_a_lead_that_rests_on_its_dead_stones(rules):
    game = Game(5, 7.5, RULES[rules])
    for move in [(2, 2), (1, 1), (2, 1)]:
        game.play(game.to_move, move)
    player = FakeSearch(np.full((5, 5), 0.9, np.float32)).player(simulations=10)
    assert player.choose(game).move is not None
