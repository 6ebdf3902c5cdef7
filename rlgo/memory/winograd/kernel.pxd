# relu(convolution + bias + added), with 16-bit products. Arrays are by (position, row, column,
# channel). No input may be negative.

from libc.stdint cimport int16_t

cdef enum:
    TERMS = 25  # of a transformed window or filter
    GROUP = 16  # channels in a vector of 16-bit numbers
    MOST_GROUPS = 24
    MOST_CHANNELS = MOST_GROUPS * GROUP

cdef struct Convolution:
    Py_ssize_t count, size
    Py_ssize_t inputs  # channels: a multiple of GROUP / 2
    Py_ssize_t outputs  # a multiple of GROUP
    const float* source
    const int16_t* weights  # as filters.py lays them out
    const float* scales
    const float* bias
    const float* added
    Py_ssize_t added_position_step, added_point_step  # 0 where all have the same
    float* result

cdef void convolve(const Convolution* job) noexcept nogil
