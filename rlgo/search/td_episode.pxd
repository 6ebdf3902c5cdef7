# One simulated game, recorded as changes of feature so that learning can follow it.
#
# Values are logits of Black's chance of winning. Beyond the layout's features come two more, one
# for each side to move: shapes alone can express neither the turn nor the komi.

from libc.math cimport expf
from libc.stdint cimport int32_t

from rlgo.board.board cimport MAX_AREA, Board, board_play, opponent, removed_stone
from rlgo.features.shapes cimport MAX_WINDOWS, Cover, Layout
from rlgo.search.default_policy cimport Ataris, update_ataris


cdef extern from *:
    """
    /* An empty asm stops GCC from vectorising a loop, which only slows short, scattered ones. */
    #define rlgo_keep_scalar() __asm__("")
    """
    void keep_scalar "rlgo_keep_scalar"() noexcept nogil
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil

cdef enum:
    MAX_STEPS = 3 * MAX_AREA + 12  # see step_limit

# A located feature either has a weight of its own, or reads two shared ones through `slots`.
# Shared weights lie on both sides of `table`, with table[−slot] = −table[slot].
cdef struct Weights:
    float* table
    const int32_t* slots  # NULL, or two for each feature
    int32_t* counts  # only with `slots`: scratch space laid out like `table`, and all zero

cdef struct Change:
    int32_t entered
    int32_t left

cdef struct Episode:
    const Layout* layout
    Weights weights
    int steps  # moves so far
    int recorded  # the first so many of them have their changes, and are learned from
    Change* changes  # room for change_limit of them
    int change_count
    int first_turn  # the feature of the side that was to move at the start
    Board board
    Ataris ataris
    const int* first_active  # every window's feature at the start
    int active[MAX_WINDOWS]  # and now
    int moves[MAX_STEPS]
    int changes_before[MAX_STEPS + 1]  # how many changes led to each position

cdef struct Rule:
    float step_size  # α
    float trace_decay  # λ
    int span  # how many moves later the position is that each one learns from


cdef void episode_start(
    Episode* episode, const Board* board, const Ataris* ataris, const int* active
) noexcept nogil
# TD(λ) over the recorded part of an episode that ended with `reward` for Black.
cdef void episode_learn(const Episode* episode, const Rule* rule, float reward) noexcept nogil


cdef inline float logistic(float logit) noexcept nogil:
    return 1 / (1 + expf(-logit))


cdef inline int step_limit(int size) noexcept nogil:
    """Simulations ignore superko, so a game that lasts this long is counted as it stands."""
    return 3 * size * size + 12


cdef inline int turn_feature(const Layout* layout, int colour) noexcept nogil:
    return layout.feature_count + colour - 1


cdef inline float shared_weight(const float* table, const int32_t* slots) noexcept nogil:
    return table[slots[0]] + table[slots[1]]


cdef inline float weight_of(const Weights* weights, Py_ssize_t feature) noexcept nogil:
    if weights.slots == NULL:
        return weights.table[feature]
    return shared_weight(weights.table, &weights.slots[2 * feature])


cdef inline float total_change(
    const Weights* weights, const Change* change, const Change* end
) noexcept nogil:
    cdef float total = 0
    while change != end:
        total += weight_of(weights, change.entered) - weight_of(weights, change.left)
        change += 1
        keep_scalar()
    return total


cdef inline const void* entry_of(const Weights* weights, Py_ssize_t feature) noexcept nogil:
    """Where a feature's weight is, or its slots."""
    if weights.slots == NULL:
        return &weights.table[feature]
    return &weights.slots[2 * feature]


cdef inline void change_point(Episode* episode, int point, int difference) noexcept nogil:
    """Record that the content of `point` has grown by `difference`: ± a colour."""
    cdef const Layout* layout = episode.layout
    cdef const Cover* cover = &layout.covers[layout.cover_start[point]]
    cdef const Cover* end = &layout.covers[layout.cover_start[point + 1]]
    cdef Change* change = &episode.changes[episode.change_count]
    cdef int left, entered
    cdef int* active
    cdef Weights weights = episode.weights
    episode.change_count += end - cover
    while cover != end:
        active = &episode.active[cover.window]
        left = active[0]
        entered = left + cover.place * difference
        active[0] = change.entered = entered
        change.left = left
        prefetch(entry_of(&weights, entered))  # or learning would mostly wait for the cache
        change += 1
        cover += 1


cdef inline void episode_skip(Episode* episode, int point) noexcept nogil:
    """Play without recording the changes. No later move can be recorded either."""
    board_play(&episode.board, point)
    update_ataris(&episode.ataris, &episode.board)
    episode.moves[episode.steps] = point
    episode.steps += 1


cdef inline void episode_play(Episode* episode, int point) noexcept nogil:
    """The point must be empty or PASS."""
    cdef Board* board = &episode.board
    cdef int i, colour = board.to_move
    episode_skip(episode, point)
    change_point(episode, point, colour)
    cdef int removed = opponent(colour) if board.colour[point] == colour else colour
    for i in range(board.removed_count):
        change_point(episode, removed_stone(board, i), -removed)
    episode.changes[episode.change_count] = Change(
        turn_feature(episode.layout, opponent(colour)), turn_feature(episode.layout, colour)
    )
    episode.change_count += 1
    episode.recorded = episode.steps
    episode.changes_before[episode.steps] = episode.change_count
