"""Makes a trained network larger without changing its answers (Chen et al. 2016, Net2Net).

A small network learns fastest at first and a large one furthest, so a long run does best to grow.
"""

import torch

from rlgo.support.errors import RlgoError
from rlgo.training.deep.network import Architecture, Network


@torch.no_grad()
def grown(small: Network, architecture: Architecture) -> Network:
    """New blocks start as the identity, and nothing old listens to a new channel yet."""
    old, new = small.architecture, architecture
    if new.blocks < old.blocks or new.channels < old.channels:
        raise RlgoError(f"a {old} network cannot shrink to {new}")
    large = Network(new)
    for name, known in small.named_parameters():
        parameter = large.get_parameter(name)
        if name == "point_weight":
            parameter, known = parameter.T, known.T
        rows = parameter[: len(known)]
        if rows.shape == known.shape:
            rows.copy_(known)
        else:  # its inputs are the channels, and then perhaps some more
            rows.zero_()
            rows[:, : old.channels] = known[:, : old.channels]
            rows[:, new.channels :] = known[:, old.channels :]
    return large
