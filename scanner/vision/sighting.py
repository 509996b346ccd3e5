"""Everything that vision can say about one sheet in a photo."""

from dataclasses import dataclass

import numpy as np

from scanner.geometry.arrays import Floats, Image, project, zooming
from scanner.geometry.layouts import WRITTEN_IN, Layout

from .boxes import Boxes, find_boxes
from .classify import MarkReading, Texts, read_marks, read_numbers
from .deskew import PITCH, TO_FLAT, deskew, unbend
from .lattice import Fit
from .verify import Verdict, verify

BENT = 0.33 * PITCH  # cells this far out of line may have neighbours too far out to be found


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
    boxes = find_boxes(flat, fit.layout)
    found = boxes.kinds.any(axis=1)
    straight = project(TO_FLAT, fit.layout.points)[found]
    seen = np.array(list(boxes.cells.values()))[found, :2]
    if found.mean() > 0.7 and (np.linalg.norm(seen - straight, axis=1) > BENT).sum() >= 4:
        flat = unbend(flat, straight, seen)
        boxes = find_boxes(flat, fit.layout)

    places = np.array(list(boxes.all.values()))
    out_of_frame = np.zeros(len(places), bool)
    for corner in ((-0.3, -0.3), (0.3, -0.3), (0.3, 0.3), (-0.3, 0.3)):
        points = project(to_image, places[:, :2] + places[:, 2:] * corner)
        out_of_frame |= ((points < 0) | (points > image.shape[1::-1])).any(axis=1)
    cut = frozenset(name for name, out in zip(boxes.all, out_of_frame, strict=True) if out)

    written_in = {c.name: boxes.cells[c.name] for c in fit.layout.cells if c.kind in WRITTEN_IN}
    crossed_in = {name: box for name, box in boxes.cells.items() if name not in written_in}
    marks = read_marks(flat, crossed_in | boxes.penalties)
    layout, verdict = verify(fit.layout, boxes, marks, cut)
    numbers = read_numbers(flat, written_in | boxes.sums) if verdict.readable else {}

    def outline(places: Floats, margin: float) -> Floats:
        left, top = (places[:, :2] - places[:, 2:] / 2).min(axis=0) - margin
        right, bottom = (places[:, :2] + places[:, 2:] / 2).max(axis=0) + margin
        points = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        return project(to_photo, points).astype(np.float32)

    # Paper edges vanish on a pale table, so the corners are those of the print.
    corners, grid = outline(places, 0.3 * PITCH), outline(places[: len(boxes.cells)], 0)
    return Sighting(layout, verdict, corners, grid, to_photo, flat, boxes, cut, marks, numbers)
