"""Streamed analysis, in the dialects of Leela Zero (`lz-`) and KataGo (`kata-`)."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from rlgo.board.game import Game
from rlgo.board.notation import Colour, Move, format_move, parse_colour, parse_move
from rlgo.gtp.framing import Handler, Stream, parse_integer, parse_number
from rlgo.gtp.session import Session
from rlgo.player.effort import Watcher
from rlgo.search.base import Analysis, Candidate
from rlgo.support.errors import RlgoError

# KataGo's switches for figures that no search here estimates. Front ends do without them.
_IGNORED_SWITCHES = ("ownershipStdev", "movesOwnership", "movesOwnershipStdev", "pvVisits")
_SHORTEST_INTERVAL = 0.01


@dataclass
class Request:
    kata: bool
    colour: Colour
    interval: float = math.inf
    fewest: int = 1
    most: int | None = None
    switches: dict[str, bool] = field(default_factory=dict)
    avoided: set[Move] = field(default_factory=set)
    allowed: set[Move] = field(default_factory=set)

    def moves(self, game: Game) -> list[Move]:
        """The moves to search, or none if the choice is the player's."""
        if not self.avoided and not self.allowed:
            return []
        legal = game.legal_moves(self.colour)
        wanted = (self.allowed or set(legal)) - self.avoided
        if wanted.isdisjoint(legal):
            raise RlgoError("avoid and allow leave no legal move")
        return [move for move in legal if move in wanted]


def parse_request(kata: bool, game: Game, arguments: Iterable[str]) -> Request:
    """Read `[colour] [interval] [key value]...`."""
    words = deque(arguments)
    request = Request(kata, game.to_move)

    def take() -> str:
        if not words:
            raise RlgoError("syntax error: a value is missing")
        return words.popleft()

    if words and words[0].lower() in ("b", "w", "black", "white"):
        request.colour = parse_colour(take())
    if words and not words[0][:1].isalpha():
        words.appendleft("interval")
    while words:
        match take():
            case "interval":
                if (centiseconds := parse_number(take())) < 0:
                    raise RlgoError("syntax error: the interval cannot be negative")
                request.interval = max(centiseconds / 100, _SHORTEST_INTERVAL)
            case "minmoves":
                request.fewest = max(1, parse_integer(take(), least=0))
            case "maxmoves":
                request.most = parse_integer(take(), least=1)
            case "avoid" | "allow" as key:
                colour = parse_colour(take())
                moves = {parse_move(vertex, game.size) for vertex in take().split(",") if vertex}
                if parse_integer(take(), least=0) and colour is request.colour:
                    (request.avoided if key == "avoid" else request.allowed).update(moves)
            case key if kata and key in ("ownership", "rootInfo", *_IGNORED_SWITCHES):
                if (value := take().lower()) not in ("true", "false"):
                    raise RlgoError(f"syntax error: {key} must be true or false")
                request.switches[key] = value == "true"
            case key:
                raise RlgoError(f"syntax error: unknown key {key[:20]!a}")
    return request


def format_analysis(request: Request, analysis: Analysis) -> str:
    """One line with every candidate, all from the side of the player to move."""
    shown = [c for i, c in enumerate(analysis.candidates) if c.visits or i < request.fewest]
    parts = [_format_candidate(c, i, request.kata) for i, c in enumerate(shown[: request.most])]
    if request.switches.get("rootInfo"):
        parts.append(
            f"rootInfo visits {analysis.simulations} winrate {analysis.win_rate:.6f}"
            f" {_format_lead(analysis.score)}"
        )
    if request.switches.get("ownership"):
        from_the_top = analysis.colour.sign * analysis.ownership[::-1]
        parts.append("ownership " + " ".join(f"{x:.3f}" for x in from_the_top.ravel().tolist()))
    return " ".join(parts)


def _format_candidate(candidate: Candidate, order: int, kata: bool) -> str:
    def share(value: float) -> str:
        value = min(max(value, 0), 1)
        return f"{value:.6f}" if kata else str(round(10000 * value))

    lead = f" {_format_lead(candidate.score)}" if kata else ""
    return (
        f"info move {format_move(candidate.move)} visits {candidate.visits}"
        f" winrate {share(candidate.win_rate)}{lead} prior {share(candidate.prior)}"
        f" lcb {share(candidate.lower_bound)} order {order}"
        f" pv {' '.join(map(format_move, candidate.variation))}"
    )


def _format_lead(points: float) -> str:
    return f"scoreMean {points:.2f} scoreLead {points:.2f}"


class AnalysisCommands:
    def __init__(self, session: Session) -> None:
        self._session = session

    def handlers(self) -> dict[str, Handler]:
        # Plain `analyze` is left out: Sabaki would prefer it, and it cannot carry a score.
        return {
            "lz-analyze": partial(self.analyze, False),
            "kata-analyze": partial(self.analyze, True),
            "lz-genmove_analyze": partial(self.genmove_analyze, False),
            "kata-genmove_analyze": partial(self.genmove_analyze, True),
        }

    def analyze(self, kata: bool, *arguments: str) -> Stream:
        session = self._session
        request = self._request(kata, arguments)
        moves = request.moves(session.game)
        session.stop_pondering()

        def stream(write: Callable[[str], None]) -> None:
            watcher = _watcher(request, write, session.inbox.has_input)
            analysis = session.player.study(session.game, request.colour, watcher, moves)
            # The search has no more to learn, but front ends expect lines until they speak.
            while not session.inbox.wait_for_input(request.interval):
                watcher.report(analysis)

        return stream

    def genmove_analyze(self, kata: bool, *arguments: str) -> Stream:
        session = self._session
        request = self._request(kata, arguments)
        moves = request.moves(session.game)

        def stream(write: Callable[[str], None]) -> None:
            watcher = _watcher(request, write, session.inbox.is_interrupted)
            decision = session.generate(request.colour, watcher=watcher, among=moves)
            watcher.report(decision.analysis)
            write(f"play {decision}")

        return stream

    def _request(self, kata: bool, arguments: Iterable[str]) -> Request:
        game = self._session.game
        self._session.player.search.check_size(game.size)  # once a stream is open it cannot fail
        return parse_request(kata, game, arguments)


def _watcher(request: Request, write: Callable[[str], None], stop: Callable[[], bool]) -> Watcher:
    return Watcher(stop, lambda found: write(format_analysis(request, found)), request.interval)
