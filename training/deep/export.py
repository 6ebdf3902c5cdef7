"""From PyTorch to a weights file, and back.

The file computes its convolutions in 8 bits. It still holds every weight as a float, to be rounded
on loading, so training can go on from it with nothing lost.
"""

import dataclasses
import functools
import json
import logging
import warnings
from typing import Any

import onnx
import torch
from onnx import numpy_helper

from rlgo.features.planes import PLANE_COUNT
from rlgo.memory.network import HEADER_KEY, KIND, VERSION, OnnxNetwork
from rlgo.training.deep.network import Architecture, Network
from rlgo.training.deep.quantise import Samples, quantised


def export(network: Network, samples: Samples, training: list[dict[str, Any]]) -> bytes:
    """The contents of a weights file.

    `samples` of input fix the range of each 8-bit layer. Without any, the file computes in floats.
    """
    model = onnx.load_from_string(_graph(network.architecture))
    weights = network.state_dict()
    for tensor in model.graph.initializer:
        if tensor.name in weights:
            values = weights.pop(tensor.name).cpu().contiguous().numpy()
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    assert not weights, "the exporter renamed a parameter"

    if samples:
        model = quantised(model, network, samples)
    architecture = dataclasses.asdict(network.architecture)
    header = {"kind": KIND, "version": VERSION, "architecture": architecture, "training": training}
    onnx.helper.set_model_props(model, {HEADER_KEY: json.dumps(header)})
    return bytes(model.SerializeToString())


def restore(exported: OnnxNetwork) -> Network:
    network = Network(Architecture(**exported.header["architecture"]))
    tensors = {t.name: t for t in onnx.load_from_string(exported.model).graph.initializer}
    network.load_state_dict(
        {name: torch.tensor(numpy_helper.to_array(tensors[name])) for name in network.state_dict()}
    )
    return network


@functools.cache
def _graph(architecture: Architecture) -> bytes:
    """Tracing takes seconds, so it is done once and each generation's weights are put in."""
    network = Network(architecture).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter)  # the exporter drops zeros and merges equal tensors
    example = torch.zeros(3, 9, 9, PLANE_COUNT, dtype=torch.uint8), torch.zeros(3)
    count, size = torch.export.Dim("count"), torch.export.Dim("size", min=2, max=19)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            example,
            input_names=["planes", "komi"],
            output_names=["policy", "value", "ownership"],
            dynamic_shapes=({0: count, 1: size, 2: size}, {0: count}),
            opset_version=20,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.value_info, *graph.input, *graph.output):
        del part.metadata_props[:]  # stack traces, with this machine's paths
    return bytes(model.SerializeToString())
