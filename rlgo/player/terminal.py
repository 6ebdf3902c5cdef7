"""A game between a person at the terminal and a player."""

import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from rlgo.board.drawing import frame, marks
from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE, Colour, Point, format_move, format_score, parse_move
from rlgo.board.sgf import format_game
from rlgo.player.player import Player
from rlgo.support.errors import RlgoError
from rlgo.support.files import write_atomically

_HELP = "Type a point such as B2, or pass, undo, hint, score, resign or quit."
_WOOD, _LAST_MOVE = "on color(179)", "on color(167)"
_INK = {"X": "color(16)", "O": "color(231)", "+": "color(94)", ".": "color(94)"}
_GLYPHS = {"X": "●", "O": "●", "+": "+", ".": "·"}


class TerminalGame:
    def __init__(self, player: Player, game: Game, person: Colour, record: Path | None) -> None:
        player.search.check_size(game.size)
        if record and record.exists():
            raise RlgoError(f"{record} already exists")
        self._player, self._game, self._person, self._record = player, game, person, record
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._result: str | None = None

    def play(self) -> None:
        self._save()
        self._console.print(f"You are {self._person.name.title()}. {_HELP}")
        while not self._result:
            if self._game.is_over:
                self._result = self._count()
            elif self._game.to_move is not self._person:
                self._engine_turn()
            elif not self._person_turn():
                return
            self._save()
        if self._result == "0":
            self._console.print("The game is a draw.")
        else:
            winner = "You win" if self._result[0] == self._person.letter else "rlgo wins"
            self._console.print(f"{winner}: {self._result}.")

    def _engine_turn(self) -> None:
        with self._console.status("Thinking"):
            decision = self._player.choose(self._game)
        if decision.resigns:
            self._result = f"{self._person.letter}+Resign"
            return
        self._game.play(self._person.opponent, decision.move)
        action = f"plays {decision}" if decision.move else "passes"
        self._console.print(f"rlgo {action}, and gives itself {decision.analysis.win_rate:.0%}.")

    def _person_turn(self) -> bool:
        """Take words until one changes the game. False if the person leaves."""
        self._show()
        while True:
            try:
                match word := self._ask():
                    case "quit" | "exit" | "q":
                        return False
                    case "" | "help" | "?":
                        self._console.print(_HELP)
                    case "hint":
                        self._hint()
                    case "score":
                        self._estimate()
                    case _:
                        self._act(word)
                        return True
            except RlgoError as error:
                self._console.print(f"{error}. {_HELP}")

    def _ask(self) -> str:
        self._console.print(f"{self._person.name.title()}> ", end="")
        with self._pondering():
            line = sys.stdin.buffer.readline()
        return line.decode(errors="replace").strip().lower() if line else "quit"

    @contextmanager
    def _pondering(self) -> Iterator[None]:
        if not self._player.ponders:
            yield
            return
        done = threading.Event()
        thinker = threading.Thread(target=self._player.ponder, args=(self._game, done.is_set))
        thinker.start()
        try:
            yield
        finally:
            done.set()
            thinker.join()

    def _act(self, word: str) -> None:
        game = self._game
        if word == "resign":
            self._result = f"{self._person.opponent.letter}+Resign"
        elif word == "undo":
            if len(game.turns) < 2:
                raise RlgoError("there is no move of yours to take back")
            game.undo()
            game.undo()
        else:
            game.play(self._person, parse_move(word, game.size))

    def _hint(self) -> None:
        decision = self._player.choose(self._game)
        chance = decision.analysis.win_rate
        self._console.print(f"Try {format_move(decision.move)}. Your chances: {chance:.0%}.")

    def _estimate(self) -> None:
        lead = self._person.sign * self._player.analyze(self._game).score
        self._console.print(f"Expected result: {format_score(round(lead, 1))}.")

    def _count(self) -> str:
        # A person expects dead stones to be taken off, even where the rules have them captured.
        verdict = self._player.verdict(self._game)
        self._show(verdict.dead)
        if verdict.dead:
            self._console.print(f"Dead: {' '.join(map(format_move, sorted(verdict.dead)))}.")
        return format_score(verdict.score(self._game))

    def _show(self, dead: Collection[Point] = ()) -> None:
        game, console = self._game, self._console
        board = marks(game)
        last = game.turns[-1].move if game.turns else None
        # Without colour, two discs would look the same.
        coloured = console.color_system and not console.no_color and console.encoding == "utf-8"

        def cell(point: Point) -> Text:
            mark = board[point]
            if not coloured:
                return Text(f"({mark})" if point == last else f" {mark} ")
            glyph = "×" if point in dead else _GLYPHS[mark]
            return Text(f" {glyph} ", f"{_INK[mark]} {_LAST_MOVE if point == last else _WOOD}")

        for row in frame(game.size, cell, width=3):
            console.print(Text.assemble(*row), soft_wrap=True)

    def _save(self) -> None:
        if self._record:
            names = {self._person: "Person", self._person.opponent: "rlgo"}
            result = {"RE": self._result} if self._result else {}
            properties = {"PB": names[BLACK], "PW": names[WHITE], **result}
            write_atomically(self._record, format_game(self._game, properties))
