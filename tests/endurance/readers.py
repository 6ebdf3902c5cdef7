"""What must hold of each reader whatever bytes it gets, and examples for a fuzzer to start from.

Each may write files in the current folder.
"""

import io
import re
import socket
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

from rlgo.board.sgf import format_game, parse_record, replay
from rlgo.gtp.cgos.client import Account, Client
from rlgo.gtp.cgos.link import Link, LinkLostError
from rlgo.gtp.engine import serve
from rlgo.support.errors import RlgoError
from tests.player.fakes import FakeSearch


def read_sgf(content):
    """A record is refused in one line, or gives a game that can be written and read again."""
    try:
        record = parse_record(content)
        game = replay(record)
    except RlgoError as error:
        assert "\n" not in str(error)  # noqa: PT017 (a refusal is not required)
        return None
    for copy in (format_game(game).encode(), record.to_bytes()):
        again = replay(parse_record(copy))
        assert (again.position.hash, again.turns) == (game.position.hash, game.turns)
    return len(game.turns)


def read_gtp(content):
    """Every reply is well formed, and the engine is still there afterwards."""
    # With no slash, no file name leaves the folder.
    commands, replies = content.replace(b"/", b"_") + b"\n1234567890 quit\n", io.BytesIO()
    serve(FakeSearch().player(simulations=2), io.BytesIO(b"boardsize 5\n" + commands), replies)
    *answers, rest = replies.getvalue().decode().split("\n\n")
    assert not rest
    assert all(re.match(r"[=?]\d*(\s|$)", answer) for answer in answers)
    assert re.fullmatch(r"=\d* ", answers[-1])
    return sum(answer.startswith("=") for answer in answers)


class _PairedSocket(socket.socket):
    def setsockopt(self, *_):
        """It has none of TCP's options."""


def read_cgos(content):
    """The client goes on, logs in again or gives up in one line."""
    said, account = [], Account("127.0.0.1", 1, "bot", "s3cret")
    client = Client(account, FakeSearch().player(simulations=2), Path(), say=said.append)
    server, ours = socket.socketpair()
    with (
        server,
        mock.patch("socket.create_connection", return_value=_PairedSocket(fileno=ours.detach())),
        mock.patch.object(Link, "has_news", return_value=False),  # or it would never move
        closing(Link(account.host, account.port)) as link,
        suppress(LinkLostError),
    ):
        server.sendall(content)
        server.shutdown(socket.SHUT_WR)
        try:
            client._converse(link)
        except RlgoError as error:
            said.append(str(error))
    client._conclude("?", "")
    assert all(line.isprintable() for line in said)
    return list(client.outcomes.values())


EXAMPLES = {
    read_sgf: [
        b"(;GM[1]CA[UTF-8]SZ[5]KM[6.5]RU[Japanese]HA[2]AB[bb][dd];W[cc]C[a\\]b](;B[])(;B[aa]))",
        b"(;SZ[9:9]CA[Shift_JIS]AP[foxwq]KM[375]AB[aa:bc]AW[ee]PL[W];W[tt];AE[aa]PL[1];B[aa])",
        b"\xef\xbb\xbf(;SZ[3]RU[NZ];B[ba];W[aa];B[ab];W[bb];B[cc];W[];B[cb])(;SZ[9])",
        "(;SZ[4]KM[0,5 points];B[bb]W[cc])".encode("utf-16"),
    ],
    read_gtp: [
        b'1 komi 7\nplay b c3 # note\ngenmove w\nis_legal b a1\nundo\nprintsgf a\nloadsgf "a" 1\n',
        b"boardsize 7\nfixed_handicap 3\nclear_board\nplace_free_handicap 2\nfinal_score",
        b"kgs-rules japanese\nset_free_handicap a1 b2\nkgs-genmove_cleanup w\nshowboard",
        b"time_settings 9 1 1\nkgs-time_settings byoyomi 1 2 3\ntime_left b 1.5 0\nreg_genmove b\n",
        b"kata-time_settings fischer-capped 9 1 -1 2\ngenmove b\ngomill-explain_last_move\n",
        b"kata-analyze b 10 ownership true rootInfo true avoid b a1,pass 1 maxmoves 2\n# interrupt",
        b"lz-genmove_analyze w 5 allow w c3 1 minmoves 3\nrlgo-variation\nrlgo-ownership\n",
        b"gogui-setup b a1 w b2\ngogui-setup_player w\ngogui-play_sequence w c3 b d4\ngg-undo 2\n"
        b"rlgo-long_term\nrlgo-short_term\nprintsgf\nfinal_status_list dead\n",
    ],
    read_cgos: [
        b"protocol genmove_analyze\nusername\npassword\ninfo hello\n"
        b"setup 1 5 7.0 300000 rival(1700) bot(1812?) C3 299000 pass 298000\n"
        b"genmove b 297000\nplay w D4 290000\ngameover 2027-01-01 B+3.0 remark\n",
        b"protocol\nsetup 2 3 0.5 100 bot rival\nplay b pa 1\nsetup 2 3 0.5 100 bot rival pass 1\n"
        b"genmove w 1\ngameover d W+Illegal\ninfo another login\nError: bad password\n",
    ],
}
