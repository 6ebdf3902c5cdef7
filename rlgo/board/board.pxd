# The board that rules, search and training share. It knows captures and simple ko; history,
# superko and komi belong to game.py.
#
# A point is an index into a grid of fixed width with a border of EDGE, so its neighbours are at
# ±1 and ±STRIDE on every board size. Row 0 is the bottom row.

from libc.stddef cimport size_t
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

cdef enum:
    EMPTY = 0
    BLACK = 1
    WHITE = 2
    EDGE = 3

cdef enum:
    MAX_SIZE = 19
    MAX_AREA = 361
    STRIDE = 20  # one border column serves as both the left and the right edge
    POINTS = 424
    PASS = 0
    NOWHERE = 1  # no move yet, or no ko; like PASS, a point of the border

cdef struct Link:
    # These two are valid at a chain's head only.
    uint64_t liberties  # the sum of liberty_term over each (stone, empty neighbour) pair
    uint16_t stones
    uint16_t head  # the stone that stands for this chain; 0 where there is no stone
    uint16_t next  # a ring through the chain's stones
    uint16_t slot  # for an empty point, its place in Board.empty

cdef struct Board:
    int size
    int to_move
    int ko  # where to_move may not recapture
    int last
    int before_last
    int passes  # in a row, up to now
    int empty_count
    # The stones that the last move removed. They are the final entries of `empty`.
    int removed_count
    uint64_t hash  # of the stones alone
    uint8_t colour[POINTS]
    uint16_t empty[MAX_AREA + 1]
    Link link[POINTS]  # last, so that a copy can stop at the board's top row


cdef void board_clear(Board* board, int size) noexcept nogil
# Plays for to_move. The point must be empty or PASS. A suicide removes its own chain.
cdef void board_play(Board* board, int point) noexcept nogil
# The hash that board_play would leave.
cdef uint64_t board_hash_after(const Board* board, int point, int colour) noexcept nogil
# Writes up to `most` distinct liberties of the chain at `stone`, and returns how many.
cdef int board_liberties(const Board* board, int stone, int* found, int most) noexcept nogil
# Tromp-Taylor count, in which every stone lives. Writes +1 (Black), −1 (White) or 0 for each
# point of the board into owner[POINTS], and returns their sum.
cdef int board_area(const Board* board, int8_t* owner) noexcept nogil


cdef class Position:
    cdef Board board


cdef int to_point(object move, int size) except -1
cdef object to_move(int point)


cdef inline int opponent(int colour) noexcept nogil:
    return colour ^ 3


cdef inline int sign_of(int colour) noexcept nogil:
    """+1 for Black and −1 for White."""
    return 3 - 2 * colour


cdef inline int point_at(int row, int column) noexcept nogil:
    return (row + 1) * STRIDE + column + 1


cdef inline int row_of(int point) noexcept nogil:
    return point // STRIDE - 1


cdef inline int column_of(int point) noexcept nogil:
    return point % STRIDE - 1


cdef inline int neighbour(int point, int direction) noexcept nogil:
    """Directions run from 0 to 3. Loops over them unroll into constant offsets."""
    return point + (1 if direction & 1 else -1) * (STRIDE if direction & 2 else 1)


cdef inline int diagonal(int point, int direction) noexcept nogil:
    return point + (1 if direction & 1 else -1) + (STRIDE if direction & 2 else -STRIDE)


cdef inline bint is_stone(int colour) noexcept nogil:
    return <unsigned int>(colour - 1) < 2


cdef inline int removed_stone(const Board* board, int i) noexcept nogil:
    """Where one of the `removed_count` stones was that the last move took off."""
    return board.empty[board.empty_count - 1 - i]


cdef inline void board_copy(Board* copy, const Board* board) noexcept nogil:
    cdef size_t unused = POINTS - ((board.size + 2) * STRIDE + 1)
    memcpy(copy, board, sizeof(Board) - unused * sizeof(Link))


# A chain counts a liberty once for each stone that touches it, which makes every update one
# addition. The count, sum and sum of squares of those points share a word. All are one point,
# so that the chain is in atari, exactly when count × squares = sum² (Cauchy-Schwarz).

cdef inline uint64_t liberty_term(uint64_t point) noexcept nogil:
    return 1 | point << 12 | (point * point) << 32


cdef inline bint at_most_one(uint64_t liberties) noexcept nogil:
    cdef uint64_t total = (liberties >> 12) & 0xFFFFF
    return (liberties & 0xFFF) * (liberties >> 32) == total * total


cdef inline bint in_atari(const Board* board, int stone) noexcept nogil:
    return at_most_one(board.link[board.link[stone].head].liberties)


cdef inline int last_liberty(const Board* board, int stone) noexcept nogil:
    """The liberty of a chain that is in atari."""
    cdef unsigned int low = <unsigned int>board.link[board.link[stone].head].liberties
    return (low >> 12) // (low & 0xFFF)


cdef inline bint is_suicide(const Board* board, int point, int colour) noexcept nogil:
    cdef int direction, near, there
    for direction in range(4):
        near = neighbour(point, direction)
        there = board.colour[near]
        if there == EMPTY or (there != EDGE and in_atari(board, near) != (there == colour)):
            return False
    return True


cdef inline bint is_playable(const Board* board, int point) noexcept nogil:
    """Whether to_move may play on this empty point: no suicide, and no ko recapture."""
    return point != board.ko and not is_suicide(board, point, board.to_move)


cdef inline bint is_eye(const Board* board, int point, int colour) noexcept nogil:
    """Whether this empty point is a simple eye: surrounded, and not made false diagonally."""
    cdef int direction, there, hostile = 0, edge = 0, surrounded = colour
    for direction in range(4):
        surrounded &= board.colour[neighbour(point, direction)]  # EDGE has both bits
    if not surrounded:
        return False
    for direction in range(4):
        there = board.colour[diagonal(point, direction)]
        hostile += there == opponent(colour)
        edge |= there == EDGE
    return hostile + edge < 2
