"""Flattens curled and creased paper, which no homography can."""

from collections.abc import Callable

import numpy as np

from scanner.geometry.arrays import Floats, Image
from scanner.geometry.layouts import Layout
from scanner.read.seam import ops

from .boxes import Survey, own_heat
from .deskew import OUTSIDE, PITCH
from .lattice import linked_cells

BENT = 0.28 * PITCH  # cells this far out of line may have neighbours too far out to be found
FEWEST_BENT = 3
FOUND = 0.5  # the share of the cells that it takes to pin a spline down
ANCHORED = 0.25  # and the share of those that must be where the homography put them
ROUNDS = 2  # each finds cells a little farther out along the curl
MESH = 16  # pixels between the points at which the spline is worked out

Warp = Callable[[Floats], Floats]  # (n, 2) points in the flattened picture, to those in the flat


def flattened(flat: Image, layout: Layout) -> tuple[Survey, Warp]:
    """Surveys the flat, after moving its cells into line if they are far out of it."""
    survey = Survey(flat, layout)
    straight = survey.expected
    warp: Warp = np.asarray
    for _ in range(ROUNDS):
        seen = np.array(list(survey.cells.values()))[:, :2]
        astray = (np.linalg.norm(seen - straight, axis=1) > BENT) | ~survey.found
        if survey.found.mean() < FOUND or astray.sum() < FEWEST_BENT:
            break
        linked = linked_cells(survey.peaks, layout)
        places, seen = straight[list(linked)], survey.peaks.points[list(linked.values())]
        bent = np.linalg.norm(seen - places, axis=1) > BENT
        if len(linked) < FOUND * len(straight) or bent.sum() < FEWEST_BENT:
            break
        if (~bent).mean() < ANCHORED:
            break  # the lattice is another sheet's, or a row or column out
        if not (spline := ops.spline(places, warp(seen))):
            break
        again = Survey(_warped(flat, spline), layout)
        if _heat(again) < _heat(survey) - 1:
            break  # a wrong link has torn the sheet
        survey, warp = again, spline
    return survey, warp


def _heat(survey: Survey) -> float:
    """How well the cells are found, each as its own kind: at most 1 a cell."""
    return float(own_heat(survey.layout, survey.kinds).sum())


def _warped(flat: Image, warp: Warp) -> Image:
    height, width = flat.shape[:2]
    start = (MESH - 1) / 2
    mesh = np.mgrid[start:height:MESH, start:width:MESH][::-1].transpose(1, 2, 0)
    shift = ops.resize(warp(mesh.reshape(-1, 2)).reshape(mesh.shape) - mesh, (width, height))
    return ops.remap(flat, shift + np.mgrid[:height, :width][::-1].transpose(1, 2, 0), OUTSIDE)
