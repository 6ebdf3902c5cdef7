"""Makes a trained network larger: a small one learns fastest at first, and a large one furthest.

Every new part starts as a copy of a working one, and takes over some of its work (Chen et al. 2016,
Net2Net). A part that starts out silent adds only noise, so learning switches it off for good.
"""

import torch
from torch import Tensor

from rlgo.support.errors import RlgoError
from rlgo.training.deep.network import Architecture, Network


@torch.no_grad()
def grown(small: Network, architecture: Architecture) -> Network:
    """More channels change no answer. More blocks cost a little, which learning soon wins back."""
    old, new = small.architecture, architecture
    added = new.blocks - old.blocks
    if added < 0 or new.channels < old.channels:
        raise RlgoError(f"a {old} network cannot shrink to {new}")
    if added % 2:
        raise RlgoError(f"a {old} network grows by two blocks at a time")

    large = Network(new)
    sources = torch.arange(new.channels) % old.channels
    for name, parameter in large.state_dict().items():
        path, share = name.split("."), 1.0
        if path[0] == "blocks":
            # The first pair is repeated, and the repeats share what it added to the trunk.
            place = int(path[1])
            path[1] = str(place % 2 if place < added else place - added)
            if place < added + 2 and path[2] == "second":
                share = 2 / (added + 2)
        known = share * small.get_parameter(".".join(path)).cpu()
        if name == "point_weight":
            parameter, known = parameter.T, known.T
        if len(known) < len(parameter):
            known = known[sources]
        if known.shape != parameter.shape:  # its inputs are the channels, and perhaps some more
            known = _split(known, torch.cat([sources, torch.arange(old.channels, known.shape[1])]))
        parameter.copy_(known)
    return large


def _split(weights: Tensor, sources: Tensor) -> Tensor:
    """Divide each weight among the copies of its input: unevenly, or they would stay alike."""
    shares = 0.25 + torch.rand_like(weights[:, sources])
    totals = torch.zeros_like(weights).index_add_(1, sources, shares)
    return shares * (weights / totals)[:, sources]
