"""A search with scripted opinions, whose simulations move a clock of its own."""

import numpy as np

from rlgo.board.notation import format_move
from rlgo.player.player import Player
from rlgo.search.base import Analysis, Beliefs, Candidate, Search
from rlgo.support.errors import RlgoError


class FakeSearch(Search):
    """`values` maps vertices to win rates. `ownership` is a grid, or a function of the search."""

    chunk = 1
    seconds_each = 0.001

    def __init__(self, ownership=None, values=None, win_rate=0.5, only_size=None):
        super().__init__(threads=1)
        self.ownership, self.values, self.win_rate = ownership, values or {}, win_rate
        self.only_size = only_size
        self.time = 0.0
        self.total = self.forgotten = 0

    def player(self, **limits):
        return Player(self, now=lambda: self.time, **limits)

    def check_size(self, size):
        if self.only_size not in (None, size):
            raise RlgoError("the weights are for another board")

    def forget(self):
        self.forgotten += 1

    def set_position(self, game, colour, moves):
        assert moves
        assert all(game.is_legal(colour, move) for move in moves)
        self.position, self.colour, self.moves = game.position, colour, list(moves)
        self.simulations = 0

    def analysis(self):
        rates = {move: self.values.get(format_move(move), self.win_rate) for move in self.moves}
        candidates = tuple(
            Candidate(move, self.simulations, rate, rate - 0.1, 1.5, 1 / len(rates), (move, None))
            for move, rate in sorted(rates.items(), key=lambda pair: -pair[1])
        )
        ownership = self.ownership(self) if callable(self.ownership) else self.ownership
        if ownership is None:
            ownership = np.zeros((self.position.size,) * 2, np.float32)
        best = candidates[0]
        return Analysis(self.colour, self.simulations, best.win_rate, 1.5, candidates, ownership)

    def beliefs(self):
        long_term = np.full((self.position.size,) * 2, np.nan, np.float32)
        for candidate in self.analysis().candidates:
            if candidate.move:
                long_term[candidate.move] = candidate.win_rate
        return Beliefs(long_term, long_term / 10)

    def _simulate(self, thread, count):
        self.simulations += count
        self.total += count
        self.time += count * self.seconds_each
