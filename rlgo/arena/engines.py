"""GTP engines as contestants."""

import contextlib
import re
from dataclasses import dataclass

from rlgo.arena.contestant import Contestant, Defeat, Ending
from rlgo.board.game import Game, Turn
from rlgo.board.notation import Colour, Move, Point, format_move, parse_move
from rlgo.board.rules import CGOS, Ko, Rules
from rlgo.gtp.controller import (
    Controller,
    EngineDiedError,
    EngineError,
    EngineHungError,
    EngineRefusedError,
    split_command,
)
from rlgo.player.life import points_of
from rlgo.support.errors import RlgoError

_ENDINGS = {
    EngineHungError: Ending.HUNG,
    EngineDiedError: Ending.DIED,
    EngineRefusedError: Ending.REFUSED,
}
_GNUGO_KO = {
    Ko.SIMPLE: "--simple-ko",
    Ko.POSITIONAL: "--positional-superko",
    Ko.SITUATIONAL: "--situational-superko",
}


@dataclass(frozen=True)
class Engine:
    """An entrant named by its command line, or by `gnugo` or `gnugo:LEVEL`."""

    name: str
    rules: Rules | None = None  # to tell it of; with none it plays by its own settings
    timeout: float = 120  # seconds without a reply, after which it counts as hung

    def __post_init__(self) -> None:
        self.words()  # refuses what cannot be read
        if not 0 < self.timeout <= 10**6:
            raise RlgoError("the timeout must be above 0, and a million seconds at most")

    def words(self) -> list[str]:
        short = re.fullmatch(r"gnugo(?::(.*))?", self.name.strip())
        if not short:
            return split_command(self.name)
        level = "10" if short[1] is None else short[1]
        if level not in map(str, range(11)):
            raise RlgoError(f"GNU Go's level must be from 0 to 10, not {level!r}")
        rules = self.rules or CGOS
        options = ["--japanese-rules" if rules.counts_territory else "--chinese-rules"]
        options += [_GNUGO_KO[rules.ko]]
        options += [] if rules.counts_territory else ["--capture-all-dead"]
        options += ["--allow-suicide"] if rules.suicide else []
        return ["gnugo", "--mode", "gtp", "--level", level, *options]

    def start(self) -> Contestant:
        return _RunningEngine(self)


class _RunningEngine(Contestant):
    is_slow_to_start = True

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        words = engine.words()
        try:
            with contextlib.ExitStack() as on_failure:
                self._controller = on_failure.enter_context(Controller(words, engine.timeout))
                self._commands = set(self._controller.ask("list_commands").split())
                on_failure.pop_all()
        except EngineError as error:
            raise RlgoError(f"{engine.name!r} {error}") from None

    def begin(self, game: Game, clock: int | None, seed: int) -> None:
        try:
            for command in (f"boardsize {game.size}", "clear_board", f"komi {game.komi}"):
                self._ask(command)
        except Defeat as defeat:
            if defeat.ending is Ending.REFUSED:  # it would refuse in every game
                raise RlgoError(f"{self._engine.name!r} {defeat.note}") from None
            raise
        if self._engine.rules:
            self._offer(f"kgs-rules {self._engine.rules.name.replace('new-', 'new_')}")
        if clock:
            self._offer(f"time_settings {clock} 0 0")
        if game.declared_handicap:
            stones = [format_move(point) for point in points_of(game.positions[1].stones() != 0)]
            if self._offer(f"set_free_handicap {' '.join(stones)}") is None:
                for stone in stones:
                    self._ask(f"play B {stone}")
        for turn in game.turns:
            self.observe(turn)

    def choose(self, game: Game, colour: Colour, seconds_left: float | None, cleanup: bool) -> Move:
        if seconds_left is not None:
            self._offer(f"time_left {colour.letter} {int(seconds_left)} 0")
        can_clean = cleanup and "kgs-genmove_cleanup" in self._commands
        command = "kgs-genmove_cleanup" if can_clean else "genmove"
        reply = self._ask(f"{command} {colour.letter}", seconds_left)
        if reply.lower() == "resign":
            raise Defeat(Ending.RESIGNATION)
        try:
            return parse_move(reply, game.size)
        except RlgoError as error:
            raise Defeat(Ending.ILLEGAL, f"played an illegal move: {error}") from None

    def observe(self, turn: Turn) -> None:
        self._ask(f"play {turn.colour.letter} {format_move(turn.move)}")

    def dead_stones(self, game: Game) -> set[Point]:
        vertices = (self._offer("final_status_list dead") or "").split()
        try:
            return {point for vertex in vertices if (point := parse_move(vertex, game.size))}
        except RlgoError:
            return set()

    def cpu_seconds(self) -> float:
        return self._controller.cpu_seconds()

    def close(self) -> None:
        self._controller.close()

    def _ask(self, command: str, seconds_left: float | None = None) -> str:
        try:
            return self._controller.ask(command, seconds_left)
        except EngineError as error:
            if seconds_left is not None and isinstance(error, EngineHungError):
                raise Defeat(Ending.TIME, "ran out of time") from None
            raise Defeat(_ENDINGS[type(error)], str(error)) from None

    def _offer(self, command: str) -> str | None:
        """Send a command that an engine is free not to know, or to refuse."""
        try:
            return self._ask(command) if command.split()[0] in self._commands else None
        except Defeat as defeat:
            if defeat.ending is not Ending.REFUSED:
                raise
            return None
