"""The tuning constants of the tree search. Values run from −1 (a loss) to +1 (a win)."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class TreeSettings:
    """As they are up to 13×13. A tree adapts them to a larger board."""

    exploration: float = 1.0
    """PUCT's constant (Silver et al. 2017)."""
    first_play_penalty: float = 0.2
    """An untried move starts at its parent's utility, less this × √(the prior already tried)."""
    score_share: float = 0.15
    """Of the utility. It keeps play sensible once the game is decided.

    Raising it when far behind makes losses narrower, but wins fewer handicap games.
    """
    virtual_loss: float = 0.3
    """What a visit still on its way costs a move, so that one batch explores several lines."""
    step_size: float = 0.15
    """The short-term memory's α. Larger steps add more noise than they correct."""
    rectangles: tuple[tuple[int, int], ...] = ((3, 3),)
    """The short-term memory's shapes."""
    caution: float = 4
    """The move played has the best utility less this many standard errors..."""
    least_visits: float = 0.15
    """...among those with this share of the most visited move's visits."""
    tree_megabytes: float = 120
    cache_megabytes: float = 24
    short_term_megabytes: float = 50
    """At most. This gives each shape its own weight on any board. With less they are hashed."""

    def for_size(self, size: int) -> TreeSettings:
        """The larger the board, the less one move changes the chance of winning.

        With the same constants, such differences would seldom outweigh the priors.
        """
        scale = min(1, (13 / size) ** 2)
        return replace(
            self,
            exploration=self.exploration * scale,
            first_play_penalty=self.first_play_penalty * scale**2,
            score_share=min(1, self.score_share / scale),
        )
