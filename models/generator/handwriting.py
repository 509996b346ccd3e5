"""One simulated player's way of writing numbers."""

import numpy as np

from scanner.geometry.arrays import Image
from scanner.geometry.photo import Box

from . import strokes
from .chance import Rng, log_uniform, pick, rotation, weighted
from .material import Material
from .pen import Pen
from .strokes import Strokes
from .writers import Glyph, Scan


class Handwriting:
    def __init__(self, rng: Rng, material: Material) -> None:
        self.rng = rng
        source = weighted(rng, {i: share for i, (share, _) in enumerate(material.writers)})
        self.writer = pick(rng, material.writers[source][1])
        if len(material.writers[source][1]) == 1:  # a crowd: one person keeps to a few forms
            self.writer = {d: [pick(rng, all) for _ in range(3)] for d, all in self.writer.items()}
        self.slant, self.size = rng.normal(0.04, 0.11), rng.uniform(0.48, 0.8)
        self.spacing, self.narrow = rng.uniform(-0.03, 0.22), log_uniform(rng, 0.66, 1.35)
        self.room = 1.0  # how much of a box's width the writer allows a number
        self.haste = 0.0  # up to 1: how much further the digits are distorted
        self.restless = 1.0  # how much the digits differ in size, width, slant and height
        self.dots = ""  # the digits that get a dot, to tell them from their upturned twins

    def write(self, pen: Pen, box: Box, text: str, over: str = "") -> None:
        """`over` is a digit to write on top of the last one."""
        rng = self.rng
        line: list[tuple[Strokes, Image | None]] = []  # strokes, or a scan's corners and ink
        x = 0.0
        for place, symbol in enumerate(text, 1):
            x += 0.1 * (symbol == "-")
            scale = rng.uniform(0.84, 1.12) ** self.restless
            slant = self.slant + rng.normal(0, 0.06 * self.restless)
            narrow = self.narrow * rng.uniform(0.82, 1.15) ** self.restless
            bend = np.array([[narrow, 0], [-slant, 1]]) * scale
            for each in symbol + over * (place == len(text)):
                glyph = self._glyph(each)
                shape, ink = (
                    ([glyph.corners], glyph.ink) if isinstance(glyph, Scan) else (glyph, None)
                )
                shape = [stroke @ bend for stroke in shape]
                spread = np.concatenate([stroke[:, 0] for stroke in shape])
                shift = x - spread.min(), rng.normal(0, 0.06 * self.restless**0.5)
                line.append(([stroke + shift for stroke in shape], ink))
            # Narrow symbols that touched would merge into one line.
            apart = 0.2 if np.ptp(spread) < 0.3 or symbol == "-" else -0.1
            x += np.ptp(spread) + max(self.spacing + rng.normal(0, 0.05), apart)
        length = max(float(s[:, 0].max()) for shape, _ in line for s in shape) + 1e-6
        if text in self.dots:
            dot = np.array([(length + 0.2, 0.45)]) + rng.normal(0, 0.035, (2, 2))
            line.append(([dot], None))
        height = box.height * self.size * rng.uniform(0.88, 1.12)
        squeeze = min(1, box.width * self.room * rng.uniform(0.76, 1.05) / (length * height))
        size = np.array([height * squeeze, height * squeeze ** rng.uniform(0.2, 0.9)])
        slack = max(0.0, box.width * 0.9 - length * size[0])
        centre = rng.normal((box.x, box.y), (1.5 + slack * 0.13, box.height * 0.055))
        turn = rotation(rng.normal(0, 0.08))
        width = min(pen.width, size[0] * rng.uniform(0.15, 0.22))
        for shape, ink in line:
            placed = [((s - (length / 2, 0)) * size) @ turn + centre for s in shape]
            if ink is None:
                pen.draw(placed, width * rng.uniform(pen.lightest, 1.05))
            else:
                pen.paste(ink, placed[0])

    def _glyph(self, symbol: str) -> Glyph:
        rng = self.rng
        if symbol == "-":
            return [strokes.dash(rng)[0] * rng.uniform(0.17, 0.35)]
        glyph = pick(rng, self.writer[symbol])
        if isinstance(glyph, Scan):
            return glyph.varied(rng)
        glyph = strokes.wobble(rng, glyph, rng.uniform(0, 0.07))
        if self.haste:
            glyph = strokes.hasten(rng, glyph, self.haste)
        waist = rng.normal(0, 0.3)  # moves the middle up or down, which resizes the loops
        glyph = [
            s + np.outer(0.25 - s[:, 1] ** 2, (0, waist)) + rng.normal(0, 0.012) for s in glyph
        ]
        if rng.random() < 0.15:  # the pen touches down early, or lifts late
            tip = pick(rng, glyph)[pick(rng, (0, -1))]
            glyph.append(np.array([tip, tip + rng.normal(0, 0.09, 2)]))
        return glyph
