import json
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest

from rlgo.board.notation import format_move
from rlgo.board.sgf import load_game, read_record
from rlgo.gtp.cgos.client import Account, Client, Patience
from rlgo.support.errors import RlgoError
from tests.cluster import wait_until
from tests.gtp.cgos_server import NAME, PASSWORD, Server
from tests.player.fakes import FakeSearch

BRISK = Patience(first_pause=0.01, glance=0.01)
FAVOURITES = {"C3": 0.9, "B2": 0.8, "D4": 0.7}


@pytest.fixture
def server():
    server = Server()
    yield server
    server.close()


class Bot:
    """A client on a thread of its own."""

    def __init__(self, server, folder, games=1, search=None, limits=None, **patience):
        self.search, self.folder, self.said = search or FakeSearch(values=FAVOURITES), folder, []
        player = self.search.player(**limits or {"simulations": 3})
        account = Account("127.0.0.1", server.port, NAME, PASSWORD)
        patience = replace(BRISK, **patience)
        self.client = Client(account, player, folder, games, self.said.append, patience)
        self._end = Future()
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self):
        try:
            self._end.set_result(self.client.run())
        except Exception as error:
            self._end.set_exception(error)

    def finish(self):
        """Wait for the client to leave, and return its outcomes."""
        self._end.result(120)
        return list(self.client.outcomes.values())

    def record(self):
        (path,) = self.folder.iterdir()
        moves = " ".join(format_move(move) for _, move in load_game(path).turns)
        return read_record(path).get_root(), moves


def endless():
    """Limits under which only an interruption ends a search."""
    search = FakeSearch(values=FAVOURITES)
    search.seconds_each = 0
    return {"search": search, "limits": {"simulations": 10**12, "ponders": True}}


def test_it_plays_game_after_game_and_leaves(server, tmp_path):
    bot = Bot(server, tmp_path, games=2)
    assert re.fullmatch(r"e1 rlgo \S+", server.log_in())
    server.set_up(1)
    assert server.ask("genmove b 300000", "info  Games in progress: 1") == "C3"
    assert server.ask("play w  b2 299000 \r", "genmove b 299000") == "D4"
    server.say("play w PASSE 299000")
    assert server.ask("gameover 2027-01-02 B+Resign Resignation") == "ready"
    root, moves = bot.record()
    assert moves == "C3 B2 D4 pass"
    facts = [root.get(name) for name in ("PB", "BR", "PW", "WR", "RE", "KM", "TM")]
    assert facts == [NAME, "1812?", "rival", "1700", "B+Resign", 7, 300]
    server.set_up(2, white=True)
    assert server.ask("play b c3 1000", "genmove w 300000") == "B2"
    assert server.ask("gameover 2027-01-02 Draw") is None
    assert bot.finish() == ["won", "drawn"]
    assert len(list(tmp_path.iterdir())) == 2
    assert bot.search.forgotten >= 2
    assert "(rated 1812?) takes White against rival (1700)" in "".join(bot.said)


def test_analysis_goes_from_the_movers_side_where_it_is_offered(server, tmp_path):
    ownership = np.zeros((5, 5), np.float32)
    ownership[4, 0], ownership[0, 4] = 1, -1  # A5 is Black's and E1 White's
    bot = Bot(server, tmp_path, search=FakeSearch(ownership, FAVOURITES))
    assert server.log_in("protocol genmove_analyze").endswith(" genmove_analyze")
    server.set_up(history="d4 299000", white=True)
    move, text = server.ask("genmove w 300000").split(" ", 1)
    analysis = json.loads(text)
    assert (move, analysis["winrate"], analysis["score"]) == ("C3", 0.9, 1.5)
    assert analysis["ownership"] == "A" + "f" * 23 + "+"
    assert (analysis["moves"][0]["move"], analysis["moves"][0]["pv"]) == ("C3", "pass")
    server.say("gameover 2027-01-02 B+2.0")
    assert bot.finish() == ["lost"]


@pytest.mark.parametrize("failure", ["dropped", "cut short", "silent", "garbled"])
def test_it_resumes_from_the_servers_moves(server, tmp_path, failure):
    patience = {"silence_share": 0, "shortest_silence": 2} if failure == "silent" else {}
    bot = Bot(server, tmp_path, **patience)
    server.log_in()
    server.set_up(history="a1 1 a5 1")
    assert server.ask("genmove b 300000") == "C3"
    forgotten = bot.search.forgotten
    if failure == "garbled":
        server.say("play w a1 1")
    elif failure != "silent":
        server.drop(b"gameover 2027-01-02 W" if failure == "cut short" else b"")
    server.log_in()
    server.set_up(history="a1 1 a5 1")  # our move never arrived
    assert server.ask("genmove b 290000") == "C3"
    server.say("gameover 2027-01-02 B+Time")
    assert bot.finish() == ["won"]
    assert bot.record()[1] == "A1 A5 C3"
    assert bot.search.forgotten == forgotten


def test_a_resumed_game_keeps_its_superko_history(server, tmp_path):
    bot = Bot(server, tmp_path, search=FakeSearch(values={"A1": 0.9, "D4": 0.8}))
    server.log_in()
    moves = "a2 d1 b2 c2 e5 a1 c1 b1 c1"
    server.set_up(history=moves.replace(" ", " 1 ") + " 1", white=True)
    assert server.ask("genmove w -200") == "D4"
    server.say("gameover 2027-01-02 B+Time")
    assert bot.finish() == ["lost"]
    assert bot.search.total <= 1  # it had no time to think


def test_pauses_double(server, tmp_path):
    bot = Bot(server, tmp_path, longest_pause=0.04)
    for _ in range(4):
        server.accept()
        server.drop()
    server.log_in()
    bot.client.leaving = True
    assert bot.finish() == []
    assert re.findall(r"again in (\S+) s", "".join(bot.said)) == ["0.01", "0.02", "0.04", "0.04"]


def test_gameover_ends_a_think_and_no_move_follows(server, tmp_path):
    bot = Bot(server, tmp_path, games=2, **endless())
    server.log_in()
    server.set_up()
    server.say("genmove b 300000")
    wait_until(lambda: bot.search.total)
    assert server.ask("info hello", "gameover 2027-01-02 W+Time") == "ready"
    assert bot.record()[1] == ""
    bot.client.leaving = True
    assert bot.finish() == ["lost"]


def test_it_ponders_until_the_server_speaks(server, tmp_path):
    bot = Bot(server, tmp_path, **endless())
    server.log_in()
    server.set_up(white=True)
    wait_until(lambda: bot.search.total)
    assert server.ask("play b c3 1", "genmove w 0") == "B2"
    server.say("gameover 2027-01-02 Abort")
    assert bot.finish() == ["undecided"]
    assert bot.record()[0].get("RE") == "Void"


def test_a_game_that_ends_during_an_outage_is_saved_without_a_result(server, tmp_path):
    bot = Bot(server, tmp_path, resumption=0.05)
    server.log_in()
    server.set_up()
    server.ask("genmove b 300000")
    server.drop()
    server.log_in()
    server.say("info Estimated time until next round: 05:00")
    assert bot.finish() == ["undecided"]
    root, moves = bot.record()
    assert (root.get("RE"), moves) == ("?", "C3")


def test_a_stall_after_the_login_is_not_taken_for_the_end_of_the_game(server, tmp_path):
    bot = Bot(server, tmp_path, resumption=0, silence=1)
    server.log_in()
    server.set_up()
    server.ask("genmove b 300000")
    server.drop()
    server.log_in()
    assert server.hear() is None
    server.log_in()
    server.set_up()
    server.say("gameover 2027-01-02 B+Resign")
    assert bot.finish() == ["won"]


def test_gameover_may_never_come(server, tmp_path):
    bot = Bot(server, tmp_path, games=2, verdict=0, resumption=0)
    server.log_in()
    server.set_up(1)
    server.set_up(2, milliseconds=50)
    assert server.hear() is None
    assert bot.finish() == ["undecided", "undecided"]


@pytest.mark.parametrize(
    "line",
    [
        f"Error: Sorry, password {PASSWORD} doesn't match",
        "Sorry, password doesn't match",
        "info another login is being attempted using this user name",
    ],
)
def test_a_refusal_stops_it_with_the_servers_words(server, tmp_path, line):
    bot = Bot(server, tmp_path)
    server.log_in()
    server.drop(f"{line}\n".encode())
    with pytest.raises(RlgoError) as refusal:
        bot.finish()
    assert str(refusal.value).endswith(line.replace(PASSWORD, "***"))
    assert PASSWORD not in "".join(bot.said)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("setup 1 25 7 1 a(1) b(1)", "board size"),
        ("setup 1 9 7 1 a(1) b(1)", "weights are for another board"),
        ("setup 1 5 nan 1 a(1) b(1)", "komi"),
        ("setup 1 5 7 1 a(1) b(1) a1 1 a1 1", "occupied"),
        ("setup 1 5", "malformed"),
    ],
)
def test_a_game_that_cannot_be_played_stops_it(server, tmp_path, line, cause):
    bot = Bot(server, tmp_path, search=FakeSearch(only_size=5))
    server.log_in()
    server.say(line)
    with pytest.raises(RlgoError, match=cause):
        bot.finish()


def test_the_servers_names_stay_text(server, tmp_path):
    bot, opponent = Bot(server, tmp_path / "games"), "../../[b]é];B[aa]\\(" + "x" * 300
    server.log_in()
    server.set_up("../\x1b[2J", opponent=opponent)
    server.say("gameover 2027-01-02 W+Illegal Illegal move error:];W[bb]")
    bot.finish()
    root, moves = bot.record()
    assert (root.get("PW"), root.get("RE"), moves) == (opponent, "W+Forfeit", "")
    assert [path.name for path in tmp_path.iterdir()] == ["games"]
    assert all(line.isprintable() for line in bot.said)


def test_a_server_that_was_never_there_gets_one_line(server, tmp_path):
    server.close()
    with pytest.raises(RlgoError, match=r"cannot reach 127\.0\.0\.1:\d+: Connection refused"):
        Bot(server, tmp_path).finish()


@pytest.mark.parametrize("password", ["", "old new", "word\nready"])
def test_a_password_is_one_word(password):
    with pytest.raises(RlgoError, match="the password must be one word"):
        Account("127.0.0.1", 1, NAME, password)


def start(server, folder, password=PASSWORD):
    command = f"-m rlgo cgos --host 127.0.0.1 --port {server.port} --name {NAME}"
    return subprocess.Popen(
        [sys.executable, *command.split(), "--player", "shapes", "--simulations", "20"],
        cwd=folder,
        env=os.environ | {"RLGO_CGOS_PASSWORD": password},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.parametrize(("number", "twice"), [(signal.SIGTERM, False), (signal.SIGINT, True)])
def test_one_signal_finishes_the_game_and_two_do_not(server, tmp_path, number, twice):
    with start(server, tmp_path) as process:
        try:
            server.log_in()
            server.set_up()
            assert re.fullmatch("[A-E][1-5]", server.ask("genmove b 300000"))
            process.send_signal(number)
            assert "Leaving" in process.stderr.readline()
            assert re.fullmatch("[A-E][1-5]|pass", server.ask("play w pass 1", "genmove b 9000"))
            if twice:
                process.send_signal(number)
            else:
                server.say("gameover 2027-01-02 B+18.0")
            assert server.hear() is None
            output, errors = process.communicate()
        finally:
            process.kill()
    (path,) = tmp_path.glob("runs/cgos/*.sgf")
    assert (process.returncode, errors.strip()) == (130 if twice else 0, "")
    assert read_record(path).get_root().get("RE") == ("?" if twice else "B+18.0")
    assert PASSWORD not in output + path.read_text()


def test_without_a_password_or_a_terminal_it_says_so(server, tmp_path):
    with start(server, tmp_path, password="") as process:
        assert process.communicate()[1].startswith("rlgo: set RLGO_CGOS_PASSWORD")
