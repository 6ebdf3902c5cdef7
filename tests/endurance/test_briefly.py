"""The long checks, cut short, so that they are known to work when someone wants them in full."""

import pytest

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE
from tests.endurance import readers, soak


@pytest.mark.parametrize("player", ["deep", "shapes"])
def test_the_engine_plays_legally_against_random_moves(player):
    moves, _ = soak.soak(player, [2, 3, 4, 5, 2, 7])
    assert moves > 40


def test_the_soak_knows_an_illegal_move():
    stones = {(0, 1): WHITE, (1, 0): WHITE}
    history = [({(2, 2): BLACK} | stones, WHITE), (stones, BLACK)]
    moves = [None, (1, 1), (0, 1), (0, 0), (2, 2)]
    assert [move for move in moves if soak.is_legal(Game(3), history, move)] == [None, (1, 1)]


@pytest.mark.parametrize(
    ("read", "outcomes"),
    [
        (readers.read_sgf, [2, 2, 7, 2]),
        (readers.read_gtp, [9, 7, 6, 6, 5, 3, 5, 10]),
        (readers.read_cgos, [["won"], ["won"]]),
    ],
)
def test_the_fuzzer_starts_from_input_that_is_understood(read, outcomes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert list(map(read, readers.EXAMPLES[read])) == outcomes
