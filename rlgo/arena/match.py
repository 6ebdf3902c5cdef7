"""Many games between two entrants, in parallel, in a folder from which they resume."""

import datetime
import hashlib
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from rlgo.arena.conditions import Conditions
from rlgo.arena.contestant import Contestant, Entrant
from rlgo.arena.referee import Verdict, play_game
from rlgo.arena.report import headline, summary
from rlgo.arena.results import Outcome, Tally, append_outcome, load_outcomes
from rlgo.board.notation import BLACK, WHITE
from rlgo.board.sgf import format_game
from rlgo.support.executors import Workers
from rlgo.support.files import write_atomically
from rlgo.support.progress import progress_bar
from rlgo.support.runs import claim_folder

# A worker of a cluster outlives the match, and nobody tells it when that ends.
_IDLE_SECONDS = 10


@dataclass(frozen=True)
class Match:
    a: Entrant
    b: Entrant
    conditions: Conditions = field(default_factory=Conditions)

    @property
    def settings(self) -> dict[str, object]:
        """What a resumed match must share with its start."""
        terms = vars(self.conditions)
        return {"A": self.a.name, "B": self.b.name, **terms, "rules": self.conditions.rules.name}

    @property
    def default_folder(self) -> Path:
        """The same for the same settings, and another for any others."""
        names = (re.findall("[A-Za-z0-9]+", entrant.name) for entrant in (self.a, self.b))
        digest = hashlib.sha256(ascii(self.settings).encode()).hexdigest()[:8]
        return Path("runs", "-vs-".join("-".join(words)[:40] for words in names) + f"-{digest}")

    def play(self, number: int) -> tuple[Outcome, str]:
        """Play game `number`, from 1, in this process. Returns its outcome and its SGF."""
        colour = self.conditions.first_colour(number)
        with _seating(self) as seats:
            black, white = seats.contestants if colour is BLACK else seats.contestants[::-1]
            opening, seed = self.conditions.opening(number), self.conditions.seed << 32 | number
            verdict = play_game(opening, black, white, self.conditions.clock, seed % 2**62)
            outcome = self._outcome(number, verdict)
            if verdict.ending.is_fault:
                seats.dismiss("AB".index(outcome.loser))
        names = {colour: self.a.name, colour.opponent: self.b.name}
        properties: dict[str, str | float] = {
            "PB": names[BLACK],
            "PW": names[WHITE],
            "RE": verdict.result,
            "DT": datetime.date.today().isoformat(),
            "GN": f"game {number}",
            "GC": f"The first {len(opening.turns)} moves are random. {outcome.note}".strip(),
        }
        if self.conditions.clock:
            properties["TM"] = self.conditions.clock
        return outcome, format_game(verdict.game, properties)

    def run(self, games: int, folder: Path, workers: Workers, title: str = "Games") -> Tally:
        """Play whichever of the first `games` games `folder` lacks, and tally them all."""
        results = folder / "results.csv"
        with claim_folder(folder, "a match", self.settings):
            played = load_outcomes(results)
            tally = Tally(outcome for outcome in played.values() if outcome.game <= games)
            missing = (number for number in range(1, games + 1) if number not in played)
            (folder / "games").mkdir(exist_ok=True)
            try:
                with progress_bar(title, games, tally.total.games) as bar:
                    if played:
                        bar.say(f"Resuming: {folder} already holds {len(played)} games.")
                    for outcome, record in workers.run(self.play, missing):
                        write_atomically(folder / "games" / f"{outcome.game:05}.sgf", record)
                        append_outcome(results, outcome)
                        tally.add(outcome)
                        if outcome.ending.is_fault:
                            bar.say(f"Game {outcome.game}: {outcome.note}. It loses the game.")
                        bar.update(tally.total.games, headline(tally.total))
            finally:
                if not played and not tally.total.games:
                    (folder / "run.json").unlink()  # so that a mistyped setting can be corrected
            report = summary((self.a.name, self.b.name), tally)
            write_atomically(folder / "summary.txt", report.encode(errors="replace"))
        return tally

    def _outcome(self, number: int, verdict: Verdict) -> Outcome:
        colour = self.conditions.first_colour(number)
        labels = {colour: "A", colour.opponent: "B", None: "draw"}
        note = verdict.note
        if verdict.winner and verdict.ending.is_fault:
            note = f"{labels[verdict.winner.opponent]} {note}"
        a, b = verdict.efforts[colour], verdict.efforts[colour.opponent]
        return Outcome(
            *(number, colour.name.lower(), labels[verdict.winner], verdict.result, verdict.ending),
            *(a.moves, round(a.cpu_seconds, 4), b.moves, round(b.cpu_seconds, 4), note),
        )


class _Seats:
    """The two contestants of a match, which stay alive from one game to the next."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self._seated: dict[int, Contestant] = {}

    @property
    def contestants(self) -> list[Contestant]:
        for seat, entrant in enumerate((self.match.a, self.match.b)):
            if seat not in self._seated:
                self._seated[seat] = entrant.start()
        return [self._seated[0], self._seated[1]]

    def dismiss(self, seat: int) -> None:
        self._seated.pop(seat).close()

    def close(self) -> None:
        for seat in list(self._seated):
            self.dismiss(seat)


_idle: dict[_Seats, threading.Timer] = {}
_idle_lock = threading.Lock()


@contextmanager
def _seating(match: Match) -> Iterator[_Seats]:
    """Lend this process's idle contestants. A cluster's worker may play several games at once."""
    with _idle_lock:
        seats = next((seats for seats in _idle if seats.match == match), _Seats(match))
        if timer := _idle.pop(seats, None):
            timer.cancel()
    with ExitStack() as on_failure:
        on_failure.callback(seats.close)
        yield seats
        on_failure.pop_all()
    with _idle_lock:
        timer = _idle[seats] = threading.Timer(_IDLE_SECONDS, _retire, [seats])
        timer.daemon = True
        timer.start()


def _retire(seats: _Seats) -> None:
    with _idle_lock:
        if _idle.pop(seats, None):
            seats.close()
