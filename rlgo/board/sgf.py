"""SGF files: bytes become an sgfmill record, a record replays as a game, and a game is written."""

import codecs
import itertools
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from sgfmill import sgf, sgf_grammar, sgf_properties

from rlgo import __version__
from rlgo.board.board import Position
from rlgo.board.game import Game, Turn, check_size
from rlgo.board.notation import BLACK, WHITE, Colour, Point, parse_colour
from rlgo.board.rules import CGOS, Rules, rules_named
from rlgo.support.errors import RlgoError

MAX_BYTES = 4_000_000
MAX_NODES = 10_000  # in the main line, every position of which is kept
_TOO_LONG = f"the main line may have {MAX_NODES:,} nodes or moves at most"
# Too many nodes before the first variation ends. Parsing them to find that out would take seconds.
_LONG_LINE = re.compile(rb"(?s)(?:;(?:[^;)[]|\[(?:[^\\\]]|\\.)*+\])*+){%d}" % (MAX_NODES + 1))

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_CHARSET = re.compile(rb"[;\]]\s*C[a-z]*A[a-z]*\s*\[\s*([\w.:-]+)\s*\]")
# As on the web, these names stand for the extended sets that the programs using them write.
_EXTENDED = {"gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
# Names that are in use, and that Python does not know.
_ALIASES = {
    "windows-31j": "cp932",
    "x-sjis": "cp932",
    "windows-949": "cp949",
    "windows-874": "cp874",
}
_MOVES = {"B": BLACK, "W": WHITE}
_SETUP = {"AB": BLACK, "AW": WHITE, "AE": 0}
_RULE_NAMES = {"aga": "AGA", "new-zealand": "NZ", "cgos": "CGOS"}  # the rest are capitalised


class Record(sgf.Sgf_game):  # type: ignore[misc]
    """An sgfmill record with one move in a node at most, and UTF-8 text whatever the file's was."""

    declares_charset: bool

    def to_bytes(self) -> bytes:
        """Text of no declared set may not be Latin-1 after all, so it keeps its very bytes."""
        if self.declares_charset:
            return bytes(self.serialise())
        tree = sgf_grammar.make_coarse_game_tree(self.root, list, sgf.Node.get_raw_property_map)
        tree.sequence[0] = {name: raw for name, raw in tree.sequence[0].items() if name != "CA"}
        content: bytes = sgf_grammar.serialise_game_tree(tree)
        return content.decode().encode("latin-1", "replace")


def load_game(
    path: Path | str,
    *,
    rules: Rules | None = None,
    komi: float = 7.5,
    before_move: int | None = None,
) -> Game:
    """Read the file at `path` and `replay` it."""
    record = read_record(path)
    with _blaming(str(path)):
        return replay(record, rules=rules, komi=komi, before_move=before_move)


def read_record(path: Path | str) -> Record:
    """The first game in a file, with its variations and comments."""
    path = Path(path)
    if "\0" in str(path):
        raise RlgoError("a file's name cannot hold a null character")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device might never end
            raise RlgoError(f"{path} is not a file")
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RlgoError(f"cannot read {path}: {error.strerror}") from None
    with _blaming(str(path)):
        return parse_record(content)


def parse_record(content: bytes) -> Record:
    """As `read_record`, from a file's content."""
    if len(content) > MAX_BYTES:
        raise RlgoError(f"an SGF file may have {MAX_BYTES // 10**6} MB at most")
    tree = _parse_tree(content)
    _regularise(tree)
    root = tree.sequence[0]
    if (kind := root.get("GM", [b"1"])[0].strip()) not in (b"", b"1"):
        raise RlgoError(f"{_quote('GM', kind)} is not a game of Go")
    root["SZ"] = [b"%d" % _size(root.get("SZ", [b""])[0])]
    declared = content.startswith(tuple(_MARKS)) or bool(root.get("CA", [b""])[0].strip())
    record: Record = Record.from_coarse_game_tree(tree, override_encoding="UTF-8")
    record.declares_charset = declared
    return record


def replay(
    record: sgf.Sgf_game,
    *,
    rules: Rules | None = None,
    komi: float = 7.5,
    before_move: int | None = None,
) -> Game:
    """Play the main line to its end, or stop before move `before_move`, the first being 1.

    `komi` serves where the record has none. Without `rules` the record's own apply, if known.
    """
    for number, (game, mover) in enumerate(unfold(record, rules=rules, komi=komi), 1):
        if before_move is not None and number >= before_move:
            return facing(game, mover)
    return game


def facing(game: Game, mover: Colour) -> Game:
    """A copy with `mover` to move, which a record may ask for out of turn."""
    game = game.copy()
    if mover is not game.to_move:
        game.set_up(to_move=mover)
    return game


def unfold(
    record: sgf.Sgf_game, *, rules: Rules | None = None, komi: float = 7.5
) -> Iterator[tuple[Game, Colour]]:
    """One game as it grows, and who plays next: before each move, and then at the end."""
    nodes = list(itertools.islice(record.main_sequence_iter(), MAX_NODES + 1))
    if len(nodes) > MAX_NODES:
        raise RlgoError(_TOO_LONG)
    movers = [colour for node in nodes if (colour := mover_in(node))]
    game = Game(record.get_size(), _komi(nodes, komi), rules or _rules(nodes))
    game.declared_handicap = _handicap(nodes, game.size)
    played = 0
    for node in nodes:
        with _blaming(f"set-up before move {played + 1}"):
            _set_up(game, node, movers[played] if played < len(movers) else None)
        if colour := mover_in(node):
            played, value = played + 1, node.get_raw(colour.letter)
            yield game, colour
            with _blaming(f"move {played}"):
                game.play(colour, _point(colour.letter, value, game.size), superko=False)
    yield game, game.to_move


def mover_in(node: sgf.Node) -> Colour | None:
    return next((colour for name, colour in _MOVES.items() if node.has_property(name)), None)


def format_game(
    game: Game,
    properties: Mapping[str, str | float] | None = None,
    comments: Mapping[int, str] | None = None,
) -> str:
    """The game as SGF, to be saved as UTF-8.

    `properties`, such as PB and RE, go in the root. `comments` are by move number, from 1.
    """
    record = sgf.Sgf_game(game.size)
    node = root = record.get_root()
    root.set("AP", ("rlgo", __version__))
    root.set("KM", game.komi)
    root.set("RU", _RULE_NAMES.get(game.rules.name, game.rules.name.title()))
    if game.handicap:
        root.set("HA", game.handicap)
    for name, value in (properties or {}).items():
        root.set(name, _encodable(value) if isinstance(value, str) else value)
    turns, played = game.turns, 0
    for step, (before, after) in enumerate(itertools.pairwise(game.positions)):
        if played < len(turns) and _leads_to(before, turns[played], after):
            colour, move = turns[played]
            played += 1
            node = node.new_child()
            node.set_raw(colour.letter, _format_point(move, game.size))
            if comments and played in comments:
                node.set("C", _encodable(comments[played]))
        else:
            node = node.new_child() if step else root
            old, new = before.stones(), after.stones()
            changes = (np.argwhere((new == kind) & (old != kind)) for kind in _SETUP.values())
            node.set_setup_stones(*(points.tolist() for points in changes))
            node.set("PL", Colour(after.to_move).letter.lower())
    return bytes(record.serialise()).decode()


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except RlgoError as error:
        raise RlgoError(f"{place}: {error}") from None


def _parse_tree(content: bytes) -> sgf_grammar.Coarse_game_tree:
    """Decode first: in Shift JIS, GBK or Big5, half a character may look like ] or \\."""
    for mark, charset in _MARKS.items():
        if content.startswith(mark):
            return _parse_as(content, charset)
    # The record cannot be parsed without its CA, so only afterwards is it known whether the first
    # CA in the file was really this record's, and not a later game's or part of a comment.
    if first := _CHARSET.search(content):
        with suppress(RlgoError):
            tree = _parse_as(content, first[1].decode())
            if tree.sequence[0].get("CA", [b""])[0].strip() == first[1]:
                return tree
    tree = _parse_as(content, "latin-1")
    declared = tree.sequence[0].get("CA", [b""])[0].strip()
    return _parse_as(content, declared.decode()) if declared else tree


def _parse_as(content: bytes, charset: str) -> sgf_grammar.Coarse_game_tree:
    try:
        codec = codecs.lookup(_ALIASES.get(charset.lower(), charset)).name
        if codec == "punycode":  # no character set, and it takes quadratic time
            raise LookupError
        recoded = content.decode(_EXTENDED.get(codec, codec), "replace").encode()
    except LookupError, ValueError:
        raise RlgoError(f"{_quote('CA', charset.encode())} is an unknown character set") from None
    if (start := re.search(rb"\(\s*(?=;)", recoded)) and _LONG_LINE.match(recoded, start.end()):
        raise RlgoError(_TOO_LONG)
    try:
        return sgf_grammar.parse_sgf_game(recoded)
    except ValueError as error:
        tokens, end = sgf_grammar.tokenise(recoded)
        if not tokens:
            raise RlgoError("no SGF record found") from None
        main_line = itertools.takewhile(lambda token: token != ("D", b")"), tokens)
        moves = sum(token in (("I", b"B"), ("I", b"W")) for token in main_line)
        rest = recoded[end : end + 20].strip().decode(errors="replace")
        cause = f"cannot read {rest!a}" if rest and "end of SGF" in str(error) else error
        place = "in a variation" if ("D", b")") in tokens[:-1] else f"near move {max(moves, 1)}"
        raise RlgoError(f"damaged {place}: {cause}") from None


def _regularise(tree: sgf_grammar.Coarse_game_tree) -> None:
    branches = [tree]
    for branch in branches:
        branches += branch.children
        branch.sequence = [part for node in branch.sequence for part in _one_move_each(node)]


def _one_move_each(node: dict[str, list[bytes]]) -> list[dict[str, list[bytes]]]:
    """Some records lack the semicolon between moves. A copy would not keep those in order."""
    if "" in node:  # small letters count for nothing in a name, so b[ee] would just vanish
        raise RlgoError(f"the name before {_quote('', node[''][0])} must be in capitals")
    names = [name for name in node if name in _MOVES]
    if sum(len(node[name]) for name in names) < 2:
        return [node]
    rounds = itertools.zip_longest(*(node.pop(name) for name in names))
    pairs = (pair for values in rounds for pair in zip(names, values, strict=True))
    first, *others = ({name: [value]} for name, value in pairs if value is not None)
    return [node | first, *others]


def _quote(name: str, value: bytes) -> str:
    return f"{name}[{repr(value[:20])[2:-1]}]"


def _size(value: bytes) -> int:
    sides = re.fullmatch(rb"(\d{1,4})(?:\s*:\s*(\d{1,4}))?", value.strip() or b"19")
    if not sides:
        raise RlgoError(f"{_quote('SZ', value)} is not a board size")
    if sides[2] and int(sides[2]) != int(sides[1]):
        raise RlgoError(f"{_quote('SZ', value)} is not a square board")
    return check_size(int(sides[1]))


def _fact(nodes: list[sgf.Node], name: str) -> bytes:
    """A property of the whole game, which may stand in any one node. Empty if there is none."""
    return next((node.get_raw(name).strip() for node in nodes if node.has_property(name)), b"")


def _komi(nodes: list[sgf.Node], default: float) -> float:
    value = _fact(nodes, "KM")
    if not value:
        return default
    try:
        komi = float(re.sub(rb"(?i)\s*(points?|pts?|moku)$", b"", value).replace(b",", b"."))
    except ValueError:
        raise RlgoError(f"{_quote('KM', value)} is not a komi") from None
    if any(name.startswith(b"foxwq") for name in nodes[0].get_raw_property_map().get("AP", [])):
        # Fox writes hundredths, and for Chinese rules it counts stones, each worth two points.
        if komi % 25 == 0:
            komi /= 100
        if komi in (2.75, 3.25, 3.5, 3.75):
            komi *= 2
    return komi


def _handicap(nodes: list[sgf.Node], size: int) -> int:
    value = _fact(nodes, "HA") or b"0"
    if not re.fullmatch(rb"\d{1,3}", value) or int(value) >= size**2:
        raise RlgoError(f"{_quote('HA', value)} is not a handicap")
    return int(value) if int(value) >= 2 else 0


def _rules(nodes: list[sgf.Node]) -> Rules:
    name = _fact(nodes, "RU").decode()
    try:
        return rules_named("new-zealand" if name.upper() == "NZ" else name)
    except RlgoError:
        return CGOS


def _point(name: str, value: bytes, size: int) -> Point | None:
    try:
        point: Point | None = sgf_properties.interpret_go_point(value.strip(), size)
    except ValueError:
        raise RlgoError(f"{_quote(name, value)} is not on the {size}x{size} board") from None
    return point


def _set_up(game: Game, node: sgf.Node, next_mover: Colour | None) -> None:
    black, white, empty = (_points(node, name) for name in _SETUP)
    if clash := black & white:
        raise RlgoError(f"{_quote('AB', _format_point(min(clash), game.size))} is also in AW")
    to_move = next_mover
    if not to_move and (value := _fact([node], "PL").decode()):
        to_move = parse_colour({"1": "b", "2": "w"}.get(value, value))  # numbers, before FF[3]
    if not to_move and game.declared_handicap and black and not white and not game.turns:
        to_move = WHITE
    if black or white or empty or (not next_mover and to_move not in (None, game.to_move)):
        game.set_up(black, white, empty, to_move)


def _points(node: sgf.Node, name: str) -> set[Point]:
    points: set[Point] = set()
    size = node.get_size()
    for value in dict.fromkeys(node.get_raw_property_map().get(name, [])):
        # A range's corners may come in any order.
        if corners := [point for end in value.split(b":", 1) if (point := _point(name, end, size))]:
            spans = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
            points.update(itertools.product(next(spans), next(spans)))
    return points


def _format_point(point: Point | None, size: int) -> bytes:
    return bytes(sgf_properties.serialise_go_point(point, size)) if point else b""


def _leads_to(before: Position, turn: Turn, after: Position) -> bool:
    """Whether `turn`, rather than set-up stones, made the difference."""
    if (turn.move and before.at(turn.move)) or after.to_move == turn.colour:
        return False
    return before.hash_after(*turn) == after.hash and bool(turn.move or after.passes)


def _encodable(text: str) -> str:
    """A command line may hold bytes that are not UTF-8."""
    return text.encode(errors="replace").decode()
