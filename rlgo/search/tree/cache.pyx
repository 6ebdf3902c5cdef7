"""A table of fixed size, in which a new answer takes the place of whichever shares its slot."""

cimport cython
from libc.string cimport memcpy

from rlgo.search.tree.batch cimport answer_length

import numpy as np


@cython.final
cdef class Cache:
    def __cinit__(self, int size, double megabytes):
        cdef int slots = max(1, int(megabytes * 1e6 / (sizeof(float) * answer_length(size))))
        self.size = size
        self.keys = np.zeros(slots, np.uint64)
        self.answers = np.empty((slots, answer_length(size)), np.float32)

    def clear(self):
        self.keys[:] = 0

    cdef const float* find(self, uint64_t key) noexcept nogil:
        cdef uint64_t slot = key % <uint64_t>self.keys.shape[0]
        return &self.answers[slot, 0] if self.keys[slot] == key else NULL

    cdef void store(self, uint64_t key, const float* answer) noexcept nogil:
        cdef uint64_t slot = key % <uint64_t>self.keys.shape[0]
        self.keys[slot] = key
        memcpy(&self.answers[slot, 0], answer, self.answers.shape[1] * sizeof(float))
