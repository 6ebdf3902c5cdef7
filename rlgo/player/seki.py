"""Recognising seki. Simulations are poor at it, because they break the truce that defines it."""

from collections.abc import Iterator

import numpy as np

from rlgo.board.board import Position
from rlgo.board.notation import BLACK, WHITE, Colour
from rlgo.player.life import Mask, beside, can_kill, neighbour_counts, points_of, self_atari


def _standoffs(position: Position) -> Mask:
    """The liberties that both colours share, and that either would put itself in atari to fill."""
    stones = position.stones()
    found: Mask = (stones == 0) & (neighbour_counts(stones == 0) < 2)
    found &= beside(stones == BLACK.value) & beside(stones == WHITE.value)
    for point in points_of(found):
        found[point] = all(self_atari(position, colour, point) for colour in (BLACK, WHITE))
    return found


def _spread(start: Mask, through: Mask) -> Mask:
    """`start`, with all of `through` that is connected to it."""
    while (more := beside(start) & through & ~start).any():
        start = start | more
    return start


def truces(position: Position) -> Iterator[Mask]:
    """Each set of chains, with their liberties, that is a seki if the stones around it live."""
    stones, shared = position.stones(), _standoffs(position)
    left = shared.copy()
    while points := points_of(left):
        truce, before = np.zeros_like(shared), None
        truce[points[0]] = True
        while before is None or (truce != before).any():
            before = truce
            for colour in (BLACK, WHITE):
                truce = truce | _spread(truce & shared, stones == colour.value)
            truce |= beside(truce & (stones != 0)) & (stones == 0)
        left &= ~truce
        if _holds(position, truce, shared):
            yield truce


def _holds(position: Position, truce: Mask, shared: Mask) -> bool:
    stones = position.stones()
    by_a_wall = beside((stones != 0) & ~truce)
    with_eyes: set[Colour] = set()
    for liberty in points_of(truce & (stones == 0) & ~shared):
        owners = {colour for colour in (BLACK, WHITE) if position.is_eye(colour, liberty)}
        if not owners or by_a_wall[liberty]:
            return False  # there is a race to run, or a connection to make
        with_eyes |= owners
    # Stones wholly inside an eyeless group may yet kill it, by being given up in the right shape.
    for colour in {BLACK, WHITE} - {owner.opponent for owner in with_eyes}:
        for point in points_of(truce & shared):
            sacrifice = self_atari(position, colour, point)
            if can_kill(sacrifice, position.size) and not any(by_a_wall[s] for s in sacrifice):
                return False
    return True
