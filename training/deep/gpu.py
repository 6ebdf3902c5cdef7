"""Keeps a GPU busy with a network so small that launching a kernel takes longer than running it."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor

from rlgo.memory.network import Komis, Outputs, Planes
from rlgo.support.executors import core_count
from rlgo.training.deep.network import Architecture, Network

_LEAST_POINTS = 8000  # in a batch; a smaller one takes no less time
_BYTES_A_WORKER = 2.5e9  # of the GPU's memory, the learner's share included


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def worker_count() -> int:
    """More than there are cores, since each spends part of its time waiting for the GPU."""
    _, memory = torch.cuda.mem_get_info()
    return max(1, min(core_count() * 5 // 4, int(memory / _BYTES_A_WORKER)))


class _Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: list[Tensor]
    outputs: Sequence[Tensor]


class Recorded:
    """Calls a function of tensors. On a GPU, a CUDA graph for each shape of input replays it.

    So the function must do the same work whatever its inputs hold, and must not wait for a result.
    """

    def __init__(self, function: Callable[..., Sequence[Tensor]], device: torch.device) -> None:
        self._function, self._device = function, device
        self._recordings: dict[tuple[tuple[int, ...], ...], _Recording] = {}
        if device.type == "cuda":
            self._pool = torch.cuda.graph_pool_handle()
            self._stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]

    def __call__(self, arrays: Sequence[NDArray[Any]], spare_rows: int = 0) -> Sequence[Tensor]:
        """The next call overwrites the outputs. `spare_rows` let batches share a graph."""
        tensors = [torch.from_numpy(array) for array in arrays]
        if self._device.type != "cuda":
            return self._function(*tensors)
        shapes = tuple((len(array) + spare_rows, *array.shape[1:]) for array in arrays)
        known = self._recordings.get(shapes)
        inputs = known.inputs if known else [*map(self._blank, shapes, tensors, strict=True)]
        for target, tensor in zip(inputs, tensors, strict=True):
            target[: len(tensor)].copy_(tensor.pin_memory(), non_blocking=True)
        if known:
            known.graph.replay()
            return known.outputs

        # Recording does no work. A real call comes first, which also lets libraries set up.
        torch.cuda.synchronize()
        with torch.cuda.stream(self._stream):
            outputs = self._function(*inputs)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, self._pool, self._stream):
            self._recordings[shapes] = _Recording(graph, inputs, self._function(*inputs))
        return outputs

    def _blank(self, shape: tuple[int, ...], like: Tensor) -> Tensor:
        return torch.zeros(shape, dtype=like.dtype, device=self._device)


class GpuEvaluator:
    """Evaluates in half precision. New weights go into the same graphs."""

    def __init__(self, architecture: Architecture) -> None:
        device = torch.device("cuda")
        self.network = Network(architecture).to(device, torch.half).requires_grad_(False)
        self.network.to(memory_format=torch.channels_last)
        self._recorded = Recorded(self._evaluate, device)
        # By default a process spins while it waits, and keeps a core from the other workers.
        self._finished = torch.cuda.Event(blocking=True)  # type: ignore[no-untyped-call]

    def __call__(self, planes: Planes, komi: Komis) -> Outputs:
        count = len(planes)
        rows = _round_up(max(count, _LEAST_POINTS // planes.shape[1] ** 2))
        outputs = self._recorded([planes, komi], rows - count)
        policy, value, owners = (out[:count].to("cpu", non_blocking=True) for out in outputs)
        self._finished.record()
        self._finished.synchronize()
        return policy.numpy(), value.numpy(), owners.numpy()

    @torch.no_grad()
    def _evaluate(self, planes: Tensor, komi: Tensor) -> list[Tensor]:
        with torch.autocast("cuda", torch.half, cache_enabled=False):
            return [output.contiguous() for output in self.network(planes, komi)]


def seated(network: Network, seat: int) -> GpuEvaluator:
    """An evaluator with these weights, until others take the same seat in this process."""
    evaluator = _seat(network.architecture, seat)
    evaluator.network.load_state_dict(network.state_dict())
    return evaluator


@functools.cache
def _seat(architecture: Architecture, seat: int) -> GpuEvaluator:
    return GpuEvaluator(architecture)


def _round_up(count: int) -> int:
    """To one of 4, 6, 8, 12, 16, 24 and so on."""
    step = 1 << count.bit_length() - 2
    return math.ceil(count / step) * step
