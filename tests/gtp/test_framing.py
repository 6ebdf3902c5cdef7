import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlgo.gtp.engine import serve
from tests.player.fakes import FakeSearch


def transcript(commands):
    replies = io.BytesIO()
    serve(FakeSearch().player(simulations=2), io.BytesIO(commands), replies)
    return replies.getvalue().decode()


@pytest.mark.parametrize(
    ("commands", "replies"),
    [
        (b"name\n7 protocol_version", "= rlgo\n\n=7 2\n\n"),
        (b"\r\n \t\n# nothing\n1\tna\x00me\r\n", "=1 rlgo\n\n"),
        (b"\xef\xbb\xbfname\n", "= rlgo\n\n"),
        (b"name # \xff\xfe\x00" + b"x" * 10**6 + b"\nname\n", "= rlgo\n\n= rlgo\n\n"),
        (b"3 nonsense\n4\n", "?3 unknown command\n\n?4 unknown command\n\n"),
        (b"known_command play\nknown_command analyze\n", "= true\n\n= false\n\n"),
        (b"quit\nname\n", "= \n\n"),
        (b"name\n" * 1000, "= rlgo\n\n" * 1000),
    ],
    ids=range(8),
)
def test_framing(commands, replies):
    assert transcript(commands) == replies


BAD_LINES = [
    "x" * 10**6,
    "komi 1" + " " * 10**6 + "2",
    b"play b \xff\xfe",
    "9" * 5000 + " clear_board",
    *(f"komi {word}" for word in ("nan", "inf", "1e999", "abc", "6,5", "1_0", "٦", "", "1 2")),
    *(f"{name} {'9' * 5000}" for name in ("komi", "boardsize", "fixed_handicap", "gg-undo")),
    *(f"boardsize {size}" for size in ("1", "20", "-9", "9.0", "9 13")),
    *(f"play {move}" for move in ("b", "x A1", "b I1", "b A0", "b K10", "b E5", "b A1 A2")),
    *(f"time_settings {times}" for times in ("nan 0 0", "1 2", "1 2 -3", "1 2 0.5")),
    *(f"kgs-time_settings {times}" for times in ("", "hourglass 5", "none 1", "byoyomi 1 2")),
    *(f"lz-analyze {words}" for words in ("x", "-5", "interval", "maxmoves 0", "ownership true")),
    "kata-genmove_analyze b ownership maybe",
    "lz-genmove_analyze b allow b E5 1",
    "time_left b inf 0",
    "clear_board now",
    "final_status_list all",
    "fixed_handicap 2",
    "gg-undo 2",
    "gogui-play_sequence w A1 b E5",
    "gogui-play_sequence w A1 b",
    "gogui-setup b A1",
    "kgs-rules ing",
    "loadsgf /no/such/file",
    "loadsgf " + "x" * 5000,
    "printsgf /no/such/folder/file",
    "printsgf /",
    'printsgf ""',
    "printsgf " + "x" * 5000,
]


@pytest.mark.parametrize("line", BAD_LINES, ids=lambda line: ascii(line[:30]))
def test_a_bad_line_is_refused_briefly_and_changes_nothing(gtp, line):
    before = gtp("play b E5", "printsgf")
    reply = gtp.ask(line)
    assert reply.startswith("? ")
    assert "\n" not in reply
    assert gtp("printsgf") == before
    assert gtp("genmove w") == "A1"


NAMES = set(transcript(b"list_commands")[2:].split()) - {"quit", "printsgf", "loadsgf"}
WORDS = ["b", "W", "A1", "c3", "pass", "0", "2", "5", "-1", "0.5", "dead", "byoyomi", "avoid", '""']
COMMANDS = st.tuples(st.sampled_from(sorted(NAMES)), st.lists(st.sampled_from(WORDS), max_size=3))


@given(st.lists(COMMANDS, min_size=30, max_size=60))
def test_every_command_gets_one_reply_with_its_number(commands):
    lines = [f"{i} {name} {' '.join(words)}" for i, (name, words) in enumerate(commands)]
    replies = transcript("\n".join(["boardsize 5", *lines]).encode()).split("\n\n")[1:-1]
    assert [reply.split()[0][1:] for reply in replies] == [str(i) for i in range(len(lines))]
