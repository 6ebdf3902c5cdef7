"""The root's schedule in self-play: Gumbel sampling and sequential halving (Danihelka et al. 2022).

It improves on the network's policy with only a few dozen simulations, where PUCT's visit counts
would say almost nothing. Below the root, the search is the same as in play.
"""

cimport cython
from libc.math cimport INFINITY, ceil, exp, log, log2
from libc.stdint cimport uint64_t

from rlgo.board.board cimport MAX_AREA, sign_of, to_move
from rlgo.search.tree.batch cimport Batch, place_of
from rlgo.search.tree.nodes cimport Edge, Node, edge_point, edge_prior, line_up_edge
from rlgo.search.tree.tree cimport Tree
from rlgo.support.random cimport random_fraction

import numpy as np

cdef enum:
    MOST_MOVES = 8  # drawn at the root

MOST_POSITIONS = MOST_MOVES

# Utilities are multiplied by at least LEAST_SCALE before they are added to the logits. An untaught
# network's values hardly differ, so its policy would stay flat for thousands of games. The scale
# therefore grows until the best and worst moves are LEAST_RANGE apart, up to a limit.
cdef double LEAST_SCALE = 16, LEAST_RANGE = 6, LEAST_SPREAD = 0.05

cdef struct Contender:
    Node* node
    double merit  # its logit, and its Gumbel noise if the move is to be sampled


@cython.final
cdef class GumbelSearch:
    cdef Tree tree
    cdef uint64_t random
    cdef Contender contenders[MOST_MOVES]
    cdef int count  # of contenders still in; 0 until they are drawn
    cdef int simulations_left, rounds_left
    cdef bint samples
    cdef int start, stop  # its slots in the batch

    def __cinit__(self, Tree tree not None, uint64_t seed):
        self.tree, self.random = tree, seed

    def begin(self, int simulations, bint samples):
        self.tree.uproot()
        self.simulations_left, self.samples = simulations, samples
        self.count = self.rounds_left = self.start = self.stop = 0

    def gather(self, Batch batch not None):
        cdef Node* leaf
        cdef int i
        if batch.size != self.tree.size or batch.capacity - batch.count < MOST_MOVES:
            raise ValueError("the batch has no room for this search")
        self.start = batch.count
        # Each contender has a subtree to itself, so no descent of a round blocks another.
        while batch.count == self.start:
            if not self.tree.root.visits:
                self.tree.descend(batch, NULL, &leaf)
            elif self.plan_round():
                for i in range(self.count):
                    self.tree.descend(batch, self.contenders[i].node, &leaf)
            else:
                break
        self.stop = batch.count
        return self.stop > self.start

    def absorb(self, Batch batch not None):
        self.tree.absorb(batch, self.start, self.stop)
        self.start = self.stop

    cdef bint plan_round(self) noexcept:
        """Whether there is another round of one simulation for each contender."""
        if not self.rounds_left:
            if self.count:
                self.rank()
                self.count = (self.count + 1) // 2 if self.simulations_left > 1 else 1
                if self.count == 1:
                    return False
            else:
                self.draw()
            self.rounds_left = max(
                1, self.simulations_left // (self.count * <int>ceil(log2(max(2, self.count))))
            ) if self.count > 1 else 1
        self.rounds_left -= 1
        self.simulations_left -= self.count
        return True

    cdef void draw(self) noexcept:
        """Draw moves from the policy without replacement: those of highest logit plus noise."""
        cdef Node* root = self.tree.root
        cdef Edge* edges = root.edges
        cdef double merits[MAX_AREA + 1]
        cdef int i, drawn, best, legal = 0
        self.tree.centre = root.lead
        for i in range(root.edge_count):
            if not self.tree.repeats(root, &self.tree.board, edge_point(edges[i])):
                edges[legal] = edges[i]
                merits[legal] = log(edge_prior(edges[i]) / -log(random_fraction(&self.random)))
                legal += 1
        self.count = max(1, min(legal, <int>MOST_MOVES, self.simulations_left))
        for drawn in range(self.count):
            best = drawn
            for i in range(drawn, legal):
                if merits[i] > merits[best]:
                    best = i
            edges[drawn], edges[best] = edges[best], edges[drawn]
            merits[drawn], merits[best] = merits[best], merits[drawn]
            if not self.samples:
                merits[drawn] = log(edge_prior(edges[drawn]))
            root.edge_count = drawn + 1  # or the tree would line up its own choice next
            self.contenders[drawn] = Contender(self.tree.open_edge(root), merits[drawn])
        root.edge_count = legal
        line_up_edge(root)

    cdef double scale(self) noexcept:
        """What to multiply Black's utility by, to add it to the mover's logits."""
        cdef double low = INFINITY, high = -INFINITY
        cdef Node* child = self.tree.root.first_child
        while child:
            low = min(low, self.tree.utility(child))
            high = max(high, self.tree.utility(child))
            child = child.next_sibling
        return sign_of(self.tree.root.to_move) * max(
            LEAST_SCALE, LEAST_RANGE / max(high - low, LEAST_SPREAD)
        )

    cdef void rank(self) noexcept:
        cdef double scale = self.scale()
        cdef Contender* contenders = self.contenders
        cdef int i, j
        for i in range(self.count):
            for j in range(i + 1, self.count):
                if contenders[j].merit - contenders[i].merit > scale * (
                    self.tree.utility(contenders[i].node) - self.tree.utility(contenders[j].node)
                ):
                    contenders[i], contenders[j] = contenders[j], contenders[i]

    def conclude(self):
        if self.count != 1 or self.rounds_left or self.tree.root.pending:
            raise ValueError("the search has not finished")
        cdef Node* root = self.tree.root
        cdef int i, size = self.tree.size
        cdef double scale = self.scale(), tried = 0, utility = 0, value = 0, weight, total = 0

        # An unvisited move is taken to be as good as a visited one drawn from the policy.
        cdef Node* child = root.first_child
        while child:
            tried += child.prior
            utility += child.prior * self.tree.utility(child)
            value += child.prior * child.value
            child = child.next_sibling
        utility /= tried
        value /= tried

        policy = np.zeros(size * size + 1, np.float32)
        cdef float[::1] shares = policy
        for i in range(root.child_count, root.edge_count):
            weight = shares[place_of(edge_point(root.edges[i]), size)] = edge_prior(root.edges[i])
            total += weight
        value *= total
        child = root.first_child
        while child:
            weight = child.prior * exp(scale * (self.tree.utility(child) - utility))
            shares[place_of(child.point, size)] = weight
            value += weight * child.value
            total += weight
            child = child.next_sibling
        for i in range(size * size + 1):
            shares[i] /= total
        return to_move(self.contenders[0].node.point), policy, value / total
