"""The engine: a player behind every group of commands."""

import time
from typing import BinaryIO

from rlgo import __version__
from rlgo.board.rules import CGOS, Rules
from rlgo.gtp.analysis import AnalysisCommands
from rlgo.gtp.board_commands import BoardCommands
from rlgo.gtp.framing import Handler, Inbox, Server
from rlgo.gtp.gogui_commands import GoguiCommands
from rlgo.gtp.player_commands import PlayerCommands
from rlgo.gtp.session import Session
from rlgo.gtp.time_commands import TimeCommands
from rlgo.player.player import Player


def serve(
    player: Player,
    commands: BinaryIO,
    replies: BinaryIO,
    *,
    rules: Rules = CGOS,
    description: str = "",
) -> None:
    """Answer GTP commands until `quit` or the end of input."""
    session = Session(player, Inbox(commands), rules)
    handlers: dict[str, Handler] = {
        "name": lambda: "rlgo",
        "version": lambda: __version__,
        "cputime": _cpu_time,
        "gomill-cpu_time": _cpu_time,
        "gomill-describe_engine": lambda: f"rlgo {__version__} {description}",
    }
    for group in (BoardCommands, PlayerCommands, TimeCommands, AnalysisCommands, GoguiCommands):
        handlers |= group(session).handlers()
    Server(session.inbox, replies, handlers).run(idle=session.ponder)


def _cpu_time() -> str:
    return f"{time.process_time():.4f}"
