"""The fast convolution, against PyTorch's."""

import platform

import numpy as np
import onnxruntime
import pytest
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

from rlgo.memory.network import SHIPPED, OnnxNetwork
from rlgo.memory.winograd import graph
from rlgo.training.deep.export import export, restore
from tests.training.test_deep_parts import answers_of, played

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the kernel needs AVX2")


def operator_of(filters, bias):
    """relu(convolution + added), with channels first as in the network's own graph."""
    nodes = [
        helper.make_node("Conv", ["source", "filters", "bias"], ["convolved"], pads=[1] * 4),
        helper.make_node("Add", ["convolved", "added"], ["result"]),
    ]
    *inputs, output = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * 4)
        for name in ("source", "added", "result")
    )
    stored = [numpy_helper.from_array(filters, "filters"), numpy_helper.from_array(bias, "bias")]
    model = helper.make_model(
        helper.make_graph(nodes, "one", inputs, [output], stored),
        opset_imports=[helper.make_opsetid("", 20)],
        ir_version=10,
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    graph.install(model, options)
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return lambda source, added: session.run(None, {"source": source, "added": added})[0]


def exact(source, filters, bias, added):
    convolved = torch.conv2d(*map(torch.tensor, (source, filters, bias)), padding=1)
    return np.maximum(convolved.numpy() + added, 0)


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


@pytest.mark.parametrize(("inputs", "outputs"), [(8, 16), (24, 64), (48, 48), (384, 384)])
def test_it_convolves_on_every_board_with_every_kind_of_addition(inputs, outputs):
    filters, bias = normal(outputs, inputs, 3, 3) / (9 * inputs) ** 0.5, normal(outputs)
    operator = operator_of(filters, bias)
    for size in range(2, 20):
        count = 1 + size % 4
        source = np.maximum(normal(count, inputs, size, size), 0)
        for several, across in [(1, 1), (count, 1), (count, size)]:
            added = normal(several, outputs, across, across)
            expected = exact(source, filters, bias, added)
            # More inputs leave fewer bits for each weight.
            np.testing.assert_allclose(operator(source, added), expected, atol=(inputs + 24) / 6000)


def test_the_inputs_that_make_the_largest_terms_do_not_overflow():
    signs = [[1, -1, -1, 1, 0], [0, -1, -1, 1, 0], [0, 1, -1, 1, 0], [0, 1, -1, -1, 1]]
    windows = [sign * np.outer(a, b) > 0 for a in signs for b in signs for sign in (1, -1)]
    source = np.zeros((len(windows), 384, 9, 9), np.float32)
    source[:, :, 2:7, 2:7] = np.array(windows)[:, None]
    filters = np.repeat(normal(16, 1, 3, 3) / 384, 384, 1)
    bias, added = np.full(16, 20, np.float32), np.zeros((1, 16, 1, 1), np.float32)
    found = operator_of(filters, bias)(source, added)
    np.testing.assert_allclose(found, exact(source, filters, bias, added), atol=0.5)


def test_zeros_give_the_bias():
    bias, added = normal(16), np.zeros((1, 16, 1, 1), np.float32)
    for filters, source in [(0, 1), (1, 0)]:
        operator = operator_of(np.full((16, 8, 3, 3), filters, np.float32), bias)
        found = operator(np.full((1, 8, 4, 4), source, np.float32), added)
        assert np.allclose(found, np.maximum(bias, 0)[:, None, None])


@pytest.mark.parametrize(
    ("source", "added"),
    [
        ((2, 32, 5, 5), (2, 16, 5, 5)),
        ((2, 12, 5, 5), (2, 16, 5, 5)),
        ((2, 16, 5, 4), (2, 16, 1, 1)),
        ((3, 16, 5, 5), (2, 16, 5, 5)),
        ((2, 16, 5, 5), (2, 16, 4, 4)),
        ((2, 16, 5, 5), (2, 8, 5, 5)),
    ],
)
def test_shapes_that_disagree_are_refused(source, added):
    with pytest.raises(InvalidArgument, match="shapes do not agree"):
        operator_of(normal(16, 16, 3, 3), normal(16))(normal(*source), normal(*added))


@pytest.fixture(scope="module")
def shipped():
    return OnnxNetwork(SHIPPED.read_bytes(), winograd=True)


@pytest.mark.parametrize("size", [2, 9, 13])
def test_the_shipped_network_agrees_with_pytorch_far_better_than_in_eight_bits(shipped, size):
    batch = played(shipped, size)
    answers = [
        network(batch.planes, batch.komi)
        for network in (shipped, OnnxNetwork(shipped.model, winograd=False))
    ]
    for fast, rounded, true in zip(*answers, answers_of(restore(shipped), batch), strict=True):
        assert abs(fast - true).mean() < abs(rounded - true).mean() / 5


def test_a_file_of_floats_gives_the_same_answers(shipped):
    batch = played(shipped, 5)
    floats = OnnxNetwork(export(restore(shipped), [], []), winograd=True)
    np.testing.assert_equal(floats(batch.planes, batch.komi), shipped(batch.planes, batch.komi))


@pytest.mark.parametrize(
    ("found", "channels", "expected"),
    [
        (["X86_V3"], 64, True),
        (["X86_V3"], 24, False),
        (["X86_V3", "X86_V4"], 64, False),
        (["ASIMDDP"], 64, False),
        (None, 64, False),
    ],
)
def test_it_is_chosen_by_processor_and_width(monkeypatch, found, channels, expected):
    features = {"baseline": ["X86_V2"]} | ({"found": found} if found else {})
    monkeypatch.setattr(np, "show_config", lambda mode: {"SIMD Extensions": features})
    assert graph.suits(channels) is expected
