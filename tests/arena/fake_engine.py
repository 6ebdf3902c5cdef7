"""A GTP engine with a chosen vice, quick to start: fake_engine.py VICE [LOG].

It plays along its own edge of the board, Black at the bottom and White at the top, then passes.
"""

import os
import sys
import time

vice = sys.argv[1]
commands = "boardsize clear_board komi play genmove time_settings time_left kgs-rules"
size = games = 0
taken = set()


def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def generate(colour):
    if games == 2 and vice in ("hang", "die", "illegal", "babble", "resign"):
        if vice == "hang":
            time.sleep(600)
        if vice == "die":
            sys.exit("out of stones")
        return {"illegal": min(taken), "babble": "Z\x1b99", "resign": "Resign"}[vice]
    if vice == "burn":
        burn(0.05)
    if vice == "sleep":
        time.sleep(0.05)
    if vice == "stall":
        time.sleep(600)
    if vice == "chatter":
        print("thinking " * 20000, file=sys.stderr)
        print("a stray line\r")
    row = 1 if colour == "B" else size
    move = next((v for c in "ABC" if (v := f"{c}{row}") not in taken), "PASS")
    taken.add(move)
    return move


for line in sys.stdin:
    name, *arguments = line.split()
    if len(sys.argv) > 2:
        with open(sys.argv[2], "a") as log:  # noqa: PTH123
            print(os.getpid(), line, end="", file=log)
    reply = "= "
    if name == "list_commands":
        reply += "\n".join(commands.split())
    elif name == "boardsize":
        size = int(arguments[0])
        reply = "? unacceptable size" if size == 6 else reply
    elif name == "clear_board":
        games += 1
        taken.clear()
    elif name == "play":
        taken.add(arguments[1])
        reply = "? illegal move" if vice == "refuse" and games == 2 else reply
    elif name == "genmove":
        reply += generate(arguments[0])
    print(reply, end="\r\n\r\n" if vice == "chatter" else "\n\n", flush=True)
    if name == "quit":
        break
