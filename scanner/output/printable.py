"""Score sheets to print, as a vector PDF in rollscan's own design."""

import io
from itertools import groupby
from typing import Literal

from reportlab.lib import pagesizes
from reportlab.lib.colors import Color, HexColor, black, linearlyInterpolatedColor, white
from reportlab.pdfgen.canvas import Canvas

from scanner.geometry.layouts import Cell, Kind, Layout
from scanner.rules.sheet import PENALTY_BOXES

Paper = Literal["a4", "letter"]
PAGE_SIZES = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3)}  # sheets to a page: columns and rows
MARGIN = 22  # points; most printers cannot reach the last 6 mm
INKS = {
    "red": "#d7322f",
    "yellow": "#f2b60f",
    "green": "#24954d",
    "blue": "#2563b5",
    "orange": "#ee7420",
    "purple": "#7040a3",
}
SLATE, MIST = HexColor("#404040"), HexColor("#eceef1")
GREY = HexColor("#787878")  # the ink saver's: lighter than any pen, so that crosses stand out
LEFT, WIDTH, TOP = -1.3, 13.6, -2.1  # the sheet's frame, in pitches from the first cell
_PENTAGON = ((0, -0.55), (0.53, -0.16), (0.33, 0.46), (-0.33, 0.46), (-0.53, -0.16))


def printable_pdf(
    layout: Layout, paper: Paper = "a4", per_page: int = 4, ink_saver: bool = False
) -> bytes:
    columns, rows = GRIDS[per_page]
    page = PAGE_SIZES[paper] if rows > columns else pagesizes.landscape(PAGE_SIZES[paper])
    file = io.BytesIO()
    canvas = Canvas(file, page, invariant=True)
    canvas.setTitle(f"{layout.game.title()} score sheets")
    sheet = BlankSheet(canvas, layout, ink_saver)
    room = (page[0] - 2 * MARGIN) / columns, (page[1] - 2 * MARGIN) / rows
    pitch = min(room[0] / (WIDTH + 0.5), room[1] / (sheet.height + 0.5))
    for index in range(per_page):
        row, column = divmod(index, columns)
        canvas.saveState()
        canvas.translate(
            MARGIN + (column + 0.5) * room[0], page[1] - MARGIN - (row + 0.5) * room[1]
        )
        canvas.scale(pitch, -pitch)
        canvas.translate(-LEFT - WIDTH / 2, -TOP - sheet.height / 2)
        sheet.draw()
        canvas.restoreState()
    canvas.save()
    return file.getvalue()


def _tint(colour: Color, amount: float) -> Color:
    return linearlyInterpolatedColor(colour, white, 0, 1, amount)


class BlankSheet:
    """Draws in pitches, y pointing down, and notes where it puts each box outside the grid."""

    def __init__(self, canvas: Canvas, layout: Layout, ink_saver: bool) -> None:
        self.canvas, self.layout, self.ink_saver = canvas, layout, ink_saver
        self.extras_y = layout.heights[-1] + 1.35
        self.score_y = self.extras_y + 1.5
        self.height = self.score_y + 0.85 - TOP
        self.boxes: dict[str, tuple[float, float, float, float]] = {}

    def draw(self) -> None:
        self.box(5.5, TOP + self.height / 2, WIDTH, self.height, None, _tint(SLATE, 0.6), 0.3)
        self.text(self.layout.game.upper(), -0.7, -1.3, 0.62, centred=False)
        variant = self.layout.variant.replace("classic", "").replace("-", " ")
        self.text(variant, 2, -1.22, 0.32, centred=False)
        self.text("Name", 6, -1.22, 0.32)
        self.box(9.15, -1.02, 5.1, 0.005, None, SLATE, 0)
        for _, cells in groupby(self.layout.cells, lambda cell: cell.row):
            self.row(list(cells))
        if self.layout.game == "qwixx":
            self.points_table()
            self.text("Penalties: -5 each", 10.35, self.extras_y - 0.38, 0.24)
            self.penalty_boxes(9.3, self.extras_y + 0.2, 0.7)
        else:
            self.text("Misthrows: -5 each", 2, self.extras_y, 0.32)
            self.penalty_boxes(4.3, self.extras_y, 0.95)
        self.score_line()

    def ink(self, name: str) -> Color:
        return SLATE if name not in INKS else GREY if self.ink_saver else HexColor(INKS[name])

    def row(self, cells: list[Cell]) -> None:
        name, y = cells[0].name.split(":")[0], self.layout.heights[cells[0].row]
        first, last, ink = cells[0].column, cells[-1].column, self.ink(name)
        if cells[0].kind is not Kind.BONUS:
            band = None if self.ink_saver else ink
            self.box((first + last) / 2, y, last - first + 1.25, 1.1, band, ink, 0.22)
            if self.ink_saver:
                self.text(name[0].upper(), first - 0.9, y, 0.34)
        edge = ink if self.ink_saver else None
        letters = linearlyInterpolatedColor(ink, black, 0, 1, 0.2)
        for cell in cells:
            x = cell.column
            if cell.kind is Kind.NUMBER:
                self.box(x, y, 0.88, 0.88, white if edge else _tint(ink, 0.9), edge, 0.16)
                self.text(cell.printed, x, y, 0.56, letters)
            elif cell.kind is Kind.BONUS:
                self.bonus_circle(cell, y, name)
            elif cell.kind is Kind.PENTAGON:
                self.pentagon(x, y, 0.92, edge)
            else:
                self.box(x, y, 0.88, 0.88, white, edge, 0.44)
            if cell.kind is Kind.LOCK:
                self.box(x, y - 0.08, 0.26, 0.36, None, letters, 0.13, line=0.06)
                self.box(x, y + 0.1, 0.42, 0.32, letters, None, 0.05)
                self.box(x, y + 0.1, 0.06, 0.15, white, None, 0.03)
        for gap in set(range(first, last)) - {cell.column for cell in cells} if edge else ():
            self.box(gap, y, 0.9, 1.0, _tint(SLATE, 0.7), None, 0.05)

    def bonus_circle(self, cell: Cell, y: float, name: str) -> None:
        x = cell.column
        if self.ink_saver:
            self.box(x, y, 0.7, 0.7, white, black, 0.35)
        else:
            for colour, start in zip(name.split("-"), (180, 0), strict=True):
                self.canvas.setFillColor(_tint(self.ink(colour), 0.45))
                self.canvas.wedge(x - 0.35, y - 0.35, x + 0.35, y + 0.35, start, 180, 0, 1)
        self.text(cell.printed, x, y, 0.44, black)

    def penalty_boxes(self, x: float, y: float, step: float) -> None:
        for i, name in enumerate(PENALTY_BOXES):
            self.boxes[name] = x + i * step, y, 0.83 * step, 0.83 * step
            self.box(*self.boxes[name], white, SLATE, 0.12 * step)

    def points_table(self) -> None:
        most = 15 if len(self.layout.heights) > 4 else 12
        step, y = 8.3 / most, self.extras_y
        self.text("Crosses", -0.2, y - 0.22, 0.24)
        self.text("Points", -0.2, y + 0.22, 0.24)
        for n in range(1, most + 1):
            x = 0.4 + (n - 0.5) * step
            self.box(x, y, step * 0.9, 1, None, _tint(SLATE, 0.5), 0.12)
            self.text(f"{n}x", x, y - 0.22, 0.26)
            self.text(str(n * (n + 1) // 2), x, y + 0.22, 0.26)

    def score_line(self) -> None:
        y, names = self.score_y, self.layout.sums
        if not self.ink_saver:
            self.box(5.5, y, WIDTH - 0.4, 1.3, MIST, None, 0.2)
        crowded = len(names) > 5
        width, x = (0.9, -0.2) if crowded else (1.25, 0.2)
        for name, following in zip(names, [*names[1:], "total"], strict=True):
            self.boxes[name] = x, y, width, 0.9
            if "bonus" in name:
                self.pentagon(x, y, width, SLATE)
            else:
                self.box(*self.boxes[name], white, self.ink(name), 0.16, line=0.05)
            sign = {"penalties": "\N{EN DASH}", "total": "=", "bonus-1": "+"}.get(following, "")
            sign = sign or "+" * (not crowded)
            gap = (0.42 if sign else 0.1) if crowded else 0.62
            self.text(sign, x + (width + gap) / 2, y, 0.42)
            x += width + gap
        left = x - width / 2
        self.boxes["total"] = (left + 11.65) / 2, y, 11.65 - left, 0.9
        self.box(*self.boxes["total"], white, black, 0.16, line=0.06)

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: Color | None,
        edge: Color | None,
        radius: float,
        line: float = 0.028,
    ) -> None:
        self._pen(fill, edge, line)
        corner = x - width / 2, y - height / 2
        self.canvas.roundRect(*corner, width, height, radius, edge is not None, fill is not None)

    def pentagon(self, x: float, y: float, size: float, edge: Color | None) -> None:
        self._pen(white, edge, 0.028)
        path = self.canvas.beginPath()
        for i, (dx, dy) in enumerate(_PENTAGON):
            (path.lineTo if i else path.moveTo)(x + dx * size, y + dy * size)
        path.close()
        self.canvas.drawPath(path, edge is not None, 1)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Color = SLATE,
        centred: bool = True,
    ) -> None:
        canvas = self.canvas
        canvas.saveState()
        canvas.translate(x, y + 0.36 * size)
        canvas.scale(size / 10, -size / 10)
        canvas.setFont("Helvetica-Bold", 10)
        canvas.setFillColor(colour)
        (canvas.drawCentredString if centred else canvas.drawString)(0, 0, text)
        canvas.restoreState()

    def _pen(self, fill: Color | None, edge: Color | None, line: float) -> None:
        self.canvas.setFillColor(fill or white)
        self.canvas.setStrokeColor(edge or white)
        self.canvas.setLineWidth(line)
