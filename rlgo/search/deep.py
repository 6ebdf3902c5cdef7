"""The deep player's search: a tree over the network, with a short-term memory of its errors."""

import dataclasses
import math
from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rlgo.board.board import Position
from rlgo.board.game import Game
from rlgo.board.notation import Colour, Move
from rlgo.board.rules import Ko
from rlgo.features.planes import SYMMETRY_COUNT
from rlgo.memory.network import SHIPPED, Evaluator, load_network
from rlgo.search.base import Analysis, Beliefs, Candidate, Memory, Search
from rlgo.search.tree.batch import Batch, split_answers
from rlgo.search.tree.branch import Branch
from rlgo.search.tree.cache import Cache
from rlgo.search.tree.settings import TreeSettings
from rlgo.search.tree.tree import Tree
from rlgo.support.errors import RlgoError

# At most, in one call of the network. More is hardly faster, and makes a worse search.
_BATCH_POSITIONS, _BATCH_POINTS = 32, 16 * 81


class DeepSearch(Search):
    luck = 0.1  # unlike simulated games, a tree does not count on the opponent's blunders
    verdict_chunks = 8  # the network's ownership needs little averaging

    def __init__(
        self,
        *,
        memory: Memory = Memory.BOTH,
        weights: Path | None = None,
        threads: int = 1,
        seed: int = 0,
        settings: TreeSettings | None = None,
        evaluator: Evaluator | None = None,
    ) -> None:
        """An `evaluator` takes the place of the network in `weights`."""
        if memory is Memory.SHORT:
            raise RlgoError("the deep player cannot do without its long-term memory")
        super().__init__(threads)
        self.settings = settings or TreeSettings()
        if memory is Memory.LONG:
            self.settings = dataclasses.replace(self.settings, rectangles=())
        self.evaluator = evaluator or load_network(weights or SHIPPED)
        self._rng = np.random.default_rng(seed)
        self._resize(9)

    def check_size(self, size: int) -> None:
        """One network serves every size."""

    def forget(self) -> None:
        self.tree.tracker.memory.clear()
        self._cache.clear()
        self._line: list[tuple[int, int]] = []

    def _resize(self, size: int) -> None:
        self.chunk = min(_BATCH_POSITIONS, _BATCH_POINTS // size**2)
        self._batches = [Batch(size, self.chunk) for _ in range(self.threads)]
        self._cache = Cache(size, self.settings.cache_megabytes)
        self.tree = Tree(self._cache, self.settings, int(self._rng.integers(2**63)))
        self._line = []

    def set_position(self, game: Game, colour: Colour, moves: Collection[Move]) -> None:
        if game.size != self.tree.size:
            self._resize(game.size)
        positions = game.positions
        if colour != game.to_move:
            positions.append(game.position.with_turn(colour))
        # Under territory scoring the side to move plays one stone more as often as not.
        komi = game.area_komi + (colour.sign / 2 if game.rules.counts_territory else 0)
        # Under simple ko too, the search has no use for going round in circles.
        situational = game.rules.ko is not Ko.POSITIONAL

        line, known = [(p.hash, p.to_move) for p in positions], len(self._line)
        if not known or line[:known] != self._line or self._terms != (komi, situational):
            self.tree.start(positions, komi, situational)
        else:
            for position in positions[known:]:
                self.tree.advance(position)
        self._line, self._position = line, positions[-1]
        self._terms: tuple[float, bool] = komi, situational
        # A root that has been searched gains less from more symmetries than they cost. A new one
        # gets no more than a batch, or a hurried move on a large board would be slow.
        symmetries = 1 if self.tree.branches() else min(SYMMETRY_COUNT, self.chunk)
        self.tree.open_root(self._answer(self._position, symmetries), moves)

    def _answer(self, position: Position, symmetries: int) -> NDArray[np.float32]:
        """The network's mean answer over several symmetries, which is better than any one."""
        batch = self._batches[0]
        try:
            for symmetry in range(symmetries):
                batch.put(position, self._terms[0], symmetry)
            return np.asarray(batch.evaluate(self.evaluator).mean(0))
        finally:
            batch.clear()

    def _simulate(self, thread: int, count: int) -> None:
        self.tree.simulate(self._batches[thread], self.evaluator, count)

    def analysis(self) -> Analysis:
        root, branches = self.tree.summary(), self._ranked()
        if not branches:
            move, prior = max(self.tree.priors().items(), key=lambda item: item[1])
            branches = [root._replace(variation=(move,), visits=0, prior=prior)]
        candidates = tuple(
            Candidate(
                move=branch.variation[0],
                visits=branch.visits,
                win_rate=_win_rate(branch.value),
                lower_bound=max(0, _win_rate(branch.value - self._doubt(branch))),
                score=branch.score,
                prior=branch.prior,
                variation=branch.variation,
            )
            for branch in branches
        )
        colour = Colour(self._position.to_move)
        value = _win_rate(root.value)
        return Analysis(
            colour, root.visits - 1, value, root.score, candidates, self.tree.ownership()
        )

    def _ranked(self) -> list[Branch]:
        """The move to play, and then the others by their visits."""
        branches = sorted(self.tree.branches(), key=lambda b: (b.visits, b.utility), reverse=True)
        if branches:
            least = self.settings.least_visits * branches[0].visits
            known = [branch for branch in branches if branch.visits >= least]
            best = max(known, key=lambda branch: branch.utility - self._doubt(branch))
            branches.sort(key=lambda branch: branch is not best)
        return branches

    def _doubt(self, branch: Branch) -> float:
        # A few values that agree by chance must not pass for certainty.
        visits = max(1, branch.visits)
        return self.settings.caution * math.sqrt((branch.variance + 0.1 / visits) / visits)

    def beliefs(self) -> Beliefs:
        size, colour = self.tree.size, Colour(self._position.to_move)
        logits, corrections = np.full((2, size, size), np.nan, np.float32)
        for move in filter(None, self.tree.priors()):
            after = self._position.after(colour, move)
            logits[move], _ = split_answers(self._answer(after, symmetries=2))
            corrections[move] = self.tree.tracker.correction(after)
        long_term = (1 + np.tanh(colour.sign * logits)) / 2
        both = (1 + np.tanh(colour.sign * (logits + corrections))) / 2
        return Beliefs(long_term, both - long_term)


def _win_rate(value: float) -> float:
    return (1 + value) / 2
