"""Finds every sheet in a photo, looking no closer than it must."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from scanner.geometry.arrays import Floats, project
from scanner.geometry.photo import Photo, halve, resized
from scanner.read.seam import ops

from .lattice import Fit, fit_grids
from .locate import GRID, HeatMaps, Peaks
from .sighting import Sighting, examine
from .verify import Verdict

# The search sizes, as the side of a square of the same area, in the order they are tried.
FIRST_LOOK, CLOSER, FARTHER, CLOSEST = 288, 704, 208, 1150
LONGEST_SIDE, MOST_ZOOM = 4096, 2  # of a search picture: in pixels, and beside the photo
# Pitches, in pixels.
SMALL_PITCH = 11.5  # cells that look this small may have smaller neighbours, unseen
EASY_PITCH = 19  # which a closer look aims for, when the first has shown the size
READABLE_PITCH = 40  # which the photo is decoded for, if it has the pixels
CELL_HEAT, CLEAR_HEAT = 0.25, 0.4  # of a peak that may be a cell, and of one that must be explained
LEFT_OVER = 6  # so many unexplained cells may be another sheet
SAME_SHEET = 0.1  # grids that share this much of the smaller one's area
MOST_SHEETS = 12  # in one photo: beyond that, some may be missed
MOST_GRIDS = MOST_SHEETS + 4


def find_sheets(photo: Photo) -> list[Sighting]:
    """The sheets, readable or not, in reading order."""
    sightings = _search(photo)
    if not _sure(sightings):  # front cameras save mirror images
        mirror = Photo(photo.width, photo.height, lambda zoom: ops.mirror(photo.at_least(zoom)))
        mirrored = _search(mirror)
        if _sure(mirrored) or (_any_read(mirrored) and not _any_read(sightings)):
            sightings = [_mirrored_back(each, photo.width) for each in mirrored]
    return _in_reading_order(sightings)


def _mirrored_back(sighting: Sighting, width: int) -> Sighting:
    flip = np.array([[-1, 0, width - 1], [0, 1, 0], [0, 0, 1]], np.float32)
    corners, grid = project(flip, sighting.corners), project(flip, sighting.grid)
    return replace(sighting, corners=corners, grid=grid, to_photo=flip @ sighting.to_photo)


def _search(photo: Photo) -> list[Sighting]:
    sightings: list[Sighting] = []
    smallest = 0.0  # the least pitch at the first look, if that was too small to go on
    for side in (FIRST_LOOK, CLOSER, FARTHER, CLOSEST):
        zoom = side / np.sqrt(photo.width * photo.height)
        zoom = min(zoom, LONGEST_SIDE / max(photo.width, photo.height))
        if side == CLOSER and smallest:
            zoom = min(zoom, EASY_PITCH / smallest)
        if (side == FARTHER and _any_read(sightings)) or (side > FIRST_LOOK and zoom > MOST_ZOOM):
            continue
        image = photo.at_least(zoom)
        small = resized(image, zoom * photo.width / image.shape[1])
        peaks = HeatMaps(small, photo.width / small.shape[1]).peaks(GRID, CELL_HEAT)
        grids = list(islice(fit_grids(peaks), MOST_GRIDS))
        too_small = zoom <= 1 and any(fit.pitch * zoom < SMALL_PITCH for fit, _ in grids)
        if too_small and side == FIRST_LOOK:
            smallest = min(fit.pitch for fit, _ in grids)
            continue
        for fit, fallbacks in grids:
            sightings = _with_sheet(sightings, photo, fit, fallbacks)
        enough = _any_read(sightings) and not too_small
        if enough and (side != FIRST_LOOK or _explain(sightings, peaks)):
            break
    return sightings


def _sure(sightings: list[Sighting]) -> bool:
    return any(each.verdict.sure for each in sightings)


def _any_read(sightings: list[Sighting]) -> bool:
    return any(each.verdict.readable for each in sightings)


def _explain(sightings: list[Sighting], peaks: Peaks) -> bool:
    """Whether these are all sure sheets, with no cells left over to suggest another."""
    clear = peaks.points[peaks.strength > CLEAR_HEAT]
    left_over = ~np.any([ops.inside(each.corners, clear) for each in sightings], axis=0)
    return left_over.sum() < LEFT_OVER and all(each.verdict.sure for each in sightings)


def _with_sheet(
    sightings: list[Sighting], photo: Photo, fit: Fit, fallbacks: Iterator[Fit]
) -> list[Sighting]:
    """Adds the best reading of this grid, unless the sheet there has been read better already."""
    place = ops.hull(project(fit.to_photo, fit.layout.points))
    rivals = [each for each in sightings if _overlap(each.grid, place)]
    others = [each for each in sightings if not _overlap(each.grid, place)]
    if sum(each.verdict.readable for each in rivals) > 1:
        return sightings  # a lattice across two sheets

    def attempts() -> Iterator[Fit]:
        yield fit
        yield from _refits(rivals[-1])
        yield from fallbacks

    waiting = attempts()
    while not _sure(rivals) and (tried := next(waiting, None)):
        image = photo.at_least(READABLE_PITCH / tried.pitch)
        rivals.append(examine(image, tried, image.shape[1] / photo.width))
    best = min(rivals, key=lambda each: each.verdict.value)
    return others if best.verdict is Verdict.NO_SHEET else [*others, best]


def _refits(failed: Sighting) -> Iterator[Fit]:
    """A grid fitted askew, or a column out, is easily put right on its own flat."""
    if failed.verdict is not Verdict.NO_SHEET:
        peaks = HeatMaps(halve(failed.flat), zoom=2).peaks(GRID, CELL_HEAT)
        for fit, _ in islice(fit_grids(peaks), 1):
            yield Fit(fit.layout, failed.to_photo @ fit.to_photo)


def _overlap(one: Floats, other: Floats) -> bool:
    """Takes the corners of two convex outlines."""
    return ops.shared_area(one, other) > SAME_SHEET * min(ops.area(one), ops.area(other))


def _in_reading_order(sightings: list[Sighting]) -> list[Sighting]:
    """Row by row from the top left. A row is all the sheets whose middle is beside its first."""
    waiting = sorted(sightings, key=lambda each: each.corners[:, 1].mean())
    ordered: list[Sighting] = []
    while waiting:
        bottom = waiting[0].corners[:, 1].max()
        row = [each for each in waiting if each.corners[:, 1].mean() <= bottom]
        ordered += sorted(row, key=lambda each: each.corners[:, 0].mean())
        waiting = waiting[len(row) :]
    return ordered
