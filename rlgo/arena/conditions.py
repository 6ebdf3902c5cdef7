"""The terms of a match, and the position from which each of its games starts."""

import random
from dataclasses import dataclass

from rlgo.board.game import Game, check_komi, check_size
from rlgo.board.handicap import free_handicap
from rlgo.board.notation import BLACK, WHITE, Colour
from rlgo.board.rules import RULES, Rules
from rlgo.support.errors import RlgoError


@dataclass(frozen=True)
class Conditions:
    size: int = 9
    komi: float = 7.5
    # These differ from CGOS's only in removing dead stones, which many engines take for granted.
    rules: Rules = RULES["chinese"]
    handicap: int = 0
    clock: int | None = None  # each side's seconds for a game
    opening_moves: int | None = None  # by default, as many as suit the board
    seed: int = 0

    def __post_init__(self) -> None:
        check_size(self.size)
        check_komi(self.komi)
        if not 0 <= (self.opening_moves or 0) <= self.size**2 // 2:
            raise RlgoError(f"an opening on this board has {self.size**2 // 2} moves at most")
        if self.handicap and not 2 <= self.handicap <= self.size**2 // 2:
            raise RlgoError(f"a handicap on this board has from 2 to {self.size**2 // 2} stones")

    def first_colour(self, number: int) -> Colour:
        """The first entrant's colour in game `number`, from 1. Any handicap is always its own."""
        return BLACK if self.handicap or number % 2 else WHITE

    def opening(self, number: int) -> Game:
        """The start of game `number`. Two games in a row share one, with the colours swapped."""
        game = Game(self.size, self.komi, self.rules)
        if self.handicap:
            game.place_handicap(free_handicap(self.size, self.handicap))
        chance = random.Random(f"{self.seed} {number if self.handicap else (number + 1) // 2}")
        # Moves near the edge would decide the game. Four moves from the third line up make about
        # ten thousand distinct openings on 9×9.
        margin, moves = (2, 4) if self.size >= 9 else (1, 2) if self.size >= 5 else (0, 0)
        inner = range(margin, self.size - margin)
        for _ in range(moves if self.opening_moves is None else self.opening_moves):
            points = game.points()
            chance.shuffle(points)
            points.sort(key=lambda point: point[0] not in inner or point[1] not in inner)
            colour = game.to_move
            game.play(colour, next((p for p in points if game.is_legal(colour, p)), None))
        return game
