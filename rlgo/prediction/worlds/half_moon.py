"""The Half-Moon world (thesis section 3.1), and its incoherent counterpart (section 4.3)."""

import numpy as np

from rlgo.prediction import checks
from rlgo.prediction.experience import Alphabet, Experience
from rlgo.prediction.questions import Question
from rlgo.prediction.worlds.base import World

LOOK = Question("1", "look")
"""If I looked, would I sense a 1? The question of every world that has that action."""


class HalfMoon(World[int]):
    """A ring of states, the first half black. Looking senses 1 on black; wandering senses 0.

    `look` is the probability of looking. Otherwise the agent wanders to either neighbour.
    """

    def __init__(self, look: float = 0.5, size: int = 20) -> None:
        self.look = checks.number("look", look, 0, 1, strict=True)
        self.size = checks.whole("size", size, 3)
        super().__init__(Alphabet(["wander", "look"], ["0", "1"]), range(size), [1 - look, look])

    def move(self, state: int, action: str) -> dict[int, float]:
        if action == "look":
            return {state: 1}
        return {(state - 1) % self.size: 0.5, (state + 1) % self.size: 0.5}

    def sense(self, state: int, action: str) -> str:
        return "1" if action == "look" and state < self.size // 2 else "0"

    def sample_looks(self, looks: int, seed: int | None = None) -> Experience:
        """Random behaviour until the agent has looked that many times, as the thesis counts."""
        random = checks.generator(seed)
        times = random.geometric(self.look, checks.whole("looks", looks, 1)).cumsum()
        looking = np.zeros(times[-1], np.bool_)
        looking[times - 1] = True
        return self.follow(looking, int(random.integers(2**63)))


class Incoherent(World[str]):
    """Every look senses a fresh fair bit, so there is nothing to track."""

    def __init__(self) -> None:
        super().__init__(Alphabet(["look"], ["0", "1"]), ["0", "1"])

    def move(self, state: str, action: str) -> dict[str, float]:
        return {"0": 0.5, "1": 0.5}

    def sense(self, state: str, action: str) -> str:
        return state
