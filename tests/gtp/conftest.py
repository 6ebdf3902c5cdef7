import io
import os
import threading

import pytest

from rlgo.board.rules import CGOS
from rlgo.gtp.engine import serve
from tests.player.fakes import FakeSearch


class Client:
    """The controller's end of two pipes, with an engine on a thread at the other."""

    def __init__(self, player, rules=CGOS):
        self.player = player
        commands, self._input = _pipe()
        self._output, replies = _pipe()

        def run():
            with replies:
                serve(player, commands, replies, rules=rules)

        self._commands = commands
        self._engine = threading.Thread(target=run, daemon=True)
        self._engine.start()

    def write(self, line):
        self._input.write((line.encode() if isinstance(line, str) else line) + b"\n")
        self._input.flush()

    def line(self):
        line = self._output.readline().decode()
        assert line, "the engine has stopped"
        return line.removesuffix("\n")

    def reply(self):
        return "\n".join(iter(self.line, ""))

    def ask(self, command):
        self.write(command)
        return self.reply()

    def __call__(self, *commands):
        """Send commands that must succeed, and return the text of the last reply."""
        for command in commands:
            reply = self.ask(command)
            assert reply.startswith("="), f"{command}: {reply}"
        return reply[2:]

    def close(self):
        self._input.close()
        self._output.read()
        self._engine.join()
        self._output.close()
        self._commands.close()


def _pipe():
    read, write = os.pipe()
    return io.BufferedReader(io.FileIO(read, "r")), io.BufferedWriter(io.FileIO(write, "w"))


@pytest.fixture
def connect():
    clients = []

    def start(player, rules=CGOS):
        clients.append(Client(player, rules))
        return clients[-1]

    yield start
    for client in clients:
        client.close()


@pytest.fixture
def search():
    return FakeSearch()


@pytest.fixture
def gtp(connect, search):
    """An engine on a 9×9 board, over the scripted search."""
    client = connect(search.player(simulations=20))
    client("boardsize 9")
    return client
