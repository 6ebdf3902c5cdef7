# The quick policy that finishes simulated games, and the tactics that it shares with greedy play.

from libc.stdint cimport uint16_t, uint64_t

from rlgo.board.board cimport (
    EMPTY,
    MAX_AREA,
    PASS,
    Board,
    at_most_one,
    in_atari,
    is_stone,
    liberty_term,
    neighbour,
    opponent,
)

# At least one stone of every chain that is in atari, and no other stones.
cdef struct Ataris:
    int count
    uint16_t stones[MAX_AREA + 5]


cdef void find_ataris(Ataris* ataris, const Board* board) noexcept nogil

# Each gives a playable point that fills no simple eye, or PASS if it finds none.
cdef int default_move(const Board* board, const Ataris* ataris, uint64_t* random) noexcept nogil
cdef int uniform_move(const Board* board, uint64_t* random) noexcept nogil


cdef inline void note_atari(Ataris* ataris, const Board* board, int point) noexcept nogil:
    ataris.stones[ataris.count] = point
    ataris.count += is_stone(board.colour[point]) & in_atari(board, point)


cdef inline void update_ataris(Ataris* ataris, const Board* board) noexcept nogil:
    """Catch up with one move, which can only put its own chain or a neighbour in atari."""
    if board.last == PASS:
        return
    cdef int i, near, known = ataris.count
    ataris.count = 0
    for i in range(known):
        note_atari(ataris, board, ataris.stones[i])
    note_atari(ataris, board, board.last)
    for i in range(4):
        near = neighbour(board.last, i)
        ataris.stones[ataris.count] = near
        ataris.count += (board.colour[near] == board.to_move) & in_atari(board, near)


cdef inline int stones_at_risk(const Board* board, int point, int colour) noexcept nogil:
    """The size of the chain that a move would leave in atari: 0 if it is safe or captures."""
    cdef int direction, near, head, room = 0, stones = 1
    cdef int joined[4]
    for direction in range(4):
        room += board.colour[neighbour(point, direction)] == EMPTY
    if room > 1:
        return 0
    cdef uint64_t liberties = 0
    cdef bint friendly, first, captures = False
    joined[0] = joined[1] = joined[2] = 0
    for direction in range(4):  # written with masks, as its branches could not be predicted
        near = neighbour(point, direction)
        head = board.link[near].head
        friendly = board.colour[near] == colour
        first = friendly & (head != joined[0]) & (head != joined[1]) & (head != joined[2])
        joined[direction] = head
        captures |= (board.colour[near] == opponent(colour)) & in_atari(board, near)
        liberties += liberty_term(near) & -<uint64_t>(board.colour[near] == EMPTY)
        liberties += board.link[head].liberties & -<uint64_t>first
        liberties -= liberty_term(point) & -<uint64_t>friendly
        stones += board.link[head].stones & -<int>first
    return stones if at_most_one(liberties) & (not captures) else 0
