"""The deep player's long-term memory as play sees it: a file that ONNX Runtime evaluates."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray

from rlgo.memory.winograd import graph
from rlgo.support.errors import RlgoError
from rlgo.support.files import check_format
from rlgo.weights import FOLDER

SHIPPED = FOLDER / "deep.onnx"
KIND, VERSION = "deep weights", 1
HEADER_KEY = "rlgo"
MAX_BYTES = 500_000_000
_LARGEST_WEIGHT = 1e6  # far past any that training gives

type Planes = NDArray[np.uint8]
"""Indexed by (position, row, column, plane)."""
type Komis = NDArray[np.float32]
"""For each position, the points that the side to move gives away."""
type Outputs = tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]]
"""Policy, value and ownership for each position, from the side to move.

The policy is a logit for each point in row order, and then the pass's. The value is a logit that
tanh takes to −1 (a loss) to +1 (a win). Each point's ownership is from −1 (theirs) to +1 (ours).
"""
type Evaluator = Callable[[Planes, Komis], Outputs]


class OnnxNetwork:
    """An evaluator that computes on the calling thread. Several may call it at once."""

    def __init__(self, model: bytes, *, winograd: bool | None = None) -> None:
        """`winograd` says whether to replace the file's convolutions: by default, if that suits."""
        self.model = model
        parsed = onnx.load_from_string(model)
        metadata = {entry.key: entry.value for entry in parsed.metadata_props}
        self.header: dict[str, Any] = json.loads(metadata.get(HEADER_KEY, "{}"))

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # errors are raised, and need not be printed as well
        ours = (self.header.get("kind"), self.header.get("version")) == (KIND, VERSION)
        if ours:
            _check_weights(parsed)
        if winograd is None:
            winograd = ours and graph.suits(self.header["architecture"]["channels"])
        if winograd:
            graph.install(parsed, options)
        self._session = onnxruntime.InferenceSession(
            parsed.SerializeToString(), options, ["CPUExecutionProvider"], enable_fallback=False
        )

    def __call__(self, planes: Planes, komi: Komis) -> Outputs:
        policy, value, owners = self._session.run(None, {"planes": planes, "komi": komi})
        return policy, value, owners


def _check_weights(model: onnx.ModelProto) -> None:
    """ONNX has no checksum, and a single NaN would make every move nonsense."""
    for tensor in model.graph.initializer:
        weights = onnx.numpy_helper.to_array(tensor)
        if weights.dtype.kind == "f" and not (np.abs(weights) < _LARGEST_WEIGHT).all():
            raise ValueError(f"{tensor.name} is too large, or not a number")


def load_network(path: Path) -> OnnxNetwork:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise RlgoError(f"{path} is too large for a file of {KIND}")
        model = path.read_bytes()
    except OSError as error:
        raise RlgoError(f"cannot read {path}: {error.strerror}") from error
    try:
        network = OnnxNetwork(model)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise RlgoError(f"{path} is damaged, or is not a file of {KIND}") from error
    check_format(path, network.header, KIND, VERSION)
    return network
