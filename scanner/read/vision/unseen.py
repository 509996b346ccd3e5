"""Tells an empty cell or box from one under a cover as pale as the paper, which looks as empty.

What is in view shows its outline. Under a cover, the locator can only guess the place.
"""

from collections.abc import Mapping

import numpy as np

from scanner.geometry.arrays import Floats, Image, median

from .boxes import Boxes
from .classify import MarkReading, Texts, is_black_and_white
from .deskew import crop
from .vocabulary import Mark, around_mark

LIKELY = 0.5  # the chance from which a reading is "empty"
BLANK_CELL_HEAT = 0.6  # in view, a blank cell has over 0.8
FAINTEST_EDGE = 0.05  # a share of the paper's light: the palest print seen takes over 0.1
SIDE = 32  # pixels, of a box with its surround


def unseen_cells(boxes: Boxes, numbers: Mapping[str, Texts]) -> list[str]:
    """Lists the cells in which no number was read, and whose outline was not seen either."""
    return [
        name
        for name, heat in zip(boxes.cells, boxes.kinds.sum(axis=1).tolist(), strict=True)
        if heat < BLANK_CELL_HEAT and numbers.get(name, {}).get("", 0) > LIKELY
    ]


def penalties_are_unseen(flat: Image, boxes: Boxes, marks: Mapping[str, MarkReading]) -> bool:
    """Returns whether the penalty boxes that were read as empty show fewer than three edges."""
    blank = [box for name, box in boxes.penalties.items() if marks[name].mark[Mark.EMPTY] > LIKELY]
    if not blank:
        return False
    edges = _edges(crop(flat, map(around_mark, blank), (SIDE, SIDE)))
    faint = median(np.sort(edges, axis=1)[:, 1]) < FAINTEST_EDGE
    return bool(faint and not is_black_and_white(flat))  # a copier drops thin lines, but not ink


def _edges(crops: Image) -> Floats:
    """(n, 4): how much the light changes on the way from each crop's middle to each side."""
    light, band = crops.sum(axis=3), slice(SIDE * 3 // 8, SIDE * 5 // 8)
    ways = np.hstack([light[:, band].sum(axis=1), light[:, :, band].sum(axis=2)])
    ways = ways.reshape(len(crops), 4, SIDE // 2)
    return np.asarray(np.ptp(ways, axis=2) / (ways.max(axis=2) + 1))
