"""Simulated photos of played sheets, for samples, tests and measuring."""

from collections.abc import Mapping, Sequence
from math import ceil, sqrt

import numpy as np

from scanner.geometry.arrays import Image
from scanner.geometry.layouts import WRITTEN_IN, Kind, layout_of
from scanner.rules import QwixxSheet
from scanner.rules.sheet import Sheet
from scanner.vision.deskew import PITCH
from scanner.vision.vocabulary import Mark

from . import camera, clutter
from .canvas import Page
from .chance import Rng, pick, rotation
from .designs import print_sheet
from .hand import Hand
from .material import Material

HARDSHIPS = (*camera.TROUBLES, "steep", "far", "bent")


def filled_in(
    rng: Rng,
    material: Material,
    sheet: Sheet,
    written: Mapping[str, int] | None = None,
    pen: str | None = None,
    page: Page | None = None,
    tidy: bool = False,
) -> Page:
    """The sheet on `page`, or in a made-up edition, with `written` on its score line."""
    page = page or print_sheet(rng, material, layout_of(sheet.game, sheet.variant))
    hand, cells = Hand(rng, material, page, pen), sheet.cells()
    if tidy:
        hand.tidy_up()
    skipped = _skipped(sheet) if rng.random() < 0.25 else set()
    for field in page.fields:
        value = cells.get(field.name, (written or {}).get(field.name))
        if field.kind in WRITTEN_IN:
            hand.write(field, "" if value is None else str(value))
        elif value:
            hand.mark(field, Mark.CROSS)
        elif field.name in skipped and field.kind is Kind.NUMBER:
            hand.mark(field, Mark.STRUCK)
    hand.finish()
    return page


def right_sums(sheet: Sheet) -> dict[str, int]:
    """The score line as a careful player writes it."""
    sums = {box: abs(n) for box, n in sheet.sums.items() if n or "bonus" not in box}
    return sums | {"total": sheet.total}


def _skipped(sheet: Sheet) -> set[str]:
    if not isinstance(sheet, QwixxSheet):
        return set()
    last = {
        row: sheet.printed[row].index(n) for row, ns in sheet.crossed.items() for n in [*ns][-1:]
    }
    return {f"{row}:{place + 1}" for row, index in last.items() for place in range(index)}


def photograph(
    rng: Rng,
    material: Material,
    pages: Sequence[Page],
    size: tuple[int, int] = (1600, 1200),
    hardship: str | None = None,
) -> Image:
    """The pages side by side on a table, any way up, all within the frame."""
    scene = clutter.table(rng, material, size)
    columns = ceil(sqrt(len(pages)))
    room = np.array(size) / (columns, ceil(len(pages) / columns))
    for index, page in enumerate(pages):
        if hardship == "bent":
            camera.bend(rng, page, 0.45)
        quarter = pick(rng, (0, 0, 0, 1, 2, 3)) if len(pages) == 1 else pick(rng, (0, 2))
        angle = quarter * np.pi / 2 + rng.normal(0, 0.15)
        extent = np.abs(rotation(angle)) @ page.image.shape[1::-1]
        fill = rng.uniform(0.3, 0.4) if hardship == "far" else rng.uniform(0.7, 0.88)
        pitch = PITCH * (room / extent).min() * fill
        tilt = rng.uniform(0.6, 0.85) if hardship == "steep" else rng.uniform(0, 0.4)
        centre = (np.array([index % columns, index // columns]) + 0.5) * room
        camera.lay(page, camera.pose(rng, page, centre, pitch, angle, tilt), scene)
    return camera.develop(rng, scene, pitch, hardship)
