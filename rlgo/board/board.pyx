"""Chains, liberties, captures and the hash. board.pxd has the layout and the contracts."""

from libc.string cimport memset

from rlgo.support.random cimport scramble

import numpy as np


cdef uint64_t STONE_HASH[3][POINTS]


cdef void fill_hashes() noexcept:
    cdef int colour, point
    for colour in range(BLACK, WHITE + 1):
        for point in range(POINTS):
            STONE_HASH[colour][point] = scramble(colour * POINTS + point)


fill_hashes()


cdef void board_clear(Board* board, int size) noexcept nogil:
    cdef int row, column
    memset(board, 0, sizeof(Board))
    memset(board.colour, EDGE, POINTS)
    board.size = size
    board.to_move = BLACK
    board.ko = board.last = board.before_last = NOWHERE
    for row in range(size):
        for column in range(size):
            add_empty(board, point_at(row, column))


cdef inline void add_empty(Board* board, int point) noexcept nogil:
    board.colour[point] = EMPTY
    board.link[point].head = 0
    board.link[point].slot = board.empty_count
    board.empty[board.empty_count] = point
    board.empty_count += 1


cdef inline void add_stone(Board* board, int point, int colour) noexcept nogil:
    """Put a stone down and join it to its neighbours, capturing nothing."""
    cdef Link* link = board.link
    cdef int direction, near, moved
    cdef uint64_t liberties = 0, taken = liberty_term(point)

    board.empty_count -= 1
    moved = board.empty[board.empty_count]
    board.empty[link[point].slot] = moved
    link[moved].slot = link[point].slot

    # Where there is no stone the head is 0, a scratch entry, so this loop needs no branch.
    for direction in range(4):
        near = neighbour(point, direction)
        link[link[near].head].liberties -= taken
        liberties += liberty_term(near) & -<uint64_t>(board.colour[near] == EMPTY)

    board.colour[point] = colour
    board.hash ^= STONE_HASH[colour][point]
    link[point].head = link[point].next = point
    link[point].stones = 1
    link[point].liberties = liberties
    for direction in range(4):
        near = neighbour(point, direction)
        if board.colour[near] == colour and link[near].head != link[point].head:
            join(link, link[near].head, link[point].head)


cdef inline void join(Link* link, int kept, int absorbed) noexcept nogil:
    if link[kept].stones < link[absorbed].stones:
        kept, absorbed = absorbed, kept
    cdef int stone = absorbed
    while True:
        link[stone].head = kept
        stone = link[stone].next
        if stone == absorbed:
            break
    link[kept].liberties += link[absorbed].liberties
    link[kept].stones += link[absorbed].stones
    link[kept].next, link[absorbed].next = link[absorbed].next, link[kept].next


cdef void remove_chain(Board* board, int first) noexcept nogil:
    cdef Link* link = board.link
    cdef int direction, stone = first, colour = board.colour[first]
    while True:
        add_empty(board, stone)
        board.removed_count += 1
        board.hash ^= STONE_HASH[colour][stone]
        for direction in range(4):
            link[link[neighbour(stone, direction)].head].liberties += liberty_term(stone)
        stone = link[stone].next
        if stone == first:
            break


cdef void board_play(Board* board, int point) noexcept nogil:
    cdef Link* link = board.link
    cdef int direction, near, colour = board.to_move
    board.to_move = opponent(colour)
    board.before_last = board.last
    board.last = point
    board.ko = NOWHERE
    board.removed_count = 0
    if point == PASS:
        board.passes += 1
        return
    board.passes = 0
    add_stone(board, point, colour)
    for direction in range(4):
        near = neighbour(point, direction)
        if (board.colour[near] == opponent(colour)) & (link[link[near].head].liberties == 0):
            remove_chain(board, near)
    cdef Link* chain = &link[link[point].head]
    if chain.liberties == 0:
        remove_chain(board, point)
    elif board.removed_count == 1 and chain.stones == 1 and at_most_one(chain.liberties):
        board.ko = board.empty[board.empty_count - 1]


cdef uint64_t board_hash_after(const Board* board, int point, int colour) noexcept nogil:
    if point == PASS:
        return board.hash
    cdef Board after
    cdef int direction, near
    cdef bint removes = is_suicide(board, point, colour)
    for direction in range(4):
        near = neighbour(point, direction)
        removes |= board.colour[near] == opponent(colour) and in_atari(board, near)
    if not removes:
        return board.hash ^ STONE_HASH[colour][point]
    board_copy(&after, board)
    after.to_move = colour
    board_play(&after, point)
    return after.hash


cdef int board_liberties(const Board* board, int stone, int* found, int most) noexcept nogil:
    cdef int direction, near, known, count = 0, first = stone
    while True:
        for direction in range(4):
            near = neighbour(stone, direction)
            if board.colour[near] != EMPTY:
                continue
            for known in range(count):
                if found[known] == near:
                    break
            else:
                found[count] = near
                count += 1
                if count == most:
                    return count
        stone = board.link[stone].next
        if stone == first:
            return count


cdef int board_area(const Board* board, int8_t* owner) noexcept nogil:
    # Each colour's bit spreads through the empty points. A point with one bit has an owner.
    cdef uint8_t reached[POINTS]
    cdef uint16_t pending[3 * MAX_AREA]
    cdef int i, direction, point, near, count = board.empty_count, total = 0
    cdef int end = (board.size + 2) * STRIDE
    cdef uint8_t bits
    for point in range(end + 1):
        reached[point] = board.colour[point] if board.colour[point] != EDGE else 0
    for i in range(count):
        point = pending[i] = board.empty[i]
        for direction in range(4):
            reached[point] |= reached[neighbour(point, direction)]
    while count:
        count -= 1
        point = pending[count]
        bits = reached[point]
        for direction in range(4):
            near = neighbour(point, direction)
            if board.colour[near] == EMPTY and bits & ~reached[near]:
                reached[near] |= bits
                pending[count] = near
                count += 1
    for point in range(end):
        owner[point] = (reached[point] & 1) - (reached[point] >> 1)
        total += owner[point]
    return total


cdef int to_point(object move, int size) except -1:
    if move is None:
        return PASS
    row, column = move
    if not (0 <= row < size and 0 <= column < size):
        raise ValueError(f"{move} is off the {size}×{size} board")
    return point_at(row, column)


cdef object to_move(int point):
    return None if point == PASS else (row_of(point), column_of(point))


cdef int checked(int colour) except -1:
    if not is_stone(colour):
        raise ValueError(f"{colour} is not a colour")
    return colour


cdef class Position:
    """An immutable board for Python, where a move is (row, column) or None for a pass."""

    def __init__(self, stones):
        """`stones` is a square of 0 (empty), 1 (Black) and 2 (White), with row 0 at the bottom."""
        cdef const uint8_t[:, :] grid = np.asarray(stones, np.uint8)
        cdef int row, column, size = grid.shape[0]
        if grid.shape[1] != size or not 2 <= size <= MAX_SIZE:
            raise ValueError("a board is a square from 2×2 to 19×19")
        board_clear(&self.board, size)
        for row in range(size):
            for column in range(size):
                if grid[row, column]:
                    add_stone(&self.board, point_at(row, column), checked(grid[row, column]))
        for row in range(POINTS):
            if self.board.link[row].head == row != 0 and self.board.link[row].liberties == 0:
                raise ValueError("a chain has no liberty")

    @property
    def size(self):
        return self.board.size

    @property
    def to_move(self):
        return self.board.to_move

    @property
    def passes(self):
        return self.board.passes

    @property
    def hash(self):
        return self.board.hash

    @property
    def ko(self):
        return None if self.board.ko == NOWHERE else to_move(self.board.ko)

    @property
    def removed(self):
        return self.board.removed_count

    def at(self, point):
        return self.board.colour[to_point(point, self.board.size)]

    def stones(self):
        return self._square(np.asarray(<uint8_t[:POINTS]> self.board.colour))

    def area(self):
        cdef int8_t owner[POINTS]
        board_area(&self.board, owner)
        return self._square(np.asarray(<int8_t[:POINTS]> owner))

    def _square(self, padded):
        cdef int size = self.board.size
        return padded[STRIDE:(size + 1) * STRIDE].reshape(size, STRIDE)[:, 1:size + 1].copy()

    def chain(self, point):
        cdef int first = self._stone(point), stone = self.board.link[first].next
        stones = [point]
        while stone != first:
            stones.append(to_move(stone))
            stone = self.board.link[stone].next
        return sorted(stones)

    def liberties(self, point):
        cdef int found[MAX_AREA]
        cdef int count = board_liberties(&self.board, self._stone(point), found, MAX_AREA)
        return sorted([to_move(found[i]) for i in range(count)])

    def is_suicide(self, int colour, point):
        return is_suicide(&self.board, self._vacancy(point), checked(colour))

    def is_eye(self, int colour, point):
        return is_eye(&self.board, self._vacancy(point), checked(colour))

    def hash_after(self, int colour, move):
        return board_hash_after(&self.board, self._vacancy(move) if move else PASS, checked(colour))

    def with_turn(self, int colour):
        cdef Position turned = Position.__new__(Position)
        board_copy(&turned.board, &self.board)
        if checked(colour) != self.board.to_move:
            turned.board.to_move = colour
            turned.board.ko = turned.board.last = turned.board.before_last = NOWHERE
            turned.board.passes = 0
        return turned

    def after(self, int colour, move):
        cdef Position after = self.with_turn(colour)
        board_play(&after.board, self._vacancy(move) if move else PASS)
        return after

    def _stone(self, point):
        cdef int index = to_point(point, self.board.size)
        if not is_stone(self.board.colour[index]):
            raise ValueError(f"there is no stone at {point}")
        return index

    def _vacancy(self, point):
        cdef int index = to_point(point, self.board.size)
        if self.board.colour[index] != EMPTY:
            raise ValueError(f"{point} is not an empty point")
        return index
