"""`rlgo gtp`"""

import os
import sys

from rlgo.board.rules import rules_named
from rlgo.cli.options import PlayerOptions, with_player_options


@with_player_options
def command(options: PlayerOptions) -> None:
    """Run the engine: the Go Text Protocol on standard input and output."""
    from rlgo.gtp.engine import serve

    # Replies get standard output to themselves: whatever a library prints goes to standard error.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # Python cannot shut down while a thread is waiting on sys.stdin itself.
    commands = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    rules = rules_named(options.rules)
    serve(options.make_player(), commands, replies, rules=rules, description=str(options))
