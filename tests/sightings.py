"""Interprets made-up probabilities, in place of what the models would see."""

import numpy as np

from scanner import Options
from scanner.geometry.layouts import layout_of
from scanner.read.interpret.reading import interpret
from scanner.read.vision.boxes import Boxes
from scanner.read.vision.classify import MarkReading
from scanner.read.vision.sighting import Sighting
from scanner.read.vision.verify import Verdict
from scanner.read.vision.vocabulary import Decor, Mark


def read(sheet, seen=None, sums=None, penalties_sure=True, framed=(), unlike=None):
    """Reads a sheet that is seen perfectly, but for the chances in `seen`."""
    layout, marks, numbers = layout_of(sheet.game, sheet.variant), {}, dict(sums or {})
    for name, value in sheet.cells().items():
        chances = (seen or {}).get(name)
        if sheet.game == "qwinto" and not name.startswith("penalty"):
            numbers[name] = chances or {"" if value is None else str(value): 1.0}
        else:
            chances = chances or {Mark.CROSS if value else Mark.EMPTY: 1.0}
            decor = np.eye(len(Decor))[Decor.FRAMED if name in framed else Decor.PLAIN]
            mark = np.array([chances.get(m, 0.0) for m in Mark])
            marks[name] = MarkReading(mark, None, decor, None, (unlike or {}).get(name, 0))
    cells = dict.fromkeys(cell.name for cell in layout.cells)
    boxes = Boxes(cells, None, 0, {}, penalties_sure, dict.fromkeys(sums or ()))
    sighting = Sighting(layout, Verdict.SHEET, *[None] * 4, boxes, frozenset(), marks, numbers)
    return interpret(sighting, Options())


def questions(sheet):
    return {finding.cells for finding in sheet.findings if finding.severity == "review"}
