"""Links peaks into lattices, and fits a layout to each.

Distances are in steps: a peak's own estimate of the way to its neighbours.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import starmap

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scanner.geometry.arrays import Floats, median, project
from scanner.geometry.layouts import LAYOUTS, Kind, Layout
from scanner.read.seam import ops

from .deskew import pitch_in_photo
from .locate import GRID, Peaks

FEWEST_CELLS = 10  # that make a grid
FEWEST_IN_ROW = 3  # in each of two rows, or the homography is not pinned down
FARTHEST_LINK = (2.4, 1.4)  # along and across: a link may jump Qwinto's gap
LINK_MISS = 0.33  # how far a neighbour may lie from a whole number of steps
STEP_MISS = 0.35  # and how much its own step may differ
NO_CELL, CELL_COST = -1.0, 0.1  # the worth of a peak where a layout has none, and of any peak less
USUAL_WIDTH = 13  # columns; a classic grid fits into a wider layout, so that needs a wider lattice
MOST_PLACINGS, RIVAL_PLACING = 4, 0.75  # those tried, and their least share of the best one's score
OUTLIER = 0.3  # for RANSAC
REACH = 0.42  # once there is a homography, a peak this near to a cell is that cell
MARGIN = 0.6  # round a grid's centres, within which its peaks lie
DEEPEST = 3  # times as far from the camera as the nearest corner
# How well a peak of each kind (columns) stands for a cell of each kind (rows).
_LIKENESS = np.array(
    [
        [1.0, 0.2, 0.4, 0.0, 0.0],
        [0.2, 2.0, 0.2, 0.1, 0.1],
        [0.4, 0.2, 1.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 1.0, 0.6],
        [0.0, 0.0, 0.0, 0.6, 1.4],
    ]
)

Lattice = dict[tuple[int, int], int]  # (column, row) to a peak's index


@dataclass(frozen=True)
class Fit:
    """A layout laid over the photo. Which of the variants that share its grid is not yet known."""

    layout: Layout
    to_photo: Floats  # the 3 x 3 homography from the layout's points

    @property
    def pitch(self) -> float:
        return pitch_in_photo(self.to_photo, self.layout)

    def contains(self, points: Floats) -> Floats:
        """Which of the (n, 2) points lie on the grid."""
        on_sheet = project(np.linalg.inv(self.to_photo), points)
        end = self.layout.points.max(axis=0) + MARGIN
        return np.asarray(((on_sheet > -MARGIN) & (on_sheet < end)).all(axis=1))


def fit_grids(peaks: Peaks) -> Iterator[tuple[Fit, Iterator[Fit]]]:
    """For each grid among the peaks, the best way to read it, and the others to try if it fails."""
    while len(peaks) >= FEWEST_CELLS:
        lattice = max(_lattices(peaks), key=len)
        if len(lattice) < FEWEST_CELLS:
            return
        spent = np.isin(np.arange(len(peaks)), list(lattice.values()))
        fits = filter(None, starmap(partial(_fit, peaks), _matches(peaks, lattice)))
        if best := next(fits, None):
            yield best, fits
            # A lattice can run on into the next sheet, so what lies off this grid is linked anew.
            on_grid = best.contains(peaks.points)
            spent = on_grid if on_grid.any() else spent
        peaks = peaks[~spent]


def linked_cells(peaks: Peaks, layout: Layout) -> dict[int, int]:
    """From the layout's cells to peaks, going by the links alone, which can follow a curve."""
    lattice = max(_lattices(peaks), key=len, default={})
    matches = _matches(peaks, lattice) if lattice else []
    return next((cells for each, cells in matches if each.grid == layout.grid), {})


def _lattices(peaks: Peaks) -> Iterator[Lattice]:
    links = _links(peaks)
    free = set(range(len(peaks)))
    for seed in range(len(peaks)):
        if seed not in free:
            continue
        free.remove(seed)
        lattice, queue = {(0, 0): seed}, [(seed, 0, 0, 1)]
        for peak, column, row, facing in queue:
            for other, columns, rows, turned in links[peak]:
                place = column + facing * columns, row + facing * rows
                if other in free and place not in lattice:
                    free.remove(other)
                    lattice[place] = other
                    queue.append((other, *place, facing * turned))
        yield lattice


def _links(peaks: Peaks) -> list[list[tuple[int, int, int, int]]]:
    """Each peak's neighbours: (index, columns away, rows away, -1 if its steps point backwards)."""
    # (peaks, 2, 2), from pixels to each peak's steps; and (peaks, peaks, 2), in those steps.
    inverse = np.linalg.pinv(np.stack([peaks.along, peaks.across], axis=2))
    away = (peaks.points[None] - peaks.points[:, None]) @ inverse.transpose(0, 2, 1)
    here, there = np.nonzero(
        (np.abs(away[..., 0]) < FARTHEST_LINK[0]) & (np.abs(away[..., 1]) < FARTHEST_LINK[1])
    )
    away = away[here, there]  # from here on, one row for each near pair
    steps = away.round().astype(int)
    their_along = (inverse[here] @ peaks.along[there, :, None])[..., 0]
    qwinto = peaks.kinds[here, Kind.CIRCLE : Kind.PENALTY].sum(axis=1) > peaks.strength[here] / 2
    over_gap = qwinto & (steps[:, 1] == 0) & (np.abs(steps[:, 0]) == 2)
    linked = (
        ((np.abs(steps).sum(axis=1) == 1) | over_gap)
        & (np.abs(away - steps).max(axis=1) < LINK_MISS)
        & (np.abs(np.abs(their_along) - (1, 0)).max(axis=1) < STEP_MISS)
    )
    links: list[list[tuple[int, int, int, int]]] = [[] for _ in range(len(peaks))]
    table = np.c_[here, there, steps, np.sign(their_along[:, 0])].astype(int)
    for peak, other, columns, rows, turned in table[linked].tolist():
        links[peak].append((other, columns, rows, turned))
    return links


def _matches(peaks: Peaks, lattice: Lattice) -> list[tuple[Layout, dict[int, int]]]:
    """The best placings of any layout, either way up, each as a map from cell to peak."""
    placings = []
    indexes = list(lattice.values())
    width = 1 + np.ptp([column for column, _ in lattice])
    for layout, template in _templates():
        if width <= USUAL_WIDTH < template.shape[1]:
            continue
        reach = np.array(template.shape[1::-1]) - 1
        for facing in (1, -1):
            places = np.array(list(lattice)) * facing  # (peaks, 2): column and row
            places += reach - places.min(axis=0)
            # (rows, columns, Kind), padded so that the template can slide over all of it
            heat = np.zeros((*(places.max(axis=0) + reach + 1)[::-1], GRID.stop))
            heat[places[:, 1], places[:, 0]] = peaks.kinds[indexes, GRID]
            windows = sliding_window_view(heat, template.shape)[:, :, 0]
            scores = np.einsum("yxrck,rck->yx", windows, template)
            top, left = divmod(int(scores.argmax()), scores.shape[1])
            placings.append((scores.max(), layout, places - (left, top)))
    placings.sort(key=lambda placing: -placing[0])
    matches = []
    for score, layout, places in placings[:MOST_PLACINGS]:
        if score >= RIVAL_PLACING * placings[0][0]:
            peak_at = dict(zip(map(tuple, places.tolist()), indexes, strict=True))
            cells = {i: (cell.column, cell.row) for i, cell in enumerate(layout.cells)}
            matches.append((layout, {i: peak_at[at] for i, at in cells.items() if at in peak_at}))
    return matches


@cache
def _templates() -> list[tuple[Layout, Floats]]:
    """Each distinct grid, as (rows, columns, Kind): what a peak is worth in each place."""
    templates = {}
    for layout in reversed(LAYOUTS):
        columns = max(cell.column for cell in layout.cells) + 1
        template = np.full((len(layout.heights), columns, GRID.stop), NO_CELL)
        for cell in layout.cells:
            template[cell.row, cell.column] = _LIKENESS[cell.kind]
        templates[layout.grid] = layout, template - CELL_COST
    return sorted(templates.values(), key=lambda each: each[1].shape[1])  # ties go to the narrower


def _fit(peaks: Peaks, layout: Layout, matched: dict[int, int]) -> Fit | None:
    """A wrong link shifts part of a lattice, so the links only propose: the homography decides."""
    tolerance = OUTLIER * float(median(np.hypot(*peaks.along[list(matched.values()) or [0]].T)))
    for outlier in (tolerance, None, None):
        rows = np.bincount([layout.cells[cell].row for cell in matched], minlength=2)
        if len(matched) < FEWEST_CELLS or np.sort(rows)[-2] < FEWEST_IN_ROW:
            return None
        seen = peaks.points[list(matched.values())]
        to_photo = ops.homography(layout.points[list(matched)], seen, outlier)
        if to_photo is None or not _is_a_view(to_photo, layout):
            return None
        on_sheet = project(np.linalg.inv(to_photo), peaks.points)
        # (cells, peaks)
        distances = np.linalg.norm(layout.points[:, None] - on_sheet, axis=2)
        near = np.flatnonzero(distances.min(axis=1) < REACH).tolist()
        before, matched = matched, dict(zip(near, distances[near].argmin(axis=1), strict=True))
        if matched == before:
            break
    return Fit(layout, to_photo)


def _is_a_view(to_photo: Floats, layout: Layout) -> bool:
    """Whether a camera could see the sheet so: from the front, and with no end near the horizon."""
    right, bottom = layout.points.max(axis=0)
    depths = np.array([(0, 0, 1), (right, 0, 1), (0, bottom, 1), (right, bottom, 1)]) @ to_photo[2]
    return bool(np.linalg.det(to_photo) > 0 and depths.min() > depths.max() / DEEPEST)
