"""A record under review, with the position before each of its moves."""

from collections.abc import Iterator
from pathlib import Path

from rlgo.board.game import Game
from rlgo.board.rules import Rules
from rlgo.board.sgf import facing, load_game, read_record, replay, unfold
from rlgo.support.errors import RlgoError

_HANDICAP_KOMI = 0.5


class Transcript:
    """`rules` and `komi`, if given, take the place of the record's."""

    def __init__(self, path: Path, rules: Rules | None = None, komi: float | None = None) -> None:
        self.path, self.record = path, read_record(path)
        self._end = load_game(path, rules=rules)
        if komi is not None:
            self._end.komi = komi
        elif self._end.handicap:
            self._end.komi = replay(self.record, rules=rules, komi=_HANDICAP_KOMI).komi
        self.turns, self.size = self._end.turns, self._end.size

    def before(self, number: int) -> Game:
        """The game before that move. The first is 1, and one past the last gives the end."""
        last = len(self.turns)
        if not 1 <= number <= last + 1:
            choices = f"from 1 to {last + 1}, the final position" if last else "1"
            raise RlgoError(f"{self.path} has no move {number}: it must be {choices}")
        return self._on_terms(replay(self.record, rules=self._end.rules, before_move=number))

    def games(self) -> Iterator[Game]:
        """The game before each move, and then at the end."""
        for game, mover in unfold(self.record, rules=self._end.rules):
            yield self._on_terms(facing(game, mover))

    def _on_terms(self, game: Game) -> Game:
        # A handicap that is given as moves shows only once they are all played.
        game.komi, game.declared_handicap = self._end.komi, self._end.handicap
        return game

    @property
    def terms(self) -> str:
        game = self._end
        handicap = f", handicap {game.handicap}" if game.handicap else ""
        return f"{game.size}x{game.size}{handicap}, komi {game.komi:g}, {game.rules.name} rules"
