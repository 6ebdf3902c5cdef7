"""`rlgo train deep`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from rlgo.support.errors import RlgoError, needing_extra


def command(
    hours: Annotated[float, Option(help="How long to train in all, earlier sittings included.")],
    out: Annotated[Path, Option(help="The run's folder. The same command again resumes.")],
    start: Annotated[
        Path | None, Option("--from", help="Weights to go on from, instead of random ones.")
    ] = None,
    size: Annotated[
        int | None, Option(help="Play on this board only.", show_default="a mix")
    ] = None,
    network: Annotated[
        str | None,
        Option(
            metavar="BLOCKSxCHANNELS",
            help="The network's size. A trained one grows to it.",
            show_default="4x32, or as it is",
        ),
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, help="Self-play processes.", show_default="one a core")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Send self-play to this Dask scheduler.")
    ] = None,
    seed: Annotated[int | None, Option(min=0, show_default="random")] = None,
) -> None:
    """Train the deep player's network, and write OUT/weights.onnx."""
    with needing_extra("train"):
        from rlgo.training.deep.network import Architecture
        from rlgo.training.deep.recipe import usual_recipe
        from rlgo.training.deep.run import train_deep
    recipe = usual_recipe(cluster)
    if network:
        if not (numbers := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", network)):
            raise RlgoError("--network takes blocks and channels, as in 6x48")
        recipe = replace(recipe, architecture=Architecture(int(numbers[1]), int(numbers[2])))
    weights = train_deep(
        out,
        hours,
        size=size,
        start=start,
        workers=workers,
        cluster=cluster,
        seed=seed,
        recipe=recipe,
    )
    print(weights)
