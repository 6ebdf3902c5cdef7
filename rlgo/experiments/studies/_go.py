"""What the Go experiments share: entrants, one refereed game, and the count of many."""

from collections.abc import Callable
from dataclasses import asdict, fields

from rlgo.arena.conditions import Conditions
from rlgo.arena.contestant import Ending, Entrant
from rlgo.arena.match import Match
from rlgo.arena.players import InProcess
from rlgo.arena.results import Outcome, Tally
from rlgo.arena.results import Record as Games
from rlgo.experiments.design import Record, Results
from rlgo.experiments.estimates import Estimate
from rlgo.features.shapes import SQUARES
from rlgo.player.player import Player
from rlgo.search.base import Search

FEATURE_SETS = {"1×1": SQUARES[:1], "2×2": SQUARES[:2], "3×3": SQUARES[:3]}


def entrant(
    name: str, search: Callable[..., Search], simulations: int, kind: type[Player] = Player
) -> Entrant:
    """A player around `search(seed=...)`."""
    return InProcess(name, lambda seed: kind(search(seed=seed), simulations=simulations))


def play(a: Entrant, b: Entrant, conditions: Conditions, game: int) -> Record:
    """`a` is Black in odd games and White in even ones."""
    outcome, sgf = Match(a, b, conditions).play(game)
    return {**asdict(outcome), "sgf": sgf}


def tally(results: Results) -> Tally:
    return Tally(_outcome(record) for record in results)


def percent(games: Games) -> Estimate:
    """The share won, with Wilson's interval."""
    return Estimate(*(100 * share for share in (games.score, *games.interval)))


def error_bars(estimates: list[Estimate]) -> list[list[float]]:
    """The intervals, as Matplotlib takes them."""
    return [[e.value - e.low for e in estimates], [e.high - e.value for e in estimates]]


def row(count: Tally, **labels: object) -> Record:
    """For results.csv: one match, from the first entrant's side."""
    won, games = percent(count.total), count.total.games
    return {
        **labels,
        "games": games,
        **asdict(count.total),
        **{"percent": won.value, "low": won.low, "high": won.high},
        **{f"percent_as_{c.name.lower()}": 100 * g.score for c, g in count.by_colour.items()},
        "cpu_seconds": count.efforts["A"].cpu_seconds / games,
        "opponent_cpu_seconds": count.efforts["B"].cpu_seconds / games,
        "faults": count.faults.total(),
    }


def _outcome(record: Record) -> Outcome:
    values = {field.name: record[field.name] for field in fields(Outcome)}
    values["ending"] = Ending(values["ending"])
    return Outcome(**values)
