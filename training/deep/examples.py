"""What the network learns from: positions of finished games, each with its three targets."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlgo.board.game import Game
from rlgo.board.notation import Colour
from rlgo.features.planes import SYMMETRY_COUNT, facts_of, komi_of, planes_of, symmetry_orders
from rlgo.memory.network import Komis, Planes
from rlgo.training.deep.self_play import Decision

type Examples = NDArray[np.void]
"""Rows of one board size, each from its side to move."""

TRACE_DECAY = 0.92
"""λ. The result alone is a noisy target; the next dozen searches' values are a steadier one."""


class Minibatch(NamedTuple):
    planes: Planes
    komi: Komis
    policy: NDArray[np.float32]
    value: NDArray[np.float32]
    ownership: NDArray[np.float32]


def example_type(size: int) -> np.dtype[np.void]:
    return np.dtype(
        [
            ("facts", "<u4", (size, size)),
            ("komi", "<f4"),
            ("policy", "<f2", (size**2 + 1,)),
            ("value", "<f4"),
            ("ownership", "i1", (size**2,)),
        ]
    )


def size_of(examples: Examples) -> int:
    return int(examples["facts"].shape[-1])


def examples_from(game: Game, decisions: Sequence[Decision]) -> Examples:
    """The value target is the λ-return (Sutton 1988) of the searches' values and the result."""
    ownership, komi = game.position.area().ravel(), game.area_komi
    target = float(np.sign(game.score()))
    rows = []
    for position, policy, value in reversed(decisions):
        target += (1 - TRACE_DECAY) * (value - target)
        if policy is not None:
            sign = Colour(position.to_move).sign
            inputs = facts_of(position), komi_of(position, komi)
            rows.append((*inputs, policy, sign * target, sign * ownership))
    return np.array(rows[::-1], example_type(game.size))


def minibatch(examples: Examples, rng: np.random.Generator) -> Minibatch:
    """Each example is turned by a random symmetry."""
    symmetries = rng.integers(SYMMETRY_COUNT, size=len(examples), dtype=np.uint8)
    orders = symmetry_orders(size_of(examples))[symmetries]
    policy = examples["policy"].astype(np.float32)
    policy[:, :-1] = np.take_along_axis(policy, orders, 1)
    return Minibatch(
        planes_of(np.ascontiguousarray(examples["facts"]), symmetries),
        examples["komi"].copy(),
        policy,
        examples["value"].copy(),
        np.take_along_axis(examples["ownership"], orders, 1).astype(np.float32),
    )
