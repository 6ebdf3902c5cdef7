"""The pieces of deep training, one at a time."""

import json

import numpy as np
import onnx
import pytest
import torch

from rlgo.board.game import Game
from rlgo.board.notation import BLACK, WHITE
from rlgo.features.planes import Plane
from rlgo.memory.network import HEADER_KEY, SHIPPED, OnnxNetwork, load_network
from rlgo.search.tree.tree import Tree
from rlgo.support.errors import RlgoError
from rlgo.training.deep.examples import TRACE_DECAY, example_type, examples_from, minibatch
from rlgo.training.deep.export import export, restore
from rlgo.training.deep.growth import grown
from rlgo.training.deep.jobs import Job, self_play
from rlgo.training.deep.learner import Descent, Learner
from rlgo.training.deep.network import Architecture, Network
from rlgo.training.deep.replay import Replay
from rlgo.training.deep.self_play import Decision, Effort
from rlgo.training.deep.starts import Variety, starting_games
from rlgo.weights import FOLDER

torch.set_num_threads(1)  # these networks are too small to gain from more


@pytest.fixture(scope="module")
def shipped():
    return load_network(SHIPPED)


def played(network, size, games=1):
    examples = self_play(Job(network.model, size, games, Effort(simulations=2), seed=size)).examples
    return minibatch(examples[:64], np.random.default_rng(0))


@torch.no_grad()
def answers_of(network, batch):
    return [out.numpy() for out in network(torch.tensor(batch.planes), torch.tensor(batch.komi))]


@pytest.mark.parametrize("size", [2, 5, 9, 19])
def test_the_exported_network_agrees_with_pytorch(shipped, size):
    network, batch = restore(shipped), played(shipped, size)
    expected = answers_of(network, batch)
    found = OnnxNetwork(export(network, [], []), winograd=False)(batch.planes, batch.komi)
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)


@pytest.mark.parametrize("more", [8, 40])
def test_a_wider_network_answers_as_before_and_its_copies_part_ways(shipped, more):
    small, batch = restore(shipped), played(shipped, 5)
    old = small.architecture
    large = grown(small, Architecture(old.blocks, old.channels + more))
    answers = (answers_of(net, batch) for net in (small, large))
    for before, after in zip(*answers, strict=True):
        np.testing.assert_allclose(after, before, atol=1e-3)

    assert torch.equal(large.stem.weight[0], large.stem.weight[old.channels])
    Learner(large, Descent()).learn([batch], 0)
    assert not torch.allclose(large.stem.weight[0], large.stem.weight[old.channels])


def test_new_blocks_share_the_work_of_the_first_pair(shipped):
    """Blocks that began as the identity were dead after a few hundred steps."""
    small = restore(shipped)
    old = small.architecture
    large = grown(small, Architecture(old.blocks + 4, old.channels))
    sources = [0, 1, 0, 1, *range(old.blocks)]
    for place, (block, source) in enumerate(zip(large.blocks, sources, strict=True)):
        known, share = small.blocks[source], 1 / 3 if place < 6 else 1
        assert torch.equal(block.first.weight, known.first.weight)
        assert torch.allclose(block.second.weight, share * known.second.weight)


def test_a_network_cannot_shrink_or_take_an_odd_block():
    with pytest.raises(RlgoError, match="two blocks at a time"):
        grown(Network(Architecture(2, 16)), Architecture(3, 16))
    with pytest.raises(RlgoError, match="a 2x16 network cannot shrink to 3x8"):
        grown(Network(Architecture(2, 16)), Architecture(3, 8))


@pytest.mark.parametrize("size", [9, 19])
def test_eight_bits_change_little(shipped, size):
    batch = played(shipped, size, games=2 if size == 9 else 1)
    exact = answers_of(restore(shipped), batch)
    rounded = OnnxNetwork(shipped.model, winograd=False)(batch.planes, batch.komi)
    candidates = np.pad(batch.planes[..., Plane.CANDIDATE].reshape(-1, size**2), ((0, 0), (0, 1)))
    p, q = (
        torch.tensor(out[0] - 1e4 * (1 - candidates)).log_softmax(1) for out in (exact, rounded)
    )
    assert (p.exp() * (p - q)).sum(1).mean() < 0.02
    assert abs(np.tanh(exact[1]) - np.tanh(rounded[1])).mean() < 0.06
    assert abs(exact[2] - rounded[2]).mean() < 0.03


def test_eight_bits_favour_neither_side(shipped):
    """Rounding errors once added up to two points for whoever was to move."""
    network, known, fresh = restore(shipped), played(shipped, 9, games=2), played(shipped, 9)
    for model in (export(network, [(known.planes, known.komi)], []), shipped.model):
        rounded = OnnxNetwork(model, winograd=False)(fresh.planes, fresh.komi)
        errors = rounded[2] - answers_of(network, fresh)[2]
        assert abs(errors.sum(1).mean()) < 0.8


def test_a_file_gives_back_its_weights_exactly_and_says_how_they_were_made(shipped):
    network, batch = restore(shipped), played(shipped, 5)
    exported = OnnxNetwork(export(network, [(batch.planes, batch.komi)], [{"games": 7}]))
    assert exported.header["training"] == [{"games": 7}]
    for name, weights in restore(exported).state_dict().items():
        assert torch.equal(weights, network.state_dict()[name])
    assert b"network.py" not in exported.model  # no trace of the machine that wrote it


def with_header(header):
    model = onnx.load(SHIPPED)
    onnx.helper.set_model_props(model, {HEADER_KEY: json.dumps(header)})
    return model.SerializeToString()


def with_weight(value, index):
    model = onnx.load(SHIPPED)
    tensor = [t for t in model.graph.initializer if t.name.endswith(".weight")][index]
    weights = onnx.numpy_helper.to_array(tensor).copy()
    weights.flat[0] = value
    tensor.raw_data = weights.tobytes()
    return model.SerializeToString()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read"),
        (lambda: b"", "is damaged"),
        (lambda: SHIPPED.read_bytes()[:100_000], "is damaged"),
        (lambda: next(FOLDER.glob("*.npz")).read_bytes(), "not a file of deep weights"),
        (lambda: with_header({}), "not a file of deep weights"),
        (lambda: with_header({"kind": "deep weights", "version": 99}), "needs a newer rlgo"),
        (lambda: with_weight(np.nan, 0), "is damaged"),
        (lambda: with_weight(np.inf, -1), "is damaged"),
        (lambda: with_weight(-1e30, 3), "is damaged"),
    ],
)
def test_bad_weights_get_one_line(tmp_path, capfd, content, cause):
    path = tmp_path / "weights.onnx"
    if content:
        path.write_bytes(content())
    with pytest.raises(RlgoError, match=cause):
        load_network(path)
    assert capfd.readouterr() == ("", "")


def test_each_self_play_game_tracks_in_a_small_memory_of_its_own(shipped, monkeypatch):
    trees = []

    def noted(*arguments):
        trees.append(Tree(*arguments))
        return trees[-1]

    monkeypatch.setattr("rlgo.training.deep.self_play.Tree", noted)
    self_play(Job(shipped.model, 7, 2, Effort(simulations=16), seed=0))
    first, second = (tree.tracker.memory.table for tree in trees[-2:])
    assert first.nbytes < 100_000
    assert first.any()
    assert not np.array_equal(first, second)


def test_targets_are_lambda_returns_from_the_side_to_move():
    game, decisions = Game(2, komi=0.5), []
    for colour, move, value in [(BLACK, (0, 0), 0.2), (WHITE, None, -0.4), (BLACK, None, 0.6)]:
        policy = np.full(5, 0.2, np.float32) if move or colour is WHITE else None
        decisions.append(Decision(game.position, policy, value))
        game.play(colour, move)
    examples = examples_from(game, decisions)
    third = (1 - TRACE_DECAY) * 0.6 + TRACE_DECAY * 1
    second = (1 - TRACE_DECAY) * -0.4 + TRACE_DECAY * third
    first = (1 - TRACE_DECAY) * 0.2 + TRACE_DECAY * second
    assert examples["value"] == pytest.approx([first, -second])
    assert examples["ownership"].tolist() == [[1] * 4, [-1] * 4]
    assert examples["komi"].tolist() == [1, -1]


def test_a_symmetry_turns_the_input_and_the_targets_alike():
    examples = np.zeros(64, example_type(3))
    examples["facts"][:, 0, 1] = examples["policy"][:, 1] = examples["ownership"][:, 1] = 1
    examples["facts"][:, 0, 0] = 2
    batch = minibatch(examples, np.random.default_rng(0))
    assert len({planes.tobytes() for planes in batch.planes}) == 8
    assert np.array_equal(batch.planes[..., 0].reshape(64, 9), batch.policy[:, :9])
    assert np.array_equal(batch.policy[:, :9], batch.ownership)


def test_starts_vary_in_komi_and_handicap(shipped):
    games = starting_games(9, 200, shipped, np.random.default_rng(0), Variety())
    assert 5 < sum(game.handicap >= 2 for game in games) < 35
    assert {7.5, 7.0} < {game.komi for game in games}
    assert min(game.komi for game in games) < 0 < 20 < max(game.komi for game in games)


def numbered(size, values):
    examples = np.zeros(len(values), example_type(size))
    examples["value"] = values
    return examples


def test_replay_keeps_a_window_and_draws_evenly_from_it(tmp_path):
    replay = Replay(tmp_path, 0)
    for generation in range(1, 6):
        replay.add(numbered(5, [generation] * 30))
        replay.add(numbered(7, [generation] * 10))
        replay.store(generation)
        replay.trim(100)
    assert len(list(tmp_path.iterdir())) == 3
    batches = list(Replay(tmp_path, 5).draw(400, 10, np.random.default_rng(0)))
    assert np.mean([batch.dtype == example_type(5) for batch in batches]) == pytest.approx(
        0.75, 0.1
    )
    values, counts = np.unique([batch["value"] for batch in batches], return_counts=True)
    assert values.tolist() == [3, 4, 5]
    assert counts == pytest.approx([4000 / 3] * 3, rel=0.1)
    assert len(Replay(tmp_path, 4)) == 80  # a generation that no checkpoint vouches for is left out


def test_a_learner_goes_on_from_its_state_exactly(shipped):
    batch = played(shipped, 5)
    learner, twin = (Learner(Network(Architecture()), Descent(warm_up_steps=1)) for _ in range(2))
    first = learner.learn([batch], 0)
    twin.load_state({name: array.copy() for name, array in learner.state().items()})
    for step in range(1, 8):
        last = learner.learn([batch], step)
        np.testing.assert_allclose(twin.learn([batch], step), last, rtol=1e-4)
    assert last.sum() < first.sum()
