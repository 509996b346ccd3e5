"""Everything that vision can say about one sheet in a photo."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from scanner.geometry.arrays import Floats, Image, project, zooming
from scanner.geometry.layouts import WRITTEN_IN, Layout

from .boxes import Boxes, find_boxes
from .classify import MarkReading, Texts, read_marks, read_numbers
from .curl import flattened
from .deskew import PITCH, TO_FLAT, deskew
from .lattice import Fit
from .verify import Verdict, verify
from .vocabulary import around_grid

CORE = 0.3  # of a box's size, either way from its centre: the part that must be in the photo


@dataclass(frozen=True)
class Sighting:
    layout: Layout
    verdict: Verdict
    corners: Floats  # in the full-size photo, from the sheet's top left clockwise
    grid: Floats  # the same for the grid alone
    to_photo: Floats  # the homography from the flat
    flat: Image
    boxes: Boxes
    out_of_frame: frozenset[str]
    marks: dict[str, MarkReading]
    numbers: dict[str, Texts]


def examine(image: Image, fit: Fit, zoom: float) -> Sighting:
    """Deskews and reads the sheet that `fit` proposes. `image` is the photo at `zoom`."""
    to_photo = fit.to_photo @ np.linalg.inv(TO_FLAT)
    to_image = zooming(zoom) @ to_photo
    flat = deskew(image, zooming(zoom) @ fit.to_photo, fit.layout)
    flat, boxes = flattened(flat, fit.layout)

    places = np.array(list(boxes.all.values()))  # (boxes, 4)
    out_of_frame = np.zeros(len(places), bool)
    for corner in product((-CORE, CORE), repeat=2):
        points = project(to_image, places[:, :2] + places[:, 2:] * corner)
        out_of_frame |= ((points < 0) | (points > image.shape[1::-1])).any(axis=1)
    cut = frozenset(name for name, out in zip(boxes.all, out_of_frame, strict=True) if out)

    written_in = {c.name: boxes.cells[c.name] for c in fit.layout.cells if c.kind in WRITTEN_IN}
    crossed_in = {name: box for name, box in boxes.cells.items() if name not in written_in}
    around = around_grid(project(TO_FLAT, fit.layout.points)) if crossed_in else []
    marks, margins = read_marks(flat, crossed_in | boxes.penalties, around)
    layout, verdict = verify(fit.layout, boxes, marks, margins, cut)
    if layout.sums != fit.layout.sums:  # this variant has a longer score line
        boxes = replace(boxes, sums=find_boxes(flat, layout).sums)
    numbers = read_numbers(flat, written_in | boxes.sums) if verdict.readable else {}

    def outline(places: Floats, margin: float) -> Floats:
        left, top = (places[:, :2] - places[:, 2:] / 2).min(axis=0) - margin
        right, bottom = (places[:, :2] + places[:, 2:] / 2).max(axis=0) + margin
        points = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        return project(to_photo, points).astype(np.float32)

    # Paper edges vanish on a pale table, so the corners are those of the print.
    corners, grid = outline(places, 0.3 * PITCH), outline(places[: len(boxes.cells)], 0)
    return Sighting(layout, verdict, corners, grid, to_photo, flat, boxes, cut, marks, numbers)
