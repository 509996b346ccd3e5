"""Pins down every cell and box on a flat, wherever this edition prints them."""

from dataclasses import dataclass

import numpy as np

from scanner.geometry.arrays import Floats, Image, median, project
from scanner.geometry.layouts import Kind, Layout
from scanner.geometry.photo import Box, halve, resized
from scanner.rules.sheet import PENALTY_BOXES

from .deskew import PITCH, TO_FLAT
from .locate import GRID, HeatMaps, Peaks


@dataclass(frozen=True)
class Boxes:
    cells: dict[str, Box]
    kinds: Floats  # for each cell, the heat of each Kind at its peak: all 0 where it has none
    strays: int  # clear cells in or between the rows, where the layout has none
    penalties: dict[str, Box]  # all four, or none
    penalties_sure: bool
    sums: dict[str, Box]  # the score line, as far as it was found

    @property
    def all(self) -> dict[str, Box]:
        return self.cells | self.penalties | self.sums


def find_boxes(flat: Image, layout: Layout) -> Boxes:
    expected = project(TO_FLAT, layout.points)
    maps = HeatMaps(halve(flat), zoom=2)
    cells, kinds, strays = _grid(maps.peaks(GRID, 0.2), layout, expected)
    right, bottom = expected.max(axis=0)

    def outside_grid(maps: HeatMaps, kind: Kind, least: float) -> Peaks:
        peaks = maps.peaks(slice(kind, kind + 1), least)
        x, y = peaks.points.T
        return peaks[(y > bottom + PITCH / 2) | (x > right + PITCH / 2)]

    def penalties_in(maps: HeatMaps) -> tuple[dict[str, Box], bool]:
        return _penalty_boxes(outside_grid(maps, Kind.PENALTY, 0.12)[:12])

    penalties, sure = penalties_in(maps)
    if not sure and kinds.any(axis=1).mean() > 0.7:  # the peaks of small boxes run together
        again, sure = penalties_in(HeatMaps(resized(flat, 0.75), zoom=1 / 0.75))
        penalties = again if sure else penalties
    sums = _score_line(
        outside_grid(maps, Kind.SUM, 0.1), outside_grid(maps, Kind.TOTAL, 0.3), layout
    )
    return Boxes(cells, kinds, strays, penalties, sure, sums)


def _grid(peaks: Peaks, layout: Layout, expected: Floats) -> tuple[dict[str, Box], Floats, int]:
    points, kinds = expected.copy(), np.zeros((len(expected), len(Kind)))
    sizes = np.full_like(points, 0.85 * PITCH)
    strays = 0
    if len(peaks):
        distances = np.linalg.norm(expected[:, None] - peaks.points, axis=2) / PITCH
        found, nearest = distances.min(axis=1) < 0.47, distances.argmin(axis=1)
        points[found], kinds[found] = peaks.points[nearest[found]], peaks.kinds[nearest[found]]
        for kind in {cell.kind for cell in layout.cells}:
            alike = np.array([cell.kind is kind for cell in layout.cells])
            if (alike & found).any():
                sizes[alike] = median(peaks.sizes[nearest[alike & found]])
        apart = distances.min(axis=0)
        level = (peaks.points[:, 1] - expected[0, 1]) / PITCH
        among_rows = (level > -0.4) & (level < layout.heights[-1] + 0.4)
        strays = int((among_rows & (apart > 0.5) & (apart < 1.5) & (peaks.strength > 0.45)).sum())
    boxes = (Box(*values) for values in np.c_[points, sizes].tolist())
    return {cell.name: box for cell, box in zip(layout.cells, boxes, strict=True)}, kinds, strays


def _penalty_boxes(peaks: Peaks) -> tuple[dict[str, Box], bool]:
    """Four evenly spaced boxes, as one group: singly they have too many look-alikes."""
    first, second = np.nonzero(~np.eye(len(peaks), dtype=bool))
    start, span = peaks.points[first], peaks.points[second] - peaks.points[first]
    # Any two peaks, taken as any two of the four boxes, propose a group.
    places = np.arange(4)[:, None]
    pairs = [(a, b) for a in range(4) for b in range(a + 1, 4)]
    groups = np.vstack([start[:, None] + (places - a) / (b - a) * span[:, None] for a, b in pairs])
    steps = groups[:, 1] - groups[:, 0]
    length, sideways = steps.max(axis=1), np.abs(steps).min(axis=1)
    likely = (length > 0.35 * PITCH) & (length < 1.8 * PITCH) & (sideways < 0.3 * length)
    groups, length = groups[likely], length[likely]
    if not len(groups):
        return {}, False

    misses = np.linalg.norm(groups[:, :, None] - peaks.points, axis=3) / length[:, None, None]
    supports = peaks.strength * np.clip(1.15 - (misses / 0.33) ** 2, 0, 1)
    scores = supports.max(axis=2).sum(axis=1)
    best = scores.argmax()
    if scores[best] < 1.2:
        return {}, False
    support, nearest = supports[best].max(axis=1), supports[best].argmax(axis=1)
    points = np.where(
        support[:, None] > 0.2, (peaks.points[nearest] + groups[best]) / 2, groups[best]
    )
    size = np.average(peaks.sizes[nearest], axis=0, weights=support)
    rivals = np.abs(groups - groups[best]).max(axis=(1, 2)) > 0.6 * length[best]
    sure = support.min() > 0.15 and scores[best] - scores[rivals].max(initial=0) > 0.15
    boxes = (Box(*point, *size.tolist()) for point in points.tolist())
    return dict(zip(PENALTY_BOXES, boxes, strict=True)), bool(sure)


def _score_line(sums: Peaks, totals: Peaks, layout: Layout) -> dict[str, Box]:
    if not len(totals):
        return {}
    # A neighbouring sheet's line may be in the flat too, but farther from this grid.
    clear = totals[totals.strength > 0.7 * totals.strength[0]]
    total = clear[np.argsort(clear.points[:, 1])]
    last = Box(*total.points[0].tolist(), *total.sizes[0].tolist())
    names = ["total", *reversed(layout.sums)]
    for least in (0.3, 0.2, 0.1, 0.45):
        line = _leftwards(last, sums[sums.strength > least])
        if len(line) == len(names):
            return dict(zip(names, line, strict=True))
    return {"total": last}  # with a box too many or too few, there is no telling which is which


def _leftwards(last: Box, peaks: Peaks) -> list[Box]:
    line = [last]
    for index in np.argsort(-peaks.points[:, 0]):
        box = Box(*peaks.points[index].tolist(), *peaks.sizes[index].tolist())
        clear_of_last = line[-1].x - box.x > 0.35 * (box.width + line[-1].width)
        if clear_of_last and abs(box.y - line[-1].y) < 0.45 * PITCH:
            line.append(box)
    return line
