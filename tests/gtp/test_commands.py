import subprocess

import pytest

from rlgo.board.notation import Colour, format_move
from tests.player.fakes import FakeSearch
from tests.player.positions import SEKI, game_and_owners


def set_up(gtp, game):
    stones = (
        f"{Colour(colour).letter} {format_move(point)}"
        for point in game.points()
        if (colour := game.position.at(point))
    )
    gtp(f"boardsize {game.size}", f"gogui-setup {' '.join(stones)}")


def test_all_of_gtp_2_is_listed(gtp):
    required = """protocol_version name version known_command list_commands quit boardsize
        clear_board komi fixed_handicap place_free_handicap set_free_handicap play genmove undo
        time_settings time_left final_score final_status_list loadsgf reg_genmove showboard"""
    assert set(required.split()) <= set(gtp("list_commands").split("\n"))


def test_komi_rules_and_clock_survive_a_new_game_and_the_short_term_memory_does_not(gtp, search):
    gtp("komi 3", "kgs-rules aga more words", "time_settings 0 0 0", "genmove b")
    forgotten, simulations = search.forgotten, search.total
    gtp("clear_board", "boardsize 9 9", "genmove b")
    assert gtp("showboard").endswith("komi 3, aga rules")
    assert search.forgotten == forgotten + 2
    assert search.total == 2 * simulations == 2


def test_showboard(gtp):
    assert gtp("boardsize 2", "play BLACK a1", "play W B2", "showboard").split("\n") == [
        "",
        "   A B",
        " 2 . O 2",
        " 1 X . 1",
        "   A B",
        "Black to move, komi 7.5, cgos rules",
    ]


def test_ko_and_undo(gtp):
    gtp("gogui-play_sequence b A2 w B2 b B1 w C1 b pass w A1")
    assert gtp("is_legal b B1") == "0"
    assert gtp.ask("play b B1") == "? illegal move"
    assert gtp("play b E5", "play w PASS", "is_legal b B1") == "1"
    assert gtp("gg-undo 2", "is_legal b B1") == "0"
    assert gtp("undo", "is_legal w A1") == "1"


@pytest.mark.parametrize(("rules", "legal"), [("chinese", "0"), ("new_zealand", "1")])
def test_suicide_follows_the_rules(gtp, rules, legal):
    gtp(f"kgs-rules {rules}", "gogui-setup b A1 w A2 w B2 w C1")
    assert gtp("is_legal b B1") == legal


def test_reg_genmove_plays_nothing(gtp):
    assert gtp("reg_genmove b") == "A1"
    assert gtp.ask("undo") == "? cannot undo"


def test_fixed_handicaps_are_gnu_gos(gtp, gnugo):
    sizes = [size for size in range(5, 20) if size != 12]  # where GNU Go departs from GTP 2
    commands = [
        c for s in sizes for n in range(11) for c in (f"boardsize {s}", f"fixed_handicap {n}")
    ]
    commands = [command for command in commands if command != "fixed_handicap 0"]
    theirs = subprocess.run(
        [gnugo, "--mode", "gtp"], input="\n".join(commands), text=True, capture_output=True
    ).stdout.split("\n\n")
    for command, expected in zip(commands, theirs, strict=False):
        reply = gtp.ask(command)
        assert reply[0] == expected[0]
        assert reply[0] == "?" or set(reply.split()) == set(expected.split())
    assert len(theirs) >= len(commands)


@pytest.mark.parametrize(("size", "count"), [(2, 3), (5, 2), (9, 80), (19, 13), (19, 360)])
def test_free_handicap_places_exactly_that_many_stones_for_good(gtp, size, count):
    vertices = gtp(f"boardsize {size}", f"place_free_handicap {count}").split()
    assert len(set(vertices)) == count
    assert "White to move" in gtp("showboard")
    assert gtp.ask("undo") == "? cannot undo"
    assert gtp.ask("set_free_handicap A1 B1") == "? board not empty"


@pytest.mark.parametrize("vertices", ["", "A1", "A1 A1", "A1 B1 pass"])
def test_a_bad_handicap_is_refused(gtp, vertices):
    assert gtp.ask(f"set_free_handicap {vertices}") == "? bad vertex list"


def test_a_saved_game_loads_up_to_any_move(gtp, tmp_path):
    path = tmp_path / "a game.sgf"
    gtp("komi 5.5", "play b E5", "play w C3", "play b G7", f'printsgf "{path}"')
    board = gtp("showboard")
    assert gtp("boardsize 19", "komi 0", f'loadsgf "{path}" 99') == "white"
    assert gtp("showboard") == board
    assert gtp(f'loadsgf "{path}" 3') == "black"
    assert gtp("is_legal b G7") == "1"
    assert gtp("undo", "is_legal b C3") == "1"


def test_weights_for_another_board_get_one_line(connect):
    gtp = connect(FakeSearch(only_size=9).player(simulations=1))
    for command in ("genmove b", "final_score", "lz-analyze 10", "rlgo-ownership", "boardsize 5"):
        assert gtp.ask(command).endswith("the weights are for another board")
    assert gtp("boardsize 9", "genmove b") == "A1"


def test_status_lists_have_one_chain_a_line(gtp, search):
    game, search.ownership = game_and_owners(SEKI)
    set_up(gtp, game)
    assert gtp("final_status_list seki") == "A6 B6 C6 D6 E6 F6 F7\nB7 C7 D7"
    assert len(gtp("final_status_list alive").split("\n")) == 2
    assert gtp("final_status_list dead") == ""


@pytest.mark.parametrize(
    ("commands", "least", "most"),
    [
        (["time_settings 0 1 0"], 1, 1),
        (["time_settings 5 0 0", "kgs-time_settings none"], 1, 1),
        (["time_settings 0 4 1"], 3, 3.5),
        (["kgs-time_settings absolute 100"], 8, 10),
        (["kgs-time_settings canadian 0 60 10", "time_left b 8 2"], 2.5, 4),
        (["kgs-time_settings byoyomi 5 4 3", "time_left b 0 0"], 3, 3.5),
        (["kata-time_settings fischer 20.5 2.5"], 8, 10),
        (["kata-time_settings fischer-capped 100 10 -1 2"], 1, 1.9),
        (["time_left b 4 1"], 3, 3.5),
        (["time_left w 0 0"], 1, 1),
    ],
)
def test_time_commands_set_the_budget(connect, search, commands, least, most):
    """This search never finds a favourite, and so takes the most that a move may."""
    search.seconds_each = 0.01
    connect(search.player())("boardsize 9", *commands, "genmove b")
    assert least - 0.02 < search.time < most + 0.02


def test_gogui_paints_both_memories_and_ownership(gtp, search):
    game, search.ownership = game_and_owners(SEKI)
    search.values = {"A1": 0.9}
    for entry in gtp("gogui-analyze_commands").split("\n"):
        gtp("boardsize 7", entry.split("/")[2])
    assert "LABEL A1 90 B1 50 " in gtp("rlgo-long_term")
    assert "INFLUENCE A1 1.00 " in gtp("rlgo-long_term")
    assert "LABEL A1 +9 B1 +5 " in gtp("rlgo-short_term")
    assert "INFLUENCE A1 -1.00 " in gtp("play b pass", "rlgo-short_term")
    set_up(gtp, game)
    rows = [row.split() for row in gtp("rlgo-ownership").strip().split("\n")]
    assert (rows[0][1], rows[-1][0]) == ("-1.00", "1.00")
