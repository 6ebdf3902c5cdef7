"""A scripted CGOS server on loopback: the test itself speaks the server's lines."""

import socket

NAME, PASSWORD = "our-bot", "s3cret.word"
_SECONDS = 120


class Server:
    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(_SECONDS)
        self.port = self._listener.getsockname()[1]
        self._open = [self._listener]

    def close(self):
        for each in self._open:
            each.close()

    def accept(self):
        """Turn to the next connection, leaving any earlier one open."""
        self._socket, _ = self._listener.accept()
        self._socket.settimeout(_SECONDS)
        self._lines = self._socket.makefile("rb")
        self._open += [self._lines, self._socket]

    def log_in(self, offer="protocol"):
        """Returns the client's hello."""
        self.accept()
        hello = self.ask(offer)
        assert self.ask("username") == NAME
        assert self.ask("password") == PASSWORD
        return hello

    def set_up(self, number=1, history="", white=False, opponent="rival", milliseconds=300000):
        seats = [f"{opponent}(1700)", f"{NAME}(1812?)"][:: -1 if white else 1]
        self.say(f"setup {number} 5 7.0 {milliseconds} {' '.join(seats)}  {history}")

    def say(self, *lines):
        self._socket.sendall("".join(f"{line}\n" for line in lines).encode())

    def hear(self):
        """The client's next line, or None if it has closed the link."""
        line = self._lines.readline()
        return line.decode().removesuffix("\n") if line else None

    def ask(self, *lines):
        self.say(*lines)
        return self.hear()

    def drop(self, last_bytes=b""):
        self._socket.sendall(last_bytes)
        self._socket.shutdown(socket.SHUT_RDWR)
