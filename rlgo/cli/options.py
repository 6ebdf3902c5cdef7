"""The player options, the same wherever a player is started."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from rlgo.board.rules import CGOS, RULES
from rlgo.player.kinds import Kind, make_player, random_seed
from rlgo.player.player import Player
from rlgo.search.base import Memory


def _option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Player")


@dataclass
class PlayerOptions:
    player: Annotated[Kind, _option("A network with a tree, or linear shapes.")] = Kind.DEEP
    memory: Annotated[Memory, _option("Which memories to use; short needs shapes.")] = Memory.BOTH
    simulations: Annotated[int | None, _option("Simulations a move.", metavar="N")] = None
    seconds: Annotated[
        float | None,
        _option("Seconds a move. With no limit the clock decides, or else about 1.", metavar="S"),
    ] = None
    pace: Annotated[
        float | None,
        _option("Like --seconds, but up to 3 times that if unclear, else less.", metavar="S"),
    ] = None
    threads: Annotated[int, _option("Search threads.", metavar="N")] = 1
    weights: Annotated[
        Path | None, _option("A long-term memory in place of the shipped one.", metavar="FILE")
    ] = None
    rules: Annotated[str, _option(f"One of {', '.join(RULES)}.", metavar="NAME")] = CGOS.name
    seed: Annotated[int | None, _option("Random by default.", metavar="S")] = None
    ponder: Annotated[bool, _option("Think on the opponent's time.", "--ponder")] = False

    def __post_init__(self) -> None:
        if self.seed is None:  # drawn here so that it can be told to the user
            self.seed = random_seed()

    def __str__(self) -> str:
        """The command-line words that start the same player."""
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return " ".join(
            f"--{name}" if value is True else f"--{name} {value}"
            for name, value in values
            if value is not None and value is not False
        )

    def make_player(self) -> Player:
        return make_player(
            self.player,
            memory=self.memory,
            simulations=self.simulations,
            seconds=self.seconds,
            pace=self.pace,
            threads=self.threads,
            weights=self.weights,
            seed=self.seed,
            ponders=self.ponder,
        )


def with_player_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the player options, which it receives together as its first argument."""
    _, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(PlayerOptions).parameters
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in [*own, *shared.values()]]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        command(PlayerOptions(**{name: arguments.pop(name) for name in shared}), **arguments)

    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapper
