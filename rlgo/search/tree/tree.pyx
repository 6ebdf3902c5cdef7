"""PUCT search (Silver et al. 2017) that hands batches of positions to an evaluator."""

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock
)
from libc.math cimport INFINITY, fabsf, sqrtf
from libc.stdint cimport int8_t

from rlgo.board.board cimport (
    PASS, POINTS, WHITE, Position, board_area, board_copy, board_hash_after, board_play, opponent,
    point_at, sign_of, to_move, to_point
)
from rlgo.features.planes cimport SYMMETRIES
from rlgo.search.tree.batch cimport (
    AREA_LEAD, LOGIT, OWNERSHIP, Request, answer_length, place_of, priors_in
)
from rlgo.search.tree.cache cimport cache_key
from rlgo.search.tree.nodes cimport edge_point, edge_prior, line_up_edge, make_edge
from rlgo.support.random cimport random_below

import numpy as np

from rlgo.search.tree.branch import Branch

cdef enum:
    MOST_BLOCKED = 4  # descents in one batch, before it goes to the network as it is
    OWNERSHIP_SPAN = 1000  # evaluations; older ones fade, as the search changes its mind
    LONGEST_VARIATION = 20


@cython.final
cdef class Tree:
    def __cinit__(self, Cache cache not None, settings, uint64_t seed):
        self.size, self.cache, self.random = cache.size, cache, seed
        settings = settings.for_size(self.size)
        self.pool = Pool(self.size, settings.tree_megabytes)
        self.tracker = Tracker(
            self.size, settings.rectangles, settings.step_size, settings.short_term_megabytes
        )
        self.exploration = settings.exploration
        self.first_play_penalty = settings.first_play_penalty
        self.score_share = settings.score_share
        self.virtual_loss = settings.virtual_loss
        self.history = np.empty(64, np.uint64)
        self.lock = PyThread_allocate_lock()
        self.start([Position(np.zeros((self.size, self.size)))], 0)

    def __dealloc__(self):
        if self.lock:
            PyThread_free_lock(self.lock)

    # Following the game

    def start(self, positions, double komi, bint situational=False):
        self.komi, self.situational, self.history_count = komi, situational, 0
        self.uproot()
        for position in positions:
            self.advance(position)

    def advance(self, Position position not None):
        if position.board.size != self.size:
            raise ValueError("the position is of another size")
        board_copy(&self.board, &position.board)
        cdef uint64_t key = self.key_of(self.board.hash, self.board.to_move)
        if self.history_count == self.history.shape[0]:
            self.history = np.resize(self.history, 2 * self.history_count)
        self.history[self.history_count] = key
        self.history_count += 1

        cdef Node** link = &self.root.first_child
        while link[0] and link[0].point != self.board.last:
            link = &link[0].next_sibling
        cdef Node* kept = link[0]
        if kept and kept.key == key and kept.to_move == self.board.to_move and not kept.is_final:
            link[0] = kept.next_sibling
            self.pool.release(self.root)
            self.root = kept
            kept.parent = kept.next_sibling = NULL
            self.root_is_given = False
        else:
            self.uproot()

    cdef void uproot(self) noexcept nogil:
        if self.root:
            self.pool.release(self.root)
        self.root = self.pool.take()
        self.root.to_move = self.board.to_move
        self.root_is_given = False
        self.ownership_count = 0

    def open_root(self, const float[::1] answer, moves):
        if answer.shape[0] != answer_length(self.size):
            raise ValueError("the answer is for another size")
        cdef Node* root = self.root
        cdef const float* priors = priors_in(&answer[0], self.size)
        cdef int point
        fresh = {}
        for move in moves:
            point = to_point(move, self.size)
            # The rules may allow a move that the network was never asked about.
            fresh[point] = max(1e-6, priors[place_of(point, self.size)])
            if point != PASS and self.board.colour[point]:
                raise ValueError(f"{move} is not an empty point")
        if not fresh:
            raise ValueError("the search needs a move to choose")
        cdef float total = sum(fresh.values())

        self.root_is_given = True
        root.own_logit, root.own_lead = answer[LOGIT], answer[AREA_LEAD]
        root.feature_count = self.tracker.features(&self.board, root.features)
        root.visits, root.child_count = 1, 0
        cdef Node** link = &root.first_child
        cdef Node* child
        while link[0]:
            child = link[0]
            if child.point in fresh:
                child.prior = fresh.pop(child.point) / total
                root.edges[root.child_count] = make_edge(child.prior, child.point)
                root.child_count += 1
                root.visits += child.visits
                link = &child.next_sibling
            else:
                link[0] = child.next_sibling
                self.pool.release(child)
        root.edge_count = root.child_count
        for point, prior in fresh.items():
            root.edges[root.edge_count] = make_edge(prior / total, point)
            root.edge_count += 1
        line_up_edge(root)
        self.refresh(root)
        self.centre = root.lead
        self.ownership_count = 0
        note_ownership(self, &answer[0])

    cdef uint64_t key_of(self, uint64_t stones, int mover) noexcept nogil:
        return ~stones if self.situational and mover == WHITE else stones

    cdef bint repeats(self, const Node* node, const Board* board, int point) noexcept nogil:
        if point == PASS:
            return False
        cdef uint64_t key = self.key_of(
            board_hash_after(board, point, board.to_move), opponent(board.to_move)
        )
        cdef int i
        cdef bint seen = False
        for i in range(self.history_count):
            seen |= self.history[i] == key
        while node.parent:
            seen |= node.key == key
            node = node.parent
        return seen

    # One simulation: select down to a leaf, expand it, and back up

    cdef float utility(self, const Node* node) noexcept nogil:
        cdef float gain = (node.lead - self.centre) / self.size
        return (1 - self.score_share) * node.value + self.score_share * gain / (1 + fabsf(gain))

    cdef Node* select(self, Node* node, const Board* board) noexcept nogil:
        cdef float sign = sign_of(node.to_move), own = sign * self.utility(node)
        cdef float bonus = self.exploration * sqrtf(node.visits + node.pending - 1)
        cdef float tried = 0, highest = -INFINITY, visits, merit
        cdef Node* best = NULL
        cdef Node* child = node.first_child
        while child:
            visits = child.visits + child.pending
            merit = sign * self.utility(child) if child.visits else own
            merit += bonus * child.prior / (1 + visits)
            if child.pending:
                merit -= self.virtual_loss * child.pending / visits
            if merit > highest or not best:
                best, highest = child, merit
            tried += child.prior
            child = child.next_sibling

        own -= self.first_play_penalty * sqrtf(tried)
        while node.child_count < node.edge_count:
            if best and own + bonus * edge_prior(node.edges[node.child_count]) <= highest:
                break
            if (node == self.root and self.root_is_given) or not self.repeats(
                node, board, edge_point(node.edges[node.child_count])
            ):
                return self.open_edge(node)
            node.edge_count -= 1
            node.edges[node.child_count] = node.edges[node.edge_count]
            line_up_edge(node)
        return best

    cdef Node* open_edge(self, Node* node) noexcept nogil:
        cdef Node* child = self.pool.take()
        child.point = edge_point(node.edges[node.child_count])
        child.prior = edge_prior(node.edges[node.child_count])
        child.to_move = opponent(node.to_move)
        child.parent, child.next_sibling = node, node.first_child
        node.first_child = child
        node.child_count += 1
        line_up_edge(node)
        return child

    cdef Outcome descend(self, Batch batch, Node* via, Node** leaf) noexcept nogil:
        cdef Board board
        cdef Request request
        cdef int8_t owners[POINTS]
        cdef const float* answer
        cdef Node* node = self.root
        cdef Outcome outcome = FINISHED
        board_copy(&board, &self.board)

        PyThread_acquire_lock(self.lock, WAIT_LOCK)
        if self.pool.used == self.pool.capacity:
            self.pool.make_room(node)
        node.pending += 1
        while node.visits and not node.is_final and self.pool.used < self.pool.capacity:
            node = via if via else self.select(node, &board)
            via = NULL
            node.pending += 1
            board_play(&board, node.point)
        leaf[0] = node

        if node.is_final:
            self.back_up(node)
        elif node.visits or node.pending > 1:
            outcome = BLOCKED
        elif board.passes >= 2 and node.parent:
            node.is_final = True
            node.lead = board_area(&board, owners)
            node.value = (node.lead > self.komi) - (node.lead < self.komi)
            node.value_square = node.value * node.value
            self.back_up(node)
        else:
            node.key = self.key_of(board.hash, board.to_move)
            node.feature_count = self.tracker.features(&board, node.features)
            request = Request(
                cache_key(&board, self.komi), node, random_below(&self.random, SYMMETRIES), 0
            )
            answer = self.cache.find(request.key)
            if answer:
                self.expand(node, answer)
            else:
                outcome = QUEUED
        PyThread_release_lock(self.lock)

        if outcome == QUEUED:
            batch.add(&board, self.komi, request)
        return outcome

    cdef void withdraw(self, Node* leaf) noexcept nogil:
        PyThread_acquire_lock(self.lock, WAIT_LOCK)
        while leaf:
            leaf.pending -= 1
            leaf = leaf.parent
        PyThread_release_lock(self.lock)

    cdef void expand(self, Node* node, const float* answer) noexcept nogil:
        cdef const float* priors = priors_in(answer, self.size)
        cdef int row, column, count = 0
        for row in range(self.size):
            for column in range(self.size):
                node.edges[count] = make_edge(priors[0], point_at(row, column))
                count += priors[0] > 0
                priors += 1
        node.edges[count] = make_edge(priors[0], PASS)
        node.edge_count = count + 1
        line_up_edge(node)
        node.own_logit, node.own_lead = answer[LOGIT], answer[AREA_LEAD]
        note_ownership(self, answer)
        self.back_up(node)

    cdef void back_up(self, Node* leaf) noexcept nogil:
        while leaf:
            leaf.pending -= 1
            leaf.visits += 1
            if not leaf.is_final:
                self.refresh(leaf)
            leaf = leaf.parent

    cdef void refresh(self, Node* node) noexcept nogil:
        """Means are recomputed, not accumulated, so that what tracking learns reaches old nodes."""
        cdef double value = 0, square = 0, lead = 0, below = 0, weight
        cdef Node* child = node.first_child
        while child:
            weight = child.visits
            below += weight
            value += weight * child.value
            square += weight * child.value_square
            lead += weight * child.lead
            child = child.next_sibling
        cdef float own = self.tracker.value(node)
        if below:
            self.tracker.learn(node, value / below - own, below)
        weight = node.visits - below
        node.value = (value + weight * own) / node.visits
        node.value_square = (square + weight * own * own) / node.visits
        node.lead = (lead + weight * node.own_lead) / node.visits

    # Many simulations, a batch at a time

    def simulate(self, Batch batch not None, evaluator, int simulations):
        cdef int slot
        if batch.size != self.size or batch.count:
            raise ValueError("the batch must be empty, and of the tree's size")
        while simulations > 0:
            with nogil:
                simulations -= self.gather(batch, simulations)
            try:
                batch.evaluate(evaluator)
            except BaseException:
                for slot in range(batch.count):
                    self.withdraw(<Node*>batch.requests[slot].node)
                raise
            else:
                with nogil:
                    self.absorb(batch, 0, batch.count)
            finally:
                batch.count = 0

    cdef int gather(self, Batch batch, int simulations) noexcept nogil:
        # A blocked descent keeps its virtual loss until the batch is full, to turn the next aside.
        cdef Node* blocked[MOST_BLOCKED]
        cdef int i, started = 0, blocked_count = 0
        # A small tree has few lines worth a look, so its batches are kept small too.
        cdef float room = min(batch.capacity, 2 + 0.25 * sqrtf(self.root.visits))
        while started < simulations and batch.count < room and blocked_count < MOST_BLOCKED:
            if self.descend(batch, NULL, &blocked[blocked_count]) == BLOCKED:
                blocked_count += 1
            else:
                started += 1
        for i in range(blocked_count):
            self.withdraw(blocked[i])
        return started

    cdef void absorb(self, Batch batch, int start, int stop) noexcept nogil:
        cdef int slot
        PyThread_acquire_lock(self.lock, WAIT_LOCK)
        for slot in range(start, stop):
            self.cache.store(batch.requests[slot].key, &batch.answers[slot, 0])
            self.expand(<Node*>batch.requests[slot].node, &batch.answers[slot, 0])
        self.evaluations += stop - start
        PyThread_release_lock(self.lock)

    # What the search found

    def summary(self):
        return report(self, self.root, [])

    def branches(self):
        cdef Node* child = self.root.first_child
        found = []
        while child:
            if child.visits:
                found.append(report(self, child, variation(child)))
            child = child.next_sibling
        return found

    def priors(self):
        return {
            to_move(edge_point(self.root.edges[i])): edge_prior(self.root.edges[i])
            for i in range(self.root.edge_count)
        }

    def certainty(self):
        cdef int i, area = self.size * self.size
        cdef float total = 0
        for i in range(area):
            total += fabsf(self.ownership_mean[i])
        return total / area

    def ownership(self):
        return np.array(<float[:self.size, :self.size]> &self.ownership_mean[0])


cdef void note_ownership(Tree tree, const float* answer) noexcept nogil:
    # Final positions are left out: they count dead stones as alive.
    cdef int i
    tree.ownership_count = min(tree.ownership_count + 1, <int>OWNERSHIP_SPAN)
    cdef float share = 1.0 / tree.ownership_count
    cdef float* mean = tree.ownership_mean
    for i in range(tree.size * tree.size):
        mean[i] += share * (answer[OWNERSHIP + i] - mean[i])


cdef object report(Tree tree, const Node* node, list moves):
    cdef int sign = sign_of(tree.root.to_move)
    return Branch(
        tuple(moves),
        node.visits,
        node.prior,
        sign * node.value,
        max(0, node.value_square - node.value * node.value),
        sign * (node.lead - tree.komi),
        sign * tree.utility(node),
    )


cdef list variation(const Node* node):
    cdef const Node* child
    moves = []
    while node != NULL and node.visits > 0 and len(moves) < LONGEST_VARIATION:
        moves.append(to_move(node.point))
        node = child = node.first_child
        while child:
            if child.visits >= node.visits:
                node = child
            child = child.next_sibling
    return moves
