"""The network's input. planes.pxd lists the planes."""

from libc.math cimport floor
from libc.string cimport memcpy, memset

from rlgo.board.board cimport (
    EDGE, EMPTY, MAX_AREA, MAX_SIZE, POINTS, STRIDE, Position, board_liberties, is_eye,
    is_stone, neighbour, opponent, point_at, sign_of
)
from rlgo.features.ladders cimport ladder_starts, ladder_traps

import numpy as np

PLANE_COUNT = PLANES
SYMMETRY_COUNT = SYMMETRIES

cdef enum:
    MANY = 4  # liberties are counted no further
    LONG_LADDER = 5  # stones; fewer may run on as a sacrifice

cdef struct Chain:
    int count
    int liberties[MANY + 1]  # one more, since a move takes one away
    uint32_t facts
    bint is_lost  # in a long ladder, and in atari

cdef uint16_t ORDERS[MAX_SIZE + 1][SYMMETRIES][MAX_AREA]
cdef uint8_t BYTES_OF_BITS[256][8]


cdef void fill_tables():
    cdef int size, symmetry, i, bits
    for size in range(2, MAX_SIZE + 1):
        square = np.arange(size * size).reshape(size, size)
        for symmetry in range(SYMMETRIES):
            turned = np.rot90(square.T if symmetry & 4 else square, symmetry & 3)
            for i, shown in enumerate(turned.ravel().tolist()):
                ORDERS[size][symmetry][i] = shown
    for bits in range(256):
        for i in range(8):
            BYTES_OF_BITS[bits][i] = bits >> i & 1


fill_tables()


cdef inline uint32_t bit(int plane, bint on) noexcept nogil:
    return <uint32_t>on << plane


cdef void describe(const Board* board, uint32_t* facts) noexcept nogil:
    cdef Chain chains[POINTS]  # valid at each chain's head
    cdef uint32_t marks[POINTS]
    cdef int row, column, point, size = board.size, end = (size + 1) * STRIDE
    cdef uint32_t everywhere = bit(ON_BOARD, True) | bit(PASS_ENDS_GAME, board.passes > 0)

    memset(marks, 0, end * sizeof(uint32_t))
    marks[board.ko] = bit(KO, True)
    marks[board.last] |= bit(LAST_MOVE, True)
    marks[board.before_last] |= bit(MOVE_BEFORE_LAST, True)
    for point in range(STRIDE, end):
        if board.link[point].head == point:
            describe_chain(board, point, &chains[point], marks)
    for row in range(size):
        for column in range(size):
            point = point_at(row, column)
            facts[row * size + column] = everywhere | marks[point] | (
                describe_vacancy(board, point, chains) if board.colour[point] == EMPTY
                else chains[board.link[point].head].facts
            )


cdef void describe_chain(
    const Board* board, int head, Chain* chain, uint32_t* marks
) noexcept nogil:
    cdef bint own = board.colour[head] == board.to_move
    cdef int i, count = board_liberties(board, head, chain.liberties, MANY + 1)
    chain.count, chain.is_lost = count, False
    chain.facts = bit(OWN_STONE if own else THEIR_STONE, True)
    if count < MANY:
        chain.facts |= bit(<int>(OWN_LIBERTIES_1 if own else THEIR_LIBERTIES_1) + count - 1, True)
    if count == 1:
        marks[chain.liberties[0]] |= bit(THEY_CAPTURE if own else CAPTURES, True)
        chain.facts |= bit(IN_LADDER, ladder_traps(board, head))
        chain.is_lost = has(chain.facts, IN_LADDER) and board.link[head].stones >= LONG_LADDER
    elif count == 2:
        for i in range(2):
            if ladder_starts(board, head, chain.liberties[i]):
                chain.facts |= bit(IN_LADDER, True)
                marks[chain.liberties[i]] |= bit(STARTS_LADDER, not own)


cdef inline uint32_t describe_vacancy(
    const Board* board, int point, const Chain* chains
) noexcept nogil:
    cdef int direction, near, room = 0, colour = board.to_move
    cdef bint touches = False, runs = False
    for direction in range(4):
        near = neighbour(point, direction)
        room += board.colour[near] == EMPTY
        touches |= is_stone(board.colour[near])
        runs |= board.colour[near] == colour and chains[board.link[near].head].is_lost
    cdef int left = liberties_left(board, point, colour, chains) if touches else room
    cdef uint32_t facts = bit(<int>LEAVES_LIBERTIES_1 + left - 1, 0 < left < MANY)
    if room < 2:
        facts |= bit(PROTECTED, liberties_left(board, point, opponent(colour), chains) < 2)
    if room == 0:
        facts |= bit(OWN_EYE, is_eye(board, point, colour))
        facts |= bit(THEIR_EYE, is_eye(board, point, opponent(colour)))
    # The network seldom starts down a lost ladder, and so never learned to give a long one up.
    cdef bint is_useless = has(facts, OWN_EYE) or (runs and left == 2)
    return facts | bit(CANDIDATE, left > 0 and point != board.ko and not is_useless)


cdef int liberties_left(
    const Board* board, int point, int colour, const Chain* chains
) noexcept nogil:
    cdef int found[MANY + 1]
    cdef int direction, near, i, count = 1
    cdef const Chain* chain
    found[0] = point  # listed so that it is never counted
    for direction in range(4):
        near = neighbour(point, direction)
        chain = &chains[board.link[near].head]
        if board.colour[near] == colour:
            if chain.count > MANY:
                return MANY
            for i in range(chain.count):
                count = add_once(found, count, chain.liberties[i])
        elif board.colour[near] == EMPTY or (board.colour[near] != EDGE and chain.count == 1):
            count = add_once(found, count, near)
    return count - 1


cdef inline int add_once(int* found, int count, int point) noexcept nogil:
    cdef int i
    if count > MANY:
        return count
    for i in range(count):
        if found[i] == point:
            return count
    found[count] = point
    return count + 1


cdef const uint16_t* symmetry_order(int size, int symmetry) noexcept nogil:
    return ORDERS[size][symmetry]


cdef void spread(const uint32_t* facts, int size, int symmetry, uint8_t* planes) noexcept nogil:
    cdef const uint16_t* order = ORDERS[size][symmetry]
    cdef int i, part
    for i in range(size * size):
        for part in range(0, PLANES, 8):
            memcpy(planes + i * PLANES + part, BYTES_OF_BITS[facts[order[i]] >> part & 255], 8)


cdef float effective_komi(const Board* board, double komi) noexcept nogil:
    # Barring seki, area counts move in steps of two, and every komi between two of them gives the
    # same game. Each becomes the midpoint, which spares the network from learning that parity.
    cdef int parity = board.size & 1
    cdef double below = 2 * floor((komi - parity) / 2) + parity
    return sign_of(board.to_move) * (komi if komi == below else below + 1)


def facts_of(Position position not None):
    cdef int size = position.board.size
    facts = np.empty((size, size), np.uint32)
    cdef uint32_t[:, ::1] view = facts
    describe(&position.board, &view[0, 0])
    return facts


def komi_of(Position position not None, double komi):
    return effective_komi(&position.board, komi)


def symmetry_orders(int size):
    if not 2 <= size <= MAX_SIZE:
        raise ValueError(f"there is no board of size {size}")
    return np.array(<uint16_t[:SYMMETRIES, :MAX_AREA]> &ORDERS[size][0][0])[:, :size * size]


def planes_of(const uint32_t[:, :, ::1] facts, const uint8_t[::1] symmetries):
    cdef int i, count = facts.shape[0], size = facts.shape[1]
    if not 2 <= size == facts.shape[2] <= MAX_SIZE or symmetries.shape[0] != count:
        raise ValueError("each position needs a square of facts and a symmetry")
    planes = np.empty((count, size, size, PLANES), np.uint8)
    cdef uint8_t[:, :, :, ::1] view = planes
    for i in range(count):
        spread(&facts[i, 0, 0], size, symmetries[i] % SYMMETRIES, &view[i, 0, 0, 0])
    return planes
