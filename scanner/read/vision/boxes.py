"""Pins down every cell and box on a flat, wherever this edition prints them.

Distances are in pitches, and heat runs from 0 to 1.
"""

from dataclasses import dataclass

import numpy as np

from scanner.geometry.arrays import Floats, Image, median, project
from scanner.geometry.layouts import Kind, Layout
from scanner.geometry.photo import Box, halve, resized
from scanner.rules.cells import PENALTY_BOXES

from .deskew import PITCH, TO_FLAT
from .locate import GRID, HeatMaps, Peaks

CELL_HEAT = 0.2  # low, since the layout already says where to look
REACH = 0.47  # a peak this near to a cell's usual place is that cell, and cannot be its neighbour
USUAL_SIZE = 0.85  # for a kind of cell of which none was found
MOSTLY = 0.7  # with this share of its cells found, a grid is worth more work
STRAY_HEAT = 0.45
STRAY_DISTANCE = (0.5, 1.5)  # from the nearest cell: any farther may belong to another sheet
ROW_HALF = 0.4  # how far a stray may lie above the first row, or below the last

PENALTY_HEAT, MOST_PENALTY_PEAKS = 0.12, 12  # a marked box is faint; the group makes up for it
CLOSER = 0.75  # the zoom of a second search, as the peaks of small boxes run together at 0.5
PENALTY_STEP = (0.35, 1.8)  # from one box to the next, in all editions seen
PENALTY_SLANT = 0.3  # a group runs along or down the sheet, to within this slope
PENALTY_MISS = 0.33  # in steps: a peak this far from a box hardly supports it
LEAST_GROUP = 1.2  # the four boxes' summed support, below which there is no group
SURE_SUPPORT = 0.15  # a sure group has this for each box, and leads any other group by it
SEEN_SUPPORT = 0.2  # with this, a box is moved halfway to its own peak
ANOTHER_GROUP = 0.6  # in steps: groups that differ by less are the same one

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


def find_boxes(flat: Image, layout: Layout) -> Boxes:
    expected = project(TO_FLAT, layout.points)
    maps = HeatMaps(halve(flat), zoom=2)
    cells, kinds, strays = _grid(maps.peaks(GRID, CELL_HEAT), layout, expected)
    right, bottom = expected.max(axis=0)

    def outside_grid(maps: HeatMaps, kind: Kind, least: float) -> Peaks:
        peaks = maps.peaks(slice(kind, kind + 1), least)
        x, y = peaks.points.T
        return peaks[(y > bottom + PITCH / 2) | (x > right + PITCH / 2)]

    def penalties_in(maps: HeatMaps) -> tuple[dict[str, Box], bool]:
        return _penalty_boxes(outside_grid(maps, Kind.PENALTY, PENALTY_HEAT)[:MOST_PENALTY_PEAKS])

    penalties, sure = penalties_in(maps)
    if not sure and kinds.any(axis=1).mean() > MOSTLY:
        again, sure = penalties_in(HeatMaps(resized(flat, CLOSER), zoom=1 / CLOSER))
        penalties = again if sure else penalties
    sums = outside_grid(maps, Kind.SUM, min(SUM_HEATS))
    line = _score_line(sums, outside_grid(maps, Kind.TOTAL, TOTAL_HEAT), layout)
    return Boxes(cells, kinds, strays, penalties, sure, line)


def _grid(peaks: Peaks, layout: Layout, expected: Floats) -> tuple[dict[str, Box], Floats, int]:
    """The first three fields of Boxes. `expected` is (cells, 2), their usual centres."""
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
        apart, level = distances.min(axis=0), (peaks.points[:, 1] - expected[0, 1]) / PITCH
        among_rows = (level > -ROW_HALF) & (level < layout.heights[-1] + ROW_HALF)
        astray = (apart > STRAY_DISTANCE[0]) & (apart < STRAY_DISTANCE[1])
        strays = int((among_rows & astray & (peaks.strength > STRAY_HEAT)).sum())
    boxes = (Box(*values) for values in np.c_[points, sizes].tolist())
    return {cell.name: box for cell, box in zip(layout.cells, boxes, strict=True)}, kinds, strays


def _penalty_boxes(peaks: Peaks) -> tuple[dict[str, Box], bool]:
    """Four evenly spaced boxes, as one group: singly they have too many look-alikes."""
    groups, step = _penalty_groups(peaks.points)
    if not len(groups):
        return {}, False
    # Both (groups, 4, peaks). A peak near its box gives all its heat, and one farther off less.
    misses = np.linalg.norm(groups[:, :, None] - peaks.points, axis=3) / step[:, None, None]
    supports = peaks.strength * np.clip(1.15 - (misses / PENALTY_MISS) ** 2, 0, 1)
    scores = supports.max(axis=2).sum(axis=1)
    best = scores.argmax()
    if scores[best] < LEAST_GROUP:
        return {}, False
    group, support, nearest = (
        groups[best],
        supports[best].max(axis=1),
        supports[best].argmax(axis=1),
    )
    points = np.where(support[:, None] > SEEN_SUPPORT, (peaks.points[nearest] + group) / 2, group)
    size = np.average(peaks.sizes[nearest], axis=0, weights=support)
    rivals = np.abs(groups - group).max(axis=(1, 2)) > ANOTHER_GROUP * step[best]
    sure = min(support.min(), scores[best] - scores[rivals].max(initial=0)) > SURE_SUPPORT
    boxes = (Box(*point, *size.tolist()) for point in points.tolist())
    return dict(zip(PENALTY_BOXES, boxes, strict=True)), bool(sure)


def _penalty_groups(points: Floats) -> tuple[Floats, Floats]:
    """Any two of (n, 2) points, taken as any two of the four boxes, propose a group.

    Gives the likely groups' centres, (groups, 4, 2), and their steps in pixels, (groups,).
    """
    first, second = np.nonzero(~np.eye(len(points), dtype=bool))
    start, span = points[first], points[second] - points[first]
    places = np.arange(4)[:, None]
    pairs = [(a, b) for a in range(4) for b in range(a + 1, 4)]
    groups = np.vstack([start[:, None] + (places - a) / (b - a) * span[:, None] for a, b in pairs])
    steps = groups[:, 1] - groups[:, 0]
    length, sideways = steps.max(axis=1), np.abs(steps).min(axis=1)
    spaced = (length > PENALTY_STEP[0] * PITCH) & (length < PENALTY_STEP[1] * PITCH)
    likely = spaced & (sideways < PENALTY_SLANT * length)
    return groups[likely], length[likely]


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
