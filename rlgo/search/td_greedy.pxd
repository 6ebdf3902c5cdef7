# What each move would gain for its player, in logits, kept from move to move of an episode.

from libc.stdint cimport uint8_t, uint16_t

from rlgo.board.board cimport POINTS, STRIDE
from rlgo.features.shapes cimport MAX_SIDE, MAX_WINDOWS, Layout
from rlgo.search.td_episode cimport Episode

cdef enum:
    RECTANGLES = MAX_SIDE * MAX_SIDE
    REACH = MAX_SIDE - 1  # no window joins two points that are further apart
    MARGIN = REACH * (STRIDE + 1)
    GRID = POINTS + 2 * MARGIN  # a grid keeps a point at MARGIN + point, and never overflows

ctypedef const void* Entry

cdef struct Gains:
    float of[2][POINTS]  # by colour − 1; −∞ in a player's own eye
    uint8_t known[GRID]  # the colours whose gain holds, as bits
    float first_of[2][POINTS]  # the same two, as they were remembered at an episode's start
    uint8_t first_known[GRID]
    int rectangles  # those in use, as bits
    # A grid for each rectangle, with the entry of the active feature at each window's corner, and
    # zeros where no window fits. So all that a move changes lies at constant offsets.
    Entry entries[RECTANGLES * GRID]
    uint16_t place[MAX_WINDOWS]  # of each window in `entries`


cdef void prepare_gains(Gains* gains, const Layout* layout) noexcept nogil  # once
cdef void start_gains(Gains* gains, const Episode* episode) noexcept nogil  # for each episode
cdef void follow_move(Gains* gains, const Episode* episode) noexcept nogil  # after each move

# Both come straight after start_gains, in episodes from the same position.
cdef void remember_gains(Gains* gains, Episode* episode) noexcept nogil
cdef void recall_gains(Gains* gains) noexcept nogil

# Brings gains.of up to date for the side to move, at every empty point.
cdef void update_gains(Gains* gains, Episode* episode) noexcept nogil
# The playable point of most gain that fills no simple eye, or PASS if there is none.
cdef int greedy_move(Gains* gains, Episode* episode) noexcept nogil
