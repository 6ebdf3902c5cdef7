"""The Go experiments: their protocols, their arithmetic, and a very small run of each."""

import csv
from collections import Counter

import pytest

from rlgo.arena.ratings import elo
from rlgo.board.notation import BLACK, WHITE, format_move
from rlgo.board.sgf import parse_record, replay
from rlgo.experiments.design import Results
from rlgo.experiments.runner import run_experiment
from rlgo.experiments.studies import dilemmas, memories, scaling
from rlgo.experiments.studies import tracking_vs_converging as tracking
from rlgo.player.life import certain_owners


@pytest.fixture
def measure(tmp_path, workers):
    def measure(name):
        comparisons = run_experiment(name, tmp_path, workers, quick=True)
        assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
        rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
        return {each.quantity: each.measured.value for each in comparisons}, rows

    return measure


def scripted(plan, wins):
    """The results of a plan in which the first entrant wins if `wins(**settings)`."""
    rest = {"result": "", "ending": "count", "note": "", "a_moves": 1, "b_moves": 1}
    rest |= {"a_cpu_seconds": 1, "b_cpu_seconds": 3}

    def record(settings):
        colour = "black" if settings["game"] % 2 else "white"
        return {**rest, "a_colour": colour, "winner": "A" if wins(**settings) else "B"}

    return Results([(job, record(job.settings)) for job in plan])


def forces_a_win(game, side, depth):
    """A proof by search: whatever the opponent does, `side` gets 13 points that it cannot lose."""
    owners = side.sign * certain_owners(game.position, False)
    if game.is_over:
        return side.sign * game.score() > 0
    if max((owners > 0).sum(), (owners < 0).sum()) >= 13 or not depth:
        return (owners > 0).sum() >= 13

    def after(move):
        following = game.copy()
        following.play(game.to_move, move)
        return forces_a_win(following, side, depth - 1)

    moves = game.legal_moves(game.to_move)
    if game.to_move is not side:
        return all(map(after, moves))
    return any(after(move) for move in reversed(moves) if move and owners[move] == 0)


@pytest.mark.parametrize("dilemma", dilemmas.DILEMMAS.values(), ids=dilemmas.DILEMMAS)
def test_a_dilemma_has_exactly_one_winning_move(dilemma):
    for move in dilemma.game().legal_moves(BLACK):
        game = dilemma.game()
        game.play(BLACK, move)
        winner = BLACK if format_move(move) == dilemma.winning else WHITE
        assert any(forces_a_win(game, winner, depth) for depth in range(14)), format_move(move)


def test_dilemmas(measure):
    values, rows = measure("dilemmas")
    assert [share for name, share in values.items() if "tracking" in name] == [100, 100]
    converging = [row for row in rows if row["agent"] == "converging"]
    worth = {(row["dilemma"], row["move"]): float(row["value"]) for row in converging}
    assert worth["centre", "C3"] > worth["centre", "B1"] > worth["centre", "A1"]
    # One training in ten puts A3 higher still, so this holds B1 only to the other eye moves.
    assert worth["eyes", "B1"] > max(worth["eyes", "A1"], worth["eyes", "C1"])


def test_tracking_vs_converging(measure, monkeypatch):
    monkeypatch.setattr(tracking, "QUICK", tracking.Scale(50, 20, games=2))
    values, rows = measure("tracking-vs-converging")
    assert [values[f"{n}×{n}: features"] for n in (1, 2, 3)] == [75, 1371, 178_518]
    assert [(row["games"], row["faults"]) for row in rows] == [("2", "0")] * 13


@pytest.mark.parametrize("arm", tracking.ARMS)
def test_a_duel_is_a_whole_game_under_its_arm_s_terms(arm):
    record = tracking.duel(1, arm, "2×2", game=2, training_games=200, simulations=50)
    game = replay(parse_record(record["sgf"].encode()))
    assert (game.size, game.komi, record["a_colour"]) == (5, tracking.ARMS[arm].komi, "white")
    assert record["ending"] in ("count", "resignation")
    if "default" not in arm:  # the thesis's agents play on until the board is full
        assert game.is_over
        assert len(game.turns) > 12


def test_a_seed_repeats_a_duel():
    records = [tracking.duel(seed, "thesis", "2×2", 1, 200, 50)["sgf"] for seed in (1, 1, 2)]
    assert records[0] == records[1] != records[2]


def test_the_published_table_is_read_back_from_its_games():
    published = {"1×1": (82, 43), "2×2": (90, 71), "3×3": (93, 80)}

    def wins(features, game, **_):
        return (game + 1) // 2 <= published[features][1 - game % 2]

    comparisons = list(tracking.compare(scripted(tracking.plan(quick=False), wins)))
    table = [each for each in comparisons if "% won" in each.quantity and each.published]
    assert len(table) == 9
    for each in table:
        assert each.measured.value == pytest.approx(float(each.published))
    seconds = [each.measured.value for each in comparisons if "CPU" in each.quantity]
    assert seconds == [1, 3] * 3


def test_memories(measure, monkeypatch, gnugo):
    monkeypatch.setattr(memories, "QUICK", memories.Scale(5, 1, 20, thrift=500))
    values, rows = measure("memories")
    assert len(values) == 10
    assert [(row["games"], row["faults"]) for row in rows] == [("1", "0")] * 10
    assert all(float(row["cpu_seconds"]) > 0 for row in rows)


def test_the_full_plan_of_memories_is_the_thesis_s():
    settings = [
        job.settings for job in memories.plan(quick=False) if job.settings["arm"] == "thesis"
    ]
    assert memories.ARMS["thesis"].search.reply_share == 1
    assert Counter(each["simulations"] for each in settings) == {1000: 600, 10_000: 200}
    assert {(each["size"], each["training_games"]) for each in settings} == {(9, 100_000)}


def test_scaling(measure, monkeypatch):
    rungs = {"shapes": (2, 8), "deep": (1, 2)}
    monkeypatch.setattr(scaling, "QUICK", scaling.Scale(1, rungs, size=5))
    _, rows = measure("scaling")
    assert Counter(row["player"] for row in rows) == {"shapes": 8, "deep": 3}
    assert {row["faults"] for row in rows} == {"0"}


def test_ratings_add_up_along_the_ladder():
    def wins(variant, game, **_):
        return game <= {"both": 75, "short-term": 0}.get(variant, 50)

    rated = scaling.ratings(scripted(scaling.plan(quick=False), wins), "shapes")
    step, ladder = elo(75.5 / 101), list(rated["both"].values())
    assert [each.value for each in ladder] == pytest.approx([0, step, 2 * step, 3 * step])
    assert ladder[3].high - ladder[3].value == pytest.approx(3**0.5 * (ladder[1].high - step))
    assert rated["short-term"][1024].value == pytest.approx(2 * step + elo(0.5 / 101))
    assert list(rated["long-term"]) == [64]


def test_time_a_move_counts_a_rung_s_games_on_both_sides():
    results = scripted(scaling.plan(quick=False), lambda **_: True)
    assert scaling.milliseconds(results, "deep", "long-term", 64) == 1000
    assert scaling.milliseconds(results, "deep", "both", 4) == 3000
    # One match as the challenger, and two as the rung.
    assert scaling.milliseconds(results, "deep", "both", 64) == pytest.approx(7000 / 3)
