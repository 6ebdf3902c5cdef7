"""Winograd's F(3×3, 3×3), at the points 0, 1, −1, 2 and ∞. kernel.pxd has the contract.

A tile is 3×3 outputs. Its window of inputs is rounded on a scale of its own, so nothing needs
calibrating, and an answer does not depend on the rest of its batch.
"""

from libc.string cimport memset

cdef extern from "immintrin.h" nogil:
    # The compiler gives vectors their arithmetic, so Cython need only take them for numbers.
    ctypedef float Floats "__m256"
    ctypedef int Ints "__v8si"
    ctypedef short Shorts "__v16hi"
    ctypedef long long Bits "__m256i"
    Floats load "_mm256_loadu_ps"(const float*)
    void store "_mm256_storeu_ps"(float*, Floats)
    Floats spread "_mm256_set1_ps"(float)
    Floats larger "_mm256_max_ps"(Floats, Floats)
    Floats to_floats "_mm256_cvtepi32_ps"(Bits)
    Bits to_ints "_mm256_cvtps_epi32"(Floats)
    Bits load_bits "_mm256_loadu_si256"(const Bits*)
    Bits spread_bits "_mm256_set1_epi32"(int)
    Bits narrow "_mm256_packs_epi32"(Bits, Bits)
    Bits reorder_quarters "_mm256_permute4x64_epi64"(Bits, int)
    Bits multiply_pairs "_mm256_madd_epi16"(Bits, Bits)
    void prefetch "__builtin_prefetch"(const void*)

cdef enum:
    HALF = 8  # floats in a vector, and pairs of 16-bit numbers
    TILES = 6  # at a time. Their sums take twelve of the sixteen registers
    LEVELS = 1820  # of an input. The transform multiplies by up to 18, which just fits 16 bits

cdef struct Tile:
    Py_ssize_t position, row, column
    float scale  # of one level

cdef union Terms:  # of one tile, by (term, input channel)
    Shorts groups[TERMS * MOST_GROUPS]
    int pairs[TERMS * MOST_GROUPS * HALF]


cdef void convolve(const Convolution* job) noexcept nogil:
    cdef Terms terms[TILES]
    cdef Floats sums[TILES * 2 * TERMS]  # by (tile, half of a group of outputs, term)
    cdef Tile tiles[TILES]
    cdef Py_ssize_t across = (job.size + 2) // 3, total = job.count * across * across
    cdef Py_ssize_t first = 0, count, i, tile, group, output

    while first < total:
        count = min(TILES, total - first)
        for i in range(count):
            tile = first + i
            tiles[i] = Tile(tile // across**2, tile // across % across * 3, tile % across * 3, 0)
            read_tile(job, &tiles[i], &terms[i])
        for group in range(job.outputs // GROUP):
            output = group * GROUP
            # With a constant count, the compiler keeps every sum in a register. Spare tiles
            # hold stale numbers, and their sums go unread.
            if count > 3:
                multiply(job, output, terms, sums, TILES)
            else:
                multiply(job, output, terms, sums, 3)
            for i in range(2 * count):
                write_tile(job, &tiles[i // 2], output + i % 2 * HALF, &sums[i * TERMS])
        first += count


cdef inline Py_ssize_t groups_of(Py_ssize_t channels) noexcept nogil:
    return (channels + GROUP - 1) // GROUP


cdef inline Py_ssize_t point_of(const Convolution* job, const Tile* tile) noexcept nogil:
    return (tile.position * job.size + tile.row) * job.size + tile.column


# From a window of inputs to its terms

cdef inline void read_tile(const Convolution* job, Tile* tile, Terms* terms) noexcept nogil:
    cdef Shorts window[TERMS]
    cdef Shorts half_done[TERMS]
    cdef const float* points[TERMS]
    cdef Py_ssize_t places[TERMS]
    cdef Py_ssize_t i, row, column, group, count = 0, groups = groups_of(job.inputs)
    cdef const float* corner = job.source + point_of(job, tile) * job.inputs

    for row in range(max(-1, -tile.row), min(4, job.size - tile.row)):
        for column in range(max(-1, -tile.column), min(4, job.size - tile.column)):
            points[count] = corner + (row * job.size + column) * job.inputs
            places[count] = 5 * (row + 1) + column + 1
            count += 1
    tile.scale = largest(points, count, job.inputs) / LEVELS
    cdef Floats factor = spread(1 / tile.scale)

    memset(window, 0, sizeof(window))
    for group in range(groups):
        for i in range(count):
            window[places[i]] = rounded(points[i], group * GROUP, job.inputs, factor)
        for i in range(5):
            transform_in(&window[5 * i], &half_done[i], 5)
        for i in range(5):
            transform_in(&half_done[5 * i], &terms.groups[5 * i * groups + group], groups)


cdef inline float largest(
    const float** points, Py_ssize_t count, Py_ssize_t channels
) noexcept nogil:
    cdef Floats most = spread(1e-20), here
    cdef float lanes[HALF]
    cdef Py_ssize_t i, j
    for i in range(count):
        here = load(points[i])
        for j in range(1, channels // HALF):
            here = larger(here, load(points[i] + j * HALF))
        most = larger(most, here)
    store(lanes, most)
    for i in range(HALF):
        lanes[0] = max(lanes[0], lanes[i])
    return lanes[0]


cdef inline Shorts rounded(
    const float* point, Py_ssize_t channel, Py_ssize_t channels, Floats factor
) noexcept nogil:
    cdef Bits low = to_ints(factor * load(point + channel)), high = spread_bits(0)
    if channel + HALF < channels:
        high = to_ints(factor * load(point + channel + HALF))
    return <Shorts>reorder_quarters(narrow(low, high), 0b11_01_10_00)


cdef inline void transform_in(const Shorts* line, Shorts* terms, Py_ssize_t step) noexcept nogil:
    cdef Shorts a = line[0], b = line[1], c = line[2], d = line[3], e = line[4]
    terms[0] = (a - c) + (a - c) + (d - b)
    terms[step] = (d - b) - b - c
    terms[2 * step] = (b - c) + (b - c) + (d - c)
    terms[3 * step] = d - b
    terms[4 * step] = (e - c) - (d - b) - (d - b)


# Each term is a product of matrices. Most of the time goes here.

cdef inline void multiply(
    const Convolution* job, Py_ssize_t output, const Terms* terms, Floats* sums, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t term, pair, i, groups = groups_of(job.inputs), pairs = groups * HALF
    cdef const Bits* weights = <const Bits*>job.weights + output * TERMS * groups
    cdef const float* scales = job.scales + output * TERMS
    cdef Ints totals[2 * TILES]
    cdef Bits both
    for term in range(TERMS):
        for i in range(2 * count):
            totals[i] = <Ints>spread_bits(0)
        for pair in range(term * pairs, (term + 1) * pairs):
            prefetch(weights + 32)
            for i in range(count):
                both = spread_bits(terms[i].pairs[pair])
                totals[2 * i] += <Ints>multiply_pairs(both, load_bits(weights))
                totals[2 * i + 1] += <Ints>multiply_pairs(both, load_bits(weights + 1))
            weights += 2
        for i in range(2 * count):
            sums[i * TERMS + term] = to_floats(<Bits>totals[i]) * load(scales + i % 2 * HALF)
        scales += GROUP


# From the sums of its terms to a tile of outputs

cdef inline void write_tile(
    const Convolution* job, const Tile* tile, Py_ssize_t output, const Floats* sums
) noexcept nogil:
    cdef Floats half_done[15]
    cdef Floats values[9]
    cdef Py_ssize_t i, row, column, size = job.size, outputs = job.outputs
    for i in range(5):
        transform_out(&sums[5 * i], &half_done[i], 5)
    for i in range(3):
        transform_out(&half_done[5 * i], &values[3 * i], 1)

    cdef Floats scale = spread(tile.scale), bias = load(job.bias + output), value
    cdef Py_ssize_t step = job.added_point_step
    cdef const float* added = job.added + tile.position * job.added_position_step + output
    cdef float* result = job.result + point_of(job, tile) * outputs + output
    added += (tile.row * size + tile.column) * step
    for row in range(min(3, size - tile.row)):
        for column in range(min(3, size - tile.column)):
            i = row * size + column
            value = scale * values[3 * row + column] + bias + load(added + i * step)
            store(result + i * outputs, larger(value, spread(0)))


cdef inline void transform_out(const Floats* terms, Floats* line, Py_ssize_t step) noexcept nogil:
    cdef Floats even = terms[1] + terms[2], doubled = terms[3] + terms[3]
    line[0] = terms[0] + even + terms[3]
    line[step] = terms[1] - terms[2] + doubled
    line[2 * step] = even + (doubled + doubled) + terms[4]
