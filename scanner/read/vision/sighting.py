"""Everything that vision can say about one sheet in a photo."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from scanner.geometry.arrays import Floats, Image, project, zooming
from scanner.geometry.layouts import WRITTEN_IN, Layout
from scanner.geometry.photo import Box

from .boxes import Boxes, Survey
from .classify import MarkReading, Texts, read_marks, read_numbers, recheck_penalties
from .curl import Warp, flattened, refitted
from .deskew import PITCH, TO_FLAT, deskew
from .lattice import Fit
from .unseen import penalties_are_unseen, unseen_cells
from .verify import Verdict, rule_out, verify
from .vocabulary import COVERED, around_grid

PRINT_MARGIN = 0.3  # in pitches, from the outermost boxes to a sheet's corners
CORE = 0.3  # of a box's size, either way from its centre: the part that must be in the photo
_FROM_FLAT = np.linalg.inv(TO_FLAT)
_CORE_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * CORE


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
    warp: Warp = np.asarray  # to apply before `to_photo`, if the paper was curled

    @property
    def fit(self) -> Fit:
        return Fit(self.layout, self.to_photo @ TO_FLAT)

    @property
    def rank(self) -> tuple[int, bool]:
        """Sorts the better of two readings first."""
        return self.verdict.value, self.fit.mirrored

    def outline(self, margin: float) -> Floats:
        """The four corners in the photo that lie so many pitches outside the cells and boxes."""
        return outline(self.boxes.all, self.to_photo, margin, self.warp)

    def in_photo(self, boxes: Mapping[str, Box]) -> Floats:
        """(boxes, 2): where the centres of these boxes of the flat lie in the photo."""
        return project(self.to_photo, self.warp(np.array(list(boxes.values()))[:, :2]))


def examine(image: Image, fit: Fit, zoom: float) -> Sighting:
    """Deskews and reads the sheet that `fit` proposes. `image` is the photo at `zoom`."""
    survey = _survey(image, fit, zoom)
    if better := refitted(survey):
        fit = Fit(better.layout, fit.to_photo @ _FROM_FLAT @ better.to_photo)
        survey = _survey(image, fit, zoom)
    survey, warp = flattened(survey)
    layout, to_photo = fit.layout, fit.to_photo @ _FROM_FLAT
    flat, to_image = survey.flat, zooming(zoom) @ to_photo

    marks: dict[str, MarkReading] = {}
    numbers: dict[str, Texts] = {}
    boxes = Boxes(survey.cells, survey.kinds, survey.strays, {}, False, {})
    verdict = rule_out(layout, survey.kinds, _in_frame(survey.cells, to_image, image))
    if not verdict:
        boxes = survey.boxes()
    cut = frozenset(compress(boxes.all, ~_in_frame(boxes.all, to_image, image)))
    if not verdict:
        written_in = {c.name: boxes.cells[c.name] for c in layout.cells if c.kind in WRITTEN_IN}
        crossed_in = {name: box for name, box in boxes.cells.items() if name not in written_in}
        around = _own_margins(survey) if crossed_in else []
        marks, margins = read_marks(flat, crossed_in | boxes.penalties, around)
        layout, verdict = verify(layout, boxes, marks, margins, cut)
        if penalties_are_unseen(flat, boxes, marks):
            boxes = replace(boxes, penalties_sure=False)
        if layout.sums != fit.layout.sums:
            boxes = replace(boxes, sums=survey.sums(layout))
        if verdict.readable:
            marks |= recheck_penalties(flat, marks, boxes.penalties, [*written_in.values()])
            numbers = read_numbers(flat, written_in | boxes.sums)
            numbers |= {name: {COVERED: 1.0} for name in unseen_cells(boxes, numbers)}

    # Paper edges vanish on a pale table, so the corners are those of the print.
    corners = outline(boxes.all, to_photo, PRINT_MARGIN, warp)
    grid = outline(boxes.cells, to_photo, 0, warp)
    return Sighting(
        layout, verdict, corners, grid, to_photo, flat, boxes, cut, marks, numbers, warp
    )


def outline(
    boxes: Mapping[str, Box], to_photo: Floats, margin: float, warp: Warp = np.asarray
) -> Floats:
    """The four corners in the photo of a rectangle round these boxes of a flat."""
    places = np.array(list(boxes.values()))  # (boxes, 4)
    centres = warp(places[:, :2])
    left, top = (centres - places[:, 2:] / 2).min(axis=0) - margin * PITCH
    right, bottom = (centres + places[:, 2:] / 2).max(axis=0) + margin * PITCH
    points = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    return project(to_photo, points).astype(np.float32)


def _survey(image: Image, fit: Fit, zoom: float) -> Survey:
    return Survey(deskew(image, zooming(zoom) @ fit.to_photo, fit.layout), fit.layout)


def _in_frame(boxes: Mapping[str, Box], to_image: Floats, image: Image) -> Floats:
    """(boxes,): whether each one's core is in the photo."""
    places = np.array(list(boxes.values()))
    cores = places[:, :2] + places[:, 2:] * _CORE_CORNERS[:, None]
    points = project(to_image, cores.reshape(-1, 2)).reshape(cores.shape)
    return np.asarray(((points >= 0) & (points <= image.shape[1::-1])).all(axis=(0, 2)))


def _own_margins(survey: Survey) -> list[Box]:
    """The places to search for another pad's print, but for those where another sheet lies."""
    margins = around_grid(survey.expected)
    return [box for box in margins if box.x + box.width / 2 < survey.paper_end[0] + PITCH / 2]
