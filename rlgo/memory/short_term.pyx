"""The weights that track one game (Koop 2008, sections 3.3 and 3.4)."""

import numpy as np


cdef class ShortTermMemory:
    """A table of `count` weights that starts from, and fades back to, a baseline or zero.

    With the long-term weights as the baseline, one look-up reads the sum of both memories.
    """

    def __init__(self, count, baseline=None):
        self.baseline = np.float32(0) if baseline is None else baseline
        self.table = np.zeros(count, np.float32)
        cdef float[::1] view = self.table
        self.weights = &view[0]
        if baseline is not None:
            self.clear()

    def clear(self):
        self.table[:] = self.baseline

    def decay(self, float kept):
        table = self.table
        table -= self.baseline
        table *= kept
        table += self.baseline
