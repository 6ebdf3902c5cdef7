"""A match's figures in words."""

from rlgo.arena.ratings import elo
from rlgo.arena.results import Record, Tally

_HEADINGS = ["", "games", "won", "drawn", "lost", "win rate", "95% interval", "Elo", "95% interval"]


def headline(record: Record) -> str:
    low, high = record.interval
    return f"A {record.score:.1%} ({low:.0%} to {high:.0%}), Elo {_elo(record.score)}"


def summary(names: tuple[str, str], tally: Tally) -> str:
    lines = [f"A: {names[0]}", f"B: {names[1]}", ""]
    table = [_HEADINGS]
    records = {f"A as {colour.name.title()}": record for colour, record in tally.by_colour.items()}
    for title, record in ({"A": tally.total} | records).items():
        if record.games:
            low, high = record.interval
            counts = map(str, (record.games, record.wins, record.draws, record.losses))
            rates = f"{record.score:.1%}", f"{low:.1%} to {high:.1%}"
            ratings = _elo(record.score), f"{_elo(low)} to {_elo(high)}"
            table.append([title, *counts, *rates, *ratings])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for title, *cells in table:
        lines.append(
            "  ".join([title.ljust(widths[0]), *map(str.rjust, cells, widths[1:], strict=True)])
        )
    times = (
        f"{side} {effort.cpu_seconds / effort.moves:.4f} s" if effort.moves else f"{side} unknown"
        for side, effort in tally.efforts.items()
    )
    lines += ["", f"CPU time a move: {', '.join(times)}"]
    for (side, ending), count in sorted(tally.faults.items()):
        lines.append(f"Lost by {side} through a fault ({ending}): {count}")
    return "\n".join(lines) + "\n"


def _elo(score: float) -> str:
    return f"{elo(score):+.0f}"
