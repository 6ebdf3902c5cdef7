"""The operator on vectors of 256 bits."""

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
    Bits _mm256_packs_epi32(Bits, Bits)
    Bits _mm256_permute4x64_epi64(Bits, int)
    Bits _mm256_madd_epi16(Bits, Bits)

cdef enum:
    HALF = 8  # floats in a vector, and pairs of 16-bit numbers
    TILES = 6  # at a time. Their sums take twelve of the sixteen registers

include "kernel.pxi"
include "plugin.pxi"


cdef inline Shorts narrow(Bits low, Bits high) noexcept nogil:
    return <Shorts>_mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), 0b11_01_10_00)


cdef inline Ints add_products(Ints total, Bits pairs, Bits weights) noexcept nogil:
    return total + <Ints>_mm256_madd_epi16(pairs, weights)
