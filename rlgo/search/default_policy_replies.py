"""The 3×3 shapes in which the default policy answers next to the last move.

They are the hane, cut and edge shapes of Gelly, Wang, Munos and Teytaud (2006), "Modification of
UCT with patterns in Monte-Carlo Go". The move is in the centre.
"""

import numpy as np
from numpy.typing import NDArray

# What each mark allows, as the board numbers it: empty, one colour, the other, off the board.
_MARKS = {".": [0], "X": [1], "O": [2], "#": [3], "x": [0, 2], "o": [0, 1], "?": [0, 1, 2]}

_FOR_EITHER_SIDE = """
    XOX  XO.  XO?  XO?  XO?  ?X?  X.?  ?X?
    ...  ...  X..  O.o  O..  O.O  O.?  o.O
    ???  ?.?  ?.?  ?o?  ?O?  ooo  ###  ###
"""
_FOR_X = """
    XOO  ?XO  ?OX  ?OX
    ...  ?.?  ?.x  X.O
    ?.?  ###  ###  ###
"""


def reply_table() -> NDArray[np.uint8]:
    """For each ring of eight points, the colours that should play inside it, as bits.

    A ring is a number in base 4, read row by row, lowest digit first.
    """
    table = np.zeros((4,) * 8, np.uint8)
    for drawing, players in ((_FOR_EITHER_SIDE, (3, 3)), (_FOR_X, (1, 2))):
        for rows in zip(*map(str.split, drawing.strip().splitlines()), strict=True):
            shape = np.array([list(row) for row in rows])
            for turned in (np.rot90(s, turns) for s in (shape, shape.T) for turns in range(4)):
                ring = [_MARKS[mark] for mark in np.delete(turned, 4)[::-1]]
                swapped = [[(0, 2, 1, 3)[content] for content in allowed] for allowed in ring]
                table[np.ix_(*ring)] |= players[0]
                table[np.ix_(*swapped)] |= players[1]
    return table.ravel()
