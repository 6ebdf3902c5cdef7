import pytest
from typer.testing import CliRunner

from rlgo.board.sgf import load_game, read_record
from rlgo.cli.app import app
from rlgo.support.errors import RlgoError

# Black and White each have four stones in atari, with E5 as the last liberty of both.
RACE = (
    "(;SZ[9]KM[0.5]RU[Chinese]AB[ae:de][fd:id][ff:if][ea:ed]AW[fe:ie][ad:dd][af:df][ef:ei]"
    ";B[ab];W[ee])"
)


@pytest.fixture
def analyze(tmp_path):
    def analyze(text, *options, player="shapes", simulations=30):
        (tmp_path / "game.sgf").write_text(text)
        words = ["analyze", str(tmp_path / "game.sgf"), "--out", str(tmp_path / "out")]
        words += ["--player", player, "--simulations", str(simulations), "--seed", "1", *options]
        return CliRunner().invoke(app, words, catch_exceptions=False).output

    return analyze


def is_picture(path):
    return path.read_bytes().startswith(b"\x89PNG")


def test_a_missed_capture_is_found(analyze, tmp_path):
    output = analyze(RACE, simulations=1500)
    assert "Move 1: B A8 is a mistake" in output
    assert "Better: E5" in output
    played, better = read_record(tmp_path / "out/game-analyzed.sgf").get_root()
    assert (played.get_move(), better.get_move()) == (("b", (7, 0)), ("b", (4, 4)))
    assert is_picture(tmp_path / "out/game-graph.png")


@pytest.mark.parametrize("player", ["shapes", "deep"])
def test_a_handicap_game_on_the_full_board(analyze, tmp_path, player):
    text = "(;SZ[19]HA[2]RU[Japanese]AB[dp][pd];W[dd];B[];W[pp])"
    output = analyze(text, player=player, simulations=4)
    assert "19x19, handicap 2, komi 0.5, japanese rules. Moves: 3." in output
    assert len(load_game(tmp_path / "out/game-analyzed.sgf").turns) == 3


@pytest.mark.parametrize("player", ["shapes", "deep"])
def test_one_move_is_drawn(analyze, tmp_path, player):
    assert "Move 2, White to play (in the game: E5)" in analyze(RACE, "--move", "2", player=player)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["game-move-2.png"]
    assert is_picture(tmp_path / "out/game-move-2.png")


def test_a_position_with_nothing_to_play(analyze):
    text = "(;SZ[3]KM[0]RU[Japanese]AB[ba:bc][ab][cb])"
    assert "cgos rules. Moves: 0. Mistakes: 0." in analyze(text, "--rules", "cgos")
    assert "prefer pass" in analyze(text, "--move", "1")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (RACE, ["--move", "0"], "has no move 0: it must be from 1 to 3"),
        (RACE, ["--move", "4"], "has no move 4"),
        (RACE, ["--komi", "nan"], "komi must be a number"),
        (RACE, ["--rules", "ing"], "unknown rules"),
        ("(;SZ[9];B[ee];W[ee])", [], "game.sgf: move 2: W E5 is on an occupied point"),
        ("Dear reader", [], "no SGF record found"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(analyze, tmp_path, text, options, cause):
    with pytest.raises(RlgoError, match=cause):
        analyze(text, *options)
    assert not (tmp_path / "out").exists()
