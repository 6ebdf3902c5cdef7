"""One game on the server: the position, our clock, and the record."""

import datetime
import re
from collections.abc import Callable
from pathlib import Path

from rlgo.board.notation import BLACK, WHITE, Colour
from rlgo.board.sgf import format_game
from rlgo.gtp.cgos.messages import Setup, format_analysis
from rlgo.player.clock import Clock, TimeControl
from rlgo.player.effort import Watcher
from rlgo.player.player import Player
from rlgo.support.files import write_atomically


class Table:
    def __init__(self, setup: Setup, name: str, player: Player) -> None:
        self.setup = setup  # replaced when the game is resumed
        self.colour = WHITE if setup.seats[WHITE].name == name else BLACK
        self.clock = Clock(TimeControl(main=setup.seconds))
        self._player = player
        self._started = datetime.datetime.now()
        self._comments: dict[int, str] = {}
        player.search.check_size(setup.game.size)
        player.new_game()

    def __str__(self) -> str:
        game, seats = self.setup.game, self.setup.seats
        us, them = seats[self.colour], seats[self.colour.opponent]
        return (
            f"{us.name} (rated {us.rating}) takes {self.colour.name.title()} against "
            f"{them.name} ({them.rating}): {game.size}x{game.size}, komi {game.komi:g}, "
            f"{self.setup.seconds:g} s"
        )

    def answer(
        self, colour: Colour, seconds: float, analyzes: bool, moot: Callable[[], bool]
    ) -> str | None:
        """Our reply to `genmove`, or None if `moot()` came true while we thought."""
        game, self.colour = self.setup.game, colour
        self.clock.set_left(seconds)
        decision = self._player.choose(game, colour, clock=self.clock, watcher=Watcher(moot))
        if moot():
            return None
        if decision.resigns:
            return str(decision)
        game.play(colour, decision.move)
        analysis = decision.analysis
        self._comments[len(game.turns)] = (
            f"Win rate {analysis.win_rate:.1%}, lead {analysis.score:+.1f}, "
            f"{analysis.simulations} simulations, {seconds:.1f} s on the clock"
        )
        return f"{decision} {format_analysis(analysis)}" if analyzes else str(decision)

    def ponder(self, stop: Callable[[], bool]) -> None:
        if self._player.ponders and self.setup.game.to_move is not self.colour:
            self._player.ponder(self.setup.game, stop)

    def outcome(self, result: str) -> str:
        """What a result such as "W+2.0" means for us."""
        if result[:2] in ("B+", "W+") and result[2:] != "0.0":
            return "won" if result[0] == self.colour.letter else "lost"
        # The older server writes an equal score as B+0.0.
        return "drawn" if result in ("Draw", "B+0.0") else "undecided"

    def save(self, folder: Path, place: str, result: str, remark: str) -> Path:
        setup, outcome = self.setup, self.outcome(result)
        if outcome == "undecided" and result != "?":
            result, remark = "Void", f"{result} {remark}"
        properties: dict[str, str | float] = {
            "GN": f"game {setup.number}",
            "PC": place,
            "DT": self._started.date().isoformat(),
            "TM": setup.seconds,
            "RE": "0" if outcome == "drawn" else result.replace("+Illegal", "+Forfeit"),
        }
        for colour, seat in setup.seats.items():
            properties |= {f"P{colour.letter}": seat.name, f"{colour.letter}R": seat.rating}
        if remark:
            properties["GC"] = remark
        words = (re.sub(r"[^\w.-]", "_", word[:30], flags=re.ASCII) for word in setup.identity)
        path = folder / f"{self._started:%Y%m%d-%H%M%S}-{'-'.join(words)}.sgf"
        write_atomically(path, format_game(setup.game, properties, self._comments))
        return path
