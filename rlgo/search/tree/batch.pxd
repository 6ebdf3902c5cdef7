# Positions on their way to the network, and what it says about them.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from rlgo.board.board cimport PASS, Board, column_of, row_of


# The network's answer, turned back to the real board and to Black's side. It is a row of floats:
# these two, the ownership of each point in row order, then each point's prior and the pass's.
# A move that is no candidate has a prior of 0.
cdef enum:
    LOGIT = 0  # tanh takes it to the value: +1 if Black wins, −1 if White does
    AREA_LEAD = 1  # the sum of ownership; komi is not in it
    OWNERSHIP = 2

cdef struct Request:
    uint64_t key  # for the cache
    void* node  # whatever the caller wants back
    int symmetry
    int to_move


cdef class Batch:
    cdef readonly int size, capacity, count
    cdef Request* requests
    cdef uint32_t[:, ::1] facts
    cdef uint8_t[:, :, :, ::1] planes
    cdef float[::1] komis
    cdef float[:, ::1] answers
    cdef tuple arrays

    # The batch must have room, and the board must be of its size.
    cdef void add(self, const Board* board, double komi, Request request) noexcept nogil
    cdef void read(
        self, int slot, const float* policy, float value, const float* owners
    ) noexcept nogil


cdef inline int answer_length(int size) noexcept nogil:
    return OWNERSHIP + 2 * size * size + 1


cdef inline const float* priors_in(const float* answer, int size) noexcept nogil:
    return answer + OWNERSHIP + size * size


cdef inline int place_of(int point, int size) noexcept nogil:
    """Where a move stands among the priors."""
    return size * size if point == PASS else row_of(point) * size + column_of(point)
