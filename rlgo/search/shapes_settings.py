"""How the shapes player simulates and learns: what plays best, and what the thesis used."""

from dataclasses import dataclass, fields

from rlgo.features.shapes import SQUARES
from rlgo.support.errors import RlgoError


def _check_fractions(settings: SelfPlaySettings | ShapesSettings) -> None:
    for field in fields(settings):
        if field.type is float and not 0 <= getattr(settings, field.name) <= 1:
            raise RlgoError(f"{field.name} must be from 0 to 1")


@dataclass(frozen=True)
class SelfPlaySettings:
    step_size: float = 0.18  # α, before it is divided by ‖x‖; 0.05 and 0.4 both choose worse moves
    trace_decay: float = 0.5  # λ; near 0 results arrive too slowly, and near 1 too noisily
    # A position learns from the one this many moves later. With 2, the same side is to move.
    span: int = 2
    exploration: float = 0.05  # ε; small, because the default policy explores too
    # The share of games whose first move is a random one, if that is more than ε. Only a move that
    # is tried can show its worth, and it is among first moves that the player has to choose.
    probing: float = 0.5
    # The default policy takes over after this many moves, or never. It is faster, and unlike the
    # shapes it sees liberties.
    greedy_moves: int | None = 12
    # The share of those first moves that is left to the default policy too, so that greedy plans
    # meet its captures and escapes.
    guidance: float = 0.4
    # Once the default policy has left less than this share of the board empty, the game is played
    # out for its result alone. Filling in territory teaches nothing.
    least_empty: float = 0.27
    # The values of moves in the first position are worked out once in this many games. One game
    # hardly changes them.
    refresh_games: int = 12
    # The share of the reward that grows with the margin instead of with the bare result. It keeps
    # learning alive when one side wins every simulation.
    margin_share: float = 0.4

    def __post_init__(self) -> None:
        _check_fractions(self)
        if self.span not in (1, 2):
            raise RlgoError("span must be 1 or 2")
        if self.refresh_games < 1:
            raise RlgoError("refresh_games must be 1 or more")


@dataclass(frozen=True)
class ShapesSettings:
    # The windows that are tracked, as (height, width). A long-term memory adds its own.
    rectangles: tuple[tuple[int, int], ...] = SQUARES
    initial_noise: float = 0  # the standard deviation of the short-term weights in a new game
    decay: float = 1  # ψ: the share of the short-term memory that outlasts one move of the game
    # Whether moves are ranked by their mean value over the search, with late simulations counting
    # most, or by their latest. The mean averages away the noise of a constant step size.
    averages: bool = True
    # This share of what the opponent's best reply gains is taken off a move's value (section 3.4).
    reply_share: float = 0.65
    self_play: SelfPlaySettings = SelfPlaySettings()

    def __post_init__(self) -> None:
        _check_fractions(self)


DEFAULTS = ShapesSettings()
# Section 3.3. It gives neither ε, which is RLGO's here, nor the size of its "small" first weights.
THESIS = ShapesSettings(
    initial_noise=0.001,
    decay=1,
    averages=False,
    reply_share=0,
    self_play=SelfPlaySettings(
        step_size=0.1,
        trace_decay=0,
        span=1,
        exploration=0.1,
        probing=0,
        greedy_moves=None,
        guidance=0,
        least_empty=0,
        refresh_games=1,
        margin_share=0,
    ),
)
