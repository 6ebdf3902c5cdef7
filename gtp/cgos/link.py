"""One connection to the server, as lines of text."""

import collections
import select
import socket
import time

_MAX_LINE_BYTES = 1 << 20  # a resumed game's line takes about 11 bytes a move
_SECONDS_TO_CONNECT = 15


class LinkLostError(Exception):
    """Connecting again may cure it."""


class Link:
    def __init__(self, host: str, port: int) -> None:
        try:
            self._socket = socket.create_connection((host, port), _SECONDS_TO_CONNECT)
        except (OSError, UnicodeError) as error:
            raise LinkLostError(_cause(error)) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines: collections.deque[str] = collections.deque()
        self._partial = b""
        self._failure: str | None = None
        self._heard = time.monotonic()

    def close(self) -> None:
        self._socket.close()

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - self._heard

    def send(self, line: str) -> None:
        """In one write, as the server needs. A failure shows in `read`, after what came before."""
        try:
            self._socket.sendall(f"{line}\n".encode())
        except OSError as error:
            self._receive(0)
            self._failure = self._failure or _cause(error)

    def read(self, seconds: float) -> str | None:
        """The next line, or None if none comes in that time."""
        if not self._lines:
            self._receive(seconds)
        if self._lines:
            return self._lines.popleft()
        if self._failure:
            raise LinkLostError(self._failure)
        return None

    def has_news(self) -> bool:
        """Whether something has come that makes further thought pointless. It never waits."""
        self._receive(0)
        news = (line for line in self._lines if line.startswith(_NEWS))
        return bool(self._failure) or any(news)

    def _receive(self, seconds: float) -> None:
        if self._failure or not select.select([self._socket], [], [], seconds)[0]:
            return
        try:
            received = self._socket.recv(1 << 16)
        except OSError as error:
            self._failure = _cause(error)
            return
        self._heard = time.monotonic()
        *lines, self._partial = (self._partial + (received or b"\n")).split(b"\n")
        if not received:
            # Half a move may read as another move, but half a refusal is still a refusal.
            lines = [line for line in lines if line.startswith(b"Error:")]
            self._failure = "the server closed the connection"
        elif len(self._partial) > _MAX_LINE_BYTES:
            self._failure = "the server sent an endless line"
        self._lines.extend(text for line in lines if (text := _plain(line)))


_NEWS = ("setup", "play", "genmove", "gameover", "Error:")


def _plain(line: bytes) -> str:
    """Single spaces, and nothing that a terminal would obey."""
    text = " ".join(line.decode(errors="replace").split())
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
