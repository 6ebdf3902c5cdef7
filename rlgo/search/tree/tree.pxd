# A search tree over one game. Any number of threads may simulate at once, each with its own batch.
# No other call may overlap them.

from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport uint64_t

from rlgo.board.board cimport MAX_AREA, Board
from rlgo.search.tree.batch cimport Batch
from rlgo.search.tree.cache cimport Cache
from rlgo.search.tree.nodes cimport Node, Pool
from rlgo.search.tree.tracking cimport Tracker


cdef enum Outcome:
    FINISHED  # the cache or the rules gave the value
    QUEUED  # the batch has one position more
    BLOCKED  # the line ends at a node that already waits for the network


cdef class Tree:
    cdef readonly int size
    cdef readonly Pool pool
    cdef readonly Tracker tracker
    cdef readonly long long evaluations  # by the network, over the tree's whole life
    cdef Cache cache
    cdef PyThread_type_lock lock  # guards the nodes, the cache and the tracker
    cdef uint64_t random
    cdef float exploration, first_play_penalty, score_share, virtual_loss

    cdef Node* root
    cdef Board board  # at the root
    cdef double komi
    cdef bint situational
    cdef bint root_is_given  # its moves came from the rules, so none is checked for repetition
    cdef uint64_t[::1] history  # the key of every position of the game so far
    cdef int history_count
    cdef float centre  # the lead that counts as no gain and no loss
    cdef float ownership_mean[MAX_AREA]
    cdef int ownership_count

    cdef void uproot(self) noexcept nogil
    cdef uint64_t key_of(self, uint64_t stones, int mover) noexcept nogil
    # Whether a move from `node`, whose position is `board`, breaks superko.
    cdef bint repeats(self, const Node* node, const Board* board, int point) noexcept nogil
    # From Black's side.
    cdef float utility(self, const Node* node) noexcept nogil
    # Gives the edge that is lined up a child. The pool must not be full.
    cdef Node* open_edge(self, Node* node) noexcept nogil
    cdef Node* select(self, Node* node, const Board* board) noexcept nogil
    # One simulation, through the root's child `via` unless that is NULL. It leaves its last node
    # in `leaf`. If it was BLOCKED, the caller must `withdraw` from there.
    cdef Outcome descend(self, Batch batch, Node* via, Node** leaf) noexcept nogil
    cdef void withdraw(self, Node* leaf) noexcept nogil
    cdef void expand(self, Node* node, const float* answer) noexcept nogil
    cdef void back_up(self, Node* leaf) noexcept nogil
    cdef void refresh(self, Node* node) noexcept nogil
    cdef int gather(self, Batch batch, int simulations) noexcept nogil
    # Finishes the simulations that an evaluated batch has in these slots.
    cdef void absorb(self, Batch batch, int start, int stop) noexcept nogil
