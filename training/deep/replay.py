"""The recent examples, in memory and in one file for each generation."""

import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rlgo.support.files import load_arrays, save_arrays
from rlgo.training.deep.examples import Examples, size_of

KIND, VERSION = "self-play examples", 1


class Replay:
    def __init__(self, folder: Path, generation: int) -> None:
        """Open the examples in `folder` that were stored up to that generation."""
        folder.mkdir(exist_ok=True)
        self._folder = folder
        self._fresh: list[Examples] = []
        self._stored: dict[Path, list[Examples]] = {}
        for path in sorted(folder.glob("[0-9]*.npz")):
            if path <= self._path(generation):
                arrays, _ = load_arrays(path, KIND, VERSION)
                self._stored[path] = list(arrays.values())

    def __len__(self) -> int:
        return self._counts().total()

    def add(self, examples: Examples) -> None:
        self._fresh.append(examples)

    def store(self, generation: int) -> None:
        """Write what was added since the last call."""
        arrays = {f"part_{index}": rows for index, rows in enumerate(self._fresh)}
        # Compression could not keep up with self-play on a GPU.
        save_arrays(self._path(generation), KIND, VERSION, arrays, {}, compress=False)
        self._stored[self._path(generation)], self._fresh = self._fresh, []

    def trim(self, window: int) -> None:
        """Delete the oldest generations that are not needed to keep `window` examples."""
        spare = len(self) - window
        for path, generation in list(self._stored.items()):
            spare -= sum(map(len, generation))
            if spare < 0:
                break
            del self._stored[path]
            path.unlink(missing_ok=True)

    def draw(self, batches: int, rows: int, rng: np.random.Generator) -> Iterator[Examples]:
        """Batches of one board size each, in which every example is as likely as any other."""
        sizes, counts = zip(*self._counts().items(), strict=True)
        chosen = rng.choice(sizes, batches, p=np.divide(counts, sum(counts))).tolist()
        drawn = {
            size: iter(self._draw_size(size, count * rows, rng).reshape(count, rows))
            for size, count in Counter(chosen).items()
        }
        return (next(drawn[size]) for size in chosen)

    def _draw_size(self, size: int, count: int, rng: np.random.Generator) -> Examples:
        parts = [part for part in self._parts() if size_of(part) == size]
        lengths = np.array([len(part) for part in parts])
        shares = rng.multinomial(count, lengths / lengths.sum())
        picks = [rng.choice(part, n) for part, n in zip(parts, shares, strict=True) if n]
        return np.concatenate(picks).take(rng.permutation(count))

    def _parts(self) -> Iterator[Examples]:
        return itertools.chain(*self._stored.values(), self._fresh)

    def _counts(self) -> Counter[int]:
        counts: Counter[int] = Counter()
        for part in self._parts():
            counts[size_of(part)] += len(part)
        return counts

    def _path(self, generation: int) -> Path:
        return self._folder / f"{generation:08}.npz"
