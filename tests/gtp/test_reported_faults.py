"""Faults that people have reported of other Go engines, tried on both players."""

import itertools
import time

import pytest

from rlgo.board.rules import RULES
from rlgo.player.kinds import Kind, make_player
from rlgo.player.player import Player

WALL = "(;GM[1]FF[4]SZ[9]KM[7]AB[ea:ei][cc][cg]AW[fa:fi][hc][hg][ae]PL[B])"
CYCLE = "(;GM[1]FF[4]SZ[9]KM[7];B[ah];W[di];B[bh];W[ch];B[ee];W[ai];B[ci];W[bi];B[ci])"


@pytest.fixture(scope="module", params=Kind)
def search(request):
    return make_player(request.param, seed=1).search


@pytest.fixture
def gtp(connect, search):
    client = connect(Player(search, simulations=200))
    client("boardsize 9")
    return client


@pytest.fixture
def load(gtp, tmp_path):
    def load_record(record):
        path = tmp_path / "game.sgf"
        path.write_bytes(record.encode("latin-1"))
        gtp(f'loadsgf "{path}"')

    return load_record


class Stopwatch:
    """Time that passes only as simulations are run."""

    def __init__(self, search, monkeypatch):
        self.seconds, self.chunk_seconds = 0.0, 0.01
        simulate = search._simulate

        def timed(thread, count):
            simulate(thread, count)
            self.seconds += self.chunk_seconds

        monkeypatch.setattr(search, "_simulate", timed)


@pytest.fixture
def watch(search, monkeypatch):
    return Stopwatch(search, monkeypatch)


@pytest.fixture
def timed(connect, search, watch):
    """An engine with no limit but its clock."""
    client = connect(Player(search, now=lambda: watch.seconds))
    client("boardsize 9")
    return client


def is_point(reply):
    return reply not in ("pass", "resign")


def test_sudden_death_is_not_lost_to_an_opponent_that_never_resigns(timed, watch):
    for left in (2, 0):
        assert is_point(timed("time_settings 300 0 0", f"time_left b {left} 0", "genmove b"))
    assert watch.seconds < 0.1


def test_byoyomi_is_used(timed, watch):
    watch.chunk_seconds = 0.2
    timed("kgs-time_settings byoyomi 0 10 3", "time_left b 10 3", "genmove b")
    assert 7 < watch.seconds < 9.5


def test_a_negative_time_starts_overtime(timed, watch):
    watch.chunk_seconds = 0.2
    assert is_point(timed("kgs-time_settings byoyomi 60 10 3", "time_left w -2 0", "genmove w"))
    assert watch.seconds < 7


def test_it_keeps_its_own_clock(timed, watch):
    watch.chunk_seconds = 0.05
    timed("time_settings 10 0 0")
    spent, moves = {"b": 0, "w": 0}, []
    for colour in itertools.islice(itertools.cycle("bw"), 400):
        start = watch.seconds
        moves.append(timed(f"genmove {colour}"))
        spent[colour] += watch.seconds - start
        if moves[-1] == "resign" or moves[-2:] == ["pass", "pass"]:
            break
    assert len(moves) < 400
    assert all(2 < seconds < 10 for seconds in spent.values())


def test_dead_stones_are_captured_before_a_pass(gtp, load):
    load(WALL)
    for _ in range(40):
        assert is_point(gtp("play w pass", "genmove b"))
        if not gtp("showboard").split("\n")[6].startswith(" 5 O"):
            return
    pytest.fail("A5 was never captured")


def test_the_dead_stones_agree_with_the_score_and_stay_the_same(gtp, load):
    load(WALL)
    assert gtp("play b pass", "play w pass", "final_status_list dead") == "A5"
    assert gtp("final_status_list dead") == "A5"
    assert gtp("final_score") == "B+2.0"
    assert is_point(gtp("kgs-genmove_cleanup b"))


def test_play_goes_on_after_two_passes(gtp):
    gtp("play b pass", "play w pass", "genmove b", "undo", "undo", "play w E5")


def test_it_never_breaks_superko(gtp, load):
    load(CYCLE)
    assert gtp("is_legal w A1") == "0"
    assert "move A1 " not in gtp("lz-genmove_analyze w minmoves 100")
    assert gtp("undo", "kgs-rules aga", "is_legal w A1") == "1"


def test_the_opponents_repetition_is_accepted(gtp, load):
    load(CYCLE)
    gtp("play w A1")
    assert gtp.ask("play b A1") == "? illegal move"
    assert is_point(gtp("genmove b"))


def test_handicap_stones_may_come_as_moves(gtp):
    gtp("boardsize 19", "komi 0.5", "play black D4", "play black Q16", "play black D16")
    assert is_point(gtp("genmove white"))
    assert "HA[3]" in gtp("printsgf")


HANDICAP_SCORES = {
    "cgos": "B+6.5",
    "chinese": "B+6.5",
    "aga": "B+7.5",
    "tromp-taylor": "B+8.5",
    "new-zealand": "B+8.5",
    "japanese": "B+8.5",  # 34 points against 25
}


def test_handicap_compensation_follows_the_rules(gtp, load):
    gtp("komi 0.5", "set_free_handicap C3 C7")
    for row in range(1, 10):
        gtp(f"play b E{row}", f"play w F{row}")
    gtp("play w H3", "play w H7")
    for _ in ("as played", "as set-up stones"):
        assert {name: gtp(f"kgs-rules {name}", "final_score") for name in RULES} == HANDICAP_SCORES
        load("(;SZ[9]KM[0.5]HA[2]AB[ea:ei][cc][cg]AW[fa:fi][hc][hg])")


def test_any_komi_is_accepted(gtp):
    for komi in ("0", "7", "-3.5", "6.50"):
        assert float(gtp(f"komi {komi}", "get_komi")) == float(komi)
        gtp("reg_genmove b")
    assert gtp.ask("komi abc").startswith("?")
    assert gtp("get_komi") == "6.5"


def test_scaled_and_empty_komi(gtp, load):
    for record, komi in [
        ("(;SZ[19]AP[foxwq]RU[Chinese]KM[375];B[pd])", "7.5"),
        ("(;SZ[19]AP[foxwq]RU[Japanese]KM[650];B[pd])", "6.5"),
        ("(;SZ[19]AP[foxwq]HA[2]KM[50]AB[dp][pd];W[dd])", "0.5"),
        ("(;SZ[19]KM[];B[pd])", "0.5"),
    ]:
        load(record)
        assert gtp("get_komi") == komi


def test_records_in_any_encoding(gtp, load):
    expected = gtp("play b E5", "showboard")
    for record in [
        "\xef\xbb\xbf(;SZ[9];B[ee])",
        "(;SZ[9]PB[Ren\xe9];B[ee])",
        "(;CA[Shift_JIS]SZ[9]PB[\x95\x5c];B[ee])",
        "(;CA[GBK]SZ[9]C[\x81\x5d];B[ee])",
    ]:
        gtp("clear_board")
        load(record)
        assert gtp("showboard") == expected


def test_a_damaged_record_leaves_the_position(gtp, tmp_path):
    (path := tmp_path / "bad.sgf").write_text("(;SZ[5];B[aa];W[aa])")
    before = gtp("play b E5", "showboard")
    assert "move 2" in gtp.ask(f'loadsgf "{path}"')
    assert gtp("showboard") == before


def test_no_reply_holds_an_empty_line(gtp):
    assert len(gtp.ask("1 showboard").split("\n")) == 13
    assert gtp.ask("2 protocol_version") == "=2 2"


@pytest.mark.parametrize("arguments", ["W 1", "1", "b interval 1"])
def test_analysis_takes_each_form_of_arguments(gtp, arguments):
    gtp.write(f"lz-analyze {arguments}")
    assert gtp.line() == "="
    assert gtp.line().startswith("info move ")
    assert all(line.startswith("info move ") for line in gtp.ask("protocol_version").splitlines())
    assert gtp.reply() == "= 2"


def test_it_rests_unless_told_to_ponder(gtp, watch):
    def is_resting():
        before = watch.seconds
        time.sleep(0.02)
        return watch.seconds == before

    gtp("genmove b")
    assert is_resting()
    gtp.ask("lz-analyze 10\nname")
    assert gtp.reply() == "= rlgo"
    assert is_resting()
    gtp.player.ponders = True
    gtp("genmove b", "kgs-game_over")
    assert is_resting()
