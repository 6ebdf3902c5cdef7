# What each move would gain for its player, in logits, kept from move to move of an episode.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from rlgo.board.board cimport POINTS, STRIDE, Board, removed_stone
from rlgo.features.shapes cimport MAX_SIDE
from rlgo.search.td_episode cimport Episode

cdef enum:
    REACH = MAX_SIDE - 1  # no window joins two points that are further apart
    MARGIN = REACH * (STRIDE + 1)

cdef struct Gains:
    float of[2][POINTS]  # by colour − 1; −∞ in a player's own eye
    uint8_t known[POINTS + 2 * MARGIN]  # at point + MARGIN: the colours whose gain holds, as bits


# Brings gains.of up to date for the side to move, at every empty point.
cdef void update_gains(Gains* gains, Episode* episode) noexcept nogil
# The playable point of most gain that fills no simple eye, or PASS if there is none.
cdef int greedy_move(Gains* gains, Episode* episode) noexcept nogil


cdef inline void forget_gains(Gains* gains) noexcept nogil:
    memset(gains.known, 0, sizeof(gains.known))


cdef inline void forget_gains_near(Gains* gains, int point) noexcept nogil:
    cdef int row
    for row in range(2 * REACH + 1):
        memset(&gains.known[point + row * STRIDE], 0, 2 * REACH + 1)


cdef inline void forget_changed_gains(Gains* gains, const Board* board) noexcept nogil:
    """Catch up with one move."""
    cdef int i
    forget_gains_near(gains, board.last)
    for i in range(board.removed_count):
        forget_gains_near(gains, removed_stone(board, i))
