"""Gathers positions for one call of an evaluator. batch.pxd describes the answers."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport INFINITY, expf, fabsf

from rlgo.board.board cimport MAX_SIZE, Position, sign_of
from rlgo.features.planes cimport (
    PLANES, SYMMETRIES, Plane, describe, effective_komi, has, spread, symmetry_order
)

import numpy as np

# For a count, fitted to the results of self-play: how far ownership is rounded, what a point of
# lead is worth in logits, and the most that any lead is.
cdef float SHARPNESS = 1.5, POINT = 2.5, MOST_LOGIT = 4


@cython.final
cdef class Batch:
    def __cinit__(self, int size, int capacity):
        if not 2 <= size <= MAX_SIZE or capacity < 1:
            raise ValueError("a batch needs a board size and room for a position")
        self.size, self.capacity = size, capacity
        self.facts = np.empty((capacity, size * size), np.uint32)
        self.arrays = (
            np.empty((capacity, size, size, PLANES), np.uint8),
            np.empty(capacity, np.float32),
            np.empty((capacity, answer_length(size)), np.float32),
        )
        self.planes, self.komis, self.answers = self.arrays
        self.requests = <Request*>PyMem_Malloc(capacity * sizeof(Request))
        if not self.requests:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.requests)

    cdef void add(self, const Board* board, double komi, Request request) noexcept nogil:
        cdef int slot = self.count
        self.count += 1
        request.to_move = board.to_move
        self.requests[slot] = request
        self.komis[slot] = effective_komi(board, komi)
        describe(board, &self.facts[slot, 0])
        spread(&self.facts[slot, 0], self.size, request.symmetry, &self.planes[slot, 0, 0, 0])

    def put(self, Position position not None, double komi, int symmetry=0):
        if self.count == self.capacity or position.board.size != self.size:
            raise ValueError("the position does not fit in the batch")
        self.add(&position.board, komi, Request(0, NULL, symmetry & (SYMMETRIES - 1), 0))

    def evaluate(self, evaluator):
        cdef int slot, count = self.count, area = self.size * self.size
        cdef const float[:, ::1] policy, owners
        cdef const float[::1] value
        planes, komis, answers = self.arrays
        if count:
            policy, value, owners = evaluator(planes[:count], komis[:count])
            if not (
                policy.shape[0] == value.shape[0] == owners.shape[0] == count
                and policy.shape[1] - 1 == owners.shape[1] == area
            ):
                raise ValueError("the evaluator's outputs have the wrong shape")
            with nogil:
                for slot in range(count):
                    self.read(slot, &policy[slot, 0], value[slot], &owners[slot, 0])
        return answers[:count]

    def clear(self):
        self.count = 0

    cdef void read(
        self, int slot, const float* policy, float value, const float* owners
    ) noexcept nogil:
        cdef int i, area = self.size * self.size, sign = sign_of(self.requests[slot].to_move)
        cdef const unsigned short* order = symmetry_order(self.size, self.requests[slot].symmetry)
        cdef const uint32_t* facts = &self.facts[slot, 0]
        cdef float* answer = &self.answers[slot, 0]
        cdef float* priors = <float*>priors_in(answer, self.size)
        cdef float highest = policy[area], total = 0, lead = 0

        for i in range(area):
            answer[OWNERSHIP + order[i]] = sign * owners[i]
            lead += owners[i]
            priors[order[i]] = policy[i] if has(facts[order[i]], Plane.CANDIDATE) else -INFINITY
            highest = max(highest, priors[order[i]])
        priors[area] = policy[area]
        for i in range(area + 1):
            # The floor keeps every candidate apart from the moves that are none.
            priors[i] = 0 if priors[i] == -INFINITY else expf(max(-30, priors[i] - highest))
            total += priors[i]
        for i in range(area + 1):
            priors[i] /= total
        answer[LOGIT] = sign * with_count(value, owners, self.size, self.komis[slot])
        answer[AREA_LEAD] = sign * lead


cdef float with_count(float logit, const float* owners, int size, float komi) noexcept nogil:
    """The surer the network is of every point, the more its value gives way to a count of them.

    Left alone, it gives a finished game that is lost by half a point one chance in three.
    """
    cdef float owner, doubt = 0, lead = -komi
    for owner in owners[:size * size]:
        doubt += 1 - fabsf(owner)
        lead += within(SHARPNESS * owner, 1)
    cdef float sureness = max(0, 1 - doubt / size)
    return logit + sureness * sureness * sureness * (within(POINT * lead, MOST_LOGIT) - logit)


cdef inline float within(float number, float limit) noexcept nogil:
    return max(-limit, min(number, limit))


def split_answers(answers):
    return answers[..., LOGIT], answers[..., AREA_LEAD]
