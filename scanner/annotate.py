"""Draws what was read onto a deskewed sheet, for the command's pictures."""

import cv2

from scanner.geometry.arrays import Image
from scanner.geometry.photo import Box
from scanner.read.seam.native import FONT, Colour, draw_label
from scanner.result import ScoredSheet
from scanner.rules import QwintoSheet
from scanner.rules.sheet import PENALTY_BOXES

READ = (20, 30, 70)


def annotated(
    flat: Image, boxes: dict[str, Box], sheet: ScoredSheet, colours: dict[str, Colour]
) -> Image:
    """Returns the flat with each reading by its box, and a caption. `colours` are by status."""
    band = colours["ok" if sheet.settled else sheet.status]
    image = cv2.copyMakeBorder(flat, 0, 40, 0, 0, cv2.BORDER_CONSTANT, value=band)
    # A call for another photo names every cell, and outlining them all would tell nothing.
    flags = [f for f in sheet.findings if f.severity != "note" and f.code != "retake"]
    flagged: dict[str, str] = {cell: f.severity for f in flags for cell in f.cells}
    values = {**sheet.marks.cells(), **sheet.written}
    for name, (x, y, width, height) in boxes.items():
        colour = colours.get(flagged.get(name, ""), READ)
        top_left = round(x - width / 2), round(y - height / 2)
        bottom_right = round(x + width / 2), round(y + height / 2)
        value = values.get(name)
        if value is None and name not in flagged:
            continue
        cv2.rectangle(image, top_left, bottom_right, colour, 3 if name in flagged else 1)
        in_grid = isinstance(sheet.marks, QwintoSheet) and name not in PENALTY_BOXES
        label = "" if value is None else str(value) if in_grid or name in sheet.written else "X"
        draw_label(image, label + "?" * (name in flagged), (x, top_left[1] - 3), colour, 0.45)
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
    draw_label(image, caption, (image.shape[1] / 2, len(image) - 20), band, size)
    return image
