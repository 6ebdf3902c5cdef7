"""Gradient descent on the network, and the moving average of its weights that self-play uses."""

import copy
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
from rlgo.training.deep.network import Network, best_device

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
    """The moving average spans this share of all steps so far."""


class Learner:
    def __init__(self, network: Network, descent: Descent) -> None:
        self.device = best_device()
        self._descent = descent
        self._network = network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average: Network = copy.deepcopy(self._network).requires_grad_(False)
        self._kernels = [p for p in network.parameters() if p.ndim == 4]
        self._matrices = [_as_matrix(kernel.detach()) for kernel in self._kernels]
        others = [p for p in network.parameters() if p.ndim != 4]
        self._optimisers = {
            "muon": torch.optim.Muon(
                self._matrices, descent.convolution_rate, descent.weight_decay
            ),
            "adam": torch.optim.AdamW(others, descent.other_rate, weight_decay=0.01),
        }
        self._warmth = 0
        # bfloat16 is three times as fast where the processor has it, and far slower elsewhere.
        if self.device.type == "cuda":
            self._halved = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            self._halved = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def learn(self, batch: Minibatch, step: int) -> NDArray[np.float32]:
        """Take the `step`-th step since the weights were random, and return its LOSSES."""
        descent = self._descent
        losses = self._losses(batch)
        self._network.zero_grad()
        (losses @ losses.new_tensor(descent.loss_weights)).backward()  # type: ignore[no-untyped-call]
        if not torch.nn.utils.clip_grad_norm_(self._network.parameters(), 5.0).isfinite():
            raise RlgoError("training has diverged: lower the learning rates")
        for matrix, kernel in zip(self._matrices, self._kernels, strict=True):
            assert kernel.grad is not None
            matrix.grad = _as_matrix(kernel.grad)

        self._warmth = min(self._warmth + 1, descent.warm_up_steps)
        scale = self._warmth / descent.warm_up_steps / (1 + step / descent.cooling_steps) ** 0.5
        for optimiser in self._optimisers.values():
            optimiser.param_groups[0]["lr"] = scale * optimiser.defaults["lr"]
            optimiser.step()
        share = 1 / min(1 + descent.average_share * step, 1000)
        for mean, now in zip(self.average.parameters(), self._network.parameters(), strict=True):
            mean.lerp_(now.detach(), share)
        return losses.detach().cpu().numpy()

    def _losses(self, batch: Minibatch) -> Tensor:
        planes, komi, policy, value, ownership = (
            torch.from_numpy(a).to(self.device) for a in batch
        )
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._halved):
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

    def state(self) -> Arrays:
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


def _as_matrix(kernel: Tensor) -> Tensor:
    """Muon takes matrices only. With channels last, this one shares the kernel's memory."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def _tanh_cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(2 * logits, (targets + 1) / 2)
