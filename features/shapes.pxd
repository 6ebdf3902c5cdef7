# Located shapes: the binary features of both memories (Koop 2008, section 2.4).
#
# A window is a rectangle of points at one place. A feature is one arrangement of stones in one
# window, so each window has exactly one active feature. Its index is the window's `first` plus the
# arrangement read as a number in base 3, row by row from the bottom left, lowest digit first.
# The digits are the board's own EMPTY, BLACK and WHITE.

from libc.stdint cimport int32_t, uint8_t, uint16_t

from rlgo.board.board cimport MAX_AREA, POINTS, Board

cdef enum:
    MAX_SIDE = 3
    MAX_COVER = 36  # windows over one point, with all nine rectangles in use
    MAX_WINDOWS = MAX_SIDE * MAX_SIDE * MAX_AREA

cdef struct Window:
    int32_t first  # the feature in which the window is empty
    uint16_t corner  # its bottom left point
    uint8_t height
    uint8_t width

cdef struct Cover:
    uint16_t window
    uint16_t place  # a stone on the covered point adds place × colour to the window's feature

cdef struct Layout:
    int window_count
    int feature_count
    Window windows[MAX_WINDOWS]
    # The windows over `point` are covers[cover_start[point]:cover_start[point + 1]].
    uint16_t cover_start[POINTS + 1]
    Cover covers[MAX_COVER * MAX_AREA]


cdef class Shapes:
    cdef Layout layout  # never changes, so threads may share it
    cdef readonly int size
    cdef readonly tuple rectangles


# Both write into `features` and return how many they wrote. The board must be of the layout's size.

# The active feature of every window: at most MAX_WINDOWS.
cdef int shapes_active(const Layout* layout, const Board* board, int* features) noexcept nogil
# Those of the windows over `point`: at most MAX_COVER, and none for PASS or NOWHERE.
cdef int shapes_covering(
    const Layout* layout, const Board* board, int point, int* features
) noexcept nogil
