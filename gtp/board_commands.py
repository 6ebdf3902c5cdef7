"""Commands that set up the game, edit it and show it."""

from collections.abc import Iterable
from pathlib import Path

from rlgo.board.drawing import draw
from rlgo.board.game import MAX_SIZE, MIN_SIZE, Game, IllegalMoveError, Turn
from rlgo.board.handicap import fixed_handicap, free_handicap
from rlgo.board.notation import BLACK, WHITE, Point, format_move, parse_colour, parse_move
from rlgo.board.rules import rules_named
from rlgo.board.sgf import format_game, load_game
from rlgo.gtp.framing import Handler, parse_integer, parse_number
from rlgo.gtp.session import Session
from rlgo.support.errors import RlgoError
from rlgo.support.files import write_atomically


class BoardCommands:
    def __init__(self, session: Session) -> None:
        self._session = session

    def handlers(self) -> dict[str, Handler]:
        return {
            "boardsize": self.boardsize,
            "query_boardsize": lambda: str(self._game.size),
            "clear_board": lambda: self._clear(self._game.size),
            "komi": self.komi,
            "get_komi": lambda: str(self._game.komi),
            "kgs-rules": self.rules,
            "play": lambda colour, vertex: self._play(self._game, colour, vertex),
            "is_legal": self.is_legal,
            "undo": lambda: self._game.undo(),
            "fixed_handicap": self.fixed_handicap,
            "place_free_handicap": self.place_free_handicap,
            "set_free_handicap": self.set_free_handicap,
            "loadsgf": self.loadsgf,
            "printsgf": self.printsgf,
            "showboard": self.showboard,
            "gg-undo": self.undo_many,
            "gogui-play_sequence": self.play_sequence,
            "gogui-setup": self.setup,
            "gogui-setup_player": lambda colour: self._game.set_up(to_move=parse_colour(colour)),
        }

    @property
    def _game(self) -> Game:
        return self._session.game

    def boardsize(self, width: str, height: str | None = None) -> None:
        size = parse_integer(width)
        if not MIN_SIZE <= size <= MAX_SIZE or size != parse_integer(height or width):
            raise RlgoError("unacceptable size")
        self._check_weights(size)
        self._clear(size)

    def komi(self, komi: str) -> None:
        self._game.komi = parse_number(komi)

    def rules(self, name: str, *_: str) -> None:
        self._game.rules = rules_named(name)

    def is_legal(self, colour: str, vertex: str) -> str:
        return str(int(self._game.is_legal(*self._turn(colour, vertex))))

    def undo_many(self, count: str = "1") -> None:
        game = self._game.copy()
        for _ in range(parse_integer(count, least=0)):
            game.undo()
        self._session.game = game

    def play_sequence(self, *words: str) -> None:
        game = self._game.copy()
        for colour, vertex in _pairs(words):
            self._play(game, colour, vertex)
        self._session.game = game

    def setup(self, *words: str) -> None:
        turns = [self._turn(colour, vertex) for colour, vertex in _pairs(words)]
        self._check_empty()
        if len({move for _, move in turns if move}) < len(turns):
            raise RlgoError("bad vertex list")
        black, white = ([m for c, m in turns if m and c is side] for side in (BLACK, WHITE))
        self._game.set_up(black, white)

    def fixed_handicap(self, count: str) -> str:
        return self._place(fixed_handicap(self._game.size, parse_integer(count)))

    def place_free_handicap(self, count: str) -> str:
        return self._place(free_handicap(self._game.size, parse_integer(count)))

    def set_free_handicap(self, *vertices: str) -> None:
        points = [move for vertex in vertices if (move := parse_move(vertex, self._game.size))]
        if len(points) < len(vertices):
            raise RlgoError("bad vertex list")
        self._place(points)

    def loadsgf(self, file: str, move_number: str | None = None) -> str:
        before = None if move_number is None else parse_integer(move_number, least=1)
        try:
            rules, komi = self._game.rules, self._game.komi
            game = load_game(Path(file), rules=rules, komi=komi, before_move=before)
        except RlgoError as error:
            raise RlgoError(f"cannot load file: {error}") from error
        self._check_weights(game.size)
        self._session.start(game)
        return game.to_move.name.lower()

    def printsgf(self, file: str = "-") -> str | None:
        record = format_game(self._game)
        if file == "-":
            return record
        write_atomically(Path(file), record)
        return None

    def showboard(self) -> str:
        game = self._game
        status = f"{game.to_move.name.title()} to move, komi {game.komi:g}, {game.rules.name} rules"
        return f"\n{draw(game)}\n{status}"

    def _turn(self, colour: str, vertex: str) -> Turn:
        return Turn(parse_colour(colour), parse_move(vertex, self._game.size))

    def _play(self, game: Game, colour: str, vertex: str) -> None:
        try:
            # The controller is the referee, and may have a laxer ko rule.
            game.play(*self._turn(colour, vertex), superko=False)
        except IllegalMoveError:
            raise RlgoError("illegal move") from None  # controllers look for these very words

    def _place(self, points: list[Point]) -> str:
        self._game.place_handicap(points)
        return " ".join(map(format_move, points))

    def _clear(self, size: int) -> None:
        self._session.start(Game(size, self._game.komi, self._game.rules))

    def _check_empty(self) -> None:
        if self._game.position.stones().any():
            raise RlgoError("board not empty")

    def _check_weights(self, size: int) -> None:
        try:
            self._session.player.search.check_size(size)
        except RlgoError as error:
            raise RlgoError(f"unacceptable size: {error}") from error


def _pairs(words: tuple[str, ...]) -> Iterable[tuple[str, str]]:
    if len(words) % 2:
        raise RlgoError("syntax error: each colour needs a vertex")
    return zip(words[::2], words[1::2], strict=True)
