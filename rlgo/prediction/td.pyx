"""The loops that follow options through experience, and that run a TD network."""

cimport cython
from libc.math cimport exp
from libc.string cimport memmove, memset


cdef inline bint still_open(bint followed, double ends, bint starts) noexcept nogil:
    """Whether an option can be followed at the next step: it may go on, or it may start."""
    return (followed & (ends < 1)) | starts


def mark_endings(
    questions, const int[::1] actions, const int[::1] seen, unsigned char[::1] ended
):
    """Mark the steps at which the first question's option was followed to its end."""
    cdef const unsigned char[::1] accepts = questions.accepts[0], starts = questions.starts[0]
    cdef const double[::1] ends = questions.ends[0]
    cdef bint followed, is_open = questions.starts[0].all()
    cdef Py_ssize_t step
    with nogil:
        for step in range(actions.shape[0]):
            followed = is_open & accepts[actions[step]]
            ended[step] = followed & (ends[seen[step]] == 1)
            is_open = still_open(followed, ends[seen[step]], starts[seen[step]])


def mark_searches(
    const unsigned char[::1] found,
    const int[::1] places,
    Py_ssize_t[::1] visitor,
    unsigned char[::1] ended,
):
    """Mark where searches end. `visitor`, all 0 at first, notes the last search at each place."""
    cdef Py_ssize_t step, search = 1, visited = 0
    with nogil:
        for step in range(places.shape[0]):
            visited += visitor[places[step]] != search
            visitor[places[step]] = search
            ended[step] = found[step] or visited == visitor.shape[0]
            if ended[step]:
                search, visited = search + 1, 0


cdef inline double dot(const double* a, const double* b, Py_ssize_t size) noexcept nogil:
    # The compiler may not reorder a sum, so it can vectorise only sums that are kept apart.
    cdef double sums[8]
    cdef double total = 0
    cdef Py_ssize_t i, lane
    memset(sums, 0, sizeof(sums))
    for _ in range(size // 8):
        for lane in range(8):
            sums[lane] += a[lane] * b[lane]
        a, b = a + 8, b + 8
    for i in range(size % 8):
        total += a[i] * b[i]
    for lane in range(4):
        sums[lane] += sums[lane + 4]
    return total + ((sums[0] + sums[2]) + (sums[1] + sums[3]))


cdef inline void add_scaled(
    double* total, const double* x, double scale, Py_ssize_t size
) noexcept nogil:
    cdef Py_ssize_t i
    if scale:
        for i in range(size):
            total[i] += scale * x[i]


@cython.final
cdef class Stepper:
    """Works in place on the arrays of a TDNetwork and its Activity, which network.py describes."""

    cdef const unsigned char[:, ::1] accepts, starts, wanted
    cdef const double[:, ::1] ends
    cdef const int[::1] targets
    cdef const int[:, ::1] block_after
    cdef double[:, :, ::1] weights, traces
    cdef double[:, ::1] features
    cdef double[::1] answers, fresh, errors
    cdef int[:, ::1] cursors
    cdef int[::1] blocks
    cdef unsigned char[::1] is_open, followed
    cdef double step_size, trace_decay
    cdef bint logistic, chained
    cdef Py_ssize_t nodes, width

    def __init__(self, network, activity):
        tables = network.tables
        self.accepts, self.starts, self.wanted = tables.accepts, tables.starts, tables.wanted
        self.ends, self.targets = tables.ends, tables.targets
        self.block_after, self.weights = network.block_after, network._weights
        self.step_size, self.trace_decay = network.step_size, network.trace_decay
        self.logistic, self.chained = network.logistic, network.chained
        self.answers, self.is_open = activity.answers, activity.is_open
        self.features, self.blocks = activity.features, activity.blocks
        self.traces, self.cursors = activity.traces, activity.cursors
        self.fresh, self.errors = activity.answers.copy(), activity.answers.copy()
        self.followed = activity.is_open.copy()
        self.nodes, self.width = self.weights.shape[1], self.weights.shape[2]

    def run(self, const int[::1] actions, const int[::1] seen, bint learns, double[:, ::1] record):
        """Take these steps, and put the answers after each in `record` unless it is None."""
        cdef Py_ssize_t step, size = self.nodes * sizeof(double)
        cdef bint records = record is not None
        with nogil:
            for step in range(actions.shape[0]):
                self.answer(actions[step], seen[step])
                if learns:
                    self.compare(actions[step], seen[step])
                    if self.chained:
                        self.learn_by_chains()
                    else:
                        self.learn_by_traces(seen[step])
                memmove(&self.answers[0], &self.fresh[0], size)
                if records:
                    memmove(&record[step, 0], &self.fresh[0], size)

    cdef void answer(self, int action, int seen) noexcept nogil:
        """Age the features by a step, build x′ = [1, observation, y], and set y′ = u(Wx′)."""
        cdef Py_ssize_t node, kept = self.blocks.shape[0] - 1, sensed = self.width - self.nodes
        cdef double* x = &self.features[0, 0]
        cdef double y
        memmove(x + self.width, x, kept * self.width * sizeof(double))
        memmove(&self.blocks[1], &self.blocks[0], kept * sizeof(int))
        memset(x, 0, sensed * sizeof(double))
        x[0] = x[1 + seen] = 1
        memmove(x + sensed, &self.answers[0], self.nodes * sizeof(double))
        self.blocks[0] = self.block_after[action, seen]
        for node in range(self.nodes):
            y = dot(&self.weights[self.blocks[0], node, 0], x, self.width)
            self.fresh[node] = 1 / (1 + exp(-y)) if self.logistic else min(max(y, 0), 1)

    cdef void compare(self, int action, int seen) noexcept nogil:
        """Set each node's condition c, and its error δ = βz + (1 − β)y′ − y."""
        cdef Py_ssize_t node
        cdef double ends, target
        for node in range(self.nodes):
            ends = self.ends[node, seen]
            if self.targets[node] < 0:
                target = self.wanted[node, seen]
            else:
                target = self.fresh[self.targets[node]]
            self.errors[node] = ends * target + (1 - ends) * self.fresh[node] - self.answers[node]
            self.followed[node] = self.is_open[node] & self.accepts[node, action]
            self.is_open[node] = still_open(self.followed[node], ends, self.starts[node, seen])

    cdef void learn_by_traces(self, int seen) noexcept nogil:
        """e ← c(e + x), then W ← W + αδe, then e ← λ(1 − β)e."""
        cdef Py_ssize_t node, block, i, size = self.traces.shape[1] * self.width
        cdef double change, kept
        cdef double* trace
        cdef double* weights
        for node in range(self.nodes):
            trace = &self.traces[node, 0, 0]
            kept = 0
            if self.followed[node]:
                add_scaled(trace + self.blocks[1] * self.width, &self.features[1, 0], 1, self.width)
                change = self.step_size * self.errors[node]
                for block in range(self.traces.shape[1]):
                    weights = &self.weights[block, node, 0]
                    add_scaled(weights, trace + block * self.width, change, self.width)
                kept = self.trace_decay * (1 - self.ends[node, seen])
            if kept:
                for i in range(size):
                    trace[i] *= kept
            else:
                memset(trace, 0, size * sizeof(double))

    cdef void learn_by_chains(self) noexcept nogil:
        """Pass each error back to the earlier answers that have come to depend on it."""
        cdef Py_ssize_t node, age, depth = self.cursors.shape[0]
        cdef double rate = self.step_size
        cdef int* cursors = &self.cursors[0, 0]
        cdef int reached
        memmove(cursors + self.nodes, cursors, (depth - 1) * self.nodes * sizeof(int))
        for node in range(self.nodes):
            cursors[node] = node
        for age in range(depth):
            for node in range(self.nodes):
                reached = cursors[node]
                if reached >= 0 and self.followed[reached]:
                    add_scaled(
                        &self.weights[self.blocks[age + 1], node, 0],
                        &self.features[age + 1, 0],
                        rate * self.errors[reached],
                        self.width,
                    )
                    cursors[node] = self.targets[reached]
                else:
                    cursors[node] = -1
            cursors += self.nodes
            rate *= self.trace_decay
