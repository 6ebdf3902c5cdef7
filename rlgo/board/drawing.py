"""The board as text."""

from collections.abc import Callable

from rlgo.board.game import Game
from rlgo.board.handicap import fixed_handicap, most_fixed_stones
from rlgo.board.notation import BLACK, COLUMNS, WHITE, Point


def marks(game: Game) -> dict[Point, str]:
    """X for Black, O for White, + for a star point and a dot for any other."""
    stars = most_fixed_stones(game.size)
    if stars == 9 and game.size < 15:
        stars = 5
    star_points = fixed_handicap(game.size, stars) if stars else []
    stones: dict[int, str] = {BLACK: "X", WHITE: "O"}
    return {
        point: stones.get(game.position.at(point), "+" if point in star_points else ".")
        for point in game.points()
    }


def frame[Cell](size: int, cell: Callable[[Point], Cell], width: int) -> list[list[Cell | str]]:
    """Lines of cells, each `width` characters wide, the top row first, inside the coordinates."""
    letters: list[Cell | str] = ["  ", *(f" {letter}".ljust(width) for letter in COLUMNS[:size])]
    rows: list[list[Cell | str]] = [
        [f"{row + 1:2}", *(cell((row, column)) for column in range(size)), f" {row + 1}"]
        for row in reversed(range(size))
    ]
    return [letters, *rows, letters]


def draw(game: Game) -> str:
    board = marks(game)
    return "\n".join(map("".join, frame(game.size, lambda point: f" {board[point]}", width=2)))
