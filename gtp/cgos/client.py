"""Logs in, plays game after game, and comes back when the link fails."""

import math
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from rlgo import __version__
from rlgo.board.notation import parse_colour
from rlgo.gtp.cgos.link import Link, LinkLostError
from rlgo.gtp.cgos.messages import parse_server_move, parse_setup, parse_time
from rlgo.gtp.cgos.table import Table
from rlgo.player.player import Player
from rlgo.support.errors import RlgoError
from rlgo.support.files import make_folder

_EXTENSION = "genmove_analyze"


@dataclass(frozen=True)
class Account:
    host: str
    port: int
    name: str
    password: str = field(repr=False)

    def __post_init__(self) -> None:
        # The server judges the rest. It would take two words for a change of password.
        for what, word in (("name", self.name), ("password", self.password)):
            if not re.fullmatch("[!-~]+", word):
                raise RlgoError(f"the {what} must be one word of ASCII letters, digits or signs")

    @property
    def server(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Patience:
    """All in seconds."""

    # The server has no ping, but sends a notice about once a minute.
    silence: float = 180
    # In a game our clock may be running, so silence may cost only a share of it. A needless
    # login harms nothing; the floor keeps those few while the opponent thinks.
    silence_share: float = 0.25
    shortest_silence: float = 15
    # A game that is still on is resumed straight after the login.
    resumption: float = 10
    # The server notices a fallen flag at its next 15-second tick.
    verdict: float = 45
    # Pauses between logins double. A link that has lasted starts them afresh.
    first_pause: float = 0.5
    longest_pause: float = 60
    longest_pause_in_game: float = 4
    lasting: float = 30
    glance: float = 0.1  # between two looks at whether to leave


@dataclass
class _Visit:
    """What belongs to one connection."""

    opened: float = field(default_factory=time.monotonic)
    analyzes: bool = False
    resume_by: float = math.inf  # set by the login
    answered: bool = False  # whether anything has come since the login
    seated: bool = False  # whether a game has been sent
    puzzle: str | None = None  # the last line, if it answered the login strangely


class Client:
    """Plays `games` games, or until `leave`. Records go to `folder`, and news to `say`."""

    def __init__(
        self,
        account: Account,
        player: Player,
        folder: Path,
        games: int | None = None,
        say: Callable[[str], None] = print,
        patience: Patience = Patience(),
    ) -> None:
        self._account, self._player, self._folder, self._games = account, player, folder, games
        self._say, self._patience = say, patience
        self.outcomes: dict[tuple[str, ...], str] = {}
        self.leaving = False  # set it, from any thread or handler, to leave after this game
        self._table: Table | None = None
        self._last_move = 0.0  # when the game last showed life
        self._pause = patience.first_pause
        self._visit = _Visit()

    def run(self) -> None:
        make_folder(self._folder)
        reached = False
        try:
            while not self._is_done:
                try:
                    with closing(Link(self._account.host, self._account.port)) as link:
                        reached = True
                        self._converse(link)
                except LinkLostError as error:
                    if not reached:  # most likely a typing error, which no retry cures
                        raise RlgoError(f"cannot reach {self._account.server}: {error}") from None
                    self._back_off(str(error))
        finally:
            self._conclude("?", "The client stopped before the end.")

    @property
    def _is_done(self) -> bool:
        enough = self._games is not None and len(self.outcomes) >= self._games
        return not self._table and (self.leaving or enough)

    @property
    def _is_overdue(self) -> bool:
        """Whether the game must be over, because either clock would have run out by now."""
        waited = time.monotonic() - self._last_move - self._patience.verdict
        return self._table is not None and waited > self._table.setup.seconds

    def _back_off(self, cause: str) -> None:
        patience = self._patience
        if self._is_overdue:
            self._conclude("?", "The server never gave a result.")
        if self._is_done:
            return
        longest = patience.longest_pause_in_game if self._table else patience.longest_pause
        pause = min(self._pause, longest)
        self._pause = 2 * pause
        self._say(f"Link lost: {cause}. Connecting again in {pause:g} s.")
        end = time.monotonic() + pause
        while time.monotonic() < end and not self._is_done:
            time.sleep(min(pause, patience.glance))

    def _converse(self, link: Link) -> None:
        """Answer the server until we are done or the link is lost."""
        self._visit = _Visit()
        try:
            while line := self._next_line(link):
                self._obey(link, line)
        except LinkLostError:
            if self._visit.puzzle:  # the older server refuses without "Error:"
                raise self._refusal(self._visit.puzzle) from None
            raise
        finally:
            if time.monotonic() - self._visit.opened > self._patience.lasting:
                self._pause = self._patience.first_pause

    def _next_line(self, link: Link) -> str | None:
        """None once we are done. A game that has just been sent is played, never abandoned."""
        patience = self._patience
        while not self._is_done or (self._visit.resume_by < math.inf and link.has_news()):
            if self._table and self._visit.seated:
                self._table.ponder(lambda: link.has_news() or self._trouble(link) is not None)
            if line := link.read(patience.glance):
                return line
            if trouble := self._trouble(link):
                raise LinkLostError(trouble)
            # Silence proves nothing: the link may have stalled with the game still on.
            visit = self._visit
            if visit.answered and not visit.seated and time.monotonic() > visit.resume_by:
                self._conclude("?", "It ended while the link was down.")
        return None

    def _trouble(self, link: Link) -> str | None:
        patience = self._patience
        limit = patience.silence
        if self._table:
            share = patience.silence_share * self._table.clock.main
            limit = min(limit, max(share, patience.shortest_silence))
        if link.silent_seconds > limit:
            return f"silence for {limit:.0f} s"
        return "no result has come" if self._is_overdue and self._visit.seated else None

    def _obey(self, link: Link, line: str) -> None:
        command, *words = line.split()
        self._visit.puzzle, self._visit.answered = None, self._visit.resume_by < math.inf
        if line.startswith("Error:"):
            raise self._refusal(line)
        match command:
            case "protocol":
                self._visit.analyzes = _EXTENSION in words
                link.send(
                    f"e1 rlgo {__version__} {_EXTENSION if self._visit.analyzes else ''}".strip()
                )
            case "username":
                link.send(self._account.name)
            case "password":
                link.send(self._account.password)
                self._visit.resume_by = time.monotonic() + self._patience.resumption
                self._say(f"Logging in to {self._account.server} as {self._account.name}.")
            case "info" if line.startswith("info another login"):
                raise self._refusal(line)  # to log in again would throw out the other, for ever
            case "info":
                self._say(f"Server: {self._censored(' '.join(words))}")
            case "setup":
                self._sit_down(words)
            case "play" | "genmove":
                self._move(link, command, words)
            case "gameover":
                _, result, *remark = words if len(words) > 1 else ("", "?")
                self._conclude(result, self._censored(" ".join(remark)))
                self._pause = self._patience.first_pause
                if not self._is_done:
                    link.send("ready")
            case _:
                if not self._visit.seated and time.monotonic() < self._visit.resume_by:
                    self._visit.puzzle = line
                self._say(f"Server, not understood: {self._censored(line)}")

    def _sit_down(self, words: list[str]) -> None:
        setup = parse_setup(words)
        if self._table and self._table.setup.identity == setup.identity:
            self._table.setup = setup  # our last move may never have arrived
            self._say(f"Game {setup.number}: resumed after move {len(setup.game.turns)}.")
        else:
            self._conclude("?", "The server never gave a result.")
            self._table = Table(setup, self._account.name, self._player)
            self._say(f"Game {setup.number}: {self._table}.")
        self._visit.seated, self._last_move = True, time.monotonic()

    def _move(self, link: Link, command: str, words: list[str]) -> None:
        if not self._table or not self._visit.seated:
            raise LinkLostError(f"{command} came outside a game")
        game = self._table.setup.game
        try:
            colour, word, *_ = words
            mover = parse_colour(colour)
            if command == "play":
                game.play(mover, parse_server_move(word, game.size), superko=False)
                self._pause = self._patience.first_pause
            else:
                seconds = parse_time(word)
        except ValueError as error:  # a new login brings the whole game afresh
            raise LinkLostError(f"cannot follow the server's {command} ({error})") from None
        if command == "genmove":
            reply = self._table.answer(mover, seconds, self._visit.analyzes, link.has_news)
            if reply:
                link.send(reply)
        self._last_move = time.monotonic()

    def _conclude(self, result: str, remark: str) -> None:
        table, self._table = self._table, None
        if not table:
            return
        outcome = self.outcomes[table.setup.identity] = table.outcome(result)
        try:
            saved = f"Saved as {table.save(self._folder, self._account.server, result, remark)}"
        except RlgoError as error:  # a full disk is no reason to stop playing
            saved = f"Not saved: {error}"
        totals = ", ".join(f"{n} {kind}" for kind, n in Counter(self.outcomes.values()).items())
        detail = f"{result} {remark}".removeprefix("?").strip(" .")
        self._say(f"Game {table.setup.number}: {outcome} ({detail}). So far {totals}. {saved}")

    def _refusal(self, line: str) -> RlgoError:
        return RlgoError(f"{self._account.server} says: {self._censored(line)}")

    def _censored(self, text: str) -> str:
        return text.replace(self._account.password, "***")[:500]
