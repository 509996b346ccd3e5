"""Pins down every cell and box on a flat, wherever this edition prints them.

Distances are in pitches, and heat runs from 0 to 1.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import dist

import numpy as np

from scanner.geometry.arrays import Floats, Image, median, project
from scanner.geometry.layouts import Kind, Layout
from scanner.geometry.photo import Box, halve, resized

from .deskew import PITCH, TO_FLAT
from .locate import GRID, HeatMaps, Peaks
from .penalties import Penalties, find_penalties

CELL_HEAT = 0.2  # low, since the layout already says where to look
REACH = 0.47  # a peak this near to a cell's usual place is that cell, and cannot be its neighbour
USUAL_SIZE = 0.85  # for a kind of cell of which none was found
MOSTLY = 0.7  # with this share of its cells found, a grid is worth more work
STRAY_HEAT = 0.45
STRAY_DISTANCE = (0.5, 1.5)  # from the nearest cell
GRID_MARGIN = (0.6, 0.4)  # round the cells' centres: a stray beyond it is another sheet's
# Cells this far right of the grid and below it, and so many of them, are another sheet's. Nearer
# below, the table of points can pass for cells.
FOREIGN, FEWEST_FOREIGN, FOREIGN_HALF = (0.8, 1.9), (2, 5), 0.3

PENALTY_HEAT = 0.12  # a marked box is faint; the group makes up for it
CLOSER = 0.75  # the zoom of a second search, as the peaks of small boxes run together at 0.5
SKIPPED_HEAT, ROOMY_STEP = 0.35, 1.7  # a peak between boxes so many of their widths apart is a box
# That search may move the group by a box, or nearer the grid, but not away to the pad beneath.
SAME_PLACE, NEARER = 1.2, 0.4
LOW_GROUP = 2.3  # below the grid: most editions' boxes are nearer, so these may be the pad's

TOTAL_HEAT = 0.3
RIVAL_TOTAL = 0.7  # of the strongest total's heat
SUM_HEATS = (0.3, 0.2, 0.1, 0.45)  # tried in turn, until the line has as many boxes as it should
SAME_LINE = 0.45
APART = 0.35  # of two boxes' summed widths: centres that are nearer belong to one box


@dataclass(frozen=True)
class Boxes:
    cells: dict[str, Box]
    kinds: Floats  # (cells, Kind): the heat at each cell's peak, all 0 where it has none
    strays: int  # clear cells in or between the rows, where the layout has none
    penalties: dict[str, Box]  # all four, or none
    penalties_sure: bool
    sums: dict[str, Box]  # the score line, as far as it was found

    @property
    def all(self) -> dict[str, Box]:
        return self.cells | self.penalties | self.sums

    @property
    def found(self) -> Floats:
        """(cells,): whether each has a peak."""
        return np.asarray(self.kinds.any(axis=1))


class Survey:
    """What the locator sees on a flat. It runs once, whatever is asked."""

    def __init__(self, flat: Image, layout: Layout) -> None:
        self.flat, self.layout = flat, layout
        self.expected = project(TO_FLAT, layout.points)  # (cells, 2), their usual centres
        self._maps = HeatMaps(halve(flat), zoom=2)
        self.peaks = self._maps.peaks(GRID, CELL_HEAT)
        self.cells, self.kinds, self.strays = _grid(self.peaks, layout, self.expected)
        self.found = self.kinds.any(axis=1)

    def boxes(self) -> Boxes:
        """Finds the penalty boxes and the score line, to go with the cells."""
        penalties = self._penalties(self._maps)
        top = min((box.y for box in penalties.boxes.values()), default=0)
        low = top > self.expected[:, 1].max() + LOW_GROUP * PITCH
        if (low or not penalties.sure) and self.found.mean() > MOSTLY:
            again = self._penalties(HeatMaps(resized(self.flat, CLOSER), zoom=1 / CLOSER))
            penalties = again if _is_better(again, penalties) else penalties
        return Boxes(self.cells, self.kinds, self.strays, *penalties, self.sums(self.layout))

    def sums(self, layout: Layout) -> dict[str, Box]:
        """Finds the score line, which is longer in some variants."""
        sums = self._outside_grid(self._maps, Kind.SUM, min(SUM_HEATS))
        return _score_line(sums, self._outside_grid(self._maps, Kind.TOTAL, TOTAL_HEAT), layout)

    @cached_property
    def paper_end(self) -> Floats:
        """The x and y at which another sheet's cells begin, to the right and below, or infinity."""
        clear = self.peaks.points[self.peaks.strength > STRAY_HEAT]
        # A pad that shows above the sheet, or to its left, says nothing of the other two edges.
        clear = clear[(clear > self.expected.min(axis=0) - PITCH / 2).all(axis=1)]
        corner = self.expected.max(axis=0)
        x, y = (clear - corner).T / PITCH
        beside, below = x[(x > FOREIGN[0]) & (y < 1)], y[(y > FOREIGN[1]) & (x < 1)]
        ends = [
            np.sort(cells)[fewest - 1] - FOREIGN_HALF if len(cells) >= fewest else np.inf
            for cells, fewest in zip((beside, below), FEWEST_FOREIGN, strict=True)
        ]
        return np.asarray(corner + np.multiply(ends, PITCH))

    def _penalties(self, maps: HeatMaps) -> Penalties:
        peaks = self._outside_grid(maps, Kind.PENALTY, PENALTY_HEAT)
        found = find_penalties(peaks, self.expected.max(axis=0))
        return found._replace(sure=found.sure and not _skips_a_box(found, peaks))

    def _outside_grid(self, maps: HeatMaps, kind: Kind, least: float) -> Peaks:
        peaks = maps.peaks(slice(kind, kind + 1), least)
        outside = (peaks.points > self.expected.max(axis=0) + PITCH / 2).any(axis=1)
        return peaks[outside & (peaks.points < self.paper_end).all(axis=1)]


def own_heat(layout: Layout, kinds: Floats) -> Floats:
    """(cells,): picks from `Boxes.kinds` each cell's heat as the kind that it should be."""
    return np.asarray(kinds[np.arange(len(kinds)), [cell.kind for cell in layout.cells]])


def _skips_a_box(group: Penalties, peaks: Peaks) -> bool:
    """Whether a box lies between two of the four, as when some of them are the pad's."""
    clear = peaks.points[peaks.strength > SKIPPED_HEAT]
    for one, other in pairwise(group.boxes.values()):
        side, middle = min(one.width, one.height), np.add(one[:2], other[:2]) / 2
        roomy = dist(one[:2], other[:2]) > ROOMY_STEP * side
        if roomy and (np.hypot(*(clear - middle).T) < side / 2).any():
            return True
    return False


def _is_better(again: Penalties, first: Penalties) -> bool:
    """Whether the closer search's group should replace the first one."""
    if not (again.boxes and first.boxes):
        return again.sure
    new, old = (np.array(list(each.boxes.values()))[:, :2] / PITCH for each in (again, first))
    axis = np.ptp(new, axis=0).argmin()  # across the group, and away from the grid
    if axis != np.ptp(old, axis=0).argmin():  # a pad's boxes run the same way as its sheet's
        return again.sure and not first.sure
    nearer = (old - new)[:, axis].mean() > NEARER
    return bool(nearer or (again.sure and np.hypot(*(new - old).T).max() < SAME_PLACE))


def _on_grid(points: Floats, expected: Floats) -> Floats:
    margin = np.multiply(GRID_MARGIN, PITCH)
    within = (points > expected.min(axis=0) - margin) & (points < expected.max(axis=0) + margin)
    return np.asarray(within.all(axis=1))


def _grid(peaks: Peaks, layout: Layout, expected: Floats) -> tuple[dict[str, Box], Floats, int]:
    """Matches peaks to the cells' usual centres, and gives the first three fields of Boxes."""
    points, kinds = expected.copy(), np.zeros((len(expected), len(Kind)))
    sizes = np.full_like(points, USUAL_SIZE * PITCH)
    strays = 0
    if len(peaks):
        # (cells, peaks)
        distances = np.linalg.norm(expected[:, None] - peaks.points, axis=2) / PITCH
        found, nearest = distances.min(axis=1) < REACH, distances.argmin(axis=1)
        points[found], kinds[found] = peaks.points[nearest[found]], peaks.kinds[nearest[found]]
        for kind in {cell.kind for cell in layout.cells}:
            alike = np.array([cell.kind is kind for cell in layout.cells])
            if (alike & found).any():
                sizes[alike] = median(peaks.sizes[nearest[alike & found]])
        apart, among_rows = distances.min(axis=0), _on_grid(peaks.points, expected)
        astray = (apart > STRAY_DISTANCE[0]) & (apart < STRAY_DISTANCE[1])
        strays = int((among_rows & astray & (peaks.strength > STRAY_HEAT)).sum())
    boxes = (Box(*values) for values in np.c_[points, sizes].tolist())
    return {cell.name: box for cell, box in zip(layout.cells, boxes, strict=True)}, kinds, strays


def _score_line(sums: Peaks, totals: Peaks, layout: Layout) -> dict[str, Box]:
    if not len(totals):
        return {}
    # A neighbouring sheet's line may be in the flat too, but farther from this grid.
    clear = totals[totals.strength > RIVAL_TOTAL * totals.strength[0]]
    total = clear[np.argsort(clear.points[:, 1])]
    last = Box(*total.points[0].tolist(), *total.sizes[0].tolist())
    names = ["total", *reversed(layout.sums)]
    for least in SUM_HEATS:
        line = _leftwards(last, sums[sums.strength > least])
        if len(line) == len(names):
            return dict(zip(names, line, strict=True))
    return {"total": last}  # with a box too many or too few, there is no telling which is which


def _leftwards(last: Box, peaks: Peaks) -> list[Box]:
    line = [last]
    for index in np.argsort(-peaks.points[:, 0]):
        box = Box(*peaks.points[index].tolist(), *peaks.sizes[index].tolist())
        clear_of_last = line[-1].x - box.x > APART * (box.width + line[-1].width)
        if clear_of_last and abs(box.y - line[-1].y) < SAME_LINE * PITCH:
            line.append(box)
    return line
