# Random numbers for inner loops: SplitMix64, whose whole state is one word that the caller owns.
# Any seed is a good one.

from libc.stdint cimport uint32_t, uint64_t


cdef inline uint64_t scramble(uint64_t z) noexcept nogil:
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
    return z ^ (z >> 31)


cdef inline uint64_t random_bits(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    return scramble(state[0])


cdef inline int random_below(uint64_t* state, uint32_t limit) noexcept nogil:
    return <int>(((random_bits(state) >> 32) * limit) >> 32)


cdef inline double random_fraction(uint64_t* state) noexcept nogil:
    """Uniform in [0, 1)."""
    return (random_bits(state) >> 11) * (1.0 / 9007199254740992.0)
