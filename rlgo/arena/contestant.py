"""What the referee asks of one side, be it an engine in another process or a player in this."""

from abc import ABC, abstractmethod
from enum import StrEnum
from typing import Protocol

from rlgo.board.game import Game, Turn
from rlgo.board.notation import Colour, Move, Point


class Ending(StrEnum):
    COUNT = "count"
    RESIGNATION = "resignation"
    MOVE_LIMIT = "move limit"
    TIME = "time"
    HUNG = "hung"
    DIED = "died"
    ILLEGAL = "illegal move"
    REFUSED = "refused a command"

    @property
    def is_fault(self) -> bool:
        return self not in (Ending.COUNT, Ending.RESIGNATION, Ending.MOVE_LIMIT)


class Defeat(Exception):  # noqa: N818 (a resignation is no error)
    """Raised by a contestant that loses there and then. `note` reads on from its name."""

    def __init__(self, ending: Ending, note: str = "") -> None:
        super().__init__(note)
        self.ending, self.note = ending, note


class Contestant(ABC):
    """Plays one game after another. It must leave the referee's `game` as it finds it."""

    is_slow_to_start = False
    """If so, a match keeps it from one game to the next."""

    def begin(self, game: Game, clock: int | None, seed: int) -> None:  # noqa: B027
        """Turn to a new game, which holds any handicap stones and the opening."""

    @abstractmethod
    def choose(self, game: Game, colour: Colour, seconds_left: float | None, cleanup: bool) -> Move:
        """A move for the referee to play. In `cleanup`, no pass while dead stones remain."""

    def observe(self, turn: Turn) -> None:  # noqa: B027
        """Hear of the opponent's move."""

    def dead_stones(self, game: Game) -> set[Point]:
        return set()

    def cpu_seconds(self) -> float | None:
        """The CPU time of its own process, or None if it shares the referee's."""
        return None

    def close(self) -> None:  # noqa: B027
        """It will not play again."""


class Entrant(Protocol):
    """The recipe for a contestant. It is pickled to the worker that plays a game."""

    @property
    def name(self) -> str:
        """Tells it from every other entrant, in reports and when a match resumes."""

    def start(self) -> Contestant: ...
