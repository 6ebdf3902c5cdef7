"""Five worlds for the steps toward an object concept (thesis chapter 7).

The thesis gives sample trajectories only, so the probabilities and layouts are rlgo's own.
"""

import itertools

from rlgo.prediction import checks
from rlgo.prediction.experience import Alphabet
from rlgo.prediction.questions import Option, Question
from rlgo.prediction.worlds.base import World

_BITS = ("0", "1")
_WINDOW = 4  # the side of the square that the agent sees, as a string of bits, row by row


def _flipping(bit: bool, change: float) -> dict[bool, float]:
    return {bit: 1 - change, not bit: change}


class Existence(World[bool]):
    """A bit in plain view, which flips with probability `change` a step."""

    ACTIONS: tuple[str, ...] = ("look",)

    def __init__(self, change: float = 0.02) -> None:
        self.change = checks.number("change", change, 0, 1)
        super().__init__(Alphabet(self.ACTIONS, _BITS), [False, True])

    def move(self, state: bool, action: str) -> dict[bool, float]:
        return _flipping(state, self.change)

    def sense(self, state: bool, action: str) -> str:
        return _BITS[state and action == "look"]


class Persistence(Existence):
    """The same bit, which only one action in four reveals."""

    ACTIONS = ("look", "left", "right", "away")


class Permanence(World[str]):
    """An object behind one of four screens, or absent. Looking behind its screen senses 1.

    With probability `change` it is placed afresh: absent half the time, otherwise anywhere.
    """

    SCREENS = ("first", "second", "third", "fourth")

    def __init__(self, change: float = 0.01) -> None:
        self.change = checks.number("change", change, 0, 1)
        super().__init__(Alphabet(self.SCREENS, _BITS), ["absent", *self.SCREENS])

    def move(self, state: str, action: str) -> dict[str, float]:
        chances = dict.fromkeys(self.SCREENS, self.change / 2 / len(self.SCREENS))
        chances["absent"] = self.change / 2
        chances[state] += 1 - self.change
        return chances

    def sense(self, state: str, action: str) -> str:
        return _BITS[state == action]


class Configural(World[tuple[bool, int]]):
    """A window moves round a ring, on which a pyramid comes and goes with probability `change`.

    A state is (whether the pyramid is there, the window's position).
    """

    WIDTH = 8
    _SCENE = ("00000000", "00000000", "01000000", "11100000")

    def __init__(self, change: float = 0.002) -> None:
        self.change = checks.number("change", change, 0, 1)
        states = list(itertools.product([False, True], range(self.WIDTH)))
        views = sorted({self.sense(state) for state in states})
        super().__init__(Alphabet(["left", "right"], views), states)

    def move(self, state: tuple[bool, int], action: str) -> dict[tuple[bool, int], float]:
        position = (state[1] + (1 if action == "right" else -1)) % self.WIDTH
        return {(there, position): p for there, p in _flipping(state[0], self.change).items()}

    def sense(self, state: tuple[bool, int], action: str = "") -> str:
        there, position = state
        view = "".join((row * 2)[position : position + _WINDOW] for row in self._SCENE)
        return view if there else "0" * len(view)

    @staticmethod
    def recognises(view: str) -> bool:
        """Whether a whole pyramid stands anywhere in the view."""
        return any(
            view[top : top + 3] == "010" and view[top + _WINDOW : top + _WINDOW + 3] == "111"
            for top in range(len(view) - _WINDOW)
            if top % _WINDOW + 3 <= _WINDOW
        )


class Predictive(World[tuple[bool, int]]):
    """A window moves up and down a letter, which is E or F and swaps with probability `change`.

    From the top the two look alike. A state is (whether it is the E, the window's offset).
    """

    _LOWEST = 2

    def __init__(self, change: float = 0.002) -> None:
        self.change = checks.number("change", change, 0, 1)
        states = list(itertools.product([False, True], range(self._LOWEST + 1)))
        views = sorted({self.sense(state) for state in states})
        super().__init__(Alphabet(["up", "down"], views), states)
        self.ambiguous = self.sense((True, 0))

    def move(self, state: tuple[bool, int], action: str) -> dict[tuple[bool, int], float]:
        offset = min(state[1] + 1, self._LOWEST) if action == "down" else max(state[1] - 1, 0)
        return {(is_e, offset): p for is_e, p in _flipping(state[0], self.change).items()}

    def sense(self, state: tuple[bool, int], action: str = "") -> str:
        is_e, offset = state
        rows = ("1110", "1000", "1110", "1000", "1110" if is_e else "1000", "0000")
        return "".join(rows[offset : offset + _WINDOW])

    def questions(self) -> list[Question]:
        """If I searched until the bottom row was blank, would I see the E's foot? The F's?"""
        going_on = {view: 0 for view in self.alphabet.observations if "1" in view[-_WINDOW:]}
        search = Option("search", termination=going_on)
        return [Question(self.sense((is_e, self._LOWEST)), search) for is_e in (True, False)]
