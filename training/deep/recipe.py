"""Every constant of a training run."""

from dataclasses import dataclass, field

from rlgo.training.deep.gpu import best_device
from rlgo.training.deep.learner import Descent
from rlgo.training.deep.network import Architecture
from rlgo.training.deep.self_play import Effort


@dataclass(frozen=True)
class Schedule:
    """Amounts are in examples. A share is of all examples since the weights were random."""

    batch: int = 256
    reuse: float = 4
    """How often each example is learned from. More would memorise the games' results."""
    least_window: int = 15_000
    window_share: float = 0.3
    """The policy changes ever more slowly, so old games stay useful for longer."""
    most_window: int = 600_000
    """Bounds memory and disk, to about 0.5 GB with the usual mix of sizes."""
    least_generation: int = 1500
    generation_share: float = 0.02
    generation_seconds: float = 60
    """At most, which is also the most that a crash can lose."""
    early_examples: int = 250_000
    """Until then games get half the simulations. A deeper look at wrong values is little use."""
    job_games: int = 32
    """On 9×9; larger boards get fewer. They fill a CPU's batches and take a few seconds."""
    more_job_games: int = 0
    """To fill a GPU's. Added gradually, so that the first generations are not kept waiting."""
    curve_seconds: float = 300
    contest_games: int = 100
    contest_gap: int = 800
    """Self-play games between ratings, at least. It grows to a fifth of the games so far."""


@dataclass(frozen=True)
class Recipe:
    architecture: Architecture | None = None
    """What the network grows to. By default it stays as it is."""
    effort: Effort = field(default_factory=Effort)
    descent: Descent = field(default_factory=Descent)
    schedule: Schedule = field(default_factory=Schedule)


GPU_RECIPE = Recipe(
    effort=Effort(simulations=64),
    descent=Descent(cooling_steps=8000, most_average_steps=300),
    schedule=Schedule(
        batch=1024,
        most_window=1_000_000,
        generation_share=0.2,
        generation_seconds=30,
        more_job_games=480,
        contest_games=400,
        contest_gap=20_000,
    ),
)
"""Games come a hundred times as fast, so each is played more carefully and all else is larger."""


def plays_on_gpu(cluster: str | None) -> bool:
    """A cluster's workers need have neither a GPU nor PyTorch."""
    return best_device().type == "cuda" and not cluster


def usual_recipe(cluster: str | None = None) -> Recipe:
    return GPU_RECIPE if plays_on_gpu(cluster) else Recipe()
