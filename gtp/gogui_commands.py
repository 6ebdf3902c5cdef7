"""Commands with which GoGui paints what the memories believe."""

from collections.abc import Callable

import numpy as np

from rlgo.board.notation import format_move
from rlgo.gtp.framing import Handler
from rlgo.gtp.session import Session
from rlgo.player.effort import Watcher
from rlgo.player.life import points_of
from rlgo.search.base import Grid

_MENU = """\
gfx/Long-term values/rlgo-long_term
gfx/Short-term corrections/rlgo-short_term
dboard/Ownership/rlgo-ownership
var/Best variation/rlgo-variation
plist/Dead stones/final_status_list dead
string/Final score/final_score
string/Last move/gomill-explain_last_move"""


class GoguiCommands:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._watcher = Watcher(session.inbox.is_interrupted)

    def handlers(self) -> dict[str, Handler]:
        return {
            "gogui-analyze_commands": lambda: _MENU,
            "rlgo-long_term": self.long_term,
            "rlgo-short_term": self.short_term,
            "rlgo-ownership": self.ownership,
            "rlgo-variation": self.variation,
        }

    def long_term(self) -> str:
        values = self._session.player.beliefs(self._session.game, watcher=self._watcher).long_term
        return self._paint(values, np.mean, "{:.0f}", "win rate by the long-term memory, in %")

    def short_term(self) -> str:
        values = self._session.player.beliefs(self._session.game, watcher=self._watcher).short_term
        return self._paint(values, lambda _: 0, "{:+.0f}", "win rate added by tracking, in %")

    def ownership(self) -> str:
        rows = self._session.player.verdict(self._session.game).ownership[::-1]
        return "".join("\n" + " ".join(f"{x:5.2f}" for x in row) for row in rows)

    def variation(self) -> str:
        best = self._session.player.analyze(self._session.game, watcher=self._watcher).candidates[0]
        return " ".join(map(format_move, best.variation))

    def _paint(self, values: Grid, neutral: Callable[[Grid], float], label: str, title: str) -> str:
        """Label each move, and shade it in the colour of the side that its value favours."""
        colour = self._session.game.to_move
        lines = [f"TEXT {colour.name.title()}'s {title}"]
        known = np.isfinite(values)
        if known.any():
            shades = colour.sign * (values[known] - neutral(values[known]))
            shades /= np.abs(shades).max() or 1
            vertices = list(map(format_move, points_of(known)))
            for instruction, form, numbers in (
                ("INFLUENCE", "{:.2f}", shades),
                ("LABEL", label, 100 * values[known]),
            ):
                pairs = (f"{v} {form.format(x)}" for v, x in zip(vertices, numbers, strict=True))
                lines.append(f"{instruction} {' '.join(pairs)}")
        return "\n".join(lines)
