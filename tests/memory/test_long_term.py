import numpy as np
import pytest

from rlgo.board.board import Position
from rlgo.features.shapes import Shapes
from rlgo.memory.long_term import LongTermMemory, shipped_for
from rlgo.support.errors import RlgoError
from rlgo.support.files import load_arrays, save_arrays
from tests.features.games import random_game


@pytest.fixture
def saved(tmp_path):
    memory = LongTermMemory(Shapes(4, [(1, 2), (2, 2)]))
    memory.weights = np.random.default_rng(0).standard_normal(len(memory.weights), np.float32)
    memory.save(tmp_path / "weights.npz")
    return memory, tmp_path / "weights.npz"


def test_a_file_gives_back_the_same_memory(saved):
    memory, path = saved
    loaded = LongTermMemory.load(path)
    assert np.array_equal(loaded.located(loaded.shapes), memory.located(memory.shapes))


@pytest.mark.parametrize("size", [3, 5, 9, 12])
def test_value_is_symmetric_and_changes_sign_with_colour_on_any_board(size):
    shapes = Shapes(size)
    table = shipped_for(size).located(shapes)
    stones = random_game(size, size * size // 2, seed=size).position.stones()

    def value(stones):
        return table[shapes.active(Position(np.ascontiguousarray(stones)))].sum()

    assert abs(value(stones)) > 0.01
    assert value(np.rot90(stones)) == pytest.approx(value(stones), abs=1e-4)
    assert value(stones.T) == pytest.approx(value(stones), abs=1e-4)
    assert value((3 - stones) % 3) == pytest.approx(-value(stones), abs=1e-4)


@pytest.mark.parametrize("size", [5, 9])
def test_shipped_weights_have_seen_a_million_games(size):
    assert shipped_for(size).shapes.size == size
    assert shipped_for(size).notes["games"] >= 1_000_000


def rewrite(path, kind="shape weights", version=1, weights=lambda w: w, **changes):
    arrays, facts = load_arrays(path, "shape weights", 1)
    save_arrays(path, kind, version, {"weights": weights(arrays["weights"])}, facts | changes)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "cannot read"),
        (lambda path: path.write_bytes(path.read_bytes()[:200]), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: rewrite(path, kind="a replay buffer"), "holds a replay buffer"),
        (lambda path: rewrite(path, version=2), "newer rlgo"),
        (lambda path: rewrite(path, size=40), "damaged"),
        (lambda path: rewrite(path, size=5), "damaged"),
        (lambda path: rewrite(path, rectangles=3), "damaged"),
        (lambda path: rewrite(path, weights=lambda w: w * np.nan), "damaged"),
    ],
)
def test_a_bad_file_gets_one_line(saved, spoil, message):
    spoil(saved[1])
    with pytest.raises(RlgoError, match=f"^[^\n]*{message}[^\n]*$"):
        LongTermMemory.load(saved[1])


def test_a_network_is_named_as_the_other_players(tmp_path):
    (tmp_path / "weights.onnx").write_bytes(b"\x08\x0a")
    with pytest.raises(RlgoError, match="deep player"):
        LongTermMemory.load(tmp_path / "weights.onnx")
