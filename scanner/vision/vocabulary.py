"""What the models take in and put out. Training and scanning both follow this file."""

from enum import IntEnum

import cv2
import numpy as np

from scanner.geometry.arrays import Image
from scanner.geometry.layouts import Kind
from scanner.geometry.photo import Box, halve


class Mark(IntEnum):
    EMPTY = 0
    CROSS = 1  # an X or a diagonal slash
    STRUCK = 2  # a horizontal line through a skipped number
    SCRIBBLED = 3
    OTHER = 4  # a ring, a tick
    HIDDEN = 5


# The mark model also names what is printed in the cell ("" for nothing).
PRINTED = ("", "lock", *map(str, range(2, 13)), "other")

# The number model gives one of these, or the blank before them, for each 4-pixel column.
SYMBOLS = "0123456789-?"
ILLEGIBLE = "?"

# The locator's channels, at every fourth pixel. A step is (cos 2a, sin 2a, log length), since a
# row looks the same from both ends.
STRIDE = 4
HEAT = slice(0, len(Kind))
OFFSET, ALONG, ACROSS, SIZE = slice(8, 10), slice(10, 13), slice(13, 16), slice(16, 18)
UNIT = 16  # lengths are in this many pixels, before the logarithm

MARK_CROP = (40, 40)
NUMBER_CROP = (48, 40)
TOTAL_CROP = (96, 40)


def evenly_lit(images: Image) -> Image:
    """What every model takes. The contrast is left alone, so a dent stays fainter than pencil."""
    each = images.reshape(-1, *images.shape[-3:])
    whites = halve(halve(each.reshape(-1, *each.shape[2:]))).reshape(len(each), -1).max(axis=1)
    lit = np.empty_like(each)
    for image, into, white in zip(each, lit, whites.tolist(), strict=True):
        cv2.convertScaleAbs(image, into, 240 / (white + 8))
    return lit.reshape(images.shape)


def around_mark(box: Box) -> Box:
    """What the mark model sees of a cell: crosses overrun it."""
    return box._replace(width=1.5 * box.width, height=1.5 * box.height)


def around_number(box: Box, size: tuple[int, int]) -> Box:
    """What the number model sees of a cell, squeezed only if the box is too wide for the crop."""
    height = 1.3 * box.height
    return box._replace(width=max(height * size[0] / size[1], 1.12 * box.width), height=height)
