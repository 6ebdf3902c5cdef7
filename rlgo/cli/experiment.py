"""rlgo experiment"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    name: Annotated[str | None, Argument(help="Leave it out to list the experiments.")] = None,
    out: Annotated[
        Path | None, Option(help="The folder for results and figures.", show_default="under runs/")
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Fewer and shorter runs, for a result within a minute.")
    ] = False,
    seed: Annotated[int, Option(help="The same seed gives the same results.")] = 0,
    parallel: Annotated[
        int | None, Option(min=1, max=4096, help="Jobs at a time.", show_default="one a core")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = None,
) -> None:
    """Reproduce one of the thesis's experiments. The same command again resumes."""
    from rlgo.experiments.registry import summaries

    if name is None:
        listing = summaries()
        width = max(map(len, listing))
        print("\n".join(f"{each:{width}}  {summary}" for each, summary in listing.items()))
        return

    from rlgo.experiments.report import print_comparisons
    from rlgo.experiments.runner import run_experiment
    from rlgo.support.executors import open_workers

    folder = out or Path("runs", f"{name}{'-quick' if quick else ''}-seed-{seed}")
    with open_workers(parallel, cluster) as workers:
        comparisons = run_experiment(name, folder, workers, quick=quick, seed=seed)
    print_comparisons(comparisons, quick)
    print(f"Results and figures are in {folder}")
