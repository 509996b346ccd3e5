"""Pictures of what was read: each deskewed sheet, and the photo with its sheets numbered."""

import io

import cv2
import numpy as np
from PIL import Image as Pillow

from scanner import SIGNATURE
from scanner.geometry.arrays import Image
from scanner.geometry.photo import Box, Photo, resized
from scanner.read.vision.sighting import Sighting
from scanner.result import Picture, Result, ScoredSheet
from scanner.rules import QwintoSheet
from scanner.rules.sheet import PENALTY_BOXES

Colour = tuple[int, int, int]
COLOURS = {"ok": (0, 110, 60), "review": (200, 100, 0), "impossible": (200, 0, 40)}
READ, WHITE = (20, 30, 70), (255, 255, 255)
OVERVIEW_SIDE = 1400
FONT = cv2.FONT_HERSHEY_SIMPLEX


def picture(sighting: Sighting, sheet: ScoredSheet, style: str) -> Picture:
    flat, boxes = _brightened(sighting.flat), sighting.boxes.all
    height, width = flat.shape[:2]
    shares = {
        name: np.divide(box, (width, height, width, height)).round(4).tolist()
        for name, box in boxes.items()
    }
    return Picture(_jpeg(_annotated(flat, boxes, sheet) if style == "annotated" else flat), shares)


def overview(photo: Photo, result: Result) -> bytes:
    full = photo.at_least(0)
    image = resized(full, OVERVIEW_SIDE / max(full.shape)).copy()
    outlines = [(s.corners, f"{i}", COLOURS[s.status]) for i, s in enumerate(result.sheets, 1)]
    outlines += [(unread.corners, "not read", COLOURS["impossible"]) for unread in result.unread]
    for corners, label, colour in outlines:
        points = (np.array(corners) * image.shape[1] / photo.width).astype(np.int32)
        cv2.polylines(image, [points], True, colour, 3, cv2.LINE_AA)
        _tag(image, label, tuple(points.mean(axis=0)), colour, 1.8)
    return _jpeg(image)


def _annotated(flat: Image, boxes: dict[str, Box], sheet: ScoredSheet) -> Image:
    band = COLOURS["ok" if sheet.settled else sheet.status]
    image = cv2.copyMakeBorder(flat, 0, 40, 0, 0, cv2.BORDER_CONSTANT, value=band)
    # A call for another photo names every cell, and outlining them all would tell nothing.
    flags = [f for f in sheet.findings if f.severity != "note" and f.code != "retake"]
    flagged: dict[str, str] = {cell: f.severity for f in flags for cell in f.cells}
    values = {**sheet.marks.cells(), **sheet.written}
    for name, (x, y, width, height) in boxes.items():
        colour = COLOURS.get(flagged.get(name, ""), READ)
        top_left = round(x - width / 2), round(y - height / 2)
        bottom_right = round(x + width / 2), round(y + height / 2)
        value = values.get(name)
        if value is None and name not in flagged:
            continue
        cv2.rectangle(image, top_left, bottom_right, colour, 3 if name in flagged else 1)
        in_grid = isinstance(sheet.marks, QwintoSheet) and name not in PENALTY_BOXES
        label = "" if value is None else str(value) if in_grid or name in sheet.written else "X"
        _tag(image, label + "?" * (name in flagged), (x, top_left[1] - 3), colour, 0.45)
    marks = sheet.marks
    parts = [str(points) for box, points in marks.sums.items() if points and box != "extras"]
    parts += [f"{points} {extra}" for extra, points in marks.extras.items() if points]
    # OpenCV's font has only ASCII, so the caption is in codes and not in a language.
    game = marks.game.title() + f" {marks.variant}" * (marks.variant != "classic")
    sums = " + ".join(parts).replace("+ -", "- ") or "0"
    verdict: str = "accepted" if sheet.accepted else sheet.status
    verdict = f"ruled {sheet.ruling.total}" if sheet.ruling else verdict
    caption = f"{game}: {sums} = {marks.total} ({verdict})"
    size = min(0.7, 0.95 * image.shape[1] / cv2.getTextSize(caption, FONT, 1, 2)[0][0])
    _tag(image, caption, (image.shape[1] / 2, len(image) - 20), band, size)
    return image


def _tag(image: Image, text: str, centre: tuple[float, ...], colour: Colour, size: float) -> None:
    thickness, pad = 1 + round(size), round(size * 6)
    (width, height), _ = cv2.getTextSize(text, FONT, size, thickness)
    left, base = round(centre[0] - width / 2), round(centre[1] + height / 2)
    corners = (left - pad, base - height - pad // 2), (left + width + pad, base + pad)
    cv2.rectangle(image, *corners, colour, cv2.FILLED)
    cv2.putText(image, text, (left, base), FONT, size, WHITE, thickness, cv2.LINE_AA)


def _brightened(flat: Image) -> Image:
    """A dim photo is read as it is, but people need more light."""
    height, width = flat.shape[:2]
    white = np.percentile(flat[height // 5 : -height // 5 : 4, width // 5 : -width // 5 : 4], 97)
    return cv2.convertScaleAbs(flat, alpha=float(np.clip(240 / (white + 1), 1, 4)))


def _jpeg(image: Image) -> bytes:
    file = io.BytesIO()
    Pillow.fromarray(image).save(file, "JPEG", quality=80, comment=SIGNATURE)
    return file.getvalue()
