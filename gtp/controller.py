"""The controller's end of GTP: an engine in a child process, which may hang or die."""

import collections
import contextlib
import os
import re
import selectors
import shlex
import subprocess
import sys
import sysconfig
import threading
import time
from collections.abc import Sequence
from typing import IO

import psutil

from rlgo.support.errors import RlgoError
from rlgo.support.processes import end_processes, family

_MAX_REPLY_BYTES = 1 << 20
_SECONDS_TO_QUIT = 2
_REPLY_START = re.compile(rb"^([=?])\d*", re.MULTILINE)  # what comes before is a banner or a log


class EngineError(RlgoError):
    """The message says what the engine did, and reads on from its name."""


class EngineHungError(EngineError):
    pass


class EngineDiedError(EngineError):
    pass


class EngineRefusedError(EngineError):
    """A "?" reply, or output that is no reply at all."""


def split_command(command: str) -> list[str]:
    """The words of a command line, quoted as for a shell. No shell ever runs it."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise RlgoError(f"cannot read the command {command!r}: {str(error).lower()}") from None
    if not words:
        raise RlgoError("an engine's command line is empty")
    return words


class Controller:
    """Starts an engine and asks it one thing at a time, waiting `timeout` seconds for each."""

    def __init__(self, words: Sequence[str], timeout: float = 60) -> None:
        self.timeout = timeout
        program = [os.path.expanduser(words[0])]  # noqa: PTH111 (Path would drop a leading ./)
        if words[0] == "rlgo":  # this very rlgo, whether or not its environment is activated
            program = [sys.executable, "-P", "-m", "rlgo"]
        # Debian keeps its Go programs in /usr/games, which is not on every user's path.
        path = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts"), "/usr/games"])
        try:
            self._child = subprocess.Popen(
                [*program, *words[1:]],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"PATH": path},
            )
        except OSError as error:
            raise EngineDiedError(f"cannot be started: {error.strerror}") from None
        assert self._child.stdin
        assert self._child.stdout
        self._input, self._output = self._child.stdin, self._child.stdout
        self._process = psutil.Process(self._child.pid)
        self._readable = selectors.DefaultSelector()
        self._readable.register(self._output, selectors.EVENT_READ)
        self._unread = b""
        self._log: collections.deque[bytes] = collections.deque(maxlen=2)
        self._logger = threading.Thread(target=self._drain, args=[self._child.stderr], daemon=True)
        self._logger.start()

    def __enter__(self) -> Controller:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(self, command: str, timeout: float | None = None) -> str:
        """The text of the reply. After a hang or a death the controller is closed."""
        timeout = self.timeout if timeout is None else timeout
        deadline = time.monotonic() + timeout
        with contextlib.suppress(BrokenPipeError):  # reading finds out why
            self._input.write(f"{command}\n".encode())
        while not (reply := self._take_reply()):
            seconds = deadline - time.monotonic()
            if len(self._unread) > _MAX_REPLY_BYTES:
                self.close(patience=0)
                raise EngineHungError(f"wrote without end on {command!r}")
            if seconds <= 0 or not self._readable.select(seconds):
                self.close(patience=0)
                raise EngineHungError(f"hung for {timeout:.3g} s on {command!r}")
            output = self._output.read(1 << 16)
            if not output:
                self.close()
                raise EngineDiedError(f"died on {command!r} ({self._last_words()})")
            self._unread += output.replace(b"\r", b"")
        succeeded, text = reply
        if not succeeded:
            raise EngineRefusedError(f"refused {command!r} ({_one_line(text)})")
        return text

    def cpu_seconds(self) -> float:
        """As the system counts them: all threads, and any process that the engine started."""
        seconds = 0.0
        for process in family(self._process):
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])  # its own, and its ended children's
        return seconds

    def close(self, patience: float = _SECONDS_TO_QUIT) -> None:
        """Ask the engine to quit, and after `patience` seconds end whatever is left of it."""
        if self._input.closed:
            return
        processes = family(self._process)
        with contextlib.suppress(BrokenPipeError), self._input:
            self._input.write(b"quit\n")
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(patience)
        end_processes(processes)
        self._child.wait()
        self._readable.close()
        self._output.close()

    def _take_reply(self) -> tuple[bool, str] | None:
        start = _REPLY_START.search(self._unread)
        if not start or (end := self._unread.find(b"\n\n", start.end())) < 0:
            return None
        text, self._unread = self._unread[start.end() : end], self._unread[end + 2 :]
        return start[1] == b"=", text.decode(errors="replace").strip()

    def _drain(self, errors: IO[bytes]) -> None:
        """Keep reading standard error, on which a talkative engine would otherwise block."""
        with errors:
            while output := errors.read(4096):
                self._log.append(output)

    def _last_words(self) -> str:
        self._logger.join(1)
        status = self._child.returncode
        ending = f"signal {-status}" if status < 0 else f"exit status {status}"
        log = b"".join(self._log.copy()).decode(errors="replace")
        lines = log.strip().splitlines()
        boxed = [line.strip("│ ") for line in lines if line.startswith("│")]  # as Rich draws errors
        return f"{ending}: {_one_line(' '.join(boxed) or lines[-1])}" if lines else ending


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:200])
