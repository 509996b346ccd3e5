"""Tells the blank backs in a copier's stack."""

import cv2
import numpy as np

from scanner.geometry.photo import Photo, resized

SIDE = 1000  # pixels, on the long side, at which a page is judged
MARGIN = 12  # this part of each side is left out: it has punched holes and the paper's edge
DIMMEST_PAPER = 150  # of 255. A darker page is a photo that failed, not a scan of nothing
WIDEST_PRINT = 41  # pixels. Anything broader is shading
# What shows through paper takes about a tenth of the light; the palest print takes over half.
FAINTEST_INK = 0.25
DUST = 3e-4  # the share of a blank page that may be darker than that


def is_blank(photo: Photo) -> bool:
    """Whether the page is bare paper, or has only what shows through from its other side."""
    image = photo.at_least(SIDE / max(photo.width, photo.height))
    red, green, blue = cv2.split(resized(image, SIDE / max(image.shape)))
    darkest = np.minimum(np.minimum(red, green), blue)  # so that yellow print counts
    down, across = (side // MARGIN for side in darkest.shape)
    page = darkest[down : -down or None, across : -across or None]
    paper = cv2.morphologyEx(page, cv2.MORPH_CLOSE, np.ones((WIDEST_PRINT, WIDEST_PRINT), np.uint8))
    inked = (page < paper * (1 - FAINTEST_INK)) | (paper < DIMMEST_PAPER)
    return bool(inked.mean() < DUST)
