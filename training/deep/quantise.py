"""Turns an exported network's convolutions to 8 bits, for speed where Winograd's do not suit."""

import copy
import logging
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from onnxruntime import quantization
from torch import Tensor, nn
from torch.nn import functional

from rlgo.memory.network import Komis, Planes
from rlgo.training.deep.network import Network

type Samples = Sequence[tuple[Planes, Komis]]


def quantised(model: onnx.ModelProto, network: Network, samples: Samples) -> onnx.ModelProto:
    """`model` computes `network` in floats. `samples` of input fix the range of each layer."""
    model = _in_eight_bits(model, samples)
    _correct_biases(model, network, samples)
    return model


class _Feeds:
    def __init__(self, samples: Samples) -> None:
        self._feeds = ({"planes": planes, "komi": komi} for planes, komi in samples)

    def get_next(self) -> dict[str, Any] | None:
        return next(self._feeds, None)


def _in_eight_bits(model: onnx.ModelProto, samples: Samples) -> onnx.ModelProto:
    nodes = model.graph.node
    convolved = {node.output[0] for node in nodes if node.op_type == "Conv"}
    trunk = []
    for node in nodes:
        joins_in = node.op_type in ("Add", "Relu") and convolved.intersection(node.input)
        if node.op_type == "Conv" or joins_in:
            convolved.add(node.output[0])
            trunk.append(node.name)
    logging.disable(logging.WARNING)  # it advises a preparation that the exporter has done
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "quantised.onnx")
            quantization.quantize_static(
                model,
                path,
                _Feeds(samples),
                nodes_to_quantize=trunk,
                per_channel=True,
                reduce_range=True,  # full 8-bit weights overflow on processors without VNNI
                activation_type=quantization.QuantType.QUInt8,
                extra_options={"AddQDQPairToWeight": True, "QuantizeBias": False},
            )
            return onnx.load(path)
    finally:
        logging.disable(logging.NOTSET)


@torch.no_grad()
def _correct_biases(model: onnx.ModelProto, network: Network, samples: Samples) -> None:
    """Give each convolution back the mean output that rounding its weights took from it.

    Inputs are never negative, so a rounding error has the same sign all over the board. Left alone,
    they add up to a point or two for or against whoever is to move (Nagel et al. 2019).
    """
    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    layers = {node.input[2]: node for node in graph.node if node.op_type == "Conv"}
    for name, patch in _mean_patches(network, samples).items():
        weight, scale, bias = (
            torch.tensor(numpy_helper.to_array(stored[f"{name}.{part}"]))
            for part in ("weight", "weight_scale", "bias")
        )
        weight, scale = weight.flatten(1), scale[:, None]
        bias += (weight - scale * torch.round(weight / scale)) @ patch
        # The true bias stays in the file, unused, for training to go on from.
        layers[f"{name}.bias"].input[2] = corrected = f"{name}.corrected_bias"
        graph.initializer.append(numpy_helper.from_array(bias.numpy(), corrected))


def _mean_patches(network: Network, samples: Samples) -> dict[str, Tensor]:
    """For each convolution, the mean of the inputs that each of its weights meets."""
    network = copy.deepcopy(network).cpu()
    names = {layer: name for name, layer in network.named_modules() if type(layer) is nn.Conv2d}
    patches = defaultdict(list)

    def note(layer: nn.Conv2d, inputs: tuple[Tensor]) -> None:
        mean = inputs[0].mean(0, keepdim=True)
        patches[names[layer]].append(functional.unfold(mean, 3, padding=1).mean((0, 2)))

    for layer in names:
        layer.register_forward_pre_hook(note)
    for planes, komi in samples:
        network(torch.from_numpy(planes), torch.from_numpy(komi))
    return {name: torch.stack(seen).mean(0) for name, seen in patches.items()}
