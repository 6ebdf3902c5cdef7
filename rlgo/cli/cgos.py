"""rlgo cgos"""

import contextlib
import getpass
import os
import signal
import sys
import time
from pathlib import Path
from typing import Annotated

from typer import Option

from rlgo.board.rules import CGOS, rules_named
from rlgo.cli.options import PlayerOptions, with_player_options
from rlgo.support.errors import RlgoError

_PASSWORD_VARIABLE = "RLGO_CGOS_PASSWORD"


@with_player_options
def command(
    options: PlayerOptions,
    host: Annotated[str, Option(help="The server. There is no default.")],
    port: Annotated[int, Option(min=1, max=65535, help="Its port, which sets the board size.")],
    name: Annotated[str, Option(help="The account. The first login creates it.")],
    games: Annotated[int | None, Option(min=1, help="Leave after this many games.")] = None,
    out: Annotated[Path, Option(help="The folder for the games' records.")] = Path("runs/cgos"),
) -> None:
    """Play on a CGOS server. The password comes from RLGO_CGOS_PASSWORD or a prompt.

    The first Ctrl-C or SIGTERM finishes the game and leaves; the second leaves at once.
    """
    from rlgo.gtp.cgos.client import Account, Client

    if rules_named(options.rules) is not CGOS:
        raise RlgoError(f"a CGOS server plays by its own rules, not {options.rules}")
    account = Account(host, port, name, os.environ.get(_PASSWORD_VARIABLE) or _ask_for_password())
    # Weights load before the login, because a game's set-up runs on Black's clock.
    client = Client(account, options.make_player(), out, games, _say)

    def leave(*_: object) -> None:
        if client.leaving:
            raise KeyboardInterrupt
        client.leaving = True
        with contextlib.suppress(OSError):  # not print, which the signal may have interrupted
            os.write(2, b"Leaving once no game is on. A second signal leaves at once.\n")

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    client.run()


def _ask_for_password() -> str:
    if not sys.stdin.isatty():
        raise RlgoError(f"set {_PASSWORD_VARIABLE}: there is no terminal to ask for the password")
    return getpass.getpass("CGOS password: ")


def _say(line: str) -> None:
    # Ctrl-C also ends a `| tee log`, and the game must go on without it.
    with contextlib.suppress(OSError):
        os.write(1, f"{time.strftime('%F %T')} {line}\n".encode(errors="replace"))
