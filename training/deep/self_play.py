"""Plays many games at once, so that every call of the network gets a full batch."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlgo.board.board import Position
from rlgo.board.game import Game
from rlgo.board.notation import Colour
from rlgo.memory.network import Evaluator
from rlgo.search.tree.batch import Batch
from rlgo.search.tree.cache import Cache
from rlgo.search.tree.gumbel import MOST_POSITIONS, GumbelSearch
from rlgo.search.tree.settings import TreeSettings
from rlgo.search.tree.tree import Tree


@dataclass(frozen=True)
class Effort:
    simulations: int = 32
    sampled_share: float = 0.25
    """Of the moves after the opening; the rest are the search's best. Slips vary the games, but
    with too many a result says little about the positions before it."""
    decided_value: float = 0.95
    """Past this the winner is known, and the game goes on only to find who owns what."""
    settled_ownership: float = 0.94
    """Past this mean certainty the borders are drawn, and the game goes on only to fill them."""
    hurried_share: float = 5 / 6
    """Of the moves of a decided or settled game. They get few simulations and are not kept."""
    hurried_simulations: int = 4
    moves_a_point: int = 3
    """A game that lasts longer is counted as it stands."""


class Decision(NamedTuple):
    position: Position
    policy: NDArray[np.float32] | None  # the search's, unless the move was hurried
    value: float  # for Black


class Side:
    """One network, with the batch and the cache that all its games share."""

    def __init__(self, evaluator: Evaluator, size: int, games: int) -> None:
        self.evaluator = evaluator
        self.batch = Batch(size, games * MOST_POSITIONS)
        # Each move starts a new tree. The cache carries the last move's evaluations over.
        self.cache = Cache(size, megabytes=games * size**2 / 400)
        self.evaluations = 0

    def evaluate(self) -> None:
        self.evaluations += len(self.batch.evaluate(self.evaluator))


def play_out(
    games: Sequence[Game],
    sides: Sequence[Mapping[Colour, Side]],
    effort: Effort,
    rng: np.random.Generator,
) -> list[list[Decision]]:
    """Play each game to its end between its own `sides`, and return what was decided in each."""
    records: list[list[Decision]] = [[] for _ in games]
    playing = [
        _play(game, pair, record, effort, rng)
        for game, pair, record in zip(games, sides, records, strict=True)
    ]
    networks = {side for pair in sides for side in pair.values()}
    while playing:
        # Every game takes its answers before any puts new questions into the same batch.
        playing = [game for game in playing if next(game, False)]
        for side in networks:
            side.evaluate()
        for game in playing:
            next(game)
        for side in networks:
            side.batch.clear()
    return records


def _play(
    game: Game,
    sides: Mapping[Colour, Side],
    record: list[Decision],
    effort: Effort,
    rng: np.random.Generator,
) -> Generator[bool]:
    """Pauses when it has put positions in a batch, and again when it has taken the answers."""
    # Hundreds of games are played at once, and searches this short meet few nodes and shapes.
    settings = TreeSettings(
        tree_megabytes=effort.simulations / 250,
        short_term_megabytes=effort.simulations * game.size**2 / 20_000,
    )
    searches = {}
    for side in dict.fromkeys(sides.values()):
        tree = Tree(side.cache, settings, int(rng.integers(2**63)))
        tree.start(game.positions, game.area_komi)
        searches[side] = tree, GumbelSearch(tree, int(rng.integers(2**63)))

    is_dull = False
    while not game.is_over and len(record) < effort.moves_a_point * game.size**2:
        colour = game.to_move
        side = sides[colour]
        tree, search = searches[side]
        hurried = is_dull and rng.random() < effort.hurried_share
        samples = len(record) < game.size or (not is_dull and rng.random() < effort.sampled_share)
        search.begin(effort.hurried_simulations if hurried else effort.simulations, samples)
        while search.gather(side.batch):
            yield True
            search.absorb(side.batch)
            yield True
        move, policy, value = search.conclude()
        record.append(Decision(game.position, None if hurried else policy, value))
        is_dull = abs(value) > effort.decided_value or tree.certainty() > effort.settled_ownership
        game.play(colour, move)
        for tree, _ in searches.values():
            tree.advance(game.position)
