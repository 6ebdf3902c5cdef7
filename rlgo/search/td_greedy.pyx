"""Greedy play. A move that captures nothing changes only the windows over it, so its gain holds
until a stone comes or goes nearby. Captures are few, and are valued afresh each time."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from rlgo.board.board cimport (
    BLACK,
    MAX_AREA,
    PASS,
    WHITE,
    Board,
    in_atari,
    is_eye,
    is_playable,
    last_liberty,
    neighbour,
    opponent,
    removed_stone,
    sign_of,
)
from rlgo.features.shapes cimport MAX_WINDOWS, Window
from rlgo.search.td_episode cimport (
    Weights,
    change_point,
    entry_of,
    prefetch,
    shared_weight,
    total_change,
)

cdef extern from *:
    # The speed of this file rests on loops that unroll once their bounds are constants.
    ctypedef void inlined_void "__attribute__((always_inline)) void"

cdef struct Move:  # one that is being valued
    int rectangles
    const Entry* entries  # at its point, in the first grid
    const float* shared  # the table that slots lead to, or NULL if entries are weights
    float change

cdef int32_t NOTHING[2 * 19683]  # a window's worth of zero weights, or of slots with no weight


cdef void prepare_gains(Gains* gains, const Layout* layout) noexcept nogil:
    cdef int i, rectangle
    cdef const Window* window
    gains.rectangles = 0
    for i in range(RECTANGLES * GRID):
        gains.entries[i] = NOTHING
    for i in range(layout.window_count):
        window = &layout.windows[i]
        rectangle = rectangle_number(window.height, window.width)
        gains.rectangles |= 1 << rectangle
        gains.place[i] = rectangle * GRID + MARGIN + window.corner


cdef void start_gains(Gains* gains, const Episode* episode) noexcept nogil:
    cdef Weights weights = episode.weights
    cdef int window
    memset(gains.known, 0, GRID)
    for window in range(episode.layout.window_count):
        gains.entries[gains.place[window]] = entry_of(&weights, episode.active[window])


cdef void remember_gains(Gains* gains, Episode* episode) noexcept nogil:
    cdef int _
    for _ in range(2):
        episode.board.to_move = opponent(episode.board.to_move)
        update_gains(gains, episode)
    memcpy(gains.first_of, gains.of, sizeof(gains.of))
    memcpy(gains.first_known, gains.known, GRID)


cdef void recall_gains(Gains* gains) noexcept nogil:
    memcpy(gains.of, gains.first_of, sizeof(gains.of))
    memcpy(gains.known, gains.first_known, GRID)


cdef void follow_move(Gains* gains, const Episode* episode) noexcept nogil:
    cdef int i
    follow_point(gains, episode, episode.board.last)
    for i in range(episode.board.removed_count):
        follow_point(gains, episode, removed_stone(&episode.board, i))


cdef inline void follow_point(Gains* gains, const Episode* episode, int point) noexcept nogil:
    cdef Weights weights = episode.weights
    cdef const Layout* layout = episode.layout
    cdef int i, window, row
    for i in range(layout.cover_start[point], layout.cover_start[point + 1]):
        window = layout.covers[i].window
        gains.entries[gains.place[window]] = entry_of(&weights, episode.active[window])
    for row in range(2 * REACH + 1):
        memset(&gains.known[point + row * STRIDE], 0, 2 * REACH + 1)


cdef void update_gains(Gains* gains, Episode* episode) noexcept nogil:
    cdef Board* board = &episode.board
    cdef int point, stone, count = 0, colour = board.to_move
    cdef float* gain = gains.of[colour - 1]
    cdef uint8_t* known = &gains.known[MARGIN]
    cdef Move move
    move.rectangles = gains.rectangles
    move.shared = NULL if episode.weights.slots == NULL else episode.weights.table
    cdef int stale[MAX_AREA + 1]
    for point in board.empty[:board.empty_count]:
        stale[count] = point
        count += not known[point] & colour
    if gains.rectangles >> rectangle_number(3, 3) and move.shared == NULL:
        for point in stale[:count]:
            fetch_squares(gains, point, colour)
    for point in stale[:count]:
        known[point] |= colour
        move.entries, move.change = &gains.entries[MARGIN + point], 0
        if is_eye(board, point, colour):
            gain[point] = -INFINITY
        elif colour == BLACK:
            add_windows(&move, BLACK)
            gain[point] = move.change
        else:
            add_windows(&move, WHITE)
            gain[point] = -move.change
    for stone in episode.ataris.stones[:episode.ataris.count]:
        if board.colour[stone] != colour:
            point = last_liberty(board, stone)
            if known[point] & colour:  # or else another chain has led here already
                gain[point] = sign_of(colour) * capture_change(episode, point, colour)
                known[point] &= ~colour


cdef int greedy_move(Gains* gains, Episode* episode) noexcept nogil:
    cdef Board* board = &episode.board
    cdef float* gain = gains.of[board.to_move - 1]
    cdef int point, best = PASS
    cdef float most
    update_gains(gains, episode)
    while True:
        most = -INFINITY  # finding it first, and its point after, takes fewer branches
        for point in board.empty[:board.empty_count]:
            most = most if most > gain[point] else gain[point]
        if not most > -INFINITY:
            return PASS
        for best in board.empty[:board.empty_count]:
            if gain[best] == most:
                break
        if is_playable(board, best):
            return best
        gain[best] = -INFINITY  # for this move only, since a distant move may make it legal
        gains.known[MARGIN + best] &= ~board.to_move


cdef inline int rectangle_number(int height, int width) noexcept nogil:
    return (height - 1) * MAX_SIDE + width - 1


cdef inline inlined_void fetch_squares(const Gains* gains, int point, int colour) noexcept nogil:
    """The 3×3 weights overflow the cache. Asking for all before reading any overlaps the waits."""
    cdef const Entry* here = &gains.entries[rectangle_number(3, 3) * GRID + MARGIN + point]
    cdef int digit
    cdef Py_ssize_t step = 9 * colour
    for digit in range(2, 9):  # the lowest digits stay in the cache line of the active feature
        prefetch(<const float*>(here - digit // 3 * STRIDE - digit % 3)[0] + step)
        step *= 3


cdef inline inlined_void add_windows(Move* move, int colour) noexcept nogil:
    """Add up what a move that captures nothing would change."""
    add_rectangle(move, colour, 1, 1)
    add_rectangle(move, colour, 1, 2)
    add_rectangle(move, colour, 1, 3)
    add_rectangle(move, colour, 2, 1)
    add_rectangle(move, colour, 2, 2)
    add_rectangle(move, colour, 2, 3)
    add_rectangle(move, colour, 3, 1)
    add_rectangle(move, colour, 3, 2)
    add_rectangle(move, colour, 3, 3)


cdef inline inlined_void add_rectangle(
    Move* move, int colour, int height, int width
) noexcept nogil:
    cdef int _, digit, rectangle = rectangle_number(height, width)
    if not move.rectangles >> rectangle & 1:
        return
    cdef const Entry* here = &move.entries[rectangle * GRID]
    cdef const float* shared = move.shared
    cdef const int32_t* slots
    cdef const float* weights
    cdef int step = colour
    for _ in range(height * width - 1):
        step *= 3
    if shared == NULL:
        for digit in reversed(range(height * width)):
            weights = <const float*>(here - digit // width * STRIDE - digit % width)[0]
            move.change += weights[step] - weights[0]
            step //= 3
    else:
        for digit in reversed(range(height * width)):
            slots = <const int32_t*>(here - digit // width * STRIDE - digit % width)[0]
            move.change += shared_weight(shared, &slots[2 * step]) - shared_weight(shared, slots)
            step //= 3


cdef float capture_change(Episode* episode, int point, int colour) noexcept nogil:
    """Try the capture on the features alone, then take it back."""
    cdef int recorded = episode.change_count
    cdef int active[MAX_WINDOWS]
    cdef size_t length = episode.layout.window_count * sizeof(int)
    memcpy(active, episode.active, length)
    change_by_capture(episode, point, colour)
    cdef float total = total_change(
        &episode.weights, &episode.changes[recorded], &episode.changes[episode.change_count]
    )
    memcpy(episode.active, active, length)
    episode.change_count = recorded
    return total


cdef inline void change_by_capture(Episode* episode, int point, int colour) noexcept nogil:
    cdef const Board* board = &episode.board
    cdef int direction, earlier, stone, head
    change_point(episode, point, colour)
    for direction in range(4):
        stone = head = board.link[neighbour(point, direction)].head
        if board.colour[head] != opponent(colour) or not in_atari(board, head):
            continue
        for earlier in range(direction):
            if board.link[neighbour(point, earlier)].head == head:
                break
        else:
            while True:
                change_point(episode, stone, -opponent(colour))
                stone = board.link[stone].next
                if stone == head:
                    break
