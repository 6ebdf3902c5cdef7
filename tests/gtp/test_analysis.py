import threading

import numpy as np
import pytest

from tests.player.fakes import FakeSearch


def moves(line):
    return [part.split()[0] for part in line.split("info move ")[1:]]


def test_lz_stream(gtp, search):
    search.values = {"E5": 0.6}
    gtp.write("7 lz-analyze 30 maxmoves 1")
    assert gtp.line() == "=7"
    first, second = gtp.line().split(), gtp.line().split()
    assert int(first[4]) == pytest.approx(300, abs=2)
    assert int(second[4]) == pytest.approx(600, abs=4)
    assert " ".join(first[:4] + first[5:]) == (
        "info move E5 visits winrate 6000 prior 122 lcb 5000 order 0 pv E5 pass"
    )
    gtp.write("8 name")
    gtp.reply()
    assert gtp.reply() == "=8 rlgo"


@pytest.mark.parametrize("line", ["", "# interrupt"])
def test_any_line_ends_the_stream(gtp, line):
    gtp.write("lz-analyze")
    assert gtp.line() == "="
    assert gtp.ask(line) == ""
    assert gtp("genmove b") == "A1"


def test_kata_ownership_is_the_movers_and_runs_from_the_top_left(gtp, search):
    search.ownership = np.array([[0.1, 0.2], [0.3, 0.4]], np.float32)
    reply = gtp("boardsize 2", "kata-genmove_analyze W maxmoves 1 rootInfo true ownership true")
    assert reply.split("\n") == [
        "info move A1 visits 20 winrate 0.500000 scoreMean 1.50 scoreLead 1.50 prior 0.200000"
        " lcb 0.400000 order 0 pv A1 pass rootInfo visits 20 winrate 0.500000 scoreMean 1.50"
        " scoreLead 1.50 ownership -0.300 -0.400 -0.100 -0.200",
        "play A1",
    ]
    assert gtp("is_legal b A1") == "0"


def test_allow_and_avoid(gtp):
    info, play = gtp("lz-genmove_analyze b allow b C3,D4,pass 1 avoid w C3 1").split("\n")
    assert (moves(info), play) == (["C3", "D4", "pass"], "play C3")
    assert gtp("lz-genmove_analyze avoid w A1,B1 5").endswith("play C1")


def test_genmove_analyze_streams_and_input_does_not_cut_it_short(connect, search):
    gtp = connect(search.player(simulations=1000))
    gtp.write("lz-genmove_analyze b interval 30 maxmoves 1\nname")
    assert len(gtp.reply().split("\n")) == 1 + 3 + 1 + 1
    assert search.total == 1000


def test_goguis_interrupt_ends_a_move(connect, search):
    gtp = connect(search.player(simulations=10**15))
    assert gtp.ask("genmove b\n# interrupt") == "= A1"


@pytest.mark.parametrize("command", ["rlgo-long_term", "rlgo-short_term", "rlgo-variation"])
def test_goguis_interrupt_ends_a_picture(connect, search, command):
    gtp = connect(search.player(simulations=10**15))
    assert gtp.ask(f"{command}\n# interrupt").startswith("= ")


def test_a_search_with_no_more_to_learn_goes_on_reporting(gtp, search):
    search.enough = 5
    gtp.write("lz-analyze 1")
    assert [gtp.line()[:20] for _ in range(3)][1:] == ["info move A1 visits "] * 2
    assert search.total == 5


class WatchedSearch(FakeSearch):
    def __init__(self):
        super().__init__()
        self.pondering = threading.Event()

    def _simulate(self, thread, count):
        super()._simulate(thread, count)
        if self.total > 20:
            self.pondering.set()


@pytest.mark.parametrize("ending", ["kgs-game_over", "clear_board", "play w E5", "undo"])
def test_pondering_runs_on_the_opponents_turn_only(connect, ending):
    search = WatchedSearch()
    gtp = connect(search.player(simulations=20, ponders=True))
    gtp("genmove b", "time_left b 100 0")
    assert search.pondering.wait(60)
    assert search.colour.letter == "W"
    gtp(ending)
    search.pondering.clear()
    assert not search.pondering.wait(0.02)
