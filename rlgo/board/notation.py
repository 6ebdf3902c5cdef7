"""Colours and moves, and how people write them."""

import re
from enum import IntEnum

from rlgo.support.errors import RlgoError

type Point = tuple[int, int]
"""(row, column), counted from 0 at the bottom left. It indexes any array of the board."""
type Move = Point | None
"""None is a pass."""

COLUMNS = "ABCDEFGHJKLMNOPQRST"
_VERTEX = re.compile(f"([{COLUMNS}])([1-9][0-9]?)", re.IGNORECASE | re.ASCII)


class Colour(IntEnum):
    BLACK = 1
    WHITE = 2

    @property
    def opponent(self) -> Colour:
        return WHITE if self is BLACK else BLACK

    @property
    def sign(self) -> int:
        """+1 for Black and −1 for White: scores and ownership are from Black's side."""
        return 1 if self is BLACK else -1

    @property
    def letter(self) -> str:
        return self.name[0]


BLACK, WHITE = Colour.BLACK, Colour.WHITE
_COLOURS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}


def parse_colour(text: str) -> Colour:
    try:
        return _COLOURS[text.lower()]
    except KeyError:
        raise RlgoError(f"invalid colour {text[:20]!a}") from None


def parse_move(text: str, size: int) -> Move:
    """Read "E5" or "pass", in either case."""
    if text.lower() == "pass":
        return None
    vertex = _VERTEX.fullmatch(text)
    if not vertex:
        raise RlgoError(f"invalid vertex {text[:20]!a}")
    point = int(vertex[2]) - 1, COLUMNS.index(vertex[1].upper())
    if max(point) >= size:
        raise RlgoError(f"{text.upper()} is off the {size}x{size} board")
    return point


def format_move(move: Move) -> str:
    return "pass" if move is None else f"{COLUMNS[move[1]]}{move[0] + 1}"


def format_score(score: float) -> str:
    """Black's lead as a result: "B+2.5", "W+7.0" or "0"."""
    return "0" if score == 0 else f"{'B' if score > 0 else 'W'}+{round(float(abs(score)), 6)}"
