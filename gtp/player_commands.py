"""Commands that ask the player for a move or for a count."""

from rlgo.board.notation import format_move, format_score, parse_colour
from rlgo.gtp.framing import Handler
from rlgo.gtp.session import Session
from rlgo.player.effort import Watcher
from rlgo.player.life import chains
from rlgo.support.errors import RlgoError


class PlayerCommands:
    def __init__(self, session: Session) -> None:
        self._session = session

    def handlers(self) -> dict[str, Handler]:
        return {
            "genmove": self.genmove,
            "reg_genmove": self.reg_genmove,
            "kgs-genmove_cleanup": self.genmove_cleanup,
            "kgs-game_over": self._session.stop_pondering,
            "final_score": self.final_score,
            "final_status_list": self.final_status_list,
            "gomill-explain_last_move": self.explain_last_move,
        }

    def genmove(self, colour: str) -> str:
        return str(self._session.generate(parse_colour(colour)))

    def genmove_cleanup(self, colour: str) -> str:
        return str(self._session.generate(parse_colour(colour), cleanup=True))

    def reg_genmove(self, colour: str) -> str:
        session = self._session
        watcher = Watcher(session.inbox.is_interrupted)
        return format_move(
            session.player.choose(session.game, parse_colour(colour), watcher=watcher).move
        )

    def final_score(self) -> str:
        game = self._session.game
        self._session.stop_pondering()
        return format_score(self._session.player.verdict(game).score(game))

    def final_status_list(self, status: str) -> str:
        if status.lower() not in ("alive", "dead", "seki"):
            raise RlgoError("syntax error: the status must be alive, dead or seki")
        game = self._session.game
        self._session.stop_pondering()
        stones = getattr(self._session.player.verdict(game), status.lower())
        listed = (chain for chain in chains(game.position) if chain[0] in stones)
        return "\n".join(" ".join(map(format_move, chain)) for chain in listed)

    def explain_last_move(self) -> str:
        if not self._session.last_decision:
            return ""
        analysis = self._session.last_decision.analysis
        return (
            f"win rate {analysis.win_rate:.1%}, lead {analysis.score:+.1f},"
            f" {analysis.simulations} simulations"
        )
