from typing import Any

from rlgo.prediction.checks import Codes, Floats
from rlgo.prediction.worlds.base import World

def walk(
    world: World[Any], actions: Codes, state: int, seed: int, states: Codes, seen: Codes
) -> None: ...
def filter_beliefs(
    world: World[Any], actions: Codes, seen: Codes, values: Floats, answers: Floats
) -> int: ...
