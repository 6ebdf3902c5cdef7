"""One game between two contestants: legality, the clock, dead stones and the count."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rlgo.arena.contestant import Contestant, Defeat, Ending
from rlgo.board.game import Game, IllegalMoveError, Turn
from rlgo.board.notation import BLACK, WHITE, Colour, Point, format_move, format_score

_MOVES_PER_POINT = 6  # even random players need only two or three, so this stops a cycle alone


@dataclass
class Effort:
    moves: int = 0
    cpu_seconds: float = 0


@dataclass(frozen=True)
class Verdict:
    game: Game
    winner: Colour | None
    result: str  # as in SGF: "B+2.5", "W+R", "B+T", "W+F" or "0"
    ending: Ending
    note: str  # what the loser did wrong, or how dead stones were settled
    efforts: dict[Colour, Effort]


def play_game(
    game: Game, black: Contestant, white: Contestant, clock: int | None = None, seed: int = 0
) -> Verdict:
    """Play on from a copy of `game`. `clock` is each side's seconds for the whole game."""
    return _Referee(game.copy(), {BLACK: black, WHITE: white}, clock).run(seed)


class _Referee:
    def __init__(self, game: Game, sides: dict[Colour, Contestant], clock: int | None) -> None:
        self._game, self._sides, self._clock = game, sides, clock
        self._seconds_used = dict.fromkeys(sides, 0.0)
        self._efforts = {colour: Effort() for colour in sides}
        self._cpu_readings: dict[Colour, float | None] = dict.fromkeys(sides)
        self._moves_left = _MOVES_PER_POINT * game.size**2
        self._addressed = BLACK  # the side whose defeat an exception announces

    def run(self, seed: int) -> Verdict:
        winner: Colour | None
        try:
            for colour in self._sides:
                self._address(colour).begin(self._game, self._clock, 2 * seed + (colour is WHITE))
            self._play(cleanup=False)
            score, note = self._count()
        except Defeat as defeat:
            winner, ending, note = self._addressed.opponent, defeat.ending, defeat.note
            cause = {Ending.RESIGNATION: "R", Ending.TIME: "T"}.get(ending, "F")
            result = f"{winner.letter}+{cause}"
        else:
            winner = None if score == 0 else BLACK if score > 0 else WHITE
            ending = Ending.COUNT if self._moves_left else Ending.MOVE_LIMIT
            result = format_score(score)
        return Verdict(self._game, winner, result, ending, note, self._efforts)

    def _address(self, colour: Colour) -> Contestant:
        self._addressed = colour
        return self._sides[colour]

    def _play(self, cleanup: bool) -> None:
        passes = 0
        with self._metering():
            while passes < 2 and self._moves_left:
                turn = self._take_turn(self._game.to_move, cleanup)
                self._address(turn.colour.opponent).observe(turn)
                passes = 0 if turn.move else passes + 1
                self._moves_left -= 1

    def _take_turn(self, colour: Colour, cleanup: bool) -> Turn:
        seconds_left = self._clock - self._seconds_used[colour] if self._clock else None
        effort = self._efforts[colour]
        effort.moves += 1
        started, cpu_started = time.monotonic(), time.process_time()
        try:
            move = self._address(colour).choose(self._game, colour, seconds_left, cleanup)
        finally:
            if self._cpu_readings[colour] is None:
                effort.cpu_seconds += time.process_time() - cpu_started
        self._seconds_used[colour] += time.monotonic() - started
        if self._clock and self._seconds_used[colour] > self._clock:
            raise Defeat(Ending.TIME, "ran out of time")
        try:
            self._game.play(colour, move)
        except IllegalMoveError as error:
            raise Defeat(Ending.ILLEGAL, f"played an illegal move: {error}") from None
        return Turn(colour, move)

    @contextmanager
    def _metering(self) -> Iterator[None]:
        """Charge each engine for play, pondering included, but not for starting or counting."""
        self._cpu_readings = {colour: side.cpu_seconds() for colour, side in self._sides.items()}
        try:
            yield
        finally:
            for colour, before in self._cpu_readings.items():
                if before is not None:
                    after = self._sides[colour].cpu_seconds() or 0
                    if after < before:  # the process is gone, and its time with it
                        self._efforts[colour] = Effort()
                    else:
                        self._efforts[colour].cpu_seconds += after - before

    def _count(self) -> tuple[float, str]:
        """Black's lead. Stones are dead if both sides say so, and a dispute is played out."""
        game = self._game
        if not game.rules.removes_dead:
            return game.score(), ""
        dead, disputed = self._ask_for_dead_stones()
        note = ""
        if disputed and self._moves_left:
            note = f"played on after move {len(game.turns)} to settle {_listed(disputed)}; "
            stopped = game.copy()
            self._play(cleanup=True)
            dead, _ = self._ask_for_dead_stones()
            if game.rules.counts_territory:
                # Proving a point must cost no territory, so the count goes back to the passes.
                gone = {p for p in game.points() if game.position.at(p) != stopped.position.at(p)}
                game, dead = stopped, {p for p in dead | gone if stopped.position.at(p)}
        note += f"dead: {_listed(dead)}" if dead else ""
        return game.score(dead), note.removesuffix("; ")

    def _ask_for_dead_stones(self) -> tuple[set[Point], set[Point]]:
        """The stones that both sides call dead, and those that only one does."""
        position = self._game.position
        black, white = (
            {
                stone
                for point in self._address(colour).dead_stones(self._game)
                if position.at(point)
                for stone in position.chain(point)
            }
            for colour in (BLACK, WHITE)
        )
        return black & white, black ^ white


def _listed(points: set[Point]) -> str:
    return " ".join(map(format_move, sorted(points)))
