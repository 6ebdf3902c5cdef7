"""Loops over a world's tables, which worlds/base.py describes."""

from libc.stdint cimport uint64_t

from rlgo.support.random cimport random_fraction


def walk(world, const int[::1] actions, int state, uint64_t seed, int[::1] states, int[::1] seen):
    """Take `actions` from `state`, and fill in the state and the observation after each."""
    cdef const int[:, :, ::1] successors = world.successors, sensed = world.sensed
    cdef const double[:, :, ::1] chances = world.chances
    cdef Py_ssize_t step, branch, taken
    cdef int action
    cdef double draw, passed

    with nogil:
        for step in range(actions.shape[0]):
            action = actions[step]
            draw = random_fraction(&seed)
            # Counting, where a search would stop early, leaves no branch to mispredict.
            passed = taken = 0
            for branch in range(successors.shape[2] - 1):
                passed += chances[action, state, branch]
                taken += draw >= passed
            seen[step] = sensed[action, state, taken]
            state = states[step] = successors[action, state, taken]


def filter_beliefs(
    world,
    const int[::1] actions,
    const int[::1] seen,
    const double[:, ::1] values,
    double[:, ::1] answers,
):
    """Average `values[question, state]` over the exact belief after each step, into `answers`.

    Returns how many steps were possible in this world: all of them, or those before the first
    that was not.
    """
    cdef const int[:, :, ::1] successors = world.successors, sensed = world.sensed
    cdef const double[:, :, ::1] chances = world.chances
    cdef Py_ssize_t step, state, branch, question, count = successors.shape[1], possible = 0
    cdef double[::1] belief = world.start.copy(), moved = world.start * 0
    cdef int action
    cdef double total, flow, answer, scale

    with nogil:
        for step in range(actions.shape[0]):
            action, total = actions[step], 0
            for state in range(count):
                if belief[state]:
                    for branch in range(successors.shape[2]):
                        if sensed[action, state, branch] == seen[step]:
                            flow = belief[state] * chances[action, state, branch]
                            moved[successors[action, state, branch]] += flow
                            total += flow
            if not total:
                break
            scale = 1 / total
            for state in range(count):
                belief[state], moved[state] = moved[state] * scale, 0
            for question in range(values.shape[0]):
                answer = 0
                for state in range(count):
                    answer += belief[state] * values[question, state]
                answers[step, question] = min(answer, 1)
            possible += 1
    return possible
