"""The operator on vectors of 512 bits, with VNNI. avx2.pyx has the same names."""

cdef extern from "immintrin.h" nogil:
    ctypedef float Floats "__m512"
    ctypedef int Ints "__v16si"
    ctypedef short Shorts "__v32hi"
    ctypedef long long Bits "__m512i"
    Floats load "_mm512_loadu_ps"(const float*)
    void store "_mm512_storeu_ps"(float*, Floats)
    Floats spread "_mm512_set1_ps"(float)
    Floats larger "_mm512_max_ps"(Floats, Floats)
    Floats to_floats "_mm512_cvtepi32_ps"(Bits)
    Bits to_ints "_mm512_cvtps_epi32"(Floats)
    Bits load_bits "_mm512_loadu_si512"(const Bits*)
    Bits spread_bits "_mm512_set1_epi32"(int)
    Bits _mm512_packs_epi32(Bits, Bits)
    Bits _mm512_set_epi64(int, int, int, int, int, int, int, int)
    Bits _mm512_permutexvar_epi64(Bits, Bits)
    Bits _mm512_dpwssd_epi32(Bits, Bits, Bits)

cdef enum:
    HALF = 16
    TILES = 9  # a 9×9 board. Their sums take eighteen of the 32 registers

include "kernel.pxi"
include "plugin.pxi"


cdef inline Shorts narrow(Bits low, Bits high) noexcept nogil:
    cdef Bits order = _mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0)
    return <Shorts>_mm512_permutexvar_epi64(order, _mm512_packs_epi32(low, high))


cdef inline Ints add_products(Ints total, Bits pairs, Bits weights) noexcept nogil:
    return <Ints>_mm512_dpwssd_epi32(<Bits>total, pairs, weights)
