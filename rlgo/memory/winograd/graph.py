"""Puts the operator in the place of a network's convolutions, as it is loaded."""

from collections.abc import Iterator

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from rlgo.memory.winograd.filters import GROUP, transformed

_ROUNDING = ("QuantizeLinear", "DequantizeLinear")


def suits(channels: int) -> bool:
    """Whether a network of this width should have the operator, on this processor."""
    features = np.show_config(mode="dicts")["SIMD Extensions"]
    levels = features["baseline"] + features.get("found", [])
    # V3 has AVX2. With V4's AVX-512, ONNX Runtime has wider instructions than the kernel does.
    return channels % GROUP == 0 and "X86_V3" in levels and "X86_V4" not in levels


def install(model: onnx.ModelProto, options: onnxruntime.SessionOptions) -> None:
    """Every convolution must be 3×3, and be rectified after at most one addition."""
    # Other processors lack this module, or the instructions that it is compiled to.
    from rlgo.memory.winograd import plugin

    options.register_custom_ops_library(plugin.__file__)
    model.opset_import.append(helper.make_opsetid("rlgo", 1))
    graph = model.graph
    nodes = list(_in_floats(graph))
    convolutions = {node.output[0]: node for node in nodes if node.op_type == "Conv"}
    sums = {n.input[0]: n for n in nodes if n.op_type == "Add" and n.input[0] in convolutions}
    nodes = [n for n in nodes if n.op_type != "Conv" and n not in sums.values()]
    for name, convolution in convolutions.items():
        nodes += _replacement(graph, convolution, sums.get(name))
    del graph.node[:]
    graph.node.extend(nodes)


def _in_floats(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    """The nodes without the rounding to 8 bits, or the biases that make up for it."""
    unrounded: dict[str, str] = {}
    for node in graph.node:
        node.input[:] = [
            unrounded.get(name, name.replace(".corrected_bias", ".bias")) for name in node.input
        ]
        if node.op_type in _ROUNDING:
            unrounded[node.output[0]] = node.input[0]
        else:
            yield node


def _replacement(
    graph: onnx.GraphProto, convolution: onnx.NodeProto, addition: onnx.NodeProto | None
) -> list[onnx.NodeProto]:
    """The operator wants channels last. ONNX Runtime cancels the transpositions that result."""
    stored = {tensor.name: tensor for tensor in graph.initializer}
    filters, bias = (numpy_helper.to_array(stored[name]) for name in convolution.input[1:])
    result = (addition or convolution).output[0]
    inputs = [f"{result}.{part}" for part in ("source", "weights", "scales", "bias", "added")]
    constants: list[np.ndarray] = [*transformed(filters), bias.reshape(1, 1, 1, -1)]
    nodes = [_transpose(convolution.input[0], inputs[0], (0, 2, 3, 1))]
    if addition:
        nodes.append(_transpose(addition.input[1], inputs[-1], (0, 2, 3, 1)))
    else:
        constants.append(np.zeros_like(constants[-1]))
    for constant, name in zip(constants, inputs[1:], strict=False):
        graph.initializer.append(numpy_helper.from_array(constant, name))
    return [
        *nodes,
        helper.make_node("RectifiedConvolution", inputs, [f"{result}.last"], domain="rlgo"),
        _transpose(f"{result}.last", result, (0, 3, 1, 2)),
    ]


def _transpose(source: str, result: str, order: tuple[int, ...]) -> onnx.NodeProto:
    return helper.make_node("Transpose", [source], [result], perm=order)
