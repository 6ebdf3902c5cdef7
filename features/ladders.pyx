"""Reads ladders by playing them out on copies of the board."""

from rlgo.board.board cimport (
    EMPTY, NOWHERE, board_copy, board_liberties, board_play, in_atari, is_playable, last_liberty,
    neighbour, opponent
)

cdef enum:
    # A ladder across the largest board takes about 70 moves. One that branches past this many is
    # taken to fail, which bounds both the time and the stack.
    MOST_MOVES = 90


cdef bint ladder_traps(const Board* board, int stone) noexcept nogil:
    cdef int budget = MOST_MOVES
    return not escapes(board, stone, &budget)


cdef bint ladder_starts(const Board* board, int stone, int point) noexcept nogil:
    cdef int budget = MOST_MOVES
    return captures(board, stone, point, &budget)


cdef bint try_move(
    Board* after, const Board* board, int point, int colour, int* budget
) noexcept nogil:
    board_copy(after, board)
    if colour != board.to_move:
        after.to_move = colour
        after.ko = NOWHERE
    if not is_playable(after, point):
        return False
    budget[0] -= 1
    board_play(after, point)
    return True


cdef inline int empty_neighbours(const Board* board, int point) noexcept nogil:
    cdef int direction, count = 0
    for direction in range(4):
        count += board.colour[neighbour(point, direction)] == EMPTY
    return count


cdef bint captures(const Board* board, int stone, int point, int* budget) noexcept nogil:
    cdef Board after
    cdef int ends[2]
    board_liberties(board, stone, ends, 2)
    # Most ataris fail at once, because the chain runs out into the open.
    cdef int way_out = ends[0] + ends[1] - point, direction, room = 0, near
    for direction in range(4):
        near = neighbour(way_out, direction)
        room += board.colour[near] == EMPTY and near != point
    if room > 2 or budget[0] <= 0:
        return False
    if not try_move(&after, board, point, opponent(board.colour[stone]), budget):
        return False
    return in_atari(&after, stone) and not escapes(&after, stone, budget)


cdef bint escapes(const Board* board, int stone, int* budget) noexcept nogil:
    """The chain's owner may capture a neighbour or extend."""
    cdef int direction, near, member = stone, attacker = opponent(board.colour[stone])
    while True:
        for direction in range(4):
            near = neighbour(member, direction)
            if board.colour[near] == attacker and in_atari(board, near):
                if saves(board, stone, last_liberty(board, near), budget):
                    return True
        member = board.link[member].next
        if member == stone:
            return saves(board, stone, last_liberty(board, stone), budget)


cdef bint saves(const Board* board, int stone, int point, int* budget) noexcept nogil:
    cdef Board after
    cdef int ends[3]
    if budget[0] <= 0:
        return True
    if not try_move(&after, board, point, board.colour[stone], budget):
        return False
    if after.ko != NOWHERE:
        return True  # a ko is not a ladder, and reading it would never end
    cdef int count = board_liberties(&after, stone, ends, 3)
    if count != 2:
        return count > 2
    # Blocking the roomier side is usually what works.
    if empty_neighbours(&after, ends[0]) < empty_neighbours(&after, ends[1]):
        ends[0], ends[1] = ends[1], ends[0]
    return not (
        captures(&after, stone, ends[0], budget) or captures(&after, stone, ends[1], budget)
    )
