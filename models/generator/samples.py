"""Makes sample_sheets/: python -m models.generator.samples"""

import io
import json
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from PIL import Image as Pillow
from reportlab.pdfgen.canvas import Canvas

from scanner.geometry.layouts import Kind, Layout
from scanner.output import printable
from scanner.read.vision.deskew import PITCH
from scanner.result import ScoredSheet
from scanner.rules import QwintoSheet, QwixxSheet
from scanner.rules.cells import PENALTY_BOXES
from scanner.rules.sheet import Sheet

from . import clutter, games
from .canvas import Field, Page
from .examples import QWINTO_28, QWINTO_43, QWIXX_73, QWIXX_76
from .material import Material
from .photos import filled_in, layout_for, photograph, right_sums

LOCKED_EARLY = QwixxSheet(
    {"red": [4, 7, 9, 12], "yellow": [3, 5, 6], "green": [10, 8], "blue": [11, 9, 8, 6]}, ["red"]
)
NOT_RISING = QwintoSheet(
    {
        "orange": [3, 5, 9, 7, None, 12, None, 15, None],
        "yellow": [2, None, 6, None, 10, None, 13, None, None],
        "purple": [None, 4, None, 8, None, 11, None, None, 16],
    },
    penalties=1,
)


def own_design(layout: Layout, ink_saver: bool = False) -> Page:
    """The sheet of `rollscan print`, rendered from its PDF and cut out along its frame."""
    with pypdfium2.PdfDocument(printable.printable_pdf(layout, "a4", 1, ink_saver)) as pdf:
        paper = np.array(pdf[0].render(2).to_pil().convert("RGB"))
    x, y, width, height = cv2.boundingRect((paper.min(axis=2) < 240).astype(np.uint8))
    blank = printable.BlankSheet(Canvas(io.BytesIO()), layout, ink_saver)
    blank.draw()
    size = round(blank.width * PITCH), round(blank.height * PITCH)
    image = cv2.resize(paper[y : y + height, x : x + width], size, interpolation=cv2.INTER_AREA)
    page = Page(image, (-printable.LEFT * PITCH, -printable.TOP * PITCH), layout)
    for cell, (column, level) in zip(layout.cells, layout.points, strict=True):
        side = 0.7 if cell.kind is Kind.BONUS else 0.88
        page.fields.append(Field(cell.name, cell.kind, page.pixels(column, level, side, side)))
    for name, box in blank.boxes.items():
        kind = Kind.PENALTY if name in PENALTY_BOXES else Kind.SUM
        page.fields.append(Field(name, kind, page.pixels(*box)))
    return page


def main(folder: Path = Path("sample_sheets")) -> None:
    def played(game: str, variant: str, players: int = 2) -> list[Sheet]:
        return games.play(np.random.default_rng(3), game, variant, players)

    samples: dict[str, tuple[list[Sheet], str]] = {
        "qwixx-73": ([QWIXX_73], "blue"),
        "qwixx-76": ([QWIXX_76], "pencil"),
        "qwixx-big-points": (played("qwixx", "big-points")[:1], "black"),
        "qwixx-mixed-numbers": (played("qwixx", "mixed-numbers")[:1], "marker"),
        "qwixx-impossible": ([LOCKED_EARLY], "black"),
        "qwixx-miscounted": (played("qwixx", "classic")[:1], "blue"),
        "qwixx-covered": (played("qwixx", "classic")[1:], "black"),
        "qwixx-table": ([QWIXX_73, QWIXX_76], "blue"),
        "qwinto-43": ([QWINTO_43], "blue"),
        "qwinto-28": ([QWINTO_28], "black"),
        "qwinto-impossible": ([NOT_RISING], "pencil"),
        "qwinto-table": (played("qwinto", "classic", 4), "black"),
    }
    material = Material()
    answers: dict[str, list[dict[str, object]]] = {}
    for seed, (name, (sheets, pen)) in enumerate(samples.items()):
        rng = np.random.default_rng([seed, 1])
        pages, answers[f"simulated-{name}.jpg"] = [], []
        for sheet in sheets:
            written = (
                right_sums(sheet) if name.split("-")[1] not in ("impossible", "covered") else {}
            )
            if "miscounted" in name:
                written["total"] += 10
            blank = own_design(layout_for(sheet))
            pages.append(filled_in(rng, material, sheet, written, pen, blank, tidy=True))
            status = ScoredSheet(sheet, written).status
            if "covered" in name:
                clutter.cover(rng, blank, blank.fields[17].box[:2])
                status = "review"
            answers[f"simulated-{name}.jpg"].append({"status": status, **sheet.to_dict()})
        size = (1200, 900) if len(pages) == 1 else (1800, 1350 if len(pages) > 2 else 800)
        photo = Pillow.fromarray(photograph(rng, material, pages, size))
        photo.save(folder / f"simulated-{name}.jpg", quality=75)
    # In the shape of results, so that scoring the folder passes over it.
    lines = [{"source": name, "sheets": each} for name, each in answers.items()]
    (folder / "answers.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


if __name__ == "__main__":
    main()
