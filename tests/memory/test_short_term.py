import tracemalloc

import numpy as np
import pytest

from rlgo.memory.short_term import ShortTermMemory


@pytest.mark.parametrize("baseline", [None, np.array([1, -2, 3], np.float32)])
def test_what_was_learned_fades_to_the_baseline(baseline):
    memory = ShortTermMemory(3, baseline)
    start = np.zeros(3) if baseline is None else baseline.copy()
    memory.table[:] += [4, 0, -8]
    memory.decay(0.25)
    assert (memory.table - start).tolist() == [1, 0, -2]
    memory.clear()
    assert memory.table.tolist() == start.tolist()


def test_a_small_memory_takes_little_more_than_its_weights():
    tracemalloc.start()
    ShortTermMemory(10_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 40_000 <= peak < 50_000
