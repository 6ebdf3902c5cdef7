import csv
import os
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest

from rlgo.arena import waiting
from rlgo.arena.conditions import Conditions
from rlgo.arena.contestant import Ending
from rlgo.arena.engines import Engine
from rlgo.arena.match import Match
from rlgo.arena.players import InProcess
from rlgo.board.notation import BLACK, WHITE
from rlgo.board.rules import RULES
from rlgo.board.sgf import load_game, parse_record, read_record
from rlgo.support.errors import RlgoError
from rlgo.support.executors import Workers
from tests.cluster import dask_cluster, is_gone, wait_until  # noqa: F401
from tests.player.fakes import FakeSearch

SMALL = Conditions(size=5)


class OneThread(Workers):
    """Spares most tests the start of a process."""

    count = 1

    def __init__(self):
        self.executor = ThreadPoolExecutor(1)

    def _submit(self, work, job):
        return self.executor.submit(work, job)

    def close(self):
        self.executor.shutdown()


@pytest.fixture
def workers():
    workers = OneThread()
    yield workers
    workers.close()


@pytest.fixture(autouse=True)
def _no_engine_left():
    yield
    waiting.retire_all()


def fake(vice="plain", *log):
    script = Path(__file__).with_name("fake_engine.py")
    return shlex.join([sys.executable, "-S", str(script), vice, *map(str, log)])


def rows(folder):
    path = folder / "results.csv"
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


def pids(log):
    return {int(line.split()[0]) for line in log.read_text().splitlines()}


def start(*arguments, **options):
    command = [sys.executable, "-m", "rlgo", "match", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def test_openings_come_in_pairs_and_follow_the_seed():
    openings = [tuple(Conditions().opening(number).turns) for number in range(1, 41)]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 20
    assert all(2 <= line <= 6 for opening in openings for _, move in opening for line in move)
    assert tuple(Conditions(seed=1).opening(1).turns) != openings[0]


@pytest.mark.parametrize("size", range(2, 20))
def test_every_size_has_openings(size):
    assert len(Conditions(size, opening_moves=size**2 // 2).opening(1).turns) == size**2 // 2


def test_a_match_alternates_colours_keeps_its_engines_and_extends(tmp_path, workers):
    log, out = tmp_path / "log", tmp_path / "out"
    match = Match(Engine(fake("plain", log)), Engine(fake("chatter")), SMALL)
    match.run(2, out, workers)
    first = (out / "games/00001.sgf").stat().st_mtime_ns
    tally = match.run(5, out, workers)
    assert (out / "games/00001.sgf").stat().st_mtime_ns == first
    assert len(pids(log)) == 1
    assert log.read_text().count("clear_board") == 5
    assert (tally.by_colour[BLACK].losses, tally.by_colour[WHITE].wins) == (3, 2)  # by komi
    assert [row["a_colour"][0] for row in rows(out)] == list("bwbwb")
    root = read_record(out / "games/00002.sgf").get_root()
    assert (root.get("PW"), root.get("RE")) == (match.a.name, "W+7.5")
    assert load_game(out / "games/00002.sgf").score() == -7.5
    assert "40.0%" in (out / "summary.txt").read_text()
    assert match.run(2, out, workers).total.games == 2
    assert len(rows(out)) == 5


@pytest.mark.parametrize(
    ("vice", "ending", "words"),
    [
        ("hang", Ending.HUNG, "A hung for 3 s on 'genmove W'"),
        ("die", Ending.DIED, "A died on 'genmove W' (exit status 1: out of stones)"),
        ("illegal", Ending.ILLEGAL, "is on an occupied point"),
        ("babble", Ending.ILLEGAL, "invalid vertex 'Z\\x1b99'"),
        ("refuse", Ending.REFUSED, "A refused 'play B"),
    ],
)
def test_a_faulty_engine_loses_and_is_restarted(tmp_path, workers, capsys, vice, ending, words):
    log = tmp_path / "log"
    faulty = Engine(fake(vice, log), timeout=3 if vice == "hang" else 120)
    tally = Match(faulty, Engine(fake()), SMALL).run(3, tmp_path, workers)
    assert tally.faults == {("A", ending): 1}
    assert [row["result"] for row in rows(tmp_path)] == ["W+7.5", "B+F", "W+7.5"]
    assert words in rows(tmp_path)[1]["note"]
    assert words in capsys.readouterr().err
    assert sorted(map(is_gone, pids(log))) == [False, True]


def test_a_resignation_is_no_fault(tmp_path, workers):
    tally = Match(Engine(fake("resign")), Engine(fake()), SMALL).run(2, tmp_path, workers)
    assert not tally.faults
    assert rows(tmp_path)[1]["result"] == "B+R"


def test_rules_and_the_clock_reach_the_engine_and_time_runs_out(tmp_path):
    log = tmp_path / "log"
    engine = Engine(fake("stall", log), RULES["new-zealand"])
    outcome, record = Match(engine, Engine(fake()), Conditions(5, clock=1)).play(1)
    assert (outcome.result, outcome.ending) == ("W+T", Ending.TIME)
    assert parse_record(record.encode()).get_root().get("TM") == 1
    for command in ("kgs-rules new_zealand", "time_settings 1 0 0", "time_left B 1 0"):
        assert command in log.read_text()


def test_the_handicap_is_always_the_first_engines(tmp_path):
    log = tmp_path / "log"
    match = Match(Engine(fake()), Engine(fake("plain", log)), Conditions(9, 0.5, handicap=2))
    outcome, record = match.play(2)
    assert (outcome.a_colour, outcome.result) == ("black", "W+0.5")
    assert parse_record(record.encode()).get_handicap() == 2
    moves = [line.split(" ", 1)[1] for line in log.read_text().splitlines() if " play " in line]
    assert moves[:2] == ["play B C3", "play B G7"]
    assert moves[2].startswith("play W")


def test_an_engine_that_waits_too_long_is_closed(tmp_path, monkeypatch):
    monkeypatch.setattr(waiting, "_IDLE_SECONDS", 0)
    Match(Engine(fake("plain", tmp_path / "log")), Engine(fake()), SMALL).play(1)
    wait_until(lambda: all(map(is_gone, pids(tmp_path / "log"))))


def test_a_player_in_this_process_is_made_afresh_for_each_game(tmp_path, workers):
    seeds = []

    def make(seed, simulations):
        seeds.append(seed)
        return FakeSearch().player(simulations=simulations)

    entrant = InProcess("ours", partial(make, simulations=1))
    match = Match(entrant, Engine(fake("resign")), Conditions(5, clock=600))
    tally = match.run(2, tmp_path, workers)
    assert (tally.total.games, tally.by_colour[WHITE].wins) == (2, 1)
    assert ("A", Ending.ILLEGAL) not in tally.faults
    match.play(1)
    assert seeds[2] == seeds[0] != seeds[1]


def test_cpu_time_is_neither_wall_time_nor_hidden_by_a_wrapper():
    wrapped = shlex.join(["sh", "-c", fake("burn") + "; true"])
    outcome, _ = Match(Engine(wrapped), Engine(fake("sleep")), SMALL).play(1)
    assert outcome.a_moves == outcome.b_moves == 4
    assert outcome.a_cpu_seconds == pytest.approx(0.2, abs=0.06)
    assert outcome.b_cpu_seconds < 0.06


@pytest.mark.parametrize(
    ("command", "size", "message"),
    [
        ("no-such-engine", 5, "'no-such-engine' cannot be started: No such file"),
        ("sh -c 'echo bad option >&2; exit 2'", 5, "exit status 2: bad option"),
        ("yes", 5, "wrote without end"),
        ("rlgo --no-such-option", 5, "No such option"),
        (fake(), 6, "refused 'boardsize 6' .unacceptable size"),
    ],
)
def test_an_engine_that_cannot_play_stops_the_match(tmp_path, workers, command, size, message):
    with pytest.raises(RlgoError, match=message):
        Match(Engine(command), Engine(fake()), Conditions(size)).run(1, tmp_path, workers)
    assert Match(Engine(fake()), Engine(fake()), SMALL).run(1, tmp_path, workers).total.games == 1


@pytest.mark.parametrize(
    "make",
    [
        lambda: Engine(""),
        lambda: Engine("rlgo 'gtp"),
        lambda: Engine("gnugo:11"),
        lambda: Engine("gnugo", timeout=float("nan")),
        lambda: Conditions(size=20),
        lambda: Conditions(komi=float("nan")),
        lambda: Conditions(handicap=41),
        lambda: Conditions(handicap=-2),
        lambda: Conditions(opening_moves=41),
    ],
)
def test_bad_settings_are_refused(make):
    with pytest.raises(RlgoError):
        make()


def test_results_survive_a_torn_line_and_refuse_damage_or_other_settings(tmp_path, workers):
    match, results = Match(Engine(fake()), Engine(fake()), SMALL), tmp_path / "results.csv"
    match.run(3, tmp_path, workers)
    results.write_bytes(b"\xef\xbb\xbf" + results.read_bytes().replace(b"\n", b"\r\n")[:-12])
    assert match.run(3, tmp_path, workers).total.games == 3
    assert [row["game"] for row in rows(tmp_path)] == ["1", "2", "3"]
    with pytest.raises(RlgoError, match=r"komi 7\.5, not 0\.5"):
        Match(match.a, match.b, Conditions(5, 0.5)).run(3, tmp_path, workers)
    damaged = results.read_text().replace("white", "grey")
    results.write_text(damaged)
    with pytest.raises(RlgoError, match="damaged at line 3"):
        match.run(3, tmp_path, workers)
    assert results.read_text() == damaged


def test_somebody_elses_results_are_left_alone(tmp_path, workers):
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(RlgoError, match="does not hold the results of a match"):
        Match(Engine(fake()), Engine(fake()), SMALL).run(1, tmp_path, workers)
    assert (tmp_path / "results.csv").read_text() == "mine"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_match_leaves_no_process_and_resumes(tmp_path, how):
    log = tmp_path / "log"
    arguments = fake("hang", log), fake(), "--size", 5, "--games", 2, "--parallel", 1
    with start(*arguments, cwd=tmp_path, start_new_session=True) as process:
        wait_until(lambda: log.exists() and "genmove W" in log.read_text())
        (folder,) = (tmp_path / "runs").iterdir()
        wait_until(lambda: rows(folder))
        children = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        assert "Traceback" not in process.communicate()[1]
    wait_until(lambda: all(is_gone(child.pid) for child in children))
    with start(*arguments, cwd=tmp_path) as process:
        output, errors = process.communicate()
    assert "already holds 1" in errors
    assert "50.0%" in output
    assert [row["ending"] for row in rows(folder)] == ["count", "count"]


def test_gnu_go_plays_itself(gnugo, tmp_path, workers):
    tally = Match(Engine("gnugo:0"), Engine("gnugo:1"), Conditions(7)).run(2, tmp_path, workers)
    assert tally.total.games == 2
    assert not tally.faults
    assert tally.efforts["A"].moves > 6


def test_a_match_on_a_cluster_outlives_a_worker(dask_cluster, tmp_path):  # noqa: F811
    engines = fake("sleep", "log"), fake()
    options = "--size", 5, "--games", 24, "--out", tmp_path, "--cluster", dask_cluster.address
    with start(*engines, *options) as process:
        wait_until(lambda: all((folder / "log").exists() for folder in dask_cluster.folders))
        dask_cluster.workers[0].kill()
        assert len(rows(tmp_path)) < 24
        output, errors = process.communicate()
    assert (process.returncode, errors) == (0, "")
    assert "50.0%" in output
    assert sorted(int(row["game"]) for row in rows(tmp_path)) == list(range(1, 25))
    assert len(list(tmp_path.glob("games/*.sgf"))) == 24
    assert not [path for folder in dask_cluster.folders for path in folder.rglob("*.sgf")]
