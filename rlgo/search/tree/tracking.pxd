# The deep player's short-term memory: a linear correction to the network's value.

from rlgo.board.board cimport Board
from rlgo.features.shapes cimport Shapes
from rlgo.memory.short_term cimport ShortTermMemory
from rlgo.search.tree.nodes cimport Node


cdef class Tracker:
    cdef int size
    cdef Shapes shapes
    cdef readonly ShortTermMemory memory
    cdef unsigned slots
    cdef bint is_hashed  # the features outnumber the slots
    cdef float step_size

    # Writes at most NODE_FEATURES features of the position, and returns how many.
    cdef int features(self, const Board* board, int* features) noexcept nogil
    # The node's own value, by both memories.
    cdef float value(self, const Node* node) noexcept nogil
    # `error` is the mean of `samples` simulations below the node, less its own value.
    cdef void learn(self, const Node* node, float error, double samples) noexcept nogil
