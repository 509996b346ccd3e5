"""The arrays that vision passes around, and small sums on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs promise no dtype, so these document intent more than they enforce it.
Image = NDArray[Any]
Floats = NDArray[Any]


def project(homography: Floats, points: Floats) -> Floats:
    """Maps (n, 2) points through a 3x3 homography."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[:, :2] / mapped[:, 2:])


def zooming(zoom: float) -> Floats:
    """The homography from an image's pixels to those of a copy resized by `zoom`."""
    shift = (zoom - 1) / 2
    return np.array([[zoom, 0, shift], [0, zoom, shift], [0, 0, 1]])


def median(values: Floats) -> Floats:
    """Along the first axis. NumPy's own imports `numpy.ma`, which takes as long as half a scan."""
    ordered = np.sort(values, axis=0)
    return np.asarray((ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2)
