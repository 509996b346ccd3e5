"""Checks that a fitted grid really is a supported sheet, and tells which variant."""

from collections.abc import Mapping
from enum import Enum
from functools import cache

import numpy as np

from scanner.geometry.arrays import Floats, median
from scanner.geometry.layouts import LAYOUTS, Kind, Layout, layout_of

from .boxes import Boxes, own_heat
from .classify import MarkReading
from .pads import is_strange, which_pad
from .vocabulary import PRINTED, Mark

KIND_HEAT = 0.35  # a cell is found if the locator gives its own kind this much
# Shares of a grid's cells.
FOUND_IN_FRAME, FOUND_OF_ALL = 0.55, 0.33  # with fewer found, it is no sheet
IN_FRAME = 0.7  # with fewer in the photo, it is not read
WHOLE = 0.95  # with fewer in the photo, strange print may just be a grid that is fitted askew
FOUND_UNKNOWN = 0.88  # with fewer found, strange numerals may be a form's and not a variant's
FOUND_ROWS = 0.8  # with fewer of Qwixx's found, strange numerals mean a grid that is a row out
FOUND_SHAPES = 0.65  # with fewer of Qwinto's found, it is too unclear to read
CONTRADICTING, AGREEING = 1 / 4, 1 / 2  # numerals: too many for this variant; too few to be sure
# Chances of a cell's numeral.
AGREES = 0.4  # the expected one
CONTRADICTS = (0.01, 0.9)  # the expected one at most, and another at least
FLOOR = 0.01  # added to each, so that one odd numeral cannot choose the variant
HIDDEN = 0.5  # from this chance of a cover, the numeral is not looked at
COLOURLESS = 0.025  # a coloured pen on a black-and-white sheet varies its cells less than this
# Counts of cells.
STRAYS = 3  # that make any sheet unfamiliar
ODD_SHAPES = 2  # strays or misplaced pentagons that make a Qwinto sheet unfamiliar
MOST_MISSING = 5  # likewise
MANY_STRAYS, FEWEST_PENTAGONS = 5, 2  # beyond which it is no Qwinto sheet at all
PENTAGON_HEAT = 0.5


class Verdict(Enum):
    """From best to worst."""

    SHEET = 0
    OTHER_PAD = 1  # the variant's grid and numerals, with more print than it has
    UNFAMILIAR = 2  # readable, but part of the grid or its numerals is not what the variant has
    UNSUPPORTED = 3
    CUT_OFF = 4
    UNCLEAR = 5
    NO_SHEET = 6

    @property
    def sure(self) -> bool:
        """Whether the grid is right. Further tries could then only overlook another pad's print."""
        return self in (Verdict.SHEET, Verdict.OTHER_PAD)

    @property
    def readable(self) -> bool:
        return self.sure or self is Verdict.UNFAMILIAR


def rule_out(layout: Layout, kinds: Floats, in_frame: Floats) -> Verdict | None:
    """Rejects a grid by the locator's heat alone, if it can, so that no cell need be read."""
    found = (own_heat(layout, kinds) > KIND_HEAT) & in_frame
    if found.sum() < max(FOUND_IN_FRAME * in_frame.sum(), FOUND_OF_ALL * len(found)):
        return Verdict.NO_SHEET
    return Verdict.CUT_OFF if in_frame.mean() < IN_FRAME else None


def verify(
    layout: Layout,
    boxes: Boxes,
    marks: Mapping[str, MarkReading],
    margins: Floats,
    out_of_frame: frozenset[str],
) -> tuple[Layout, Verdict]:
    """Judges a grid that was not ruled out, and gives the layout of its variant."""
    in_frame = np.array([cell.name not in out_of_frame for cell in layout.cells])
    found = (own_heat(layout, boxes.kinds) > KIND_HEAT) & in_frame
    known = True
    if any(cell.printed for cell in layout.cells):
        layout = _likeliest_variant(layout, marks)
        verdict = _check_print(layout, marks, out_of_frame)
        pad, known = which_pad(layout.variant, marks, margins)
        if pad.variant != layout.variant:
            layout = layout_of(layout.game, pad.variant, pad.zigzag)
    else:
        verdict = _check_shapes(layout, boxes, found, in_frame)
    fewest = {Verdict.UNSUPPORTED: FOUND_UNKNOWN, Verdict.UNFAMILIAR: FOUND_ROWS}.get(verdict, 0)
    if verdict is Verdict.UNSUPPORTED and in_frame.mean() < WHOLE:
        verdict = Verdict.CUT_OFF
    elif layout.game == "qwixx" and found.mean() < fewest:
        verdict = Verdict.UNCLEAR
    elif verdict is Verdict.UNCLEAR and found.mean() > WHOLE and is_strange(marks):
        verdict = Verdict.UNSUPPORTED
    elif verdict is Verdict.SHEET and boxes.strays >= STRAYS:
        verdict = Verdict.UNFAMILIAR
    elif verdict is Verdict.SHEET and not known:
        verdict = Verdict.OTHER_PAD
    return layout, verdict


def _likeliest_variant(layout: Layout, marks: Mapping[str, MarkReading]) -> Layout:
    """Picks the variant by numerals and colours. Of equals, the first is the one without frames."""
    odds = np.log(np.array([marks[cell.name].printed for cell in layout.cells]) + FLOOR)
    mixed = _colours_are_mixed(layout, marks)

    def likelihood(variant: Layout) -> float:
        return float(odds.take(_numerals(variant)).sum()) + (variant.mixed_colours == mixed)

    return max((each for each in LAYOUTS if each.grid == layout.grid), key=likelihood)


@cache
def _numerals(layout: Layout) -> Floats:
    """(cells,): what each has printed in it, as flat indexes into a (cells, PRINTED) array."""
    cells = enumerate(layout.cells)
    return np.array([index * len(PRINTED) + PRINTED.index(cell.printed) for index, cell in cells])


def _colours_are_mixed(layout: Layout, marks: Mapping[str, MarkReading]) -> bool:
    """Whether colours change along the rows at least half as much as over the whole sheet."""
    numbers = [cell for cell in layout.cells if cell.kind is Kind.NUMBER]
    tinting = [Mark.SCRIBBLED, Mark.OTHER, Mark.HIDDEN]  # these bring colours of their own
    numbers = [cell for cell in numbers if marks[cell.name].mark[tinting].sum() < HIDDEN] or numbers
    colours = np.array([marks[cell.name].colour for cell in numbers])  # (numbers, 3)
    rows = np.array([cell.row for cell in numbers])
    along_rows = median(np.array([colours[rows == row].var(axis=0).sum() for row in set(rows)]))
    return bool(along_rows > max(colours.var(axis=0).sum() / 2, COLOURLESS**2))


def _check_print(
    layout: Layout, marks: Mapping[str, MarkReading], out_of_frame: frozenset[str]
) -> Verdict:
    agreeing = contradicting = locks = 0
    for cell in layout.cells:
        reading = marks[cell.name]
        if cell.name not in out_of_frame and reading.mark[Mark.HIDDEN] < HIDDEN:
            expected = reading.printed[PRINTED.index(cell.printed)]
            agreeing += expected > AGREES
            locks += expected > AGREES and cell.kind is Kind.LOCK
            if expected < CONTRADICTS[0] and reading.printed[1:].max() > CONTRADICTS[1]:
                contradicting += 1 - reading.mark[Mark.CROSS] / 2  # a stroke can change a numeral
    if contradicting > CONTRADICTING * len(layout.cells):
        return Verdict.UNSUPPORTED
    if agreeing < AGREEING * len(layout.cells):
        return Verdict.UNCLEAR
    if not locks:
        return Verdict.UNSUPPORTED
    # An odd typeface can turn one numeral into another, once in each row.
    return Verdict.UNFAMILIAR if contradicting > len(layout.heights) else Verdict.SHEET


def _check_shapes(layout: Layout, boxes: Boxes, found: Floats, in_frame: Floats) -> Verdict:
    """With nothing printed in the cells, the pentagons and the gaps identify the sheet.

    `found` and `in_frame` are (cells,).
    """
    pentagons = np.array([cell.kind is Kind.PENTAGON for cell in layout.cells])
    if boxes.strays >= MANY_STRAYS or (found & pentagons).sum() < FEWEST_PENTAGONS:
        return Verdict.NO_SHEET
    if found.mean() < FOUND_SHAPES:
        return Verdict.UNCLEAR
    misplaced = (boxes.kinds[~pentagons, Kind.PENTAGON] > PENTAGON_HEAT).sum()
    odd = max(misplaced, boxes.strays) >= ODD_SHAPES or (in_frame & ~found).sum() > MOST_MISSING
    return Verdict.UNFAMILIAR if odd else Verdict.SHEET
