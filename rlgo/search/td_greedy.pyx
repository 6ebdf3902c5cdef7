"""Greedy play. A move that captures nothing changes only the windows over it, so its gain holds
until a stone comes or goes nearby. Captures are few, and are valued afresh each time."""

from libc.math cimport INFINITY

from rlgo.board.board cimport (
    MAX_AREA,
    PASS,
    in_atari,
    is_eye,
    is_playable,
    last_liberty,
    neighbour,
    opponent,
    sign_of,
)
from rlgo.features.shapes cimport Cover, covers_of
from rlgo.search.td_episode cimport Weights, change_point, total_change, weight_of


cdef void update_gains(Gains* gains, Episode* episode) noexcept nogil:
    cdef Weights weights = episode.weights  # a copy lets the compiler test `slots` outside loops
    cdef Board* board = &episode.board
    cdef int point, stone, count = 0, colour = board.to_move
    cdef float* gain = gains.of[colour - 1]
    cdef uint8_t* known = &gains.known[MARGIN]
    cdef float change
    cdef int stale[MAX_AREA + 1]
    for point in board.empty[:board.empty_count]:
        stale[count] = point
        count += not known[point] & colour
    for point in stale[:count]:
        known[point] |= colour
        change = sign_of(colour) * quiet_change(episode, &weights, point, colour)
        gain[point] = -INFINITY if is_eye(board, point, colour) else change
    for stone in episode.ataris.stones[:episode.ataris.count]:
        if board.colour[stone] != colour:
            point = last_liberty(board, stone)
            if known[point] & colour:  # or else another chain has led here already
                gain[point] = sign_of(colour) * capture_change(episode, &weights, point, colour)
                known[point] &= ~colour


cdef int greedy_move(Gains* gains, Episode* episode) noexcept nogil:
    cdef Board* board = &episode.board
    cdef float* gain = gains.of[board.to_move - 1]
    cdef int point, best
    cdef float most
    update_gains(gains, episode)
    while True:
        best, most = PASS, -INFINITY
        for point in board.empty[:board.empty_count]:
            best = point if gain[point] > most else best
            most = gain[point] if gain[point] > most else most
        if best == PASS or is_playable(board, best):
            return best
        gain[best] = -INFINITY  # for this move only, since a distant move may make it legal
        gains.known[MARGIN + best] &= ~board.to_move


cdef inline float quiet_change(
    const Episode* episode, const Weights* weights, int point, int colour
) noexcept nogil:
    cdef const Cover* covers = covers_of(episode.layout, point)
    cdef Py_ssize_t i, feature
    cdef float change = 0
    for i in range(episode.layout.cover_width):
        feature = episode.active[covers[i].window]
        change += weight_of(weights, feature + covers[i].place * colour) - weight_of(weights, feature)
    return change


cdef float capture_change(
    Episode* episode, const Weights* weights, int point, int colour
) noexcept nogil:
    """Try the capture on the features alone, then take it back."""
    cdef int recorded = episode.change_count
    change_by_capture(episode, point, colour, 1)
    cdef float total = total_change(
        weights, &episode.changes[recorded], &episode.changes[episode.change_count]
    )
    episode.change_count = recorded
    change_by_capture(episode, point, colour, -1)
    episode.change_count = recorded
    return total


cdef inline void change_by_capture(Episode* episode, int point, int colour, int way) noexcept nogil:
    cdef const Board* board = &episode.board
    cdef int direction, earlier, stone, head
    change_point(episode, point, way * colour)
    for direction in range(4):
        stone = head = board.link[neighbour(point, direction)].head
        if board.colour[head] != opponent(colour) or not in_atari(board, head):
            continue
        for earlier in range(direction):
            if board.link[neighbour(point, earlier)].head == head:
                break
        else:
            while True:
                change_point(episode, stone, -way * opponent(colour))
                stone = board.link[stone].next
                if stone == head:
                    break
