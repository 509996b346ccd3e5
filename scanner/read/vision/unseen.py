"""Tells an empty cell or box from one under a cover as pale as the paper, which looks as empty.

The locator sees a blank one's outline very clearly. Under a cover it can only guess the place.
"""

from collections.abc import Mapping

from .boxes import Boxes
from .classify import MarkReading, Texts
from .vocabulary import Mark

LIKELY = 0.5  # the chance from which a reading is "empty"
BLANK_CELL_HEAT = 0.6  # in view, a blank cell has over 0.8
BLANK_BOX_HEAT = 0.72  # and so has the clearest of two or more blank penalty boxes


def unseen_cells(boxes: Boxes, numbers: Mapping[str, Texts]) -> list[str]:
    """Lists the cells in which no number was read, and whose outline was not seen either."""
    return [
        name
        for name, heat in zip(boxes.cells, boxes.kinds.sum(axis=1).tolist(), strict=True)
        if heat < BLANK_CELL_HEAT and numbers.get(name, {}).get("", 0) > LIKELY
    ]


def penalties_are_unseen(boxes: Boxes, marks: Mapping[str, MarkReading]) -> bool:
    """Returns whether the penalty boxes that were read as empty were only guessed at."""
    heats = boxes.penalty_heat
    blank = [heats[name] for name in heats if marks[name].mark[Mark.EMPTY] > LIKELY]
    return len(blank) > 1 and max(blank) < BLANK_BOX_HEAT
