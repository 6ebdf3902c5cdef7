"""Where the generally good move loses, tracking finds the winning one (Figures 3.5 and 3.6)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rlgo.arena.results import Record as Games
from rlgo.board.game import Game
from rlgo.board.notation import BLACK, format_move, parse_move
from rlgo.experiments.comparisons import Comparison, at_least
from rlgo.experiments.design import Chart, Experiment, Job, Panel, Record, Results, repeat
from rlgo.experiments.studies import _go
from rlgo.player.life import points_of
from rlgo.review import diagram
from rlgo.search.base import Memory
from rlgo.search.shapes import ShapesSearch
from rlgo.search.shapes_settings import THESIS
from rlgo.training import shapes as training

_SIZE, _KOMI = 5, 0.5
_TRAINING_GAMES, _SIMULATIONS = 250_000, 10_000  # those of section 3.3


@dataclass(frozen=True)
class Dilemma:
    """Black is to play, and has one winning move."""

    features: str
    board: str
    usual: str
    winning: str
    if_usual: str
    if_winning: str

    def game(self) -> Game:
        stones, game = np.array(self.board.split()).reshape(_SIZE, _SIZE)[::-1], Game(_SIZE, _KOMI)
        game.set_up(points_of(stones == "X"), points_of(stones == "O"), to_move=BLACK)
        return game


DILEMMAS = {
    "centre": Dilemma(
        features="1×1",
        board="""
        . O . O .
        O O O O O
        X X . X O
        . X X X X
        . . X X X""",
        usual="C3",
        winning="A1",
        if_usual="C3 takes the centre, and White kills at A1",
        if_winning="A1 makes two eyes, and wins",
    ),
    "eyes": Dilemma(
        features="3×3",
        board="""
        . O . O .
        O O O O O
        . O X X O
        X X X X X
        . . . X .""",
        usual="B1",
        winning="A3",
        if_usual="B1 makes a needless eye, and White wins at A3",
        if_winning="A3 takes the last point, and wins",
    ),
}
_AGENTS = ("converging", "tracking")


def decide(seed: int, dilemma: str) -> Record:
    """Each agent's values and its choice among all legal moves, with no endgame logic to help."""
    game, rectangles = DILEMMAS[dilemma].game(), _go.FEATURE_SETS[DILEMMAS[dilemma].features]
    trainer = training.Trainer(_SIZE, replace(training.THESIS, rectangles=rectangles), _KOMI, seed)
    settings, weights = replace(THESIS, rectangles=rectangles), trainer.train(_TRAINING_GAMES)
    converging = ShapesSearch(memory=Memory.LONG, weights=weights, settings=settings)
    tracking = ShapesSearch(memory=Memory.SHORT, seed=seed, settings=settings)
    record: dict[str, object] = {}
    for agent, search in zip(_AGENTS, (converging, tracking), strict=True):
        search.set_position(game, BLACK, game.legal_moves(BLACK))
        search.run(_SIMULATIONS if search is tracking else 0)
        beliefs = search.beliefs()
        record[agent] = beliefs.long_term + beliefs.short_term
        record[f"{agent} plays"] = format_move(search.analysis().candidates[0].move)
    return record


def plan(quick: bool) -> Iterator[Job]:
    for name in DILEMMAS:
        yield from repeat(1 if quick else 10, decide, dilemma=name)


def table(results: Results) -> Iterator[Record]:
    for name in DILEMMAS:
        runs = results.of(decide, dilemma=name)
        for agent in _AGENTS:
            values = runs[agent].mean(axis=0)
            for point in points_of(np.isfinite(values)):
                move = format_move(point)
                labels = {"dilemma": name, "agent": agent, "move": move, "value": values[point]}
                choices = _choices(runs, agent, move)
                yield {**labels, "chosen": choices.wins, "runs": choices.games}


def _choices(runs: Results, agent: str, move: str) -> Games:
    chosen = runs[f"{agent} plays"] == move
    return Games(wins=int(chosen.sum()), losses=int((~chosen).sum()))


def compare(results: Results) -> Iterator[Comparison]:
    for name, dilemma in DILEMMAS.items():
        moves = {"the losing": dilemma.usual, "the winning": dilemma.winning}
        for agent, (kind, move) in zip(_AGENTS, moves.items(), strict=True):
            share = _go.percent(_choices(results.of(decide, dilemma=name), agent, move))
            quantity = f"{name}, {dilemma.features}: {agent} plays {kind} {move}, % of runs"
            yield Comparison(quantity, share, at_least(80), published="does", places=0)


def draw(results: Results, panels: list[Panel]) -> None:
    panels[0].figure.suptitle(
        "Black to play: each agent's value of each move, in %", fontweight="bold"
    )
    free = iter(panels)
    for name, dilemma in DILEMMAS.items():
        runs = results.of(decide, dilemma=name)
        stories = {dilemma.usual: dilemma.if_usual, dilemma.winning: dilemma.if_winning}
        for agent, memory in zip(_AGENTS, ("long", "short"), strict=True):
            panel, choices = next(free), runs[f"{agent} plays"].tolist()
            move = max(choices, key=choices.count)
            title = f"{agent.title()}: {memory}-term memory, {dilemma.features}"
            story = stories.get(move, f"{move} loses")
            caption = f"{story}\nChosen in {choices.count(move)} of {len(choices)} runs"
            diagram.draw_board(panel, dilemma.game().position, title, caption)
            diagram.draw_values(panel, runs[agent].mean(axis=0))
            diagram.ring(panel, parse_move(move, _SIZE))


EXPERIMENT = Experiment(plan, table, compare, [Chart(draw, columns=2, rows=2, inches=(4.2, 4.2))])
