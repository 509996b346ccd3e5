"""In a worker: draws the pictures of a result that has been stored, and perhaps corrected."""

import io
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image as Pillow

from scanner import overlay
from scanner.geometry.photo import Photo, resized
from scanner.read.vision.search import find_sheets
from scanner.read.vision.sighting import Sighting
from scanner.result import Corners, Result, ScoredSheet

SAME_PLACE = 0.08  # of its diagonal: how far a sheet's corners may be from where they were stored
MARGINS = 0.15, 0.3  # of the sheet's width and height, on each side
MARGINS_SIDE = 1100  # pixels


def illustrate(photo: Photo, result: Result, style: str, margins: bool) -> Result:
    """With `margins`, the result holds one sheet or problem, and its overview is a close-up.

    A sheet that is not where it was gets no picture: this may be another photo of the same name.
    """
    sightings = find_sheets(photo) if any(map(_was_read, result.sheets)) else []
    sheets = [_pictured(sheet, sightings, style) for sheet in result.sheets]
    result = replace(result, sheets=sheets)
    if any(_was_read(sheet) and not sheet.picture for sheet in sheets):
        return result
    places = [each.corners for each in sheets] + [each.corners for each in result.unread]
    if margins and places and places[0]:
        return replace(result, overview=_with_margins(photo, places[0]))
    if len(places) == 1 and sheets and sheets[0].picture:
        return result
    placed = replace(result, sheets=[sheet for sheet in sheets if sheet.corners])
    return replace(result, overview=overlay.overview(photo, placed))


def _was_read(sheet: ScoredSheet) -> bool:
    """As opposed to entered by hand."""
    return bool(sheet.corners) and sheet.own.get("original", True) is not None


def _pictured(sheet: ScoredSheet, sightings: list[Sighting], style: str) -> ScoredSheet:
    for each in sightings if _was_read(sheet) else ():
        stored = np.array(sheet.corners)
        distance = np.linalg.norm(each.corners - stored, axis=1).max()
        if each.verdict.readable and distance < SAME_PLACE * np.linalg.norm(stored[2] - stored[0]):
            return replace(sheet, picture=overlay.picture(each, sheet, style))
    return sheet


def _with_margins(photo: Photo, place: Corners) -> bytes:
    """The sheet upright, with the paper around it, where players write their names."""
    corners = np.array(place, np.float32)
    across, down = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)
    zoom = MARGINS_SIDE / (1 + 2 * MARGINS[0]) / max(across, down, 1)
    size, margins = np.array([across, down]) * zoom, np.array(MARGINS)
    upright = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) + margins) * size
    image = photo.at_least(zoom)
    image = resized(image, min(1, zoom * photo.width / image.shape[1]))
    matrix = cv2.getPerspectiveTransform(
        corners * np.float32(image.shape[1] / photo.width), upright.astype(np.float32)
    )
    shape = (size * (1 + 2 * margins)).round().astype(int).tolist()
    view = cv2.warpPerspective(image, matrix, shape, borderValue=(128, 128, 128))
    file = io.BytesIO()
    Pillow.fromarray(view).save(file, "JPEG", quality=80)
    return file.getvalue()
