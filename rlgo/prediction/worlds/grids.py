"""Gridworlds in which the agent senses only the cell ahead: compass and bit-to-bit."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from rlgo.prediction import checks
from rlgo.prediction.experience import Alphabet, as_names
from rlgo.prediction.questions import Option, Question, ask
from rlgo.prediction.worlds.base import World
from rlgo.support.errors import RlgoError

HEADINGS = ((-1, 0), (0, 1), (1, 0), (0, -1))
"""North, east, south and west, as steps in (row, column). Row 0 is the top."""


class Pose(NamedTuple):
    row: int
    column: int
    heading: int  # an index of HEADINGS

    def ahead(self) -> tuple[int, int]:
        down, across = HEADINGS[self.heading]
        return self.row + down, self.column + across


class Grid(World[Pose]):
    """Floor cells with walls all round. The agent turns left or right, or steps forward."""

    def __init__(
        self, alphabet: Alphabet, floor: set[tuple[int, int]], policy: Sequence[float] | None
    ) -> None:
        self.floor = floor
        poses = (Pose(*cell, heading) for cell in sorted(floor) for heading in range(4))
        super().__init__(alphabet, poses, policy)

    def move(self, state: Pose, action: str) -> dict[Pose, float]:
        if action == "forward":
            return {Pose(*state.ahead(), state.heading) if self.is_clear(state) else state: 1}
        turn = 1 if action == "right" else -1
        return {Pose(state.row, state.column, (state.heading + turn) % 4): 1}

    def is_clear(self, pose: Pose) -> bool:
        return pose.ahead() in self.floor


class Compass(Grid):
    """A square room with a colour for each wall (thesis Figure 6.1). `size` includes the walls.

    The floor is white, and the west wall is green beside the top row.
    """

    WALLS = ("orange", "yellow", "red", "blue")  # in the order of HEADINGS
    COLOURS = (*WALLS, "green")
    LEAP = Option("leap", "forward", termination={"white": 0})
    WANDER = Option("wander", termination={"white": 0.5})

    def __init__(self, size: int = 8) -> None:
        inside = range(checks.whole("size", size, 4) - 2)
        alphabet = Alphabet(["forward", "left", "right"], ["white", *self.COLOURS])
        super().__init__(alphabet, set(itertools.product(inside, inside)), [0.5, 0.25, 0.25])

    def sense(self, state: Pose, action: str) -> str:
        if self.is_clear(state):
            return "white"
        return "green" if state.ahead() == (0, -1) else self.WALLS[state.heading]

    @classmethod
    def questions(cls) -> list[Question]:
        """Nine questions about each colour."""
        leap = cls.LEAP
        ways: list[list[str | Option]] = [["forward"], ["left"], ["right"], [leap], [cls.WANDER]]
        for turn in ("left", "right"):
            ways += [[turn, leap], [leap, turn, leap]]
        return [ask(colour, after=way) for colour in cls.COLOURS for way in ways]


class BitToBit(Grid):
    """One bit of action, forward or right, and one of sensation: whether a wall is ahead.

    `rows` is a map, with `.` for floor and `#` for wall.
    """

    ROOM = ("....",) * 4
    PILLAR = (".....", ".....", "..#..", ".....", ".....")
    IRREGULAR = ("....##", ".##...", ".##...", "......", "#..#..")

    def __init__(self, rows: str | Sequence[str] = ROOM) -> None:
        self.rows = " ".join(as_names(rows)).split()
        marks = set("".join(self.rows))
        if "." not in marks or marks - set(".#") or len({len(row) for row in self.rows}) > 1:
            raise RlgoError("a map needs rows of one length, made of . and #, and some floor")
        floor = {
            (r, c) for r, row in enumerate(self.rows) for c, mark in enumerate(row) if mark == "."
        }
        super().__init__(Alphabet(["forward", "right"], ["clear", "wall"]), floor, None)

    def sense(self, state: Pose, action: str) -> str:
        return "clear" if self.is_clear(state) else "wall"

    @staticmethod
    def questions(depth: int = 5) -> list[Question]:
        """Would I face a wall, after each sequence of up to `depth` actions?"""
        return [
            ask("wall", after=actions)
            for length in range(1, checks.whole("depth", depth, 1) + 1)
            for actions in itertools.product(["forward", "right"], repeat=length)
        ]
