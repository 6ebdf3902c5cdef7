"""Converging: the long-term memory learns by self-play from the empty board."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from rlgo.board.game import Game
from rlgo.features.shapes import SQUARES, Shapes
from rlgo.features.sharing import Sharing, Slots
from rlgo.memory.long_term import LongTermMemory
from rlgo.search.shapes_settings import THESIS as THESIS_SEARCH
from rlgo.search.shapes_settings import SelfPlaySettings
from rlgo.search.td_search import SelfPlay
from rlgo.support.errors import RlgoError
from rlgo.support.figures import figure
from rlgo.support.progress import progress_bar
from rlgo.support.runs import claim_folder

# Some moves are the default policy's, as in search: the weights then have less to unlearn there.
_SELF_PLAY = SelfPlaySettings(
    step_size=0.1,
    trace_decay=0.5,
    exploration=0.05,
    greedy_moves=None,
    guidance=0.3,
    refresh_games=1,
    margin_share=0.3,
)


@dataclass(frozen=True)
class TrainingSettings:
    rectangles: tuple[tuple[int, int], ...] = SQUARES
    sharing: Sharing = Sharing.BOTH
    initial_noise: float = 0  # the standard deviation of the first weights
    self_play: SelfPlaySettings = _SELF_PLAY
    # The step size is halved after this many games, a third after twice as many, and so on, so that
    # the weights settle. It does not depend on the length of the run, which can thus be extended.
    halving_games: int | None = 150_000


DEFAULTS = TrainingSettings()
THESIS = TrainingSettings(
    initial_noise=THESIS_SEARCH.initial_noise, self_play=THESIS_SEARCH.self_play, halving_games=None
)

# Games are played in rounds of about this many points' worth: a few tenths of a second. Each round
# has a seed of its own, so a resumed run ends with the very weights of an unbroken one.
_ROUND_POINTS = 81_000
_ROUNDS_BETWEEN_CHECKPOINTS = 20
_TEST_GAMES = 400  # for a point of the learning curve


class Trainer:
    """Trains `memory` in this process, with no files."""

    def __init__(
        self, size: int, settings: TrainingSettings = DEFAULTS, komi: float = 7.5, seed: int = 0
    ) -> None:
        self._game, self._settings, self._seed = Game(size, komi), settings, seed % 2**64
        self.memory = LongTermMemory(Shapes(size, settings.rectangles), settings.sharing)
        random = np.random.default_rng(self._seed)
        noise = random.standard_normal(len(self.memory.weights), np.float32)
        self.memory.weights = settings.initial_noise * noise
        self.games = 0
        self.round = _ROUND_POINTS // size**2

    def train(self, games: int) -> LongTermMemory:
        """Play that many more games."""
        halving, end = self._settings.halving_games, self.games + games
        while self.games < end:
            count = min(end - self.games, self.round - self.games % self.round)
            player, scale = self._self_play(), halving / (halving + self.games) if halving else 1
            self.games += count  # first, because Ctrl-C takes effect just after `play` returns
            player.play(count, scale)
        return self.memory

    def test(self, games: int = _TEST_GAMES) -> float:
        """The share of games that greedy play wins against the default policy."""
        return self._self_play().duel(games)

    def _self_play(self) -> SelfPlay:
        memory = self.memory
        seed = int(np.random.SeedSequence([self._seed, self.games]).generate_state(1, np.uint64)[0])
        table = memory.signed
        slots: Slots | None = memory.slots
        if memory.sharing is Sharing.NONE:  # the slots just count up, and would halve the speed
            table, slots = table[-len(memory.slots) :], None
        player = SelfPlay(memory.shapes, table, self._settings.self_play, seed, slots)
        player.start_from(self._game.position, self._game.komi)
        return player


def train_shapes(
    size: int,
    games: int,
    out: Path | str,
    *,
    komi: float = 7.5,
    seed: int = 0,
    settings: TrainingSettings = DEFAULTS,
) -> LongTermMemory:
    """Train until `out`/weights.npz has seen `games` games, resuming from it if it is there."""
    if games < 1:
        raise RlgoError("the number of games must be 1 or more")
    trainer, out = Trainer(size, settings, komi, seed), Path(out)
    run = {"size": size, "komi": komi, "seed": seed, **asdict(settings)}
    with claim_folder(out, "a shapes training run", run):
        curve = _resume(trainer, out / "weights.npz")
        with progress_bar("Self-play", max(games, trainer.games), trainer.games) as bar:
            try:
                while trainer.games < games:
                    trainer.train(min(games - trainer.games, trainer.round))
                    if _is_checkpoint(trainer.games // trainer.round):
                        _checkpoint(trainer, curve, out)
                    bar.update(trainer.games, f"beats the default policy in {curve[-1][1]:.0%}")
            finally:
                _checkpoint(trainer, curve, out)
        _draw(curve, size, out / "curve.png")
    return trainer.memory


def _is_checkpoint(rounds: int) -> bool:
    """Early on, where the curve is steep, at every power of two."""
    early = rounds < _ROUNDS_BETWEEN_CHECKPOINTS
    return rounds.bit_count() == 1 if early else rounds % _ROUNDS_BETWEEN_CHECKPOINTS == 0


def _checkpoint(trainer: Trainer, curve: list[tuple[int, float]], out: Path) -> None:
    if curve[-1][0] < trainer.games:
        curve.append((trainer.games, trainer.test()))
    # The curve is in the weights' own file, so that no crash can leave the two out of step.
    trainer.memory.notes = {"games": trainer.games, "curve": curve}
    trainer.memory.save(out / "weights.npz")


def _resume(trainer: Trainer, path: Path) -> list[tuple[int, float]]:
    """Take up the weights at `path`, if any, and return the learning curve so far."""
    if not path.exists():
        return [(0, trainer.test())]
    memory = LongTermMemory.load(path)
    if "curve" not in memory.notes or not np.array_equal(memory.slots, trainer.memory.slots):
        raise RlgoError(f"{path} is from another run: choose another folder")
    trainer.memory, trainer.games = memory, memory.notes["games"]
    return [(games, won) for games, won in memory.notes["curve"]]


def _draw(curve: list[tuple[int, float]], size: int, path: Path) -> None:
    """Losses, because wins are near 100% from the first checkpoint on."""
    games, won = np.array(curve[1:]).T
    with figure(path) as (panel,):
        panel.semilogx(games, 100 * (1 - won), marker=".")
        panel.set(
            title=f"The long-term memory alone, {size}×{size}",
            xlabel="games of self-play",
            ylabel="% lost to the default policy",
            ylim=(0, None),
        )
