"""Many games between two entrants, in parallel, in a folder from which they resume."""

import datetime
import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from rlgo.arena import waiting
from rlgo.arena.conditions import Conditions
from rlgo.arena.contestant import Entrant
from rlgo.arena.referee import Verdict, play_game
from rlgo.arena.report import headline, summary
from rlgo.arena.results import Outcome, Tally, append_outcome, load_outcomes
from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE, Colour
from rlgo.board.sgf import format_game
from rlgo.support.executors import Workers
from rlgo.support.files import write_atomically
from rlgo.support.progress import progress_bar
from rlgo.support.runs import claim_folder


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
        entrants = {colour: self.a, colour.opponent: self.b}
        opening = self.conditions.opening(number)
        verdict = self._referee(opening, entrants, (self.conditions.seed << 32 | number) % 2**62)
        outcome = self._outcome(number, verdict)
        properties: dict[str, str | float] = {
            "PB": entrants[BLACK].name,
            "PW": entrants[WHITE].name,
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
            with progress_bar(title, games, tally.total.games) as bar:
                if played:
                    bar.say(f"Resuming: {folder} already holds {len(played)} games.")
                for outcome, record in workers.run(self.play, missing):
                    (folder / "games").mkdir(exist_ok=True)
                    write_atomically(folder / "games" / f"{outcome.game:05}.sgf", record)
                    append_outcome(results, outcome)
                    tally.add(outcome)
                    if outcome.ending.is_fault:
                        bar.say(f"Game {outcome.game}: {outcome.note}. It loses the game.")
                    bar.update(tally.total.games, headline(tally.total))
            report = summary((self.a.name, self.b.name), tally)
            write_atomically(folder / "summary.txt", report.encode(errors="replace"))
        return tally

    def _referee(self, opening: Game, entrants: dict[Colour, Entrant], seed: int) -> Verdict:
        sides = {}
        try:
            for colour, entrant in entrants.items():
                sides[colour] = waiting.call_up(entrant)
            verdict = play_game(opening, sides[BLACK], sides[WHITE], self.conditions.clock, seed)
            for colour, entrant in entrants.items():
                at_fault = verdict.ending.is_fault and verdict.winner is not colour
                if sides[colour].is_slow_to_start and not at_fault:
                    waiting.keep(entrant, sides.pop(colour))
            return verdict
        finally:
            for side in sides.values():
                side.close()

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
