"""The weights that track one game (Koop 2008, sections 3.3 and 3.4)."""

import numpy as np

cdef Py_ssize_t HUGE_PAGE = 2 << 20


cdef _on_huge_pages(Py_ssize_t count):
    """Look-ups are scattered, so they gain from huge pages. NumPy asks the system for them from
    4 MB up, and gets them for the part of an array that is aligned."""
    if 4 * count < HUGE_PAGE:
        return np.empty(count, np.float32)  # aligned, it would take up a whole huge page
    spare = np.empty(4 * count + 2 * HUGE_PAGE, np.uint8)
    return spare[-spare.ctypes.data % HUGE_PAGE:][:4 * count].view(np.float32)


cdef class ShortTermMemory:
    """A table of `count` weights that starts from, and fades back to, a baseline or zero.

    With the long-term weights as the baseline, one look-up reads the sum of both memories.
    """

    def __init__(self, count, baseline=None):
        self.baseline = np.float32(0) if baseline is None else baseline
        self.table = _on_huge_pages(count)
        cdef float[::1] view = self.table
        self.weights = &view[0]
        self.clear()

    def clear(self):
        self.table[:] = self.baseline

    def decay(self, float kept):
        table = self.table
        table -= self.baseline
        table *= kept
        table += self.baseline
