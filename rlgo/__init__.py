"""A Go engine with a long-term memory that converges and a short-term memory that tracks.

Each public name is imported when it is first used, so that `import rlgo` costs nothing.
"""

import importlib
from contextlib import nullcontext
from typing import TYPE_CHECKING

from rlgo.support.errors import needing_extra

__version__ = "0.1.0"

if TYPE_CHECKING:
    from rlgo.board.game import Game as Game
    from rlgo.board.notation import BLACK as BLACK
    from rlgo.board.notation import WHITE as WHITE
    from rlgo.board.notation import format_move as format_move
    from rlgo.board.notation import format_score as format_score
    from rlgo.board.notation import parse_move as parse_move
    from rlgo.board.rules import RULES as RULES
    from rlgo.board.sgf import format_game as format_game
    from rlgo.board.sgf import load_game as load_game
    from rlgo.player.clock import Clock as Clock
    from rlgo.player.clock import TimeControl as TimeControl
    from rlgo.player.kinds import make_player as make_player
    from rlgo.player.player import Player as Player
    from rlgo.support.errors import RlgoError as RlgoError
    from rlgo.training.deep.run import train_deep as train_deep
    from rlgo.training.shapes import train_shapes as train_shapes
else:
    _HOMES = {
        name: module
        for module, names in {
            "board.game": ["Game"],
            "board.notation": ["BLACK", "WHITE", "format_move", "format_score", "parse_move"],
            "board.rules": ["RULES"],
            "board.sgf": ["format_game", "load_game"],
            "player.clock": ["Clock", "TimeControl"],
            "player.kinds": ["make_player"],
            "player.player": ["Player"],
            "support.errors": ["RlgoError"],
            "training.deep.run": ["train_deep"],
            "training.shapes": ["train_shapes"],
        }.items()
        for name in names
    }
    __all__ = [name for name in _HOMES if name != "train_deep"]  # which needs PyTorch

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'rlgo' has no attribute {name!r}")
        with nullcontext() if name in __all__ else needing_extra("train"):
            return getattr(importlib.import_module(f"rlgo.{_HOMES[name]}"), name)

    def __dir__():
        return [*globals(), *__all__]
