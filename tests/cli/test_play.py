from typer.testing import CliRunner

from rlgo.board.notation import WHITE
from rlgo.board.sgf import load_game
from rlgo.cli.app import app


def play(typed, *options):
    words = ["play", "--player", "shapes", "--simulations", "100", "--seed", "1", *options]
    return CliRunner().invoke(app, words, input=typed)


def test_mistakes_are_explained_and_the_game_is_kept(tmp_path):
    record = tmp_path / "game.sgf"
    typed = b"undo\n[bold]\xff\nZ1\ne5\nE5\nhint\nscore\nundo\nc3\n"
    output = play(typed, "--sgf", str(record), "--ponder").output
    for words in ("no move of yours", "invalid vertex '[bold]", "occupied", "Try ", "Expected"):
        assert words in output
    assert "(O)" in output
    assert [turn.move for turn in load_game(record).turns][::2] == [(2, 2)]
    assert "already exists" in str(play("", "--sgf", str(record)).exception)


def test_a_person_who_only_passes_loses():
    assert "rlgo wins: B+" in play("pass\n" * 50, "--size", "5", "--colour", "white").output


def test_a_handicap_game_and_a_resignation(tmp_path):
    record = tmp_path / "game.sgf"
    assert "rlgo wins: W+Resign" in play("resign\n", "--handicap", "3", "--sgf", str(record)).output
    game = load_game(record)
    assert (game.handicap, game.komi, game.turns[0].colour) == (3, 0.5, WHITE)
    assert "RE[W+Resign]" in record.read_text()
