"""The engine's end of the protocol: lines in, replies out. It knows no Go."""

import inspect
import queue
import re
import threading
from collections.abc import Callable, Mapping
from typing import BinaryIO

from rlgo.support.errors import RlgoError

MAX_LINE = 256 * 1024  # bytes before any comment: room for a game of 40,000 moves

type Stream = Callable[[Callable[[str], None]], None]
"""A reply that takes time. It is called, after the header has gone, with a writer of lines."""
type Handler = Callable[..., str | Stream | None]
"""Takes a command's words as its arguments. It fails by raising RlgoError."""

_LONGEST_ERROR = 1000  # characters: a message may quote a file name of any length
_CONTROL = bytes({*range(32), 127} - {ord("\t")})
_ID = re.compile(rb"\s*([0-9]{1,10})(?:\s|$)")
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)', re.ASCII)  # GoGui quotes a file name with spaces
_INTEGER = re.compile(r"[+-]?[0-9]{1,10}")
_NUMBER = re.compile(r"[+-]?([0-9]{1,10}(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,2})?")


def parse_integer(word: str, least: int | None = None) -> int:
    if not _INTEGER.fullmatch(word):
        raise RlgoError(f"syntax error: {word[:20]!a} is not an integer of up to ten digits")
    if least is not None and int(word) < least:
        raise RlgoError(f"syntax error: {word} is less than {least}")
    return int(word)


def parse_number(word: str) -> float:
    if not _NUMBER.fullmatch(word):
        raise RlgoError(f"syntax error: {word[:20]!a} is not a number in range")
    return float(word)


class Inbox:
    """Reads ahead on a thread of its own, so that a search can see that input is waiting."""

    def __init__(self, source: BinaryIO) -> None:
        self._lines = queue.Queue[bytes](maxsize=256)
        self._arrived = threading.Condition()
        self._interrupt = threading.Event()
        threading.Thread(target=self._read, args=(source,), daemon=True).start()

    def has_input(self) -> bool:
        """Whether a line, even an empty one, or the end of input is waiting."""
        return not self._lines.empty()

    def wait_for_input(self, seconds: float) -> bool:
        """Whether there is input within that time."""
        with self._arrived:
            return self._arrived.wait_for(self.has_input, min(seconds, threading.TIMEOUT_MAX))

    def is_interrupted(self) -> bool:
        """Whether GoGui's `# interrupt` is waiting."""
        return self._interrupt.is_set()

    def take(self) -> bytes:
        """The next line, cut just past `MAX_LINE`, or nothing at the end of input."""
        line = self._lines.get()
        if _is_interrupt(line):
            self._interrupt.clear()
        return line

    def _read(self, source: BinaryIO) -> None:
        try:
            while line := source.readline(MAX_LINE + 1):
                rest = line
                while rest and not rest.endswith(b"\n"):
                    rest = source.readline(MAX_LINE)
                if _is_interrupt(line):
                    self._interrupt.set()
                self._deliver(line)
        finally:
            self._deliver(b"")

    def _deliver(self, line: bytes) -> None:
        self._lines.put(line)
        with self._arrived:
            self._arrived.notify()


def _is_interrupt(line: bytes) -> bool:
    return line.strip() == b"# interrupt"


class Server:
    """Answers commands in order, and supplies those that are about the protocol itself."""

    def __init__(self, inbox: Inbox, output: BinaryIO, handlers: Mapping[str, Handler]) -> None:
        self._inbox, self._output = inbox, output
        self._handlers: dict[str, Handler] = {
            "protocol_version": lambda: "2",
            "known_command": lambda name: str(name in self._handlers).lower(),
            "list_commands": lambda: "\n".join(self._handlers),
            "quit": self._quit,
            "gogui-interrupt": lambda: None,
            **handlers,
        }
        self._signatures = {name: inspect.signature(f) for name, f in self._handlers.items()}
        self._running = True

    def run(self, idle: Callable[[], None] = lambda: None) -> None:
        """Serve until `quit` or the end of input. `idle` must return once input is waiting."""
        while self._running and (line := self._inbox.take()):
            self.answer(line)
            if self._running and not self._inbox.has_input():
                idle()

    def answer(self, line: bytes) -> None:
        line = line.partition(b"#")[0]
        too_long = len(line) > MAX_LINE
        line = line.translate(None, _CONTROL)
        if not (line.strip() or too_long):
            return
        number = ""
        if numbered := _ID.match(line):
            number, line = numbered[1].decode(), line[numbered.end() :]
        try:
            if too_long:
                raise RlgoError(f"the line is longer than {MAX_LINE} bytes")
            reply = self._call(line)
        except (RlgoError, OSError) as error:
            self._write(f"?{number} {' '.join(str(error).split())[:_LONGEST_ERROR]}\n")
            return
        if callable(reply):
            self._write(f"={number}")
            reply(self._write)
            self._write("")
        else:
            text = re.sub(r"\n\s*\n", "\n", (reply or "").rstrip())  # an empty line would end it
            self._write(f"={number} {text}\n")

    def _call(self, line: bytes) -> str | Stream | None:
        try:
            words = [quoted or bare for quoted, bare in _WORD.findall(line.decode("utf-8-sig"))]
        except UnicodeDecodeError:
            raise RlgoError("the line is not valid UTF-8") from None
        name, *arguments = words or [""]
        if name not in self._handlers:
            raise RlgoError("unknown command")
        try:
            self._signatures[name].bind(*arguments)
        except TypeError as error:
            raise RlgoError(f"syntax error: {error}") from None
        return self._handlers[name](*arguments)

    def _write(self, line: str) -> None:
        self._output.write(f"{line}\n".encode(errors="replace"))
        self._output.flush()

    def _quit(self) -> None:
        self._running = False
