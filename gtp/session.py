"""The state that the groups of commands share."""

from collections.abc import Collection

from rlgo.board.board import Position
from rlgo.board.game import Game
from rlgo.board.notation import Colour, Move
from rlgo.board.rules import Rules
from rlgo.gtp.framing import Inbox
from rlgo.player.clock import Clock
from rlgo.player.effort import Watcher
from rlgo.player.player import Decision, Player


class Session:
    def __init__(self, player: Player, inbox: Inbox, rules: Rules) -> None:
        self.player, self.inbox = player, inbox
        self.game = Game(19, rules=rules)
        self.clocks = {colour: Clock() for colour in Colour}
        self.last_decision: Decision | None = None
        self._after_own_move: Position | None = None

    def start(self, game: Game) -> None:
        """Turn to a new game. The time control stays."""
        self.game = game
        self.player.new_game()
        self.last_decision = None
        for clock in self.clocks.values():
            clock.reset(clock.control)

    def generate(
        self,
        colour: Colour,
        *,
        cleanup: bool = False,
        among: Collection[Move] = (),
        watcher: Watcher | None = None,
    ) -> Decision:
        """Choose a move on the clock, and play it."""
        self.last_decision = decision = self.player.choose(
            self.game,
            colour,
            clock=self.clocks[colour],
            cleanup=cleanup,
            among=among,
            watcher=watcher or Watcher(self.inbox.is_interrupted),
        )
        self.stop_pondering()
        if not decision.resigns:
            self.game.play(colour, decision.move)
            self._after_own_move = self.game.position
        return decision

    def ponder(self) -> None:
        """Think until input comes, if it is the opponent's turn in a game that is being played."""
        if self.player.ponders and self.game.position is self._after_own_move:
            self.player.ponder(self.game, self.inbox.has_input)

    def stop_pondering(self) -> None:
        self._after_own_move = None
