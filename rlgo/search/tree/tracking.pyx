"""Learns, while the tree grows, where the network misjudges this game.

A position's value is tanh(the network's logit + w·x), which is the thesis's sum of two memories
(Koop 2008, section 3.4). x holds the located shapes over the last move, by side to move. So what
the search finds out about a move in one line carries over to every other line that has it. With
every shape on the board, all values would drift together, and old nodes would no longer compare
with new ones.
"""

cimport cython
from libc.math cimport sqrt, tanhf

from rlgo.board.board cimport WHITE, Position
from rlgo.features.shapes cimport shapes_covering
from rlgo.memory.short_term cimport nudge_weights, sum_weights
from rlgo.search.tree.nodes cimport NODE_FEATURES
from rlgo.support.random cimport scramble


@cython.final
cdef class Tracker:
    def __cinit__(self, int size, rectangles, float step_size, double megabytes):
        if sum([height * width for height, width in rectangles]) > NODE_FEATURES:
            raise ValueError(f"a node has room for {NODE_FEATURES} shapes over its move")
        self.size = size
        self.shapes = Shapes(size, rectangles) if rectangles else None
        wanted = 2 * len(self.shapes) if self.shapes else 1
        self.slots = max(1, min(wanted, int(megabytes * 1e6 / sizeof(float))))
        self.is_hashed = self.slots < wanted
        self.memory = ShortTermMemory(self.slots)
        self.step_size = step_size

    cdef int features(self, const Board* board, int* features) noexcept nogil:
        if self.shapes is None:
            return 0
        cdef int i, count = shapes_covering(&self.shapes.layout, board, board.last, features)
        if board.to_move == WHITE:
            for i in range(count):
                features[i] += self.shapes.layout.feature_count
        if self.is_hashed:
            for i in range(count):
                features[i] = scramble(features[i]) % self.slots
        return count

    cdef float value(self, const Node* node) noexcept nogil:
        return tanhf(
            node.own_logit + sum_weights(self.memory.weights, node.features, node.feature_count)
        )

    cdef void learn(self, const Node* node, float error, double samples) noexcept nogil:
        # A node learns on every visit, from a mean that changes ever less. Without the root of
        # `samples`, the few most visited nodes would drown out all the others.
        if node.feature_count:
            nudge_weights(
                self.memory.weights,
                node.features,
                node.feature_count,
                self.step_size * error / (node.feature_count * sqrt(samples)),
            )

    def correction(self, Position position not None):
        cdef int features[NODE_FEATURES]
        if position.board.size != self.size:
            raise ValueError("the position is of another size")
        return sum_weights(self.memory.weights, features, self.features(&position.board, features))
