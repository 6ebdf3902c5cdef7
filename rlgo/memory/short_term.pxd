# The short-term memory: one weight for each located feature, with no sharing.

cdef class ShortTermMemory:
    cdef float* weights  # the data of `table`, at one address for the memory's whole life
    cdef readonly object table
    cdef readonly object baseline


cdef inline float sum_weights(const float* weights, const int* features, int count) noexcept nogil:
    cdef int i
    cdef float total = 0
    for i in range(count):
        total += weights[features[i]]
    return total


cdef inline void nudge_weights(
    float* weights, const int* features, int count, float amount
) noexcept nogil:
    cdef int i
    for i in range(count):
        weights[features[i]] += amount
