"""Tells the blank backs in a copier's stack from pages that are only pale."""

from collections.abc import Iterable

import cv2
import numpy as np

from scanner.geometry.arrays import Floats
from scanner.geometry.photo import Photo, resized

SIDE = 1000  # pixels, on the long side, at which a page is judged
MARGIN = 12  # this part of each side is left out: it has punched holes and the paper's edge
DIMMEST_PAPER = 150  # of 255. A darker page is a photo that failed, not a scan of nothing
WIDEST_PRINT = 41  # pixels. Anything broader is shading
# Darkness is the share of the paper's light that ink takes.
PRINT = 0.5  # nothing that shows through paper is this dark
WRITING = 0.25  # a fold or a scanner's streak is paler
TRACE = 0.04  # the grain of paper is paler
DUST = 3e-4  # the share of a blank page that may be darker than print or writing
DENSE = 0.25  # of a square as wide as the widest print: more than lines or specks cover
MOST_THROUGH = 0.6  # of the darkness of a front, on its back
LIKENESS = 0.5  # the least correlation between a back and the mirror image of its front
SKEWS = (0, -1, 1, -2, 2, -3, 3)  # degrees: a copier straightens each side by itself

_SQUARE = np.ones((WIDEST_PRINT, WIDEST_PRINT), np.uint8)


def is_blank(photo: Photo, neighbours: Iterable[Photo] = ()) -> bool:
    """Returns whether a page is bare paper, or has only what shows through from a neighbour."""
    darkness = _darkness(photo)
    if (darkness > PRINT).mean() >= DUST:
        return False
    if (darkness > WRITING).mean() < DUST and not _printed(darkness).any():
        return True
    return any(_shows_through(_darkness(front), darkness) for front in neighbours)


def _darkness(photo: Photo) -> Floats:
    """Returns the darkness of each pixel within the margins, from 0 for paper to 1."""
    image = photo.at_least(SIDE / max(photo.width, photo.height))
    red, green, blue = cv2.split(resized(image, SIDE / max(image.shape)))
    page = np.minimum(np.minimum(red, green), blue)  # so that yellow print counts
    down, across = (side // MARGIN for side in page.shape)
    page = page[down : -down or None, across : -across or None]
    paper = cv2.morphologyEx(cv2.blur(page, (3, 3)), cv2.MORPH_CLOSE, _SQUARE).astype(np.float32)
    return np.where(paper < DIMMEST_PAPER, 1, 1 - page / np.maximum(paper, 1))


def _printed(darkness: Floats, faintest: float = TRACE) -> Floats:
    """Returns a mask of the areas with print, however faint: lines and specks are left out."""
    traces = (cv2.blur(darkness, (3, 3)) > faintest).astype(np.float32)
    return cv2.dilate((cv2.blur(traces, _SQUARE.shape) > DENSE).astype(np.uint8), _SQUARE)


def _shows_through(front: Floats, back: Floats) -> bool:
    """Returns whether `back` is a paler mirror image of `front`.

    Sheets are nearly symmetric, so a second, pale sheet resembles that mirror image too. But it
    resembles the front itself even more.
    """
    darkest_front, darkest_back = (cv2.blur(each, _SQUARE.shape).max() for each in (front, back))
    if darkest_back > darkest_front * MOST_THROUGH or not _printed(back).any():
        return False
    front, back = _detail(front), _detail(back)
    mirrored = max(_likeness(each, back) for each in (front[:, ::-1], front[::-1]))
    if mirrored < LIKENESS:
        return False
    return mirrored > max(_likeness(each, back) for each in (front, front[::-1, ::-1]))


def _detail(darkness: Floats) -> Floats:
    """Returns a half-size copy of the print, with only detail of the size of a printed number."""
    fine, coarse = (cv2.GaussianBlur(darkness, (0, 0), sigma) for sigma in (3, 10))
    return np.asarray((fine - coarse) * _printed(darkness, TRACE / 2))[::2, ::2]


def _likeness(front: Floats, back: Floats) -> float:
    """Returns the best correlation of two pages, over all shifts and some skews."""
    height, width = back.shape
    room = np.pad(front, ((height // 2,), (width // 2,)))
    turns = (cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1) for skew in SKEWS)
    turned = (cv2.warpAffine(back, turn, (width, height)) for turn in turns)
    best = max(cv2.matchTemplate(room, each, cv2.TM_CCORR).max() for each in turned)
    return float(best / max(np.linalg.norm(front) * np.linalg.norm(back), 1e-9))
