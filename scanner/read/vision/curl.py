"""Flattens curled and creased paper, which no homography can."""

from collections.abc import Callable

import numpy as np

from scanner.geometry.arrays import Floats, Image, project
from scanner.geometry.layouts import Layout
from scanner.geometry.photo import halve
from scanner.read.seam import ops

from .boxes import CELL_HEAT, Boxes, find_boxes
from .deskew import OUTSIDE, PITCH, TO_FLAT
from .lattice import linked_cells
from .locate import GRID, HeatMaps

BENT = 0.28 * PITCH  # cells this far out of line may have neighbours too far out to be found
FEWEST_BENT = 3
FOUND = 0.5  # the share of the cells that it takes to pin a spline down
ANCHORED = 0.25  # and the share of those that must be where the homography put them
ROUNDS = 2  # each finds cells a little farther out along the curl
MESH = 16  # pixels between the points at which the spline is worked out

Warp = Callable[[Floats], Floats]  # (n, 2) points in the flattened picture, to those in the flat


def flattened(flat: Image, layout: Layout) -> tuple[Image, Boxes]:
    """The flat, with its cells moved into line if they are far out of it, and its boxes."""
    straight = project(TO_FLAT, layout.points)
    picture, boxes = flat, find_boxes(flat, layout)
    warp: Warp = np.asarray
    for _ in range(ROUNDS):
        seen = np.array(list(boxes.cells.values()))[:, :2]
        astray = (np.linalg.norm(seen - straight, axis=1) > BENT) | ~boxes.found
        if boxes.found.mean() < FOUND or astray.sum() < FEWEST_BENT:
            break
        peaks = HeatMaps(halve(picture), zoom=2).peaks(GRID, CELL_HEAT)
        linked = linked_cells(peaks, layout)
        places, seen = straight[list(linked)], peaks.points[list(linked.values())]
        bent = np.linalg.norm(seen - places, axis=1) > BENT
        if len(linked) < FOUND * len(straight) or bent.sum() < FEWEST_BENT:
            break
        if (~bent).mean() < ANCHORED:
            break  # the lattice is another sheet's, or a row or column out
        if not (spline := ops.spline(places, warp(seen))):
            break
        flatter = _warped(flat, spline)
        again = find_boxes(flatter, layout)
        if _heat(again, layout) < _heat(boxes, layout) - 1:
            break  # a wrong link has torn the sheet
        picture, boxes, warp = flatter, again, spline
    return picture, boxes


def _heat(boxes: Boxes, layout: Layout) -> float:
    """How well the cells are found, each as its own kind: at most 1 a cell."""
    return float(boxes.kinds[range(len(layout.cells)), [cell.kind for cell in layout.cells]].sum())


def _warped(flat: Image, warp: Warp) -> Image:
    height, width = flat.shape[:2]
    start = (MESH - 1) / 2
    mesh = np.mgrid[start:height:MESH, start:width:MESH][::-1].transpose(1, 2, 0)
    shift = ops.resize(warp(mesh.reshape(-1, 2)).reshape(mesh.shape) - mesh, (width, height))
    return ops.remap(flat, shift + np.mgrid[:height, :width][::-1].transpose(1, 2, 0), OUTSIDE)
