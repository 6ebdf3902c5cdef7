"""Where self-play games begin: the mix of sizes, komis, handicaps and odd openings."""

from dataclasses import dataclass

import numpy as np

from rlgo.board.game import MAX_SIZE, MIN_SIZE, Game
from rlgo.board.notation import BLACK
from rlgo.board.rules import rules_named
from rlgo.memory.network import Evaluator
from rlgo.search.tree.batch import Batch, split_answers

SIZE_SHARES = dict.fromkeys(range(MIN_SIZE, MAX_SIZE + 1), 0.003) | {
    5: 0.02,
    7: 0.04,
    9: 0.52,
    11: 0.03,
    13: 0.13,
    19: 0.22,
}
"""Of the time. What is learned on 9×9 is cheap, and most of it holds on larger boards."""


@dataclass(frozen=True)
class Variety:
    handicap: float = 0.08
    """The share of games that begin with extra black stones."""
    random_opening: float = 0.25
    """The share that begin with random moves, which reach positions that the policy avoids."""
    usual_komis: tuple[float, ...] = (7.5, 7.5, 7.0, 6.5)
    fair_komi: float = 0.3
    """The share of plain games with a komi near the predicted lead. Close games teach most."""
    fair_komi_after_odd_start: float = 0.7
    wild_komi: float = 0.08
    """The share with a komi far from usual."""


def starting_games(
    size: int, count: int, evaluator: Evaluator, rng: np.random.Generator, variety: Variety
) -> list[Game]:
    games = [_opening(size, rng, variety) for _ in range(count)]
    batch = Batch(size, count)
    for game in games:
        batch.put(game.position, game.komi)
    _, leads = split_answers(batch.evaluate(evaluator))
    for game, lead in zip(games, leads, strict=True):
        is_odd = bool(game.position.stones().any()) or size < 7
        if rng.random() < (variety.fair_komi_after_odd_start if is_odd else variety.fair_komi):
            game.komi = round(2 * rng.normal(lead, size / 4)) / 2
        elif rng.random() < variety.wild_komi:
            game.komi = round(2 * rng.normal(0, 1.5 * size)) / 2
    return games


def _opening(size: int, rng: np.random.Generator, variety: Variety) -> Game:
    game = Game(size, rng.choice(variety.usual_komis), rules_named("tromp-taylor"))
    inside = [point for point in game.points() if min(point) >= 2 and max(point) < size - 2]
    if size >= 7 and rng.random() < variety.handicap:
        game.komi = 0.5
        for i in rng.choice(len(inside), rng.integers(2, size // 2 + 1), replace=False):
            game.play(BLACK, inside[i])
    elif rng.random() < variety.random_opening:
        for row, column in rng.integers(size, size=(rng.integers(1, size), 2)).tolist():
            if game.is_legal(game.to_move, (row, column)):
                game.play(game.to_move, (row, column))
    return game
