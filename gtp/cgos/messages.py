"""The server's `setup` line, its moves, and the analysis that may go with ours."""

import json
import re
import string
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE, Colour, Move, format_move, parse_move
from rlgo.board.rules import CGOS
from rlgo.search.base import Analysis
from rlgo.support.errors import RlgoError

_BASE64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_CANDIDATES, _VARIATION_MOVES = 5, 15  # the server stores them for every move


class Seat(NamedTuple):
    name: str
    rating: str  # with a ? while provisional


@dataclass(frozen=True)
class Setup:
    number: str
    seconds: float  # each side's at the start
    seats: dict[Colour, Seat]
    game: Game

    @property
    def identity(self) -> tuple[str, ...]:
        """What stays the same when a game is resumed."""
        return self.number, self.seats[BLACK].name, self.seats[WHITE].name


def parse_setup(words: list[str]) -> Setup:
    try:
        number, size, komi, milliseconds, white, black, *history = words
        game = Game(int(size), float(komi), CGOS)
        for move in history[::2]:
            game.play(game.to_move, parse_server_move(move, game.size), superko=False)
        seconds = parse_time(milliseconds)
    except ValueError as error:
        cause = error if isinstance(error, RlgoError) else "its set-up line is malformed"
        raise RlgoError(f"cannot play the server's game: {cause}") from None
    return Setup(number, seconds, {WHITE: _seat(white), BLACK: _seat(black)}, game)


def parse_server_move(word: str, size: int) -> Move:
    """Moves are relayed as typed, and the server takes any word that starts "pa" for a pass."""
    return None if word.lower().startswith("pa") else parse_move(word, size)


def parse_time(milliseconds: str) -> float:
    if not re.fullmatch(r"-?[0-9]{1,12}", milliseconds):
        raise RlgoError(f"invalid time {milliseconds[:20]!a}")
    return int(milliseconds) / 1000


def format_analysis(analysis: Analysis) -> str:
    """The JSON of the genmove_analyze extension. All values are from the mover's side."""
    ownership = np.flipud(analysis.ownership).clip(-1, 1) * analysis.colour.sign
    moves = []
    for candidate in analysis.candidates[:_CANDIDATES]:
        move, *replies = map(format_move, candidate.variation[:_VARIATION_MOVES])
        values = _values(candidate.visits, candidate.win_rate, candidate.score)
        line = {"pv": " ".join(replies)} if replies else {}
        moves.append({"move": move, **values, "prior": round(float(candidate.prior), 4), **line})
    report = {
        **_values(analysis.simulations, analysis.win_rate, analysis.score),
        "moves": moves,
        "ownership": "".join(_BASE64[round((value + 1) * 31)] for value in ownership.flat),
    }
    return json.dumps(report, separators=(",", ":"))


def _values(visits: int, win_rate: float, score: float) -> dict[str, float]:
    return {
        "visits": int(visits),
        "winrate": round(float(win_rate), 4),
        "score": round(float(score), 2),
    }


def _seat(word: str) -> Seat:
    name, bracket, rating = word.removesuffix(")").rpartition("(")
    return Seat(name, rating) if bracket else Seat(word, "?")
