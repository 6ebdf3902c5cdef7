from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from rlgo.prediction.checks import Flags, Floats

def learn(
    weights: NDArray[np.void],
    rule: Mapping[str, float],
    features: Floats,
    targets: Floats,
    when: Flags,
    logits: Floats,
    losses: Floats,
    step_sizes: Floats | None,
) -> None: ...
