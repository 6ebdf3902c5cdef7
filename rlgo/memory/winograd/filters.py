"""A convolution's weights as the kernel wants them: transformed, rounded and in reading order."""

import numpy as np
from numpy.typing import NDArray

GROUP = 16  # as in kernel.pxd, which not every processor builds

_ONE_WAY = np.array([[3, 0, 0], [-3, -3, -3], [-1, 1, -1], [1, 2, 4], [0, 0, 6]]) / 6
# From a filter by row and column, to its terms by column and row.
_TRANSFORM = np.einsum("ir,jc->jirc", _ONE_WAY, _ONE_WAY).reshape(25, 9).astype(np.float32)
# With weights that total less than 2¹⁶ once rounded, no sum of products can overflow 32 bits.
_MOST_TOTAL, _MOST_WEIGHT = 65_000, 32_767


def transformed(filters: NDArray[np.float32]) -> tuple[NDArray[np.int16], NDArray[np.float32]]:
    """`filters` are by (output, input, row, column).

    The weights are by (group of outputs, term, pair of inputs, output and then input). Their scales
    are laid out alike, with one for all inputs.
    """
    outputs, inputs = filters.shape[:2]
    padded = np.pad(filters.reshape(outputs, inputs, 9), ((0, 0), (0, -inputs % GROUP), (0, 0)))
    terms = _TRANSFORM @ padded.transpose(0, 2, 1)
    sizes = np.abs(terms) + np.float32(1e-20)
    scales = np.maximum(sizes.sum(2) / _MOST_TOTAL, sizes.max(2) / _MOST_WEIGHT)
    weights = np.rint(terms / scales[..., None]).astype(np.int16)
    groups = outputs // GROUP
    weights = weights.reshape(groups, GROUP, 25, -1, 2).transpose(0, 2, 3, 1, 4)
    scales = scales.reshape(groups, GROUP, 25, 1).transpose(0, 2, 3, 1)
    return weights.reshape(groups, 25, -1, 2 * GROUP), scales
