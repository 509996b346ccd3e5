"""A simulated player: one pen, one way of crossing, one handwriting."""

import cv2
import numpy as np

from scanner.geometry.arrays import Image
from scanner.geometry.layouts import Kind
from scanner.geometry.photo import Box
from scanner.vision.vocabulary import ILLEGIBLE, Mark

from . import strokes
from .canvas import Field, Page, lettering, stamp
from .chance import Rng, clouds, log_uniform, pick, rotation, weighted
from .material import Material
from .strokes import Strokes

# Colour, and the ranges of width (pixels) and strength.
PENS = {
    "pencil": ((75, 75, 80), (1.2, 3.2), (0.55, 0.95)),
    "faint pencil": ((105, 105, 110), (1.1, 2.4), (0.42, 0.7)),
    "blue": ((35, 50, 150), (1.0, 2.8), (0.7, 1)),
    "black": ((25, 25, 30), (1.0, 2.8), (0.7, 1)),
    "red": ((195, 35, 45), (1.2, 3.2), (0.7, 1)),
    "green": ((25, 120, 70), (1.2, 3.2), (0.75, 1)),
    "marker": ((20, 20, 35), (2.8, 5.0), (0.85, 1)),
}
PEN_SHARES = dict(zip(PENS, (4, 1.3, 3.5, 2.5, 2.7, 0.6, 2.5), strict=True))
FINE = 2  # strokes are drawn this much larger and averaged down


class Hand:
    def __init__(self, rng: Rng, material: Material, page: Page, pen: str | None = None) -> None:
        self.rng, self.page = rng, page
        self.pen = pen or weighted(rng, PEN_SHARES)
        colour, widths, strengths = PENS[self.pen]
        self.colour = np.clip(colour + rng.normal(0, 10, 3), 0, 255)
        self.width, self.strength = rng.uniform(*widths), rng.uniform(*strengths)
        self.cross_style = weighted(rng, strokes.CROSSES)
        self.care = log_uniform(rng, 0.04, 0.2)
        self.reach = rng.uniform(0.6, 1.15)
        source = weighted(rng, {i: share for i, (share, _) in enumerate(material.writers)})
        self.writer = pick(rng, material.writers[source][1])
        self.slant, self.size = rng.normal(0.05, 0.13), rng.uniform(0.46, 0.82)
        self.spacing, self.narrow = rng.uniform(-0.06, 0.22), rng.uniform(0.6, 1.2)
        self.haste = 0.0  # up to 1: how much further the writer's digits are distorted
        self.font: str | None = None  # set for a sheet that was filled in on a computer
        self.ink = self._layer()

    def tidy_up(self) -> None:
        """Makes this a careful player, with a pen that works."""
        self.cross_style, self.care, self.reach, self.strength = "x", 0.07, 0.9, 0.95
        self.slant, self.size, self.spacing, self.narrow = 0.08, 0.58, 0.2, 0.95
        self.width = max(self.width, 2.2)

    def mark(self, field: Field, mark: Mark, style: str | None = None) -> None:
        rng, box = self.rng, field.box
        field.mark = mark
        if mark is Mark.CROSS and self.font is not None:
            self._typeset_cross(box)
        elif mark is Mark.CROSS:
            mixed = self.cross_style != "slash" and rng.random() < 0.25
            style = style or (
                pick(rng, ("x", "hooked", "lopsided", "lopsided", "arcs"))
                if mixed
                else self.cross_style
            )
            shape = strokes.cross(rng, style, self.care)
            leeway = 0.45 if style == "slash" else 1
            turn = rotation(np.clip(rng.normal(0, 0.22), -0.55, 0.55) * leeway)
            turn = turn * rng.permutation((1, 1 - rng.uniform(0, 0.6) ** 2 * leeway))
            small = field.kind is Kind.PENALTY and box.width < 30
            reach = self.reach * rng.uniform(0.85, 1.15) * (rng.uniform(0.85, 1.55) if small else 1)
            self._draw_in(self.ink, box, [stroke @ turn for stroke in shape], reach)
        elif mark is Mark.STRUCK:
            self._draw_in(self.ink, box, strokes.dash(rng), rng.uniform(0.6, 1.25))
        elif mark is Mark.SCRIBBLED:
            under = strokes.cross(rng, "x", self.care) if rng.random() < 0.5 else []
            self._draw_in(self.ink, box, under + strokes.scribble(rng), rng.uniform(0.7, 1.05))
        elif mark is Mark.OTHER:
            shape = strokes.other_ink(rng, style or pick(rng, ("ring", "tick")))
            self._draw_in(self.ink, box, shape, rng.uniform(0.75, 1.05))

    def write(self, field: Field, text: str) -> None:
        rng, box = self.rng, field.box
        field.text = text
        if text == ILLEGIBLE and rng.random() < 0.55:  # corrected by writing over it
            number = str(rng.integers(1, 19))
            other = pick(rng, [digit for digit in "023456789" if digit != number[-1]])
            self._write(self.ink, box, number, over=other)
        elif text == ILLEGIBLE:
            self._write(self.ink, box, str(rng.integers(1, 19)))
            self._draw_in(self.ink, box, strokes.scribble(rng), rng.uniform(0.6, 0.95))
        elif text and text != "-" and self.font is not None:
            size = box._replace(width=box.width * 0.85, height=box.height * self.size * 0.85)
            stamp(self.page.image, lettering(self.font, text), size, tuple(self.colour))
        elif text:
            self._write(self.ink, box, text)

    def doodle(self) -> None:
        """A name or a sum in the top margin."""
        x = self.rng.uniform(0.1, 0.9) * self.page.image.shape[1]
        self._write(self.ink, Box(x, 9, 150, 22), str(self.rng.integers(100, 99999)))

    def leave_traces(self) -> None:
        """Dents from the sheet above on the pad, or marks that were rubbed out. Neither counts."""
        rng, layer = self.rng, self._layer()
        for field in self.page.fields:
            box = field.box._replace(x=field.box.x + rng.normal(0, 4))
            if rng.random() < 0.5 and (field.printed or field.kind is Kind.PENALTY):
                self._draw_in(layer, box, strokes.cross(rng, "x", 0.15), rng.uniform(0.8, 1.4))
            elif rng.random() < 0.3 and not field.printed:
                self._write(layer, box, str(rng.integers(1, 19)))
        trace: Image = self._coarse(layer).astype(np.float32) / 255
        if rng.random() < 0.7:
            trace = cv2.GaussianBlur(trace, (0, 0), rng.uniform(0.4, 1))
            lit_side = np.roll(trace, pick(rng, ((2, 0), (-2, 0), (0, 2), (0, -2))), (0, 1))
            shade: Image = (
                trace * rng.uniform(0.6, 1) - lit_side * rng.uniform(0.4, 1)
            ) * rng.uniform(0.04, 0.2)
        else:
            shade = cv2.GaussianBlur(trace, (0, 0), rng.uniform(1, 2.2)) * rng.uniform(0.06, 0.17)
        self.page.image = cv2.multiply(self.page.image, cv2.merge([1 - shade] * 3), dtype=cv2.CV_8U)

    def finish(self) -> None:
        """Puts the ink on the page."""
        rng, ink = self.rng, self._coarse(self.ink)
        inked = np.flatnonzero(ink)
        pencil = "pencil" in self.pen
        pressure = 1 + rng.uniform(0.03, 0.16) * clouds(rng, ink.shape, 14).ravel()[inked]
        grain = 1 + rng.normal(0, 0.17 if pencil else 0.05, len(inked))
        alpha = np.clip(ink.ravel()[inked] / 255 * self.strength * pressure * grain, 0, 1)[:, None]
        pixels = self.page.image.reshape(-1, 3)
        paper = pixels[inked]
        # Ink lets the print show through; graphite and paint lie on top of it.
        covering = rng.uniform(0, 0.9) if pencil or rng.random() < 0.3 else 0
        stained = self.colour * (covering + (1 - covering) * paper / 255)
        pixels[inked] = paper + (stained - paper) * alpha

    def _write(self, layer: Image, box: Box, text: str, over: str = "") -> None:
        """`over` is a digit to write on top of the last one."""
        rng = self.rng
        line: Strokes = []
        x = 0.0
        for place, symbol in enumerate(text, 1):
            glyph = self._glyph(symbol)
            if over and place == len(text):
                glyph += self._glyph(over)
            x += 0.1 * (symbol == "-")
            scale, slant = rng.uniform(0.88, 1.1), self.slant + rng.normal(0, 0.06)
            bend = np.array([[self.narrow * rng.uniform(0.75, 1.15), 0], [-slant, 1]]) * scale
            glyph = [stroke @ bend for stroke in glyph]
            spread = np.concatenate([stroke[:, 0] for stroke in glyph])
            rise = rng.normal(0, 0.05)
            line += [stroke + (x - spread.min(), rng.normal(rise, 0.015)) for stroke in glyph]
            # Narrow symbols that touched would merge into one line.
            apart = 0.2 if np.ptp(spread) < 0.3 or symbol == "-" else -0.1
            x += np.ptp(spread) + max(self.spacing + rng.normal(0, 0.05), apart)
        length = max(float(stroke[:, 0].max()) for stroke in line) + 1e-6
        height = box.height * self.size * rng.uniform(0.88, 1.12)
        squeeze = min(1, box.width * rng.uniform(0.78, 1.12) / (length * height))
        size = np.array([height * squeeze, height * squeeze ** rng.uniform(0, 0.8)])
        slack = max(0.0, box.width * 0.9 - length * size[0])
        centre = rng.normal((box.x, box.y), (1.5 + slack * 0.13, box.height * 0.055))
        turn = rotation(rng.normal(0, 0.07))
        width = min(self.width, size[1] * 0.17)
        self._draw(layer, [((s - (length / 2, 0)) * size) @ turn + centre for s in line], width)

    def _glyph(self, symbol: str) -> Strokes:
        rng = self.rng
        if symbol == "-":
            return [strokes.dash(rng)[0] * rng.uniform(0.17, 0.35)]
        glyph = strokes.wobble(rng, pick(rng, self.writer[symbol]), rng.uniform(0, 0.07))
        if self.haste:
            glyph = strokes.hasten(rng, glyph, self.haste)
        waist = rng.normal(0, 0.3)  # moves the middle up or down, which resizes the loops
        glyph = [s + np.outer(0.25 - s[:, 1] ** 2, (0, waist)) for s in glyph]
        if rng.random() < 0.15:  # the pen touches down early, or lifts late
            tip = pick(rng, glyph)[pick(rng, (0, -1))]
            glyph.append(np.array([tip, tip + rng.normal(0, 0.09, 2)]))
        return glyph

    def _draw_in(self, layer: Image, box: Box, shape: Strokes, reach: float) -> None:
        half = np.array([box.width, box.height]) / 2
        centre = (box.x, box.y) + half * self.rng.normal(0, 0.06 + self.care / 2, 2)
        size = half * reach * self.rng.uniform(0.87, 1.1, 2)
        self._draw(layer, [stroke * size + centre for stroke in shape], self.width)

    def _draw(self, layer: Image, lines: Strokes, width: float) -> None:
        thickness = max(2, round(width * FINE * self.rng.uniform(0.88, 1.12) - 0.6))
        points = [((line + 0.25) * FINE * 8).astype(np.int32) for line in lines]
        shade = self.rng.uniform(215, 255)
        cv2.polylines(layer, points, False, (shade,), thickness, cv2.LINE_8, 3)

    def _typeset_cross(self, box: Box) -> None:
        half = np.array([box.width, box.height]) * min(self.reach, 0.95) * 0.45
        lines = [np.array([(s, -1), (-s, 1)]) * half + (box.x, box.y) for s in (-1, 1)]
        points = [(line * 8).astype(np.int32) for line in lines]
        width = round(self.width * 2)
        cv2.polylines(self.page.image, points, False, tuple(self.colour), width, cv2.LINE_AA, 3)
        if width > 4 and self.rng.random() < 0.3:
            inner = tuple(self.rng.uniform(0, 255, 3))
            cv2.polylines(self.page.image, points, False, inner, width - 3, cv2.LINE_AA, 3)

    def _layer(self) -> Image:
        height, width = self.page.image.shape[:2]
        return np.zeros((height * FINE, width * FINE), np.uint8)

    def _coarse(self, layer: Image) -> Image:
        return cv2.resize(layer, self.page.image.shape[1::-1], interpolation=cv2.INTER_AREA)
