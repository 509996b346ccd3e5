"""Checks that a fitted grid really is a supported sheet, and tells which variant."""

from collections.abc import Mapping
from enum import Enum

import numpy as np

from scanner.geometry.arrays import Floats, median
from scanner.geometry.layouts import LAYOUTS, Kind, Layout

from .boxes import Boxes
from .classify import MarkReading
from .vocabulary import PRINTED, Mark

COLOURLESS = 0.025  # a coloured pen on a black-and-white sheet varies its cells less than this


class Verdict(Enum):
    """From best to worst."""

    SHEET = 0
    UNFAMILIAR = 1  # readable, but part of the print is not what the variant has
    UNSUPPORTED = 2
    CUT_OFF = 3
    UNCLEAR = 4
    NO_SHEET = 5

    @property
    def readable(self) -> bool:
        return self in (Verdict.SHEET, Verdict.UNFAMILIAR)


def verify(
    layout: Layout, boxes: Boxes, marks: Mapping[str, MarkReading], out_of_frame: frozenset[str]
) -> tuple[Layout, Verdict]:
    in_frame = np.array([cell.name not in out_of_frame for cell in layout.cells])
    own_kind = boxes.kinds[np.arange(len(layout.cells)), [cell.kind for cell in layout.cells]]
    found = (own_kind > 0.35) & in_frame
    if found.sum() < max(0.55 * in_frame.sum(), 0.33 * len(found)):
        return layout, Verdict.NO_SHEET
    if any(cell.printed for cell in layout.cells):
        variants = [each for each in LAYOUTS if each.grid == layout.grid]
        layout = max(variants, key=lambda variant: _likelihood(variant, marks))
        verdict = _check_print(layout, marks, out_of_frame)
    else:
        verdict = _check_shapes(layout, boxes, found, in_frame)
    if in_frame.mean() < 0.7 or (verdict is Verdict.UNSUPPORTED and in_frame.mean() < 0.95):
        return layout, Verdict.CUT_OFF
    if verdict is Verdict.SHEET and boxes.strays >= 3:
        return layout, Verdict.UNFAMILIAR
    return layout, verdict


def _likelihood(layout: Layout, marks: Mapping[str, MarkReading]) -> float:
    print_fits = [marks[cell.name].printed[PRINTED.index(cell.printed)] for cell in layout.cells]
    colours_fit = layout.mixed_colours == _colours_are_mixed(layout, marks)
    return float(np.log(np.add(print_fits, 0.01)).sum()) + colours_fit


def _colours_are_mixed(layout: Layout, marks: Mapping[str, MarkReading]) -> bool:
    """Whether colours change along the rows about as much as over the whole sheet."""
    numbers = [cell for cell in layout.cells if cell.kind is Kind.NUMBER]
    colours = np.array([marks[cell.name].colour for cell in numbers])
    rows = np.array([cell.row for cell in numbers])
    along_rows = median(np.array([colours[rows == row].var(axis=0).sum() for row in set(rows)]))
    return bool(along_rows > max(0.5 * colours.var(axis=0).sum(), COLOURLESS**2))


def _check_print(
    layout: Layout, marks: Mapping[str, MarkReading], out_of_frame: frozenset[str]
) -> Verdict:
    agreeing = contradicting = locks = 0
    for cell in layout.cells:
        reading = marks[cell.name]
        if cell.name not in out_of_frame and reading.mark[Mark.HIDDEN] < 0.5:
            expected = reading.printed[PRINTED.index(cell.printed)]
            agreeing += expected > 0.4
            locks += expected > 0.4 and cell.kind is Kind.LOCK
            if expected < 0.01 and reading.printed[1:].max() > 0.9:
                contradicting += 1 - reading.mark[Mark.CROSS] / 2  # a stroke can change a numeral
    if contradicting > len(layout.cells) / 4:
        return Verdict.UNSUPPORTED
    if agreeing < len(layout.cells) / 2:
        return Verdict.UNCLEAR
    if not locks:
        return Verdict.UNSUPPORTED
    # An odd typeface can turn one numeral into another, once in each row.
    return Verdict.UNFAMILIAR if contradicting > len(layout.heights) else Verdict.SHEET


def _check_shapes(layout: Layout, boxes: Boxes, found: Floats, in_frame: Floats) -> Verdict:
    """With nothing printed in the cells, the pentagons and the gaps identify the sheet."""
    pentagons = np.array([cell.kind is Kind.PENTAGON for cell in layout.cells])
    if boxes.strays >= 5 or (found & pentagons).sum() < 2:
        return Verdict.NO_SHEET
    if found.mean() < 0.65:
        return Verdict.UNCLEAR
    misplaced = (boxes.kinds[~pentagons, Kind.PENTAGON] > 0.5).sum()
    odd = misplaced >= 2 or boxes.strays >= 2 or (in_frame & ~found).sum() > 5
    return Verdict.UNFAMILIAR if odd else Verdict.SHEET
