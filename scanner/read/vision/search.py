"""Finds every sheet in a photo, looking no closer and trying no longer than it must.

The budget is counted in tries, never in time, so that a photo always gives the same result. A try
examines one fit, and costs about half as much as scanning a photo of one sheet.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np

from scanner.geometry.arrays import Floats
from scanner.geometry.photo import Photo, halve, resized
from scanner.read.seam import ops

from .lattice import Fit, Grid, fit_grids
from .locate import GRID, HeatMaps, Peaks
from .overlap import PAPER, uncovered
from .pieces import CLEAR_HEAT, Piece, find_pieces, left_over
from .sighting import Sighting, examine
from .verify import FOUND_IN_FRAME, Verdict

# The search sizes, as the side of a square of the same area, in the order they are tried.
FIRST_LOOK, CLOSER, FARTHER, CLOSEST = 288, 704, 208, 1150
LONGEST_SIDE, MOST_ZOOM = 4096, 2  # of a search picture: in pixels, and beside the photo
# Pitches, in pixels.
SMALL_PITCH = 11.5  # cells that look this small may have smaller neighbours, unseen
EASY_PITCH = 19  # which a closer look aims for, when the first has shown the size
READABLE_PITCH = 40  # which the photo is decoded for, if it has the pixels
CELL_HEAT = 0.25  # of a peak that may be a cell
LEFT_OVER = 6  # so many unexplained cells may be another sheet
MOST_SHEETS = 12  # in one photo: beyond that, some may be missed
MOST_GRIDS = MOST_SHEETS + 4  # in one look
SAME_SHEET = 0.4  # a grid with this share of its cells on another is a reading of the same sheet
WELL_FITTED = 0.95  # with this share of its cells found, a grid gains nothing by a new fit
IN_FULL_VIEW = 0.85  # and with this share, it is no mere piece

MOST_TRIES = 4  # at one grid, in one look
FIRST_TRIES = 4  # for the whole photo, until a grid earns it more
# A grid with these shares of its cells and of its landmarks earns MOST_TRIES more.
CONVINCING_SUPPORT, CONVINCING_LANDMARKS = 0.6, 0.5
PLAIN_SUPPORT = 0.75  # without a landmark, a grid needs this share of its cells to be tried at all

Placed = TypeVar("Placed", Sighting, Piece)


@dataclass(frozen=True)
class Found:
    """What is in a photo, in reading order."""

    sheets: list[Sighting]  # all readable
    unread: list[Piece]


def search(photo: Photo) -> Found:
    """Finds the sheets, and the pieces of sheets that cannot be read."""
    searching = _Search(photo)
    searching.run()
    sheets, unread = searching.sheets(), searching.unread()
    return Found(_in_reading_order(sheets), _in_reading_order(unread))


def find_sheets(photo: Photo) -> list[Sighting]:
    """Finds the sheets that can be read, in reading order."""
    return search(photo).sheets


def find_grids(photo: Photo, zoom: float) -> list[Grid]:
    """Finds where sheets may lie, in one look at this zoom, and reads nothing."""
    return list(islice(fit_grids(_peaks(photo, zoom)), MOST_GRIDS))


def read_sheet(photo: Photo, grid: Grid, tries: int = MOST_TRIES) -> Sighting:
    """Reads the sheet at a known place, and gives the best of at most so many tries."""
    return min(islice(_readings(photo, grid, []), tries), key=_rank)


def _peaks(photo: Photo, zoom: float) -> Peaks:
    image = photo.at_least(zoom)
    small = resized(image, zoom * photo.width / image.shape[1])
    return HeatMaps(small, photo.width / small.shape[1]).peaks(GRID, CELL_HEAT)


def _readings(photo: Photo, grid: Grid, tried: list[Fit]) -> Iterator[Sighting]:
    """Examines one fit after another, until one is sure. Skips those in `tried`, and adds to it."""
    first: list[Sighting] = []

    def fits() -> Iterator[Fit]:
        yield grid.fit
        for failed in first[:1]:
            yield from _refits(failed)
        yield from grid.others()

    for fit in fits():
        if any(fit.repeats(each) for each in tried):
            continue
        tried.append(fit)
        image = photo.at_least(READABLE_PITCH / fit.pitch)
        first.append(examine(image, fit, image.shape[1] / photo.width))
        yield first[-1]
        if first[-1].verdict.sure:
            return


def _refits(failed: Sighting) -> Iterator[Fit]:
    """Fits the grid again on its own flat, which puts right one that is askew or a column out."""
    found = failed.boxes.found.mean()
    if found > FOUND_IN_FRAME and (found < WELL_FITTED or failed.boxes.strays):
        peaks = HeatMaps(halve(failed.flat), zoom=2).peaks(GRID, CELL_HEAT)
        for grid in islice(fit_grids(peaks), 1):
            yield Fit(grid.fit.layout, failed.to_photo @ grid.fit.to_photo)


def _rank(sighting: Sighting) -> tuple[int, bool]:
    return sighting.verdict.value, sighting.fit.mirrored


class _Search:
    def __init__(self, photo: Photo) -> None:
        self.photo = photo
        self.tries = FIRST_TRIES
        self.tried: list[Fit] = []
        self.sightings: list[Sighting] = []
        self.looks: dict[float, Peaks] = {}  # by zoom

    def run(self) -> None:
        photo = self.photo
        smallest = 0.0  # the least pitch at the first look, if that was too small to go on
        for side in (FIRST_LOOK, CLOSER, FARTHER, CLOSEST):
            zoom = side / np.sqrt(photo.width * photo.height)
            zoom = min(zoom, LONGEST_SIDE / max(photo.width, photo.height))
            if side == CLOSER and smallest:
                zoom = min(zoom, EASY_PITCH / smallest)
            if (side == FARTHER and self.any_read()) or (side > FIRST_LOOK and zoom > MOST_ZOOM):
                continue
            if side == CLOSEST and not self.has_tiny_cells():
                continue
            peaks = self.looks[zoom] = _peaks(photo, zoom)
            grids = list(islice(fit_grids(self.unclaimed(peaks)), MOST_GRIDS))
            too_small = zoom <= 1 and any(each.fit.pitch * zoom < SMALL_PITCH for each in grids)
            if too_small and side == FIRST_LOOK:
                smallest = min(each.fit.pitch for each in grids)
                continue
            self.tries = max(self.tries, 1)
            self.read_all(peaks, grids)
            enough = self.any_read() and not too_small
            if enough and (side != FIRST_LOOK or self.explains(peaks)):
                break

    def read_all(self, peaks: Peaks, grids: list[Grid]) -> None:
        """Reads the grids, the clearest first."""
        for _ in range(MOST_GRIDS):
            if not grids:
                return
            grid = max(grids, key=lambda each: each.support + each.landmarks)
            grids.remove(grid)
            count = len(self.sure())
            self.read(grid)
            if len(self.sure()) > count and not self.sure()[-1].fit.repeats(grid.fit):
                # The grid was misplaced, and may have held cells that its neighbours need.
                grids = list(islice(fit_grids(self.unclaimed(peaks)), MOST_GRIDS))

    def sure(self) -> list[Sighting]:
        return [each for each in self.sightings if each.verdict.sure]

    def unclaimed(self, peaks: Peaks) -> Peaks:
        for each in self.sure():
            peaks = peaks[~ops.inside(each.grid, peaks.points)]
        return peaks

    def read(self, grid: Grid) -> None:
        rivals = [each for each in self.sightings if _same_sheet(each, grid.fit.points)]
        if any(each.verdict.sure for each in rivals):
            return
        among_sheets = bool(self.sure())
        if not (among_sheets or grid.landmarks or grid.support >= PLAIN_SUPPORT):
            return
        if grid.support >= CONVINCING_SUPPORT and (
            among_sheets or grid.landmarks >= CONVINCING_LANDMARKS
        ):
            self.tries += 1 if rivals else MOST_TRIES
        most = min(self.tries, MOST_TRIES if among_sheets or grid.landmarks else 2)
        readings = list(islice(_readings(self.photo, grid, self.tried), most))
        self.tries -= len(readings)
        self.sightings += [each for each in readings if each.verdict is not Verdict.NO_SHEET]

    def any_read(self) -> bool:
        return any(each.verdict.readable for each in self.sightings)

    def explains(self, peaks: Peaks) -> bool:
        """Whether the sheets are all sure, with no cells left over to suggest another."""
        sheets = self.sheets()
        clear = peaks.points[peaks.strength > CLEAR_HEAT]
        explained = np.any([ops.inside(each.corners, clear) for each in sheets], axis=0)
        return (~explained).sum() < LEFT_OVER and all(each.verdict.sure for each in sheets)

    def has_tiny_cells(self) -> bool:
        zoom, peaks = max(self.looks.items(), key=lambda look: look[0])
        tiny = np.hypot(*peaks.along.T) * zoom < SMALL_PITCH
        return bool((tiny & (peaks.strength > CLEAR_HEAT)).sum() >= LEFT_OVER)

    def sheets(self) -> list[Sighting]:
        return uncovered([each for each in self.sightings if each.verdict.readable])

    def unread(self) -> list[Piece]:
        sheets = self.sheets()
        failed: list[Sighting] = []
        for each in sorted(self.sightings, key=_rank):
            if each.verdict.readable:
                continue
            cells = each.in_photo(each.boxes.cells)
            if any(ops.inside(other.corners, cells).any() for other in sheets + failed):
                continue
            near = any(ops.inside(sheet.outline(PAPER), cells).any() for sheet in sheets)
            if near and each.boxes.found.mean() < IN_FULL_VIEW:
                continue
            failed.append(each)
        unread = [Piece(each.verdict, each.corners) for each in failed]
        pitch = sheets[0].fit.pitch if sheets else 0
        zoom = (
            min(self.looks, key=lambda zoom: abs(np.log((zoom * pitch + 1e-9) / EASY_PITCH)))
            if sheets
            else next(iter(self.looks))
        )
        groups = left_over(
            self.looks[zoom],
            [each.outline(0.8) for each in sheets] + [each.outline(PAPER) for each in failed],
        )
        return unread + list(
            find_pieces(self.photo, groups if sheets or not failed else [], sheets)
        )


def _same_sheet(sighting: Sighting, cells: Floats) -> bool:
    return bool(ops.inside(sighting.grid, cells).mean() > SAME_SHEET)


def _in_reading_order(placed: list[Placed]) -> list[Placed]:
    """Row by row from the top left. A row is all the sheets whose middle is beside its first."""
    waiting = sorted(placed, key=lambda each: each.corners[:, 1].mean())
    ordered: list[Placed] = []
    while waiting:
        bottom = waiting[0].corners[:, 1].max()
        row = [each for each in waiting if each.corners[:, 1].mean() <= bottom]
        ordered += sorted(row, key=lambda each: each.corners[:, 0].mean())
        waiting = waiting[len(row) :]
    return ordered
