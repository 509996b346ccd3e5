"""Accounts for the cells that belong to no sheet which was read.

They are a piece of a sheet under something, a sliver of the blank pad, or no sheet's at all.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from scanner.geometry.arrays import Floats, Image, median, project, zooming
from scanner.geometry.layouts import Kind
from scanner.geometry.photo import Box, Photo
from scanner.read.seam import ops

from .boxes import USUAL_SIZE
from .classify import read_marks, read_numbers
from .deskew import OUTSIDE, PITCH
from .links import lattices, link
from .locate import Peaks
from .sighting import PRINT_MARGIN, Sighting, outline
from .verify import Verdict
from .vocabulary import COVERED, ILLEGIBLE, PRINTED, Mark

CLEAR_HEAT = 0.4  # of a peak that must be accounted for
FEWEST_CELLS = 3  # that make a piece
MOST_PIECES, MOST_CELLS = 6, 36  # that are read
ONE_PIECE = 2.6  # in pitches: lattices that come this near to each other are of one sheet
BENEATH = 2.6  # in pitches from a sheet's print: cells as near may be those of its pad
ROW_GAP = 1.3  # in pitches, on a piece's flat
READABLE_PITCH = 30  # pixels
SURE = 0.9  # the chance from which a numeral or ink is taken as seen
SHAPE_HEAT = 0.6  # of a circle or pentagon that is taken as seen


@dataclass(frozen=True)
class Piece:
    """A sheet, or a part of one, that cannot be read."""

    verdict: Verdict
    corners: Floats  # in the full-size photo


def left_over(peaks: Peaks, outlines: list[Floats]) -> list[Peaks]:
    """Groups the clear, linked peaks that lie within none of the outlines. The largest is first."""
    peaks = peaks[peaks.strength > CLEAR_HEAT]
    for corners in outlines:
        peaks = peaks[~ops.inside(corners, peaks.points)]
    if len(peaks) < FEWEST_CELLS:
        return []
    groups: list[list[int]] = []
    for lattice in lattices(link(peaks), range(len(peaks))):
        members = list(lattice.values())
        if host := next((each for each in groups if _adjoin(peaks[each], peaks[members])), None):
            host += members
        elif len(members) > 1:
            groups.append(members)
    return [peaks[sorted(each)] for each in groups if len(each) >= FEWEST_CELLS]


def find_pieces(photo: Photo, groups: list[Peaks], sheets: list[Sighting]) -> Iterator[Piece]:
    """Yields the groups that are a sheet's cells, unless they are blank and under another sheet."""
    mirrored = any(each.fit.mirrored for each in sheets)
    for group in groups[:MOST_PIECES]:
        to_photo = _frame(group, mirrored)
        points = project(np.linalg.inv(to_photo), group.points)
        side = USUAL_SIZE * PITCH
        boxes = {f"piece:{i}": Box(x, y, side, side) for i, (x, y) in enumerate(points.tolist())}
        flat = _flat(photo, to_photo, points)
        read = dict(list(boxes.items())[:MOST_CELLS])
        qwinto = group.kinds[:, Kind.CIRCLE : Kind.PENALTY].sum() > group.strength.sum() / 2
        cells, inked = _circles(flat, read, group) if qwinto else _numerals(flat, read)
        beneath = any(ops.inside(each.outline(BENEATH), group.points).any() for each in sheets)
        if cells.sum() >= FEWEST_CELLS and ((cells & inked).any() or not beneath):
            corners = outline(boxes, to_photo, PRINT_MARGIN)
            cut = ((corners < 0) | (corners > (photo.width, photo.height))).any()
            yield Piece(Verdict.CUT_OFF if cut else Verdict.UNCLEAR, corners)


def _adjoin(one: Peaks, other: Peaks) -> bool:
    """Whether two lattices lie close together, and their rows run the same way."""
    nearest = np.linalg.norm(one.points[:, None] - other.points, axis=2).min()
    along = _usual(one.along)
    pitch = np.hypot(*along)
    return bool(nearest < ONE_PIECE * pitch and abs(along @ _usual(other.along)) > 0.7 * pitch**2)


def _usual(steps: Floats) -> Floats:
    """The median of (n, 2) steps, which may point either way."""
    return median(steps * np.where(steps @ steps[0] < 0, -1, 1)[:, None])


def _frame(group: Peaks, mirrored: bool) -> Floats:
    """The homography to the photo from a flat that holds these peaks, one way up or the other."""
    axes = np.column_stack([_usual(group.along), _usual(group.across) / ROW_GAP]) / PITCH
    if (np.linalg.det(axes) < 0) != mirrored:
        axes[:, 1] *= -1
    start = (group.points @ np.linalg.pinv(axes).T).min(axis=0) - PITCH
    return np.vstack([np.column_stack([axes, axes @ start]), (0, 0, 1)])


def _flat(photo: Photo, to_photo: Floats, points: Floats) -> Image:
    pitch = np.hypot(*to_photo[:2, 0]) * PITCH
    image = photo.at_least(READABLE_PITCH / pitch)
    zoom = image.shape[1] / photo.width
    while pitch * zoom > 1.6 * PITCH:
        image, zoom = ops.halve(image), zoom / 2
    width, height = (points.max(axis=0) + PITCH).clip(max=20 * PITCH).astype(int).tolist()
    return ops.warp(image, zooming(zoom) @ to_photo, (width, height), OUTSIDE)


def _numerals(flat: Image, boxes: dict[str, Box]) -> tuple[Floats, Floats]:
    """Which boxes are cells of Qwixx, going by their print, and which have ink. Both (boxes,)."""
    height, width = flat.shape[:2]
    turned = {n: b._replace(x=width - 1 - b.x, y=height - 1 - b.y) for n, b in boxes.items()}
    best = np.zeros(len(boxes), bool), np.zeros(len(boxes), bool)
    for image, places in ((flat, boxes), (np.ascontiguousarray(flat[::-1, ::-1]), turned)):
        readings = read_marks(image, places, [])[0].values()
        printed = np.array([each.printed[1 : PRINTED.index("other")].max() for each in readings])
        bare = np.array([each.mark[Mark.EMPTY] + each.mark[Mark.HIDDEN] for each in readings])
        if (printed > SURE).sum() > best[0].sum():
            best = printed > SURE, 1 - bare > SURE
    return best


def _circles(flat: Image, boxes: dict[str, Box], group: Peaks) -> tuple[Floats, Floats]:
    """The same for Qwinto. A number is ink whichever way up it is."""
    shapes = group.kinds[: len(boxes), Kind.CIRCLE : Kind.PENALTY].sum(axis=1) > SHAPE_HEAT
    texts = read_numbers(flat, boxes).values()
    bare = np.array([sum(each.get(text, 0) for text in ("", "-", COVERED)) for each in texts])
    return shapes, 1 - bare > SURE
