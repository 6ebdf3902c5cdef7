import time

import pytest

from rlgo.arena.contestant import Contestant, Ending
from rlgo.arena.engines import Engine
from rlgo.arena.referee import play_game
from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE, parse_move
from rlgo.board.rules import RULES
from rlgo.board.sgf import parse_record, replay

# A5 is dead. By area Black wins by 2 once it is gone, and loses by 33 if every stone counts.
WALL = b"(;SZ[9]KM[7]AB[ea:ei][cc][cg]AW[fa:fi][hc][hg][ae]PL[B])"
CAPTURE = "A4 A6 B5"


class Scripted(Contestant):
    """Plays its moves, then passes."""

    def __init__(self, moves="", dead="", cleanup=""):
        self.moves = {False: iter(moves.split()), True: iter(cleanup.split())}
        self.dead = dead.split()

    def choose(self, game, colour, seconds_left, cleanup):
        return parse_move(next(self.moves[cleanup], "pass"), game.size)

    def dead_stones(self, game):
        return {parse_move(vertex, game.size) for vertex in self.dead}


def wall(rules):
    return replay(parse_record(WALL), rules=RULES[rules])


def test_stones_that_both_call_dead_are_removed():
    verdict = play_game(wall("chinese"), Scripted(dead="A5"), Scripted(dead="A5 B1"))
    assert (verdict.result, verdict.winner, verdict.note) == ("B+2.0", BLACK, "dead: A5")
    assert len(verdict.game.turns) == 2


def test_under_cgos_rules_every_stone_counts():
    assert play_game(wall("cgos"), Scripted(dead="A5"), Scripted(dead="A5")).result == "W+33.0"


def test_a_dispute_is_played_out():
    verdict = play_game(wall("chinese"), Scripted(dead="A5", cleanup=CAPTURE), Scripted())
    assert verdict.result == "B+2.0"
    assert verdict.note == "played on after move 2 to settle A5"


def test_a_false_claim_wins_nothing():
    verdict = play_game(wall("chinese"), Scripted(dead="A5"), Scripted(dead="A5 E1"))
    assert verdict.result == "B+2.0"


def test_playing_out_a_dispute_costs_no_territory():
    agreed = play_game(wall("japanese"), Scripted(dead="A5"), Scripted(dead="A5"))
    disputed = play_game(wall("japanese"), Scripted(dead="A5", cleanup=CAPTURE), Scripted())
    assert agreed.result == disputed.result == "B+3.0"  # 34 and a prisoner, against 25 and komi


def test_gnu_go_proves_its_claim_against_an_engine_that_makes_none(gnugo):
    game = Game(9, 7, RULES["chinese"])
    for black, white in [*((f"E{n}", f"F{n}") for n in range(1, 10)), ("C3", "H3"), ("C7", "A5")]:
        game.play(BLACK, parse_move(black, 9))
        game.play(WHITE, parse_move(white, 9))
    engine = Engine(f"{gnugo} --mode gtp --level 0 --chinese-rules --seed 1").start()
    try:
        verdict = play_game(game, engine, Scripted())
    finally:
        engine.close()
    assert verdict.winner is BLACK
    assert "to settle" in verdict.note
    assert not verdict.game.position.at(parse_move("A5", 9))


def test_equal_scores_are_a_draw():
    verdict = play_game(Game(5, 0), Scripted("A1"), Scripted("E5"))
    assert (verdict.winner, verdict.result, verdict.ending) == (None, "0", Ending.COUNT)


def test_a_superko_violation_loses():
    verdict = play_game(Game(9), Scripted("A2 B2 E5 C1 C1"), Scripted("D1 C2 A1 B1 A1"))
    assert (verdict.result, verdict.ending) == ("B+F", Ending.ILLEGAL)
    assert "W A1 repeats an earlier position" in verdict.note


def test_an_endless_cycle_is_stopped():
    black, white = Scripted(), Scripted()

    def first_legal(game, colour, *_):
        return game.legal_moves(colour)[0]

    black.choose = white.choose = first_legal
    verdict = play_game(Game(2, rules=RULES["japanese"]), black, white)
    assert verdict.ending is Ending.MOVE_LIMIT
    assert len(verdict.game.turns) == 24


def test_the_clock_and_cpu_time_of_a_contestant_in_this_process(monkeypatch):
    now = 0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    monkeypatch.setattr(time, "process_time", lambda: now / 2)
    seen = []

    class Slow(Scripted):
        def choose(self, game, colour, seconds_left, cleanup):
            nonlocal now
            now += 4
            seen.append(seconds_left)
            return super().choose(game, colour, seconds_left, cleanup)

    verdict = play_game(Game(5), Scripted("A1 B1 C1 D1"), Slow("A5 B5 C5 D5"), clock=10)
    assert (verdict.result, verdict.ending, seen) == ("B+T", Ending.TIME, [10, 6, 2])
    assert verdict.efforts[WHITE].cpu_seconds == pytest.approx(6)
    assert verdict.efforts[BLACK].cpu_seconds == 0
