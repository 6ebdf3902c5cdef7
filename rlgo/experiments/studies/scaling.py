"""Elo against simulations a move, for each player and each of its memories, on 9×9.

One fixed opponent would lose or win nearly every game at the ends of the range. So the player with
both memories climbs a ladder, each rung playing the one below, and a variant plays its own rung.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from rlgo.arena.conditions import Conditions
from rlgo.arena.contestant import Entrant
from rlgo.arena.ratings import elo
from rlgo.arena.results import Record as Games
from rlgo.experiments.comparisons import Comparison
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results
from rlgo.experiments.estimates import Estimate
from rlgo.experiments.studies import _go
from rlgo.search.base import Memory, Search
from rlgo.search.deep import DeepSearch
from rlgo.search.shapes import ShapesSearch
from rlgo.search.shapes_settings import DEFAULTS

_BOTH, _LONG, _SHORT = "both", "long-term", "short-term"
_DECAYS = [decay for decay in (1, 0.8, 0) if decay != DEFAULTS.decay]
_SEARCHES: dict[str, dict[str, Callable[..., Search]]] = {
    "shapes": {
        _BOTH: ShapesSearch,
        _LONG: partial(ShapesSearch, memory=Memory.LONG),
        _SHORT: partial(ShapesSearch, memory=Memory.SHORT),
        **{
            f"both, ψ = {decay}": partial(ShapesSearch, settings=replace(DEFAULTS, decay=decay))
            for decay in _DECAYS
        },
    },
    # Its short-term memory holds corrections to the network, and cannot play alone.
    "deep": {_BOTH: DeepSearch, _LONG: partial(DeepSearch, memory=Memory.LONG)},
}
_FLAT = "shapes", _LONG  # it learns nothing from simulations, so one rung serves for all


@dataclass(frozen=True)
class Scale:
    games: int  # a match
    rungs: Mapping[str, tuple[int, ...]]  # each player's simulations a move
    size: int = 9


FULL = Scale(100, {"shapes": (64, 256, 1024, 4096), "deep": (4, 16, 64, 256)})
QUICK = Scale(2, {"shapes": (32, 256), "deep": (4, 32)})


def _entrant(player: str, variant: str, simulations: int) -> Entrant:
    name = f"{player}, {variant}, {simulations}"
    return _go.entrant(name, _SEARCHES[player][variant], simulations)


def bout(
    seed: int, player: str, variant: str, simulations: int, rung: int, size: int, game: int
) -> Record:
    """One game against the same player with both memories and `rung` simulations."""
    a, b = _entrant(player, variant, simulations), _entrant(player, _BOTH, rung)
    return _go.play(a, b, Conditions(size, seed=seed), game)


def plan(quick: bool) -> Iterator[Job]:
    scale = QUICK if quick else FULL
    for player, rungs in scale.rungs.items():
        for variant in _SEARCHES[player]:
            own = rungs[:1] if (player, variant) == _FLAT else rungs
            steps = pairwise(rungs) if variant == _BOTH else zip(own, own, strict=True)
            for rung, simulations in steps:
                terms = {"player": player, "variant": variant, "simulations": simulations}
                for game in range(1, scale.games + 1):
                    yield Job(bout, {**terms, "rung": rung, "size": scale.size, "game": game})


def _lead(games: Games, base: Estimate) -> Estimate:
    """The rating of one who scores so against `base`. Independent errors add in squares."""
    # One more drawn game keeps the rating of a clean sweep finite.
    games = replace(games, draws=games.draws + 1)
    lead, low, high = map(elo, (games.score, *games.interval))
    value = base.value + lead
    below = math.hypot(lead - low, base.value - base.low)
    above = math.hypot(high - lead, base.high - base.value)
    return Estimate(value, value - below, value + above)


def ratings(results: Results, player: str) -> dict[str, dict[int, Estimate]]:
    """By variant and simulations. Zero is the lowest rung."""
    games = results.of(bout, player=player)
    rated = {_BOTH: {int(games["rung"].min()): Estimate(0, 0, 0)}}
    for variant, simulations, rung in games.distinct("variant", "simulations", "rung"):
        count = _go.tally(games.of(bout, variant=variant, simulations=simulations))
        rated.setdefault(variant, {})[simulations] = _lead(count.total, rated[_BOTH][rung])
    return rated


def _matches(results: Results) -> Iterator[tuple[Record, Results, Estimate]]:
    for (player,) in results.distinct("player"):
        rated, games = ratings(results, player), results.of(bout, player=player)
        for variant, simulations, rung in games.distinct("variant", "simulations", "rung"):
            terms = {"player": player, "variant": variant, "simulations": simulations, "rung": rung}
            yield terms, games.of(bout, **terms), rated[variant][simulations]


def table(results: Results) -> Iterator[Record]:
    for terms, games, rating in _matches(results):
        elos = {"elo": rating.value, "elo_low": rating.low, "elo_high": rating.high}
        yield _go.row(_go.tally(games), **terms, **elos)


def compare(results: Results) -> Iterator[Comparison]:
    for terms, games, rating in _matches(results):
        name = "{player}, {variant}, {simulations} simulations: Elo".format(**terms)
        won = _go.percent(_go.tally(games).total)
        match = (
            f"{won.value:.0f}% ({won.low:.0f} to {won.high:.0f}) against both at {terms['rung']}"
        )
        yield Comparison(name, rating, yardstick=match, places=0)


def milliseconds(results: Results, player: str, variant: str, simulations: int) -> float:
    """CPU time a move, over all the games that this entrant played on either side."""
    sides = {"a": results.of(bout, player=player, variant=variant, simulations=simulations)}
    if variant == _BOTH:
        sides["b"] = results.of(bout, player=player, rung=simulations)
    seconds = sum(games[f"{side}_cpu_seconds"].sum() for side, games in sides.items())
    return float(
        1000 * seconds / sum(games[f"{side}_moves"].sum() for side, games in sides.items())
    )


def _plot(
    panel: Panel, results: Results, player: str, place: Callable[[str, int], float], label: str
) -> None:
    """Each variant's ratings, at `place(variant, simulations)` along the axis called `label`."""
    rated = ratings(results, player)
    ticks = [place(_BOTH, rung) for rung in rated[_BOTH]]
    for index, (variant, points) in enumerate(rated.items()):
        estimates = list(points.values())
        values, errors = [each.value for each in estimates], _go.error_bars(estimates)
        places = [place(variant, count) for count in points]
        style = "o--" if "ψ" in variant else "o-"
        panel.errorbar(places, values, errors, fmt=style, elinewidth=0.8, label=variant)
        if (player, variant) == _FLAT:
            panel.hlines(values, places[0], ticks[-1], color=f"C{index}")
    panel.set(title=f"The {player} player", xscale="log", xlabel=label)
    panel.set_ylabel(f"Elo over both memories at {min(rated[_BOTH])} simulations")
    panel.set_xticks(ticks, [f"{tick:,.0f}" for tick in ticks])
    panel.minorticks_off()
    panel.legend(frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))


def draw(results: Results, panels: list[Panel]) -> None:
    def place(variant: str, simulations: int) -> float:
        """A little aside for each variant, so that the bars stand apart."""
        return simulations * 1.04 ** list(_SEARCHES["shapes"]).index(variant)

    for panel, player in zip(panels, _SEARCHES, strict=True):
        _plot(panel, results, player, place, "simulations a move")


def draw_by_time(results: Results, panels: list[Panel]) -> None:
    place = partial(milliseconds, results, "deep")
    _plot(panels[0], results, "deep", place, "CPU milliseconds a move")


_CHARTS = Chart(draw, columns=2, inches=(5.8, 4)), Chart(draw_by_time, inches=(5.8, 4), name="time")
EXPERIMENT = Experiment(plan, table, compare, _CHARTS)
