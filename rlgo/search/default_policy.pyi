from rlgo.board.board import Position
from rlgo.board.notation import Move, Point

def choose(position: Position, seed: int) -> Move:
    """The default policy's move."""

def is_wasteful(position: Position, point: Point) -> bool:
    """Whether the move fills a simple eye, is suicide, or puts two stones or more in atari."""
