# What the network sees: yes-or-no facts about each point, from the side to move.
#
# A point's facts are the bits of one word, and a position is size × size words in row order. That
# is how training stores it. The network takes one byte for each bit.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from rlgo.board.board cimport Board


cpdef enum Plane:
    ON_BOARD
    OWN_STONE
    THEIR_STONE
    OWN_LIBERTIES_1  # of the stone's chain
    OWN_LIBERTIES_2
    OWN_LIBERTIES_3
    THEIR_LIBERTIES_1
    THEIR_LIBERTIES_2
    THEIR_LIBERTIES_3
    KO
    LAST_MOVE
    MOVE_BEFORE_LAST
    PASS_ENDS_GAME
    CANDIDATE  # legal but for superko, and neither into an own eye nor along a long lost ladder
    OWN_EYE
    THEIR_EYE
    LEAVES_LIBERTIES_1  # after a move here, counting no liberty that a capture frees further off
    LEAVES_LIBERTIES_2
    LEAVES_LIBERTIES_3
    PROTECTED  # their move here would leave one liberty or none
    CAPTURES
    THEY_CAPTURE
    IN_LADDER  # a chain in atari that cannot escape, or one of two liberties that can be caught
    STARTS_LADDER

cdef enum:
    PLANES = 24
    SYMMETRIES = 8


cdef void describe(const Board* board, uint32_t* facts) noexcept nogil
# For each point of the turned board, in row order, the point that it shows. 0 is the identity.
cdef const uint16_t* symmetry_order(int size, int symmetry) noexcept nogil
# Writes size × size × PLANES bytes.
cdef void spread(const uint32_t* facts, int size, int symmetry, uint8_t* planes) noexcept nogil
# The komi that the network is told, for the side to move.
cdef float effective_komi(const Board* board, double komi) noexcept nogil


cdef inline bint has(uint32_t facts, Plane plane) noexcept nogil:
    return facts >> <int>plane & 1
