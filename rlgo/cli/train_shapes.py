"""rlgo train shapes"""

from pathlib import Path
from typing import Annotated

import typer


def command(
    out: Annotated[Path, typer.Option(help="Gets weights.npz and curve.png.", metavar="DIR")],
    size: Annotated[int, typer.Option(help="The board size.", metavar="N")] = 9,
    games: Annotated[int, typer.Option(help="Games in all.", metavar="N")] = 1_000_000,
    komi: Annotated[float, typer.Option(metavar="K")] = 7.5,
    seed: Annotated[int, typer.Option(metavar="S")] = 0,
) -> None:
    """Train the shapes player's long-term memory. The same command resumes, or extends a run."""
    from rlgo.training.shapes import train_shapes

    notes = train_shapes(size, games, out, komi=komi, seed=seed).notes
    print(
        f"After {notes['games']:,} games, greedy play beats the default policy in "
        f"{notes['curve'][-1][1]:.0%} of games.\n"
        f"Weights: {out / 'weights.npz'}\nLearning curve: {out / 'curve.png'}"
    )
