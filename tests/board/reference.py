"""The rules of Go, slowly and obviously: a board is a dictionary from points to colours."""

from rlgo.board.notation import Colour


def neighbours(point, size):
    row, column = point
    around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return [(r, c) for r, c in around if 0 <= r < size and 0 <= c < size]


def region(stones, point, size):
    """The points connected to `point` that hold what it does, and those that border them."""
    inside, border, pending = {point}, set(), [point]
    while pending:
        for near in neighbours(pending.pop(), size):
            if stones.get(near) != stones.get(point):
                border.add(near)
            elif near not in inside:
                inside.add(near)
                pending.append(near)
    return inside, border


def liberties(stones, point, size):
    return region(stones, point, size)[1] - stones.keys()


def after(stones, colour, point, size):
    stones = stones | {point: colour}
    enemies = [near for near in neighbours(point, size) if stones.get(near, colour) != colour]
    for stone in [*enemies, point]:
        if stone in stones and not liberties(stones, stone, size):
            chain, _ = region(stones, stone, size)
            stones = {p: c for p, c in stones.items() if p not in chain}
    return stones


def area(stones, size):
    """Black's points less White's."""
    total = 0
    for point in ((r, c) for r in range(size) for c in range(size)):
        if point in stones:
            total += stones[point].sign
        else:
            total += sum({stones[near].sign for near in region(stones, point, size)[1]})
    return total


def stones_of(position):
    grid = position.stones()
    return {
        (r, c): Colour(grid[r, c])
        for r in range(position.size)
        for c in range(position.size)
        if grid[r, c]
    }
