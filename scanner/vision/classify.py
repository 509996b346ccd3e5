"""Reads the contents of boxes with the mark model and the number model."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from . import runtime
from . import vocabulary as v
from .arrays import Floats, Image
from .deskew import Box, crop

# The outputs are divided by these, so that a confidence of 0.99 is wrong once in a hundred.
# `python -m benchmarks.accuracy calibration` measures them.
MARK_TEMPERATURE = 1.0
NUMBER_TEMPERATURE = 1.0
COLOURLESS = 0.015  # a sheet whose cells differ less than this in hue is black and white

# Everything that the number model may read. Each text's beginnings are texts too.
TEXTS = ("", v.ILLEGIBLE, "-", *map(str, range(-20, 1000)))
_LAST = np.array([v.SYMBOLS.index(text[-1]) + 1 if text else 0 for text in TEXTS])
_INDEX = {text: i for i, text in enumerate(TEXTS)}
_BEGINNING = np.array([_INDEX[text[:-1]] for text in TEXTS])
_NEW_SYMBOL = _LAST[_BEGINNING] != _LAST
_CELL_TEXTS = _INDEX["130"]  # only the total's box needs the longer ones

Texts = dict[str, float]  # each possible text's probability


@dataclass(frozen=True)
class MarkReading:
    """Probabilities, in the vocabulary's orders."""

    mark: Floats
    printed: Floats
    hue: Floats


def read_marks(flat: Image, boxes: Mapping[str, Box]) -> dict[str, MarkReading]:
    if not boxes:
        return {}
    crops = crop(flat, map(v.around_mark, boxes.values()), v.MARK_CROP)
    logits = runtime.run("marks", crops)
    colours = np.array([cv2.mean(each)[:3] for each in crops]) + 1
    if (colours / colours.sum(axis=1, keepdims=True)).std(axis=0).max() < COLOURLESS:
        logits[:, -v.HUES :] = 0  # the model would guess from the greys
    heads = np.split(logits / MARK_TEMPERATURE, np.cumsum([len(v.Mark), len(v.PRINTED)]), axis=1)
    return dict(zip(boxes, map(MarkReading, *map(runtime.softmax, heads)), strict=True))


def read_numbers(flat: Image, boxes: Mapping[str, Box]) -> dict[str, Texts]:
    readings = {}
    for size, count, names in (
        (v.NUMBER_CROP, _CELL_TEXTS, [name for name in boxes if name != "total"]),
        (v.TOTAL_CROP, len(TEXTS), [name for name in boxes if name == "total"]),
    ):
        if names:
            crops = crop(flat, (v.around_number(boxes[name], size) for name in names), size)
            chances = text_chances(runtime.softmax(runtime.run("numbers", crops)), count)
            chances = runtime.softmax(np.log(chances + 1e-30) / NUMBER_TEMPERATURE)
            for name, row in zip(names, chances, strict=True):
                readings[name] = {TEXTS[i]: float(row[i]) for i in np.flatnonzero(row > 1e-6)}
    return readings


def text_chances(columns: Floats, count: int = len(TEXTS)) -> Floats:
    """Each text's probability, from (n, columns, symbols): CTC's forward pass for all at once."""
    last, beginning, new = _LAST[:count], _BEGINNING[:count], _NEW_SYMBOL[:count, None]
    on_symbol, on_blank = np.zeros((2, count, len(columns)))
    on_blank[0] = 1
    for column in columns.transpose(1, 2, 0):
        arriving = on_blank[beginning] + on_symbol[beginning] * new
        on_blank = (on_blank + on_symbol) * column[0]
        on_symbol = (on_symbol + arriving) * column[last]
        on_symbol[0] = 0
    return np.asarray(on_blank + on_symbol).T
