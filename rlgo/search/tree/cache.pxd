# The network's answers for positions that were met before. The caller sees to locking.

from libc.stdint cimport uint64_t

from rlgo.board.board cimport Board
from rlgo.support.random cimport scramble


cdef class Cache:
    cdef readonly int size
    cdef uint64_t[::1] keys
    cdef float[:, ::1] answers

    # NULL if the answer is not there. The next `store` may overwrite it.
    cdef const float* find(self, uint64_t key) noexcept nogil
    cdef void store(self, uint64_t key, const float* answer) noexcept nogil


cdef inline uint64_t cache_key(const Board* board, double komi) noexcept nogil:
    """All that bears on the result. The order of the last moves is a mere hint, and is left out."""
    cdef uint64_t rest = <uint64_t><long long>(komi * 16) * 1024 + board.ko
    return board.hash ^ scramble(~(rest * 8 + board.to_move * 2 + (board.passes > 0)))
