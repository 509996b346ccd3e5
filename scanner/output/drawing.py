"""The shapes and lettering of a printed sheet, drawn in pitches with y pointing down."""

from reportlab.lib.colors import Color, HexColor, linearlyInterpolatedColor, white
from reportlab.pdfgen.canvas import Canvas

from scanner.geometry.outlines import Outline

SLATE = HexColor("#404040")
_FONT, _THIN = "Helvetica-Bold", 0.028


def tint(colour: Color, amount: float, towards: Color = white) -> Color:
    return linearlyInterpolatedColor(colour, towards, 0, 1, amount)


class Drawing:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: Color | None,
        edge: Color | None,
        radius: float,
        line: float = _THIN,
    ) -> None:
        self._pen(fill, edge, line)
        corner = x - width / 2, y - height / 2
        self.canvas.roundRect(*corner, width, height, radius, edge is not None, fill is not None)

    def polygon(
        self,
        outline: Outline,
        x: float,
        y: float,
        size: float,
        fill: Color | None,
        edge: Color | None,
        line: float = _THIN,
    ) -> None:
        self._pen(fill, edge, line)
        path = self.canvas.beginPath()
        for i, (dx, dy) in enumerate(outline):
            (path.lineTo if i else path.moveTo)(x + dx * size, y + dy * size)
        path.close()
        self.canvas.drawPath(path, edge is not None, fill is not None)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Color = SLATE,
        centred: bool = True,
        room: float = 99,
    ) -> None:
        """Text that is wider than its `room` is set smaller."""
        canvas = self.canvas
        size = min(size, room / (canvas.stringWidth(text, _FONT, 1) or 1))
        canvas.saveState()
        canvas.translate(x, y + 0.36 * size)
        canvas.scale(size / 10, -size / 10)
        canvas.setFont(_FONT, 10)
        canvas.setFillColor(colour)
        (canvas.drawCentredString if centred else canvas.drawString)(0, 0, text)
        canvas.restoreState()

    def _pen(self, fill: Color | None, edge: Color | None, line: float) -> None:
        self.canvas.setFillColor(fill or white)
        self.canvas.setStrokeColor(edge or white)
        self.canvas.setLineWidth(line)
