"""The rule sets, and the few ways in which they differ."""

from dataclasses import dataclass
from enum import Enum, auto

from rlgo.support.errors import RlgoError


class Ko(Enum):
    SIMPLE = auto()  # only the immediate recapture is forbidden
    POSITIONAL = auto()  # no arrangement of stones may recur
    SITUATIONAL = auto()  # none may recur with the same side to move


@dataclass(frozen=True)
class Rules:
    name: str
    ko: Ko
    suicide: bool = False  # of two stones or more; a single stone's would change nothing
    counts_territory: bool = False  # and prisoners, instead of area
    removes_dead: bool = True  # by agreement; otherwise every stone left on the board counts
    # White gets a point for each handicap stone beyond this many, or none at all.
    uncompensated_stones: int | None = None

    def compensation(self, handicap: int) -> int:
        if self.uncompensated_stones is None or handicap < 2:
            return 0
        return handicap - self.uncompensated_stones


CGOS = Rules("cgos", Ko.POSITIONAL, removes_dead=False, uncompensated_stones=0)

RULES = {
    rules.name: rules
    for rules in (
        CGOS,
        Rules("chinese", Ko.POSITIONAL, uncompensated_stones=0),
        Rules("tromp-taylor", Ko.POSITIONAL, suicide=True, removes_dead=False),
        Rules("aga", Ko.SITUATIONAL, uncompensated_stones=1),
        Rules("new-zealand", Ko.SITUATIONAL, suicide=True),
        Rules("japanese", Ko.SIMPLE, counts_territory=True),
    )
}


def rules_named(name: str) -> Rules:
    try:
        return RULES[name.lower().replace("_", "-").replace(" ", "-")]
    except KeyError:
        raise RlgoError(f"unknown rules {name[:20]!a}: choose from {', '.join(RULES)}") from None
