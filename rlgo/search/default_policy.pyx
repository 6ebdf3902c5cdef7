"""Captures, escapes, local replies, and otherwise a random move that is no self-atari."""

from libc.math cimport sqrtf
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from rlgo.board.board cimport (
    STRIDE,
    Link,
    Position,
    diagonal,
    is_eye,
    is_playable,
    is_suicide,
    last_liberty,
    to_move,
)
from rlgo.support.random cimport random_below

import numpy as np

from rlgo.search.default_policy_replies import reply_table

cdef enum:
    # A chain this small may be given up, once nothing else is left, to kill a big eye. A larger
    # one in the same plight is usually half of a seki.
    LARGEST_SACRIFICE = 5
    MOST_CHOICES = 16

cdef struct Choices:
    int count
    int points[MOST_CHOICES + 1]

cdef uint8_t REPLIES[2][8192]  # a bit for each colour and ring, which fits the fastest cache
REPLIES = np.packbits(reply_table() & np.array([[1], [2]]), axis=1, bitorder="little").tolist()


cdef void find_ataris(Ataris* ataris, const Board* board) noexcept nogil:
    cdef int point
    ataris.count = 0
    for point in range((board.size + 1) * STRIDE):
        if board.link[point].head == point:
            note_atari(ataris, board, point)


cdef int default_move(const Board* board, const Ataris* ataris, uint64_t* random) noexcept nogil:
    cdef Choices choices
    cdef int move = PASS
    choices.count = 0
    if is_stone(board.colour[board.last]):
        if ataris.count:
            offer_answers_to_atari(&choices, board, ataris)
            move = pick(&choices, board, random)
        if move == PASS:
            offer_two_liberty_moves(&choices, board)
            move = pick(&choices, board, random)
        if move == PASS:
            offer_replies(&choices, board)
            move = pick(&choices, board, random)
    if move == PASS and ataris.count:
        offer_captures(&choices, board, ataris)
        move = pick(&choices, board, random)
    if move == PASS:
        move = any_move(board, random)
    return move


cdef inline void offer(Choices* choices, int point, bint wanted) noexcept nogil:
    choices.points[choices.count] = point
    choices.count += wanted & (choices.count < MOST_CHOICES)


cdef inline int pick(Choices* choices, const Board* board, uint64_t* random) noexcept nogil:
    """One of the choices that is safe to play, or PASS with none left."""
    cdef int i, point
    while choices.count:
        i = random_below(random, choices.count)
        point = choices.points[i]
        if (
            point != board.ko
            and not stones_at_risk(board, point, board.to_move)
            and not is_eye(board, point, board.to_move)
        ):
            return point
        choices.count -= 1
        choices.points[i] = choices.points[choices.count]
    return PASS


cdef inline bint touches(const Board* board, int point, int stone) noexcept nogil:
    cdef int direction, head = board.link[stone].head
    cdef bint found = False
    for direction in range(4):
        found |= board.link[neighbour(point, direction)].head == head
    return found


cdef inline void offer_answers_to_atari(
    Choices* choices, const Board* board, const Ataris* ataris
) noexcept nogil:
    """Capture the last move, or save what it threatens by running or by capturing a neighbour."""
    cdef int i, j, stone, attacker, first
    if in_atari(board, board.last):
        offer(choices, last_liberty(board, board.last), True)
    for i in range(ataris.count):
        stone = ataris.stones[i]
        if board.colour[stone] != board.to_move or not touches(board, board.last, stone):
            continue
        offer(choices, last_liberty(board, stone), True)
        for j in range(ataris.count):
            first = attacker = ataris.stones[j]
            if board.colour[attacker] == board.to_move:
                continue
            while not touches(board, attacker, stone):
                attacker = board.link[attacker].next
                if attacker == first:
                    break
            else:
                offer(choices, last_liberty(board, attacker), True)


cdef inline void offer_two_liberty_moves(Choices* choices, const Board* board) noexcept nogil:
    """Where the last move or a chain beside it has two liberties, take one that would gain more."""
    cdef int i, stone, touching, count = 0
    cdef const Link* chain
    cdef int short_of_room[5]
    cdef int liberties[4]
    for i in range(5):
        stone = short_of_room[count] = neighbour(board.last, i) if i < 4 else board.last
        chain = &board.link[board.link[stone].head]
        touching = chain.liberties & 0xFFF  # a liberty counts once for each stone beside it
        count += ((board.colour[stone] == board.to_move) | (i == 4)) & (
            (touching == 2) | (touching == 3) & (chain.stones > 2)
        )
    for stone in short_of_room[:count]:
        if has_two_liberties(board, stone, liberties):
            for i in range(2):
                offer(choices, liberties[i], gains_room(board, stone, liberties[i], liberties[1-i]))


cdef inline bint has_two_liberties(const Board* board, int stone, int* found) noexcept nogil:
    """Like board_liberties, with few branches, for a chain that touches three at the most."""
    cdef int direction, near, count = 0
    cdef uint64_t sums = board.link[board.link[stone].head].liberties
    cdef int unseen = sums & 0xFFF, total = (sums >> 12) & 0xFFFFF, apart
    cdef bint empty, fresh
    if unseen == 2:  # two points follow from their sum and the sum of their squares
        apart = <int>sqrtf(2 * <int>(sums >> 32) - total * total)
        found[0], found[1] = (total - apart) >> 1, (total + apart) >> 1
        return apart != 0
    found[0] = found[1] = PASS
    while unseen:
        for direction in range(4):
            near = neighbour(stone, direction)
            empty = board.colour[near] == EMPTY
            fresh = empty & ((count < 1) | (near != found[0])) & ((count < 2) | (near != found[1]))
            found[count] = near
            count += fresh
            unseen -= empty
        stone = board.link[stone].next
    return count == 2


cdef inline bint gains_room(const Board* board, int stone, int point, int other) noexcept nogil:
    cdef int direction, near, gained = 0, head = board.link[stone].head
    for direction in range(4):
        near = neighbour(point, direction)
        gained += (board.colour[near] == EMPTY) & (near != other)
        gained += 2 * (
            (board.colour[near] == board.colour[stone])
            & (board.link[near].head != head)
            & ((board.link[board.link[near].head].liberties & 0xFFF) > 3)
        )
    return gained > 1


cdef inline uint32_t three_in_a_row(const uint8_t* row) noexcept nogil:
    return row[0] | row[1] << 2 | row[2] << 4


cdef inline void offer_replies(Choices* choices, const Board* board) noexcept nogil:
    cdef int i, point, ring, count = 0
    cdef int vacant[8]
    cdef const uint8_t* left
    for i in range(8):
        vacant[count] = neighbour(board.last, i) if i < 4 else diagonal(board.last, i - 4)
        count += board.colour[vacant[count]] == EMPTY
    for point in vacant[:count]:
        left = &board.colour[point - 1]
        ring = (
            three_in_a_row(left - STRIDE)
            | left[0] << 6
            | left[2] << 8
            | three_in_a_row(left + STRIDE) << 10
        )
        offer(choices, point, REPLIES[board.to_move - 1][ring >> 3] >> (ring & 7) & 1)


cdef inline void offer_captures(
    Choices* choices, const Board* board, const Ataris* ataris
) noexcept nogil:
    cdef int i, stone
    for i in range(ataris.count):
        stone = ataris.stones[i]
        offer(choices, last_liberty(board, stone), board.colour[stone] != board.to_move)


cdef inline int any_move(const Board* board, uint64_t* random) noexcept nogil:
    # Scanning on from a random place is a little uneven, but needs no list of what was tried.
    cdef int _, point, risked, sacrifice = PASS, i = random_below(random, board.empty_count)
    for _ in range(board.empty_count):
        point = board.empty[i]
        i = i + 1 if i + 1 < board.empty_count else 0
        if is_eye(board, point, board.to_move) or point == board.ko:
            continue
        risked = stones_at_risk(board, point, board.to_move)
        if risked and is_suicide(board, point, board.to_move):
            continue
        if risked <= 1:
            return point
        if risked <= LARGEST_SACRIFICE:
            sacrifice = point
    return sacrifice


cdef int uniform_move(const Board* board, uint64_t* random) noexcept nogil:
    cdef uint16_t untried[MAX_AREA + 1]
    cdef int i, count = board.empty_count
    memcpy(untried, board.empty, count * sizeof(uint16_t))
    while count:
        i = random_below(random, count)
        if is_playable(board, untried[i]) and not is_eye(board, untried[i], board.to_move):
            return untried[i]
        count -= 1
        untried[i] = untried[count]
    return PASS


def choose(Position position not None, uint64_t seed):
    cdef Ataris ataris
    find_ataris(&ataris, &position.board)
    return to_move(default_move(&position.board, &ataris, &seed))


def is_wasteful(Position position not None, point):
    cdef const Board* board = &position.board
    cdef int at = position._vacancy(point), colour = board.to_move
    return (
        is_eye(board, at, colour)
        or is_suicide(board, at, colour)
        or stones_at_risk(board, at, colour) > 1
    )
