"""Gradient descent on the network, and the moving average of its weights that self-play uses."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from rlgo.features.planes import Plane
from rlgo.support.errors import RlgoError
from rlgo.support.files import Arrays
from rlgo.training.deep.examples import Minibatch
from rlgo.training.deep.gpu import Recorded, best_device
from rlgo.training.deep.network import Network

LOSSES = ("policy", "value", "ownership")


@dataclass(frozen=True)
class Descent:
    loss_weights: tuple[float, float, float] = (1, 1.2, 2)
    """In the order of LOSSES. Ownership gives a target for every point, and speeds up the rest."""
    convolution_rate: float = 0.012
    """For Muon (Jordan et al. 2024), which needs far fewer steps than Adam does."""
    other_rate: float = 0.002
    weight_decay: float = 0.03
    """Also keeps the activations in a range that 8 bits can hold."""
    cooling_steps: int = 3000
    """The rates fall with the root of the step count, from about here on."""
    warm_up_steps: int = 20
    """For a new optimiser, whose first steps would otherwise shake trained weights."""
    average_share: float = 0.03
    """The moving average spans this share of all steps so far..."""
    most_average_steps: int = 1000
    """...up to this many."""
    closing_share: float = 0.25
    """Over this last share of a run the rates fall to a tenth, so that the weights settle."""


class Learner:
    def __init__(self, network: Network, descent: Descent) -> None:
        self.device = best_device()
        self._descent = descent
        self._network = network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average: Network = copy.deepcopy(self._network).requires_grad_(False)
        self._kernels = [p for p in network.parameters() if p.ndim == 4]
        self._matrices = [_as_matrix(kernel.detach()) for kernel in self._kernels]
        others = [p for p in network.parameters() if p.ndim != 4]
        on_gpu = self.device.type == "cuda"
        self._optimisers = {
            "muon": torch.optim.Muon(
                self._matrices, descent.convolution_rate, descent.weight_decay
            ),
            "adam": torch.optim.AdamW(
                others, descent.other_rate, weight_decay=0.01, fused=True, capturable=on_gpu
            ),
        }
        self._loss_weights = torch.tensor(descent.loss_weights, device=self.device)
        self._recorded = Recorded(self._step, self.device)
        self._warmth = 0.0
        # bfloat16 is three times as fast where the processor has it, and far slower elsewhere.
        if on_gpu:
            self._halved = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            self._halved = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def learn(
        self, batches: Iterable[Minibatch], first_step: int, progress: float = 0
    ) -> NDArray[np.float32]:
        """Take a step on each batch, and return a row of LOSSES for each.

        Steps count from when the weights were random. `progress` is the run's, from 0 to 1.
        """
        descent, rows = self._descent, []
        closing = np.clip((1 - progress) / descent.closing_share, 0.1, 1)
        for step, batch in enumerate(batches, first_step):
            self._warmth = min(self._warmth + 1 / descent.warm_up_steps, 1)
            scale = closing * self._warmth / (1 + step / descent.cooling_steps) ** 0.5
            span = min(1 + descent.average_share * step, descent.most_average_steps)
            rates = np.array([scale, 1 / span], np.float32)
            rows.append(self._recorded([rates, *batch])[0].clone())
        # Only now is there a wait for the GPU, which has worked while batches were made.
        results = torch.stack(rows).cpu().numpy()
        if not np.isfinite(results).all():
            raise RlgoError("training has diverged: lower the learning rates")
        return results[:, :-1]

    def _step(self, rates: Tensor, *batch: Tensor) -> list[Tensor]:
        """Returns the losses, and then the gradient's length."""
        losses, weights = self._losses(*batch), list(self._network.parameters())
        self._network.zero_grad()
        (losses * self._loss_weights).sum().backward()  # type: ignore[no-untyped-call]
        length = torch.nn.utils.clip_grad_norm_(weights, 5.0)
        for matrix, kernel in zip(self._matrices, self._kernels, strict=True):
            matrix.grad = _as_matrix(_gradient(kernel))
        for weight in weights:
            _gradient(weight).nan_to_num_(0)  # so that a run which diverges keeps sound weights

        # A CUDA graph fixes the optimisers' rates, so a full step is taken and then shortened.
        with torch.no_grad():
            before = [weight.clone() for weight in weights]
            for optimiser in self._optimisers.values():
                optimiser.step()
            undone, share = 1 - rates[0], rates[1]
            for weight, old, mean in zip(weights, before, self.average.parameters(), strict=True):
                mean.lerp_(weight.lerp_(old, undone), share)
            return [torch.cat([losses, length[None]])]

    def _losses(
        self, planes: Tensor, komi: Tensor, policy: Tensor, value: Tensor, ownership: Tensor
    ) -> Tensor:
        with torch.autocast(self.device.type, torch.bfloat16, self._halved, cache_enabled=False):
            policy_logits, value_logit, owner_logits = self._network.logits(planes, komi)
        candidates = functional.pad(planes[..., Plane.CANDIDATE].flatten(1), (0, 1), value=1)
        policy_logits = policy_logits.masked_fill(candidates == 0, -1e4)
        return torch.stack(
            [
                functional.cross_entropy(policy_logits, policy),
                _tanh_cross_entropy(value_logit, value),
                _tanh_cross_entropy(owner_logits, ownership),
            ]
        )

    def state(self) -> dict[str, NDArray[Any]]:
        tensors = self._weights()
        for name, optimiser in self._optimisers.items():
            for index, state in optimiser.state_dict()["state"].items():
                tensors |= {f"{name}/{index}/{key}": tensor for key, tensor in state.items()}
        return {name: tensor.cpu().contiguous().numpy() for name, tensor in tensors.items()}

    def load_state(self, arrays: Arrays) -> None:
        for name, tensor in self._weights().items():
            tensor.copy_(torch.from_numpy(arrays[name]))
        for name, optimiser in self._optimisers.items():
            states: dict[int, dict[str, Any]] = {}
            for path, array in arrays.items():
                if path.startswith(f"{name}/"):
                    _, index, key = path.split("/")
                    states.setdefault(int(index), {})[key] = torch.from_numpy(array)
            optimiser.load_state_dict(optimiser.state_dict() | {"state": states})

    def _weights(self) -> dict[str, Tensor]:
        return {
            **self._network.state_dict(prefix="network/"),
            **self.average.state_dict(prefix="average/"),
        }


def _gradient(weight: Tensor) -> Tensor:
    assert weight.grad is not None
    return weight.grad


def _as_matrix(kernel: Tensor) -> Tensor:
    """Muon takes matrices only. With channels last, this one shares the kernel's memory."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def _tanh_cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(2 * logits, (targets + 1) / 2)
