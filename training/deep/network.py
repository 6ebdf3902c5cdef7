"""The long-term memory of the deep player: one residual network for every board size and komi."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from rlgo.features.planes import PLANE_COUNT
from rlgo.support.errors import RlgoError

_CONDITIONS = 3
_SUMMARY = 48


@dataclass(frozen=True)
class Architecture:
    blocks: int = 4
    channels: int = 32

    def __post_init__(self) -> None:
        if not (2 <= self.blocks <= 40 and 8 <= self.channels <= 384):
            raise RlgoError("a network has 2 to 40 blocks of 8 to 384 channels")

    def __str__(self) -> str:
        return f"{self.blocks}x{self.channels}"


class Block(nn.Module):
    """Two convolutions beside a shortcut, perhaps with a bias drawn from the whole board.

    There is no batch normalisation, because each batch holds one board size and their statistics
    differ. Starting as the identity keeps training stable without it.
    """

    def __init__(self, channels: int, pooled: bool) -> None:
        super().__init__()
        self.first = nn.Conv2d(channels, channels, 3, padding=1)
        self.second = nn.Conv2d(channels, channels, 3, padding=1)
        self.overview = nn.Linear(channels + _CONDITIONS, channels) if pooled else None
        nn.init.kaiming_normal_(self.first.weight, nonlinearity="relu")
        for parameter in self.second.parameters():
            nn.init.zeros_(parameter)

    def forward(self, trunk: Tensor, conditions: Tensor) -> Tensor:
        bias = None
        if self.overview is not None:
            bias = self.overview(torch.cat([trunk.mean((2, 3)), conditions], 1))[:, :, None, None]
        return _rectified(self.second, _rectified(self.first, trunk, bias), trunk)


class Network(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        channels = architecture.channels
        self.stem = nn.Conv2d(PLANE_COUNT, channels, 3, padding=1)
        self.blocks = nn.ModuleList(Block(channels, i % 2 == 1) for i in range(architecture.blocks))
        # A move's logit and an owner's, for each point.
        self.point_weight = nn.Parameter(torch.randn(channels, 2) * 0.02)
        self.point_bias = nn.Parameter(torch.zeros(2))
        self.summary = nn.Linear(channels + _CONDITIONS + 1, _SUMMARY)
        self.verdict = nn.Linear(_SUMMARY, 3)
        nn.init.kaiming_normal_(self.stem.weight, nonlinearity="relu")

    def forward(self, planes: Tensor, komi: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Policy, value and ownership, as `rlgo.memory.network.Outputs` describes."""
        policy, value, owners = self.logits(planes, komi)
        return policy, value, torch.tanh(owners)

    def logits(self, planes: Tensor, komi: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        komi = komi[:, None]
        size = torch.full_like(komi, planes.shape[1])
        conditions = torch.cat([torch.tanh(komi / 20), torch.tanh(komi / size**2), 9 / size - 1], 1)

        trunk = _rectified(self.stem, planes.to(self.stem.weight.dtype).permute(0, 3, 1, 2))
        for block in self.blocks:
            trunk = block(trunk, conditions)
        points = trunk.permute(0, 2, 3, 1).flatten(1, 2)
        moves, owners = (points @ self.point_weight + self.point_bias).float().unbind(2)

        # The value is told the lead that ownership implies, and says how far to trust it. So it
        # follows komi from the start, and far outside the range that training showed it.
        lead = (torch.tanh(owners.detach()).sum(1, keepdim=True) - komi) / size
        pooled = torch.cat([trunk.mean((2, 3)), conditions, torch.tanh(lead)], 1)
        passing, offset, trust = self.verdict(torch.relu(self.summary(pooled))).float().split(1, 1)
        value = offset + functional.softplus(trust) * lead
        return torch.cat([moves, passing], 1), value[:, 0], owners


def _rectified(layer: nn.Conv2d, inputs: Tensor, added: Tensor | None = None) -> Tensor:
    """relu(layer(inputs) + added). A GPU does that in one kernel, which has no gradient.

    `rlgo.memory.winograd` counts on every convolution having this form.
    """
    if not inputs.is_cuda or torch.is_grad_enabled():
        return torch.relu(layer(inputs) if added is None else layer(inputs) + added)
    rest = layer.bias, layer.stride, (1, 1), layer.dilation, layer.groups
    if added is None:
        return torch.cudnn_convolution_relu(inputs, layer.weight, *rest)
    added = added.expand_as(inputs).contiguous(memory_format=torch.channels_last)
    return torch.cudnn_convolution_add_relu(inputs, layer.weight, added, 1, *rest)
