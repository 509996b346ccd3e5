"""Tells the back of a sheet, with its ink showing through, from a mirrored photo of its front."""

import numpy as np

from .sighting import Sighting

# The share of the paper's light that the darkest twentieth of a grid takes. In dim or glaring
# photos it is still over half.
FAINTEST_PRINT = 0.45


def is_faint(sighting: Sighting) -> bool:
    """Returns whether the grid is paler than any print. If it is also mirrored, it is a back."""
    centres = np.array(list(sighting.boxes.cells.values()))[:, :2].clip(0).astype(int)
    (left, top), (right, bottom) = centres.min(axis=0), centres.max(axis=0)
    light = np.sort(sighting.flat[top:bottom:2, left:right:2].min(axis=2), axis=None)
    ink, paper = light[len(light) // 20], light[-len(light) // 20]
    return bool(ink > paper * (1 - FAINTEST_PRINT))
