"""Self-play with TD learning: the one loop that trains both memories (Koop 2008, section 3.3)."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t
from libc.string cimport memset

from rlgo.board.board cimport (
    BLACK,
    EMPTY,
    MAX_AREA,
    PASS,
    POINTS,
    STRIDE,
    Board,
    Position,
    board_area,
    board_copy,
    opponent,
    sign_of,
    to_move,
    to_point,
)
from rlgo.features.shapes cimport MAX_COVER, MAX_WINDOWS, Shapes, shapes_active
from rlgo.search.default_policy cimport Ataris, default_move, find_ataris, uniform_move
from rlgo.search.td_episode cimport (
    Change,
    Episode,
    Rule,
    Weights,
    episode_learn,
    episode_play,
    episode_skip,
    episode_start,
    logistic,
    step_limit,
    turn_feature,
    weight_of,
)
from rlgo.search.td_greedy cimport (
    Gains,
    follow_move,
    greedy_move,
    prepare_gains,
    recall_gains,
    remember_gains,
    start_gains,
    update_gains,
)
from rlgo.support.random cimport random_below, random_fraction

import numpy as np

# Game n has weight FADE / (n + FADE) in a running mean, which makes its share grow as n².
cdef double FADE = 3
# A look at every reply costs several games, so the looks come ever further apart.
cdef int LEAST_REPLY_GAP = 48, REPLY_GAP_DIVISOR = 8
cdef float WORST_GAIN = -20  # in place of −∞, for an opening that fills an eye

cdef struct Tally:  # of games, for the side that moves first
    double games
    double wins
    double lead


cdef class SelfPlay:
    """One thread's games from one position."""

    cdef Shapes shapes
    cdef object arrays  # keeps alive what the pointers below point into
    cdef Rule rule
    cdef double exploration, probing, guidance, margin_share
    cdef int greedy_moves, least_empty, refresh_games
    cdef uint64_t random

    cdef Position start
    cdef double komi
    cdef Ataris start_ataris
    cdef int start_active[MAX_WINDOWS]
    cdef int opening_count
    cdef int openings[MAX_AREA + 1]

    cdef Episode episode
    cdef Gains gains

    cdef readonly int64_t games
    cdef Tally tallies[POINTS]  # by first move
    cdef readonly Tally earnest  # the games whose first move was not a random one
    cdef int64_t owned[POINTS]  # at the end of those
    # In the order of `openings`.
    cdef float mean_gains[MAX_AREA + 1]
    cdef float mean_replies[MAX_AREA + 1]
    cdef int64_t replies_due

    def __init__(self, Shapes shapes not None, table, settings, uint64_t seed, slots=None):
        if len(table if slots is None else slots) != len(shapes) + 2:
            raise ValueError("the weights do not fit the shapes")
        cdef int middle, size = shapes.size, limit = step_limit(size)
        cdef float[::1] weights = table
        cdef const int32_t[:, ::1] shared = slots
        cdef int32_t[::1] counts = np.zeros(1 if slots is None else len(table), np.int32)
        # Each move adds a stone and a turn, each stone leaves once, and a capture may be on trial.
        cdef int32_t[:, ::1] changes = np.empty(
            (2 * (limit + size * size) * (MAX_COVER + 1), 2), np.int32
        )
        self.shapes = shapes
        self.arrays = weights, shared, counts, changes
        self.episode.weights = Weights(&weights[0], NULL, NULL)
        if slots is not None:
            middle = len(weights) // 2
            self.episode.weights = Weights(&weights[middle], &shared[0, 0], &counts[middle])
        self.episode.layout = &shapes.layout
        self.episode.changes = <Change*>&changes[0, 0]
        prepare_gains(&self.gains, &shapes.layout)
        self.rule = Rule(settings.step_size, settings.trace_decay, settings.span)
        self.exploration = settings.exploration
        self.probing = max(settings.probing, settings.exploration)
        self.least_empty = round(settings.least_empty * size * size)
        self.refresh_games = settings.refresh_games
        self.guidance = settings.guidance
        self.margin_share = settings.margin_share
        self.greedy_moves = limit if settings.greedy_moves is None else settings.greedy_moves
        self.random = seed
        self.start_from(Position(np.zeros((size, size))), 0)

    def start_from(self, Position position not None, double komi, openings=()):
        cdef int i, point, size = self.shapes.size
        points = [to_point(move, size) for move in dict.fromkeys(openings)]
        if position.size != size:
            raise ValueError("the position does not fit the shapes")
        for point in points:
            if point != PASS and position.board.colour[point] != EMPTY:
                raise ValueError(f"{to_move(point)} is not an empty point")
        self.opening_count = len(points)
        for i, point in enumerate(points):
            self.openings[i] = point
        self.start = Position.__new__(Position)
        board_copy(&self.start.board, &position.board)
        self.start.board.passes = 0  # play goes on, which shows what is dead
        find_ataris(&self.start_ataris, &self.start.board)
        shapes_active(&self.shapes.layout, &self.start.board, self.start_active)
        self.komi = komi
        self.games = self.replies_due = 0
        self.earnest = Tally(0, 0, 0)
        memset(self.tallies, 0, sizeof(self.tallies))
        memset(self.mean_gains, 0, sizeof(self.mean_gains))
        memset(self.mean_replies, 0, sizeof(self.mean_replies))
        memset(self.owned, 0, sizeof(self.owned))

    def play(self, int64_t games, float step_scale=1):
        cdef int64_t _
        cdef Rule rule = self.rule
        rule.step_size *= step_scale
        with nogil:
            for _ in range(games):
                play_game(self, &rule)

    def duel(self, int games):
        cdef Episode* episode = &self.episode
        cdef int game, side
        cdef double wins = 0
        for game in range(games):
            side = BLACK + game % 2
            restart(self)
            while not is_over(episode):
                if episode.board.to_move == side:
                    advance(self, greedy_move(&self.gains, episode))
                else:
                    advance(self, default_move(&episode.board, &episode.ataris, &self.random))
            wins += win(sign_of(side) * count_up(self, False))
        return wins / games

    def values(self, table):
        cdef float[::1] view = table
        cdef Weights weights = Weights(&view[0], NULL, NULL)
        cdef int i, colour = self.start.board.to_move
        cdef float gains[MAX_AREA + 1]
        if len(view) != len(self.shapes) + 2:
            raise ValueError("the weights do not fit the shapes")
        cdef float rest = weight_of(&weights, turn_feature(&self.shapes.layout, opponent(colour)))
        for i in range(self.shapes.layout.window_count):
            rest += weight_of(&weights, self.start_active[i])
        self.episode.weights, weights = weights, self.episode.weights
        restart(self)
        value_openings(self, gains)
        self.episode.weights = weights
        return np.array([sign_of(colour) * rest + gains[i] for i in range(self.opening_count)])

    def results(self):
        cdef int i
        cdef Tally tally
        columns = np.empty((5, self.opening_count))
        for i in range(self.opening_count):
            tally = self.tallies[self.openings[i]]
            columns[:3, i] = tally.games, tally.wins, tally.lead
            columns[3:, i] = self.mean_gains[i], self.mean_replies[i]
        columns[3] *= self.earnest.games
        columns[4] *= self.games
        return columns

    def ownership(self):
        return self.start._square(np.asarray(<int64_t[:POINTS]> self.owned))

    def variation(self, int opening, int length):
        if not 0 <= opening < self.opening_count:
            raise IndexError(opening)
        restart(self)
        advance(self, self.openings[opening])
        while self.episode.steps < length and not is_over(&self.episode):
            advance(self, greedy_move(&self.gains, &self.episode))
        return self.moves()

    def moves(self):
        return tuple([to_move(self.episode.moves[i]) for i in range(self.episode.steps)])


cdef void play_game(SelfPlay self, const Rule* rule) noexcept nogil:
    cdef Episode* episode = &self.episode
    cdef Board* board = &episode.board
    cdef int first = PASS, side = sign_of(self.start.board.to_move)
    cdef bint probes = False
    if self.opening_count and self.games == self.replies_due:
        look_at_replies(self)
    restart(self)
    if self.games % self.refresh_games:
        recall_gains(&self.gains)
    elif self.refresh_games > 1:
        remember_gains(&self.gains, episode)
    if self.opening_count:
        probes = random_fraction(&self.random) < self.probing and rule.step_size
        if probes:
            first = self.openings[random_below(&self.random, self.opening_count)]
        else:
            first = best_opening(self)
        advance(self, first)
    while not is_over(episode) and episode.steps < self.greedy_moves:
        advance(self, choose_move(self))
    while not is_over(episode) and board.empty_count >= self.least_empty:
        episode_play(episode, default_move(board, &episode.ataris, &self.random))
    while not is_over(episode):
        episode_skip(episode, default_move(board, &episode.ataris, &self.random))

    cdef double lead = count_up(self, not probes)
    cdef float reward = win(lead)
    reward += self.margin_share * (logistic(lead / board.size) - reward)
    if rule.step_size:
        episode_learn(episode, rule, reward)
    self.games += 1
    add_game(&self.tallies[first], side * lead)
    if not probes:
        add_game(&self.earnest, side * lead)


cdef inline void add_game(Tally* tally, double lead) noexcept nogil:
    tally.games += 1
    tally.wins += win(lead)
    tally.lead += lead


cdef inline int best_opening(SelfPlay self) noexcept nogil:
    cdef float gains[MAX_AREA + 1]
    cdef float share = FADE / (self.earnest.games + FADE)
    cdef int i, best = 0
    value_openings(self, gains)
    for i in range(self.opening_count):
        self.mean_gains[i] += share * (gains[i] - self.mean_gains[i])
        if gains[i] > gains[best]:
            best = i
    return self.openings[best]


cdef void look_at_replies(SelfPlay self) noexcept nogil:
    """Add to each opening's mean what the opponent's best reply to it would gain."""
    cdef int64_t gap = LEAST_REPLY_GAP + self.games // REPLY_GAP_DIVISOR
    cdef float gain, share = FADE * gap / (self.games + FADE * gap)
    cdef int i, reply
    restart(self)
    remember_gains(&self.gains, &self.episode)
    for i in range(self.opening_count):
        restart(self)
        recall_gains(&self.gains)
        advance(self, self.openings[i])
        reply = greedy_move(&self.gains, &self.episode)
        gain = 0 if reply == PASS else self.gains.of[self.episode.board.to_move - 1][reply]
        self.mean_replies[i] += share * (gain - self.mean_replies[i])
    self.replies_due += gap


cdef inline void value_openings(SelfPlay self, float* gains) noexcept nogil:
    cdef float* gain = self.gains.of[self.start.board.to_move - 1]
    cdef int i
    update_gains(&self.gains, &self.episode)
    gain[PASS] = 0
    for i in range(self.opening_count):
        gains[i] = max(WORST_GAIN, gain[self.openings[i]])


cdef inline int choose_move(SelfPlay self) noexcept nogil:
    cdef Episode* episode = &self.episode
    if random_fraction(&self.random) < self.guidance:
        return default_move(&episode.board, &episode.ataris, &self.random)
    if random_fraction(&self.random) < self.exploration:
        return uniform_move(&episode.board, &self.random)
    return greedy_move(&self.gains, episode)


cdef inline void restart(SelfPlay self) noexcept nogil:
    episode_start(&self.episode, &self.start.board, &self.start_ataris, self.start_active)
    start_gains(&self.gains, &self.episode)


cdef inline void advance(SelfPlay self, int point) noexcept nogil:
    episode_play(&self.episode, point)
    follow_move(&self.gains, &self.episode)


cdef inline bint is_over(const Episode* episode) noexcept nogil:
    return episode.board.passes >= 2 or episode.steps >= step_limit(episode.board.size)


cdef inline double count_up(SelfPlay self, bint notes_owners) noexcept nogil:
    """Black's lead at the end of the episode."""
    cdef int8_t owner[POINTS]
    cdef int point, area = board_area(&self.episode.board, owner)
    if notes_owners:
        for point in range((self.start.board.size + 1) * STRIDE):
            self.owned[point] += owner[point]
    return area - self.komi


cdef inline float win(double lead) noexcept nogil:
    return 0.5 if lead == 0 else lead > 0
