"""rlgo bench"""

import importlib
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rlgo.support.errors import RlgoError


class Group(StrEnum):
    """Each is a module of rlgo.benchmarks with a function `measure(seconds)`."""

    SHAPES = "shapes"
    DEEP = "deep"
    PREDICTION = "prediction"


def command(
    groups: Annotated[
        list[Group] | None, typer.Argument(help="What to measure; by default, all.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="For each measurement.", metavar="S")] = 1,
    pachi: Annotated[
        Path | None,
        typer.Option(help="Pachi's executable, to compare the shapes player with.", metavar="FILE"),
    ] = None,
) -> None:
    """Measure the speed and memory of every hot path. Rates on one thread are per CPU second."""
    groups = groups or list(Group)
    if not 0 < seconds <= 3600:
        raise RlgoError("--seconds must be above 0 and at most 3600")
    if pachi and Group.SHAPES not in groups:
        raise RlgoError("--pachi is a yardstick for the group 'shapes' only")
    for group in dict.fromkeys(groups):
        measure = importlib.import_module(f"rlgo.benchmarks.{group}").measure
        print(group, flush=True)
        for each in measure(seconds, pachi) if group is Group.SHAPES else measure(seconds):
            value = f"{each.value:,.{0 if abs(each.value) >= 100 else 2}f}"
            print(f"  {each.name:42}{value:>12} {each.unit:14} {each.note}".rstrip(), flush=True)
