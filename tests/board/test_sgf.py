import os
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE, format_move, parse_colour
from rlgo.board.rules import RULES
from rlgo.board.sgf import MAX_BYTES, format_game, load_game, parse_record, read_record, replay
from rlgo.gtp.controller import Controller
from rlgo.support.errors import RlgoError


def load(content, **options):
    return replay(parse_record(content), **options)


def stones(game, colour):
    return {format_move(point) for point in game.points() if game.position.at(point) == colour}


@pytest.mark.parametrize(
    "content",
    [
        b"(;SZ[9];B[ee])",
        b"(;SZ[9:9];B[ee];W[tt];B[])",
        b"(;SZ[ 9 ]KM[]HA[]CA[]GM[]AB[];B[ ee ])",
        b"(;GaMe[1]SiZe[9]\r\n;Black[ee])",
        b"(;SZ[9]B[ee])",
        b"From: someone (a friend)\n\n(;SZ[9];B[ee])\n-- \nbye",
        b"(;SZ[9];B[ee])(;CA[nonsense]SZ[19];B[aa])",
        b"(;SZ[9](;B[ee])(;B[aa];W[zz]))",
        b"(;SZ[9]AB[aa:ee];AE[aa:ed][de:ae])",
        b"\xef\xbb\xbf(;SZ[9];B[ee])",
        "(;SZ[9];B[ee])".encode("utf-16"),
        b"(;SZ[9]PB[Ren\xe9];B[ee])",
        b"(;CA[UTF-8]SZ[9]PB[Ren\xe9];B[ee])",
        b"(;CA[Shift_JIS]SZ[9]PB[\x95\x5c];B[ee])",
        b"(;SZ[9]PB[\x95\x5c]CA[Shift_JIS];B[ee])",
        b"(;CA[GBK]SZ[9]C[\x81\x5d];B[ee])",
        b"(;C[\x81\x5d)]CA[GBK]SZ[9];B[ee])",
        b"(;CA[gb2312]SZ[9]C[\x81\x5c];B[ee])",
        b"(;SZ[9]C[see; CA[this];B[ee])",
    ],
)
def test_records_as_people_have_them(content):
    game = load(content)
    assert (game.size, stones(game, BLACK), stones(game, WHITE)) == (9, {"E5"}, set())


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"(;PB[Ren\xe9])", "René"),
        (b"(;PB[Ren\xc3\xa9])", "RenÃ©"),  # Latin-1, since nothing says otherwise
        (b"\xef\xbb\xbf(;PB[Ren\xc3\xa9])", "René"),
        (b"(;PB[\x95\x5c]CA[Shift_JIS])", "表"),
        (b"(;PB[Ren\xe9])(;CA[UTF-8])", "René"),
    ],
)
def test_text_survives_in_a_copy(content, name):
    assert parse_record(parse_record(content).serialise()).get_player_name("b") == name


@pytest.mark.parametrize(
    ("properties", "komi"),
    [
        ("", 3),
        ("KM[]", 3),
        ("KM[6,5]", 6.5),
        ("KM[-0.50]", -0.5),
        (";KoMi[5.5]", 5.5),
        ("KM[50]", 50),
        ("AP[foxwq]RU[Chinese]KM[375]", 7.5),
        ("AP[GNU Go:3.8]AP[foxwq]KM[325]", 6.5),
        ("AP[foxwq]RU[Japanese]KM[650]", 6.5),
        ("AP[foxwq]HA[2]KM[50]AB[dp][pd]", 0.5),
        ("AP[foxwq]KM[7.5]", 7.5),
        ("AP[foxwq]KM[0]", 0),
    ],
)
def test_komi(properties, komi):
    game = load(f"(;{properties};W[dd])".encode(), komi=3)
    assert (game.size, game.komi) == (19, komi)


@pytest.mark.parametrize(
    ("content", "handicap", "to_move"),
    [
        (b"(;HA[2]AB[dd][pp])", 2, WHITE),
        (b"(;HA[2];AB[dd][pp])", 2, WHITE),
        (b"(;HA[2];B[dd];B[pp])", 2, WHITE),
        (b"(;;B[dd];B[pp];B[dp];W[pd])", 3, BLACK),
        (b"(;PL[B];B[dd];B[pp];W[pd])", 2, BLACK),
        (b"(;HA[1];B[dd])", 0, WHITE),
        (b"(;AB[dd][pp])", 0, BLACK),
        (b"(;AB[dd]PL[2])", 0, WHITE),
        (b"(;PL[W])", 0, WHITE),
        (b"(;;B[aa];W[bb];W[cc];AW[dd])", 0, BLACK),
    ],
)
def test_handicap_and_turn(content, handicap, to_move):
    game = load(content)
    assert (game.handicap, game.to_move) == (handicap, to_move)


def test_a_handicap_is_compensated_even_among_set_up_stones():
    content = b"(;SZ[9]KM[0.5]HA[2]%bAB[cc][cg][ea:ei]AW[fa:fi][hc][hg])"
    assert load(content % b"").score() == 6.5
    assert load(content % b"RU[AGA]").score() == 7.5
    assert load(content % b"RU[AGA]", rules=RULES["tromp-taylor"]).score() == 8.5


def test_stopping_before_a_move():
    content = b"(;SZ[9];B[aa];W[bb];AB[ee];W[cc];W[dd];B[zz])"
    assert [len(load(content, before_move=n).turns) for n in (1, 2, 3, 4)] == [0, 1, 2, 3]
    assert [load(content, before_move=n).to_move for n in (1, 2, 3, 4)] == [BLACK] + [WHITE] * 3
    assert stones(load(content, before_move=3), BLACK) == {"A9", "E5"}
    assert len(load(b"(;;B[aa];W[bb])", before_move=99).turns) == 2


def test_a_long_repetition_loads_and_a_ko_stays_forbidden():
    game = load(b"(;SZ[9];B[ah];W[di];B[bh];W[ch];B[ee];W[ai];B[ci];W[bi];B[ci];W[ai])")
    assert len(game.turns) == 10
    ko = b"(;SZ[9]AB[ba][ab]AW[ca][bb];W[aa]%b)"
    assert not load(ko % b";PL[B]", rules=RULES["japanese"]).is_legal(BLACK, (8, 1))
    with pytest.raises(RlgoError, match="move 2: B B9 retakes a ko"):
        load(ko % b";B[ba]")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no SGF record"),
        (b"(;SZ[9];B[aa];W[bb];B[aa])", "move 3: B A9 is on an occupied point"),
        (b"(;SZ[9];B[aa];W[jj])", r"move 2: W\[jj\] is not on the 9x9 board"),
        (b"(;SZ[9];B[a\na])", r"move 1: B\[a\\na\] is not on"),
        (b"(;SZ[9]AB[ab][ba];W[aa])", "move 1: W A9 is suicide"),
        (b"(;SZ[9];B[aa];W[bb];B[c", "near move 3: cannot read"),
        (b"(;SZ[9];B[aa];W[bb]", "near move 2: unexpected end"),
        (b"(;SZ[9];B[aa];AB[zz])", "set-up before move 2: AB"),
        (b"(;SZ[9]AB[aa]AW[aa])", "also in AW"),
        (b"(;SZ[9]AB[aa]AW[ab][ba])", "impossible set-up"),
        (b"(;SZ[9:13])", "not a square board"),
        (b"(;SZ[21])", "from 2 to 19"),
        (b"(;SZ[" + b"9" * 5000 + b"])", "not a board size"),
        (b"(;GM[3])", "not a game of Go"),
        (b"(;KM[six])", "not a komi"),
        (b"(;KM[nan])", "komi must be"),
        (b"(;HA[-2])", "not a handicap"),
        (b"(;PL[X])", "invalid colour"),
        (b"(;CA[klingon])", "unknown character set"),
        (b"(;CA[punycode])", "unknown character set"),
        pytest.param(b"(;B" + b"[]" * 10_001 + b")", "10,000 nodes or moves", id="crowded"),
        (b"(;CA[hex])", "unknown character set"),
        pytest.param(b"(" + b";B[]" * 10_001 + b")", "10,000 nodes", id="long"),
        pytest.param(b"(" + b";" * MAX_BYTES + b")", "4 MB", id="large"),
    ],
    ids=lambda value: value[:30],
)
def test_damage_is_named(tmp_path, content, message):
    path = tmp_path / "game.sgf"
    path.write_bytes(content)
    with pytest.raises(RlgoError, match=message) as refusal:
        load_game(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert "\n" not in str(refusal.value)


def test_only_files_are_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name in ("pipe", "missing", ".", "x" * 5000, "a\0b"):
        with pytest.raises(RlgoError):
            read_record(tmp_path / name)


PIECES = "( ) ; B W AB AW AE PL SZ KM HA CA RU [] [aa] [ba] [ab] [aa:cc] [tt] [3] [W] [é] \\"


@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=8), min_size=30, max_size=30))
def test_any_record_loads_or_is_refused(records):
    for pieces in records:
        try:
            game = load(f"(;{''.join(pieces)})".encode())
        except RlgoError:
            continue
        assert load(format_game(game).encode()).position.hash == game.position.hash


@given(st.integers(2, 19), st.sampled_from(list(RULES.values())), st.integers(), st.text())
def test_a_written_game_reads_back(size, rules, seed, text):
    chance, game = random.Random(seed), Game(size, -3.25, rules)
    if seed % 2:
        game.place_handicap([(0, 0), (1, 1)])
    for number in range(30):
        colour = chance.choice([BLACK, WHITE])
        game.play(colour, chance.choice(game.legal_moves(colour)))
        if number == 20:
            game.set_up(empty=chance.sample(game.points(), 3))
    text = "".join(filter(str.isprintable, text)) + "];B[aa]\\"
    record = parse_record(format_game(game, {"PB": text}, {1: text}).encode())
    copy = replay(record)
    assert (copy.turns, copy.rules, copy.handicap) == (game.turns, rules, game.handicap)
    assert (copy.position.hash, copy.score()) == (game.position.hash, game.score())
    assert record.get_player_name("b") == record.get_root()[0].get("C") == text


def test_professional_games_against_gnu_go(gnugo):
    paths = sorted(Path("/usr/share/goban").glob("*"))[::20]
    if not paths:
        pytest.skip("no game records (on Debian: apt-get install goban-original-games)")
    with Controller([gnugo, "--mode", "gtp"]) as peer:
        for path in paths:
            game = load_game(path, before_move=130)
            assert game.to_move is parse_colour(peer.ask(f"loadsgf {path} 130"))
            for colour in (BLACK, WHITE):
                assert stones(game, colour) == set(peer.ask(f"list_stones {colour.letter}").split())


@pytest.mark.parametrize("comment", ["好手".encode(), "René".encode("latin-1")])
def test_a_copy_keeps_the_bytes_of_text_in_no_declared_set(comment):
    copy = parse_record(b"(;SZ[9];B[ee]C[%s])" % comment).to_bytes()
    assert copy.strip() == b"(;SZ[9];B[ee]C[%s])" % comment


def test_a_copy_keeps_a_comment_that_speaks_of_a_character_set():
    content = b"(;C[add CA[UTF-8]SZ[9])"
    assert parse_record(content).to_bytes().strip() == content


@pytest.mark.parametrize("content", [b"(;SZ[9];b[ee])", b"(;SZ[9](;B[aa])(;B[bb];w[ee]))"])
def test_a_name_in_small_letters_is_not_passed_over(content):
    with pytest.raises(RlgoError, match=r"the name before \[ee\] must be in capitals"):
        load(content)


def test_moves_without_semicolons_keep_their_order_in_a_copy():
    copy = parse_record(b"(;SZ[9];W[cc]C[first]B[dd]W[ee])").to_bytes()
    assert copy.strip() == b"(;SZ[9];C[first]W[cc];B[dd];W[ee])"


def test_only_nodes_of_the_main_line_count_towards_its_limit():
    many = b";" * 20_000
    assert len(load(b"(;C[\\]%s];B[aa](;W[bb])(%s))" % (many, many)).turns) == 2
    assert not load(b"(%s)" % many[:10_000]).turns


def test_a_copy_of_text_in_a_declared_set_is_utf_8():
    copy = parse_record("(;CA[GBK]SZ[9]C[好手])".encode("gbk")).to_bytes()
    assert copy.strip() == "(;C[好手]CA[UTF-8]SZ[9])".encode()


@pytest.mark.parametrize(
    "root",
    [b"CA[Windows-31J]PB[\x95\x5c]KM[6.5]", b"CA[windows-949]KM[6.5 points]", b"KM[6.5]PL[]"],
)
def test_loosely_written_properties_are_read(root):
    game = replay(parse_record(b"(;SZ[9]AB[aa]%s)" % root))
    assert (game.komi, game.position.at((8, 0))) == (6.5, BLACK)


def test_damage_in_a_side_line_is_not_blamed_on_the_main_line():
    with pytest.raises(RlgoError, match="damaged in a variation"):
        parse_record(b"(;SZ[9];B[ee](;W[cc];B[dd])(;W[gg];B[hh];W[ii] ? ))")
