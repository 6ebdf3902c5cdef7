"""Offline TD(λ) on the logistic value function (Koop 2008, equations 2.8 and 3.5).

Each position t asks for w ← w + α·(G_t − V_t)·x_t / ‖x_t‖, where G_t is its λ-return. A feature is
active over a stretch of the game, so its whole update is the sum of the steps from where it
entered, less the sum from where it left. Learning thus costs only the windows that moves change.
"""

from libc.string cimport memcpy

from rlgo.board.board cimport board_copy


cdef void episode_start(
    Episode* episode, const Board* board, const Ataris* ataris, const int* active
) noexcept nogil:
    board_copy(&episode.board, board)
    episode.ataris = ataris[0]
    episode.first_active = active
    episode.first_turn = turn_feature(episode.layout, board.to_move)
    memcpy(episode.active, active, episode.layout.window_count * sizeof(int))
    episode.steps = episode.recorded = episode.change_count = episode.changes_before[0] = 0


cdef void episode_learn(const Episode* episode, const Rule* rule, float reward) noexcept nogil:
    cdef Weights weights = episode.weights  # a copy lets the compiler test `slots` outside loops
    cdef float values[MAX_STEPS]
    cdef float norms[MAX_STEPS]
    cdef float returns[MAX_STEPS]
    cdef float later_steps = 0
    cdef int i, t, later, feature
    cdef const Change* changes = episode.changes
    evaluate(episode, &weights, values)
    measure_norms(episode, &weights, norms)

    for t in reversed(range(episode.recorded)):
        later = t + rule.span
        if later >= episode.recorded:
            returns[t] = reward
        else:
            returns[t] = values[later] + rule.trace_decay * (returns[later] - values[later])
        later_steps += rule.step_size * (returns[t] - values[t]) / norms[t]
        if t:
            for i in range(episode.changes_before[t - 1], episode.changes_before[t]):
                add(&weights, changes[i].entered, later_steps)
                add(&weights, changes[i].left, -later_steps)
    add(&weights, episode.first_turn, later_steps)
    for feature in episode.first_active[:episode.layout.window_count]:
        add(&weights, feature, later_steps)


cdef inline void evaluate(
    const Episode* episode, const Weights* weights, float* values
) noexcept nogil:
    """Black's chance in each position but the last."""
    cdef int t, feature
    cdef float logit = weight_of(weights, episode.first_turn)
    cdef const Change* changes = episode.changes
    for feature in episode.first_active[:episode.layout.window_count]:
        logit += weight_of(weights, feature)
    values[0] = logit
    for t in range(1, episode.recorded):
        logit += total_change(
            weights, &changes[episode.changes_before[t - 1]], &changes[episode.changes_before[t]]
        )
        values[t] = logit
    for t in range(episode.recorded):
        values[t] = logistic(values[t])


cdef inline void add(const Weights* weights, int feature, float amount) noexcept nogil:
    cdef int slot
    if weights.slots == NULL:
        weights.table[feature] += amount
        return
    for slot in weights.slots[2 * feature:2 * feature + 2]:
        weights.table[slot] += amount
        weights.table[-slot] -= amount


cdef inline void measure_norms(
    const Episode* episode, const Weights* weights, float* norms
) noexcept nogil:
    """‖x‖ in each position: the number of active features, or of shared ones the squared counts."""
    cdef int i, t, feature, norm, windows = episode.layout.window_count
    if weights.slots == NULL:
        for t in range(episode.recorded):
            norms[t] = windows + 1
        return
    norm = count(weights, episode.first_turn, 1)
    for feature in episode.first_active[:windows]:
        norm += count(weights, feature, 1)
    for t in range(episode.recorded):
        norms[t] = norm
        for i in range(episode.changes_before[t], episode.changes_before[t + 1]):
            norm += count(weights, episode.changes[i].entered, 1)
            norm += count(weights, episode.changes[i].left, -1)
    cdef int last_turn = episode.first_turn
    if episode.recorded:
        last_turn = episode.changes[episode.change_count - 1].entered
    count(weights, last_turn, -1)
    for i in range(windows):
        count(weights, episode.active[i], -1)


cdef inline int count(const Weights* weights, int feature, int way) noexcept nogil:
    """Count a feature in (+1) or out (−1), and return the change in the sum of squared counts."""
    cdef int slot, growth = 0
    for slot in weights.slots[2 * feature:2 * feature + 2]:
        growth += 2 * way * weights.counts[slot] + (slot != 0)
        weights.counts[slot] += way
        weights.counts[-slot] -= way
    return growth
