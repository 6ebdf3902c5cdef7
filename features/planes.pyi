from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from rlgo.board.board import Position

PLANE_COUNT: int
SYMMETRY_COUNT: int

class Plane(IntEnum):
    ON_BOARD = 0
    OWN_STONE = 1
    THEIR_STONE = 2
    OWN_LIBERTIES_1 = 3
    OWN_LIBERTIES_2 = 4
    OWN_LIBERTIES_3 = 5
    THEIR_LIBERTIES_1 = 6
    THEIR_LIBERTIES_2 = 7
    THEIR_LIBERTIES_3 = 8
    KO = 9
    LAST_MOVE = 10
    MOVE_BEFORE_LAST = 11
    PASS_ENDS_GAME = 12
    CANDIDATE = 13
    OWN_EYE = 14
    THEIR_EYE = 15
    LEAVES_LIBERTIES_1 = 16
    LEAVES_LIBERTIES_2 = 17
    LEAVES_LIBERTIES_3 = 18
    PROTECTED = 19
    CAPTURES = 20
    THEY_CAPTURE = 21
    IN_LADDER = 22
    STARTS_LADDER = 23

def facts_of(position: Position) -> NDArray[np.uint32]:
    """For each point, a word with one bit for each `Plane`."""

def komi_of(position: Position, komi: float) -> float:
    """The komi that the network is told."""

def symmetry_orders(size: int) -> NDArray[np.uint16]:
    """For each symmetry and each point of the turned board, the point that it shows."""

def planes_of(facts: NDArray[np.uint32], symmetries: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The network's input for a stack of `facts_of`, each turned by its symmetry."""
