"""Checks, without a model, that the cells which were read as empty look like each other.

A model takes what it has never seen for nothing. But print is the same all along a row, so
whatever sets one cell apart from its row was put there.
"""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from scanner.geometry.arrays import Floats, Image
from scanner.geometry.photo import Box
from scanner.read.seam import ops
from scanner.rules.cells import Cell

from .deskew import crop
from .vocabulary import around_mark

SIDE = 20  # pixels: coarse enough to average noise away. The cell is the middle two thirds.
DARKEST = 8  # added to each byte, as black has no hue but noise
SPOT = 10  # pixels: about the smallest mark, and more than a dot from counting
BARE = 0.15  # the share of a cell's middle that even the boldest numeral leaves bare
# What shows in the rest of a cell's surround is light or print: a shadow's edge may just clip it.
SURROUND = (0.94, 0.6)  # quantiles, for shade and for hue
FEWEST = 3  # cells that can show what a row looks like, or how heavily a player marks
# A cell stands out when its difference, in shade or in hue, is above each of these three.
LEAST = np.array([0.13, 0.045])  # in log brightness, and in shares of red, green and blue
OVER_NOISE = 4  # times that of the plainest quarter of the empty cells
OF_MARKS = 0.6  # times that of the player's marks: ghosts and ink from the back are fainter

_ROWS, _COLUMNS = np.abs(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)
_INSIDE = (np.maximum(_ROWS, _COLUMNS) < 5) & (np.hypot(_ROWS, _COLUMNS) < 5.6)
_AROUND = np.maximum(_ROWS, _COLUMNS) == 8.5


def standing_out(
    flat: Image, boxes: Mapping[str, Box], empty: Mapping[str, bool], printed: bool
) -> dict[str, float]:
    """Returns how far each empty cell stands out from its row, where over 1 is too far.

    `empty` names the cells to compare, and `printed` allows for a numeral in each.
    """
    rows = defaultdict(list)
    for name in empty:
        rows[Cell.parse(name).row].append(name)
    names, measured = [], []
    for row in rows.values():
        if (blank := np.array([empty[name] for name in row])).sum() >= FEWEST:
            crops = crop(flat, [around_mark(boxes[name]) for name in row], (SIDE, SIDE))
            names += row
            measured.append(_differences(crops, blank, printed))
    if not names:
        return {}
    differences, blank = np.vstack(measured), np.array([empty[name] for name in names])
    limits = np.maximum(LEAST, OVER_NOISE * _quantile(differences[blank], 0.25))
    if (~blank).sum() >= FEWEST:
        limits = np.maximum(limits, OF_MARKS * _quantile(differences[~blank], 0.5))
    excess = (differences / limits).max(axis=1).tolist()
    return {name: each for name, each in zip(names, excess, strict=True) if empty[name]}


def _differences(crops: Image, empty: Floats, printed: bool) -> Floats:
    """Measures a row's (n, SIDE, SIDE, 3) cells against its empty ones: (n, shade and hue)."""
    colours = crops.astype(np.float32) + DARKEST
    light = colours @ np.ones((3, 1), np.float32)
    measures = []
    for values, share in zip((np.log(light), colours / light), SURROUND, strict=True):
        inside, around = _beyond_the_print(values, empty, printed)
        # A shadow or a glare does not stop at the cell's edge.
        spot = np.sort(inside, axis=1)[:, -SPOT:].mean(axis=1)
        measures.append(np.maximum(spot - _quantile(around, share, axis=1), 0))
    return np.stack(measures, axis=1)


def _beyond_the_print(cells: Floats, empty: Floats, printed: bool) -> tuple[Floats, Floats]:
    """Returns what the print does not explain inside each cell, and how its surround differs.

    `cells` is (n, SIDE, SIDE, channels), and each result is (n, pixels).
    """
    around = cells[:, _AROUND]
    lighting = _quantile(around - _quantile(around[empty], 0.5), 0.5, axis=1)
    cells = cells - lighting[:, None, None]
    usual = _quantile(cells[empty], 0.5)
    # A box may be a pixel off, so each pixel may be like any of its neighbours.
    excess = _lengths(cells - np.clip(cells, -_dilated(-usual), _dilated(usual)))
    inside = excess[:, _INSIDE]
    if printed:
        inside = np.minimum(inside, _off_the_numerals(cells[:, _INSIDE], empty))
    return inside, _lengths((cells - usual)[:, _AROUND])


def _off_the_numerals(pixels: Floats, empty: Floats) -> Floats:
    """Returns how far (n, pixels, channels) values are from any blend of paper and numeral."""
    pixels = pixels - _quantile(_quantile(pixels[empty], 0.5, axis=1), 0.5)
    blank = pixels[empty]
    inked = np.argsort(_lengths(blank), axis=1)[:, -3]  # the very farthest may be specks
    ink = _quantile(blank[np.arange(len(blank)), inked], 0.5)
    blend = np.clip(pixels @ ink / (ink @ ink + 1e-9), -0.3, 1.3)
    blend -= np.maximum(_quantile(blend, BARE, axis=1), 0)[:, None]
    return _lengths(pixels - blend[..., None] * ink)


def _dilated(image: Floats) -> Floats:
    return np.dstack([ops.dilate(plane.copy()) for plane in image.transpose(2, 0, 1)])


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(vectors**2 @ np.ones(vectors.shape[-1], np.float32)))


def _quantile(values: Floats, share: float, axis: int = 0) -> Floats:
    return np.asarray(np.sort(values, axis).take(int(share * values.shape[axis]), axis))
