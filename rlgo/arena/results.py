"""A match's results: one row of a CSV file for each game, and their running totals."""

import csv
from collections import Counter
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from rlgo.arena.contestant import Ending
from rlgo.arena.ratings import interval
from rlgo.arena.referee import Effort
from rlgo.board.notation import BLACK, WHITE, parse_colour
from rlgo.support.errors import RlgoError
from rlgo.support.files import append_durably, csv_text, write_atomically


@dataclass(frozen=True)
class Outcome:
    """One game. A is the first entrant and B the second."""

    game: int
    a_colour: str  # "black" or "white"
    winner: str  # "A", "B" or "draw"
    result: str
    ending: Ending
    a_moves: int
    a_cpu_seconds: float
    b_moves: int
    b_cpu_seconds: float
    note: str

    @property
    def loser(self) -> str:
        return {"A": "B", "B": "A", "draw": "draw"}[self.winner]


@dataclass
class Record:
    """Games from A's side."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The share of the points, a draw being half a win."""
        return (self.wins + self.draws / 2) / self.games if self.games else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.wins, self.draws, self.losses)


class Tally:
    def __init__(self, outcomes: Iterable[Outcome] = ()) -> None:
        self.total = Record()
        self.by_colour = {BLACK: Record(), WHITE: Record()}
        self.efforts = {"A": Effort(), "B": Effort()}
        self.faults: Counter[tuple[str, Ending]] = Counter()
        for outcome in outcomes:
            self.add(outcome)

    def add(self, outcome: Outcome) -> None:
        for record in (self.total, self.by_colour[parse_colour(outcome.a_colour)]):
            record.wins += outcome.winner == "A"
            record.draws += outcome.winner == "draw"
            record.losses += outcome.winner == "B"
        self.efforts["A"].moves += outcome.a_moves
        self.efforts["A"].cpu_seconds += outcome.a_cpu_seconds
        self.efforts["B"].moves += outcome.b_moves
        self.efforts["B"].cpu_seconds += outcome.b_cpu_seconds
        if outcome.ending.is_fault:
            self.faults[outcome.loser, outcome.ending] += 1


_HEADINGS = [field.name for field in fields(Outcome)]


def load_outcomes(path: Path) -> dict[int, Outcome]:
    """Read a results file by game number, and leave it ready for `append_outcome`."""
    if not path.exists():
        return {}
    text = path.read_text("utf-8-sig", "replace")
    # A last line without its end was cut short by a crash. That game is played again.
    lines = text.split("\n")[:-1]
    if text and text.split("\n")[0].replace('"', "") != ",".join(_HEADINGS):
        raise RlgoError(f"{path} does not hold the results of a match")
    outcomes = {}
    for number, line in enumerate(lines[1:], 2):
        if line.strip():
            try:
                outcome = _parse(line)
            except ValueError, csv.Error:
                raise RlgoError(f"{path} is damaged at line {number}") from None
            outcomes[outcome.game] = outcome
    write_atomically(path, csv_text([_HEADINGS, *map(astuple, outcomes.values())]))
    return outcomes


def append_outcome(path: Path, outcome: Outcome) -> None:
    if not path.exists():
        write_atomically(path, csv_text([_HEADINGS]))
    append_durably(path, csv_text([astuple(outcome)]))


def _parse(line: str) -> Outcome:
    cells = zip(fields(Outcome), next(csv.reader([line])), strict=True)
    outcome = Outcome(*(field.type(cell) for field, cell in cells))  # type: ignore[operator]
    if outcome.a_colour not in ("black", "white") or outcome.winner not in ("A", "B", "draw"):
        raise ValueError(line)
    return outcome
