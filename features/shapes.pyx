"""Located shapes. shapes.pxd says how they are numbered."""

from rlgo.board.board cimport STRIDE, Position, column_of, point_at, row_of, to_point

import itertools

import numpy as np

from rlgo.board.game import check_size
from rlgo.support.errors import RlgoError

SQUARES = ((1, 1), (2, 2), (3, 3))


cdef inline int feature_in(const Window* window, const Board* board) noexcept nogil:
    cdef int row, column, arrangement = 0
    for row in reversed(range(window.height)):
        for column in reversed(range(window.width)):
            arrangement = 3 * arrangement + board.colour[window.corner + row * STRIDE + column]
    return window.first + arrangement


cdef int shapes_active(const Layout* layout, const Board* board, int* features) noexcept nogil:
    cdef int i
    for i in range(layout.window_count):
        features[i] = feature_in(&layout.windows[i], board)
    return layout.window_count


cdef int shapes_covering(
    const Layout* layout, const Board* board, int point, int* features
) noexcept nogil:
    cdef int i, start = layout.cover_start[point], count = layout.cover_start[point + 1] - start
    for i in range(count):
        features[i] = feature_in(&layout.windows[layout.covers[start + i].window], board)
    return count


cdef class Shapes:
    """A feature set on one board: a window of each (height, width) at every place it fits."""

    def __init__(self, size, rectangles=SQUARES):
        self.size = check_size(size)
        self.rectangles = tuple(sorted({(height, width) for height, width in rectangles}))
        sides = set(itertools.chain(*self.rectangles))
        if not sides or not sides <= set(range(1, MAX_SIDE + 1)):
            raise RlgoError("a feature set is one or more rectangles from 1x1 to 3x3")

        cdef Layout* layout = &self.layout
        layout.window_count = layout.feature_count = 0
        covers = [[] for _ in range(POINTS)]
        for height, width in self.rectangles:
            cells = list(itertools.product(range(height), range(width)))
            for row, column in itertools.product(range(size - height + 1), range(size - width + 1)):
                for digit, (up, right) in enumerate(cells):
                    covers[point_at(row + up, column + right)].append(
                        (layout.window_count, 3**digit)
                    )
                layout.windows[layout.window_count] = Window(
                    layout.feature_count, point_at(row, column), height, width
                )
                layout.window_count += 1
                layout.feature_count += 3 ** <unsigned int>len(cells)
        layout.cover_start = list(itertools.accumulate(map(len, covers), initial=0))
        for i, (window, place) in enumerate(itertools.chain(*covers)):
            layout.covers[i] = Cover(window, place)

    def __len__(self):
        return self.layout.feature_count

    def windows(self):
        cdef Window w
        return [
            (w.first, (row_of(w.corner), column_of(w.corner)), (w.height, w.width))
            for w in self.layout.windows[:self.layout.window_count]
        ]

    def active(self, Position position not None, over=None):
        if position.board.size != self.size:
            raise ValueError(f"these shapes are for {self.size}×{self.size}")
        cdef int features[MAX_WINDOWS]
        cdef int count
        if over is None:
            count = shapes_active(&self.layout, &position.board, features)
        else:
            count = shapes_covering(
                &self.layout, &position.board, to_point(over, self.size), features
            )
        return np.array([features[i] for i in range(count)], np.intc)
