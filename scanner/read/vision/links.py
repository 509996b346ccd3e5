"""Links peaks to their neighbours, into lattices.

Distances are in steps: a peak's own estimate of the way to its neighbours.
"""

from collections.abc import Iterable

import numpy as np

from scanner.geometry.layouts import Kind

from .locate import Peaks

FARTHEST_LINK = 2.7  # in the longer of the two steps: a link may jump Qwinto's gap
LINK_MISS = 0.33  # how far a neighbour may lie from a whole number of steps
STEP_MISS = 0.35  # and how much its own step may differ

# Each peak's neighbours: (index, columns away, rows away, -1 if its steps point backwards).
Links = list[list[tuple[int, int, int, int]]]
Lattice = dict[tuple[int, int], int]  # (column, row) to a peak's index


def link(peaks: Peaks) -> Links:
    """Finds each peak's neighbours: those a whole step away, whose own steps are like its."""
    (a, c), (b, d) = peaks.along.T, peaks.across.T
    area = np.maximum(a * d - b * c, 1e-6)
    x, y = (peaks.points.T[:, None] - peaks.points.T[:, :, None]).astype(np.float32)
    reach = FARTHEST_LINK * np.maximum(np.hypot(a, c), np.hypot(b, d))
    here, there = np.nonzero(x * x + y * y < reach[:, None] ** 2)
    # From here on, one row for each near pair. This is (pairs, 2, 2), from pixels to steps.
    to_steps = (np.array([[d, -b], [-c, a]]) / area).transpose(2, 0, 1)[here]
    away = (to_steps @ (peaks.points[there] - peaks.points[here])[..., None])[..., 0]
    their_along = (to_steps @ peaks.along[there, :, None])[..., 0]
    steps = away.clip(-9, 9).round().astype(int)
    qwinto = peaks.kinds[here, Kind.CIRCLE : Kind.PENALTY].sum(axis=1) > peaks.strength[here] / 2
    over_gap = qwinto & (steps[:, 1] == 0) & (np.abs(steps[:, 0]) == 2)
    linked = (
        ((np.abs(steps).sum(axis=1) == 1) | over_gap)
        & (np.abs(away - steps).max(axis=1) < LINK_MISS)
        & (np.abs(np.abs(their_along) - (1, 0)).max(axis=1) < STEP_MISS)
    )
    links: Links = [[] for _ in range(len(peaks))]
    table = np.column_stack([here, there, steps, np.sign(their_along[:, 0])]).astype(int)
    for peak, other, columns, rows, turned in table[linked].tolist():
        links[peak].append((other, columns, rows, turned))
    return links


def lattices(links: Links, among: Iterable[int]) -> list[Lattice]:
    """Groups these peaks by their links. The largest lattice comes first."""
    free, found = set(among), []
    for seed in sorted(free):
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
        found.append(lattice)
    return sorted(found, key=len, reverse=True)
