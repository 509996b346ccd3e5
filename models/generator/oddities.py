"""Marks of random shape and place, so that the models learn "something is here" and not one habit.

Shapes lie in a square from -1 to 1, as in `strokes`.
"""

import numpy as np

from scanner.geometry.arrays import Floats
from scanner.geometry.photo import Box

from . import strokes
from .chance import Rng, log_uniform, pick, rotation, weighted
from .pen import Pen
from .strokes import Strokes

FORMS = {"doodle": 3, "outline": 1.5, "blot": 4, "swipes": 3, "zigzag": 1.5, "specks": 1, "bar": 3}
BROAD = 8  # pixels: a single stroke that is thinner would be a slash or a dash


class Oddity:
    """One player's own mark, which is much the same in every cell."""

    def __init__(self, rng: Rng, pen: Pen) -> None:
        """Takes an ordinary pen, and mostly makes a strange one of it."""
        self.rng, self.pen, self.form = rng, pen, weighted(rng, FORMS)
        if rng.random() < (0.25 if self.form == "bar" else 0.75):
            pen.make_strange(widest=pick(rng, (8, 26, 26)))
        self.seed = int(rng.integers(2**32)) if rng.random() < 0.85 else None
        smallest = 0.16 if self.form == "blot" else 0.3
        self.size = pick(rng, (rng.uniform(smallest, 0.7), rng.uniform(0.55, 1.1)))
        self.place = rng.uniform(-1, 1, 2) * max(0, 0.95 - self.size) * (rng.random() < 0.6)
        self.turn = pick(rng, (0, 0, np.pi / 2, rng.uniform(0, 7), rng.uniform(0, 7)))
        if self.form == "bar":  # under the numeral or beside it, where no dash or slash would be
            self.size = rng.uniform(0.5, 0.95)
            self.place = rotation(self.turn)[1] * rng.uniform(0.42, 0.75) * pick(rng, (1, 1, -1))
        self.care = pick(rng, (0, rng.uniform(0, 0.12), rng.uniform(0, 0.12)))
        self.width = min(pen.width, 1 + 22 * self.size)

    def draw(self, box: Box) -> None:
        rng = self.rng
        shape = self._shape(rng if self.seed is None else np.random.default_rng(self.seed))
        turn = rotation(self.turn + rng.normal(0, 2 * self.care)) * rng.uniform(0.88, 1.12)
        place = self.place + rng.normal(0, 0.04 + self.care, 2)
        shape = [
            (line @ turn * self.size + place) * np.array(box[2:]) / 2 + box[:2]
            for line in strokes.wobble(rng, shape, self.care)
        ]
        if self.form == "blot":
            self.pen.fill(shape)
        else:
            self.pen.draw(shape, max(self.width, 3.5) if self.form == "specks" else self.width)

    def _shape(self, rng: Rng) -> Strokes:
        if self.form in ("blot", "outline"):
            return [_closed(rng)]
        if self.form == "bar":
            return [strokes.curve(np.array([(-1, 0), (0, rng.normal(0, 0.12)), (1, 0)]))]
        if self.form == "specks":
            return list(rng.uniform(-1, 1, (rng.integers(3, 30), 1, 2)) + [(0, 0), (0.03, 0)])
        if self.form == "swipes":
            count = int(rng.integers(1, 3) if self.width > BROAD else rng.integers(3, 7))
            levels = np.linspace(-1, 1, count) * rng.uniform(0.3, 0.8) * (count > 1)
            return [np.array([(-1, y), (0, y), (1, y)]) for y in levels]
        if self.form == "zigzag":
            turns = rng.integers(4, 9)
            height = (-1.0) ** np.arange(turns) * rng.uniform(0.55, 1)
            lines = [np.c_[np.linspace(-0.9, 0.9, turns) + height * rng.normal(0, 0.2), height]]
        else:
            count = weighted(rng, {1: 3, 2: 2, 3: 1})
            lines = [rng.uniform(-1, 1, (rng.integers(3, 9 - count), 2)) for _ in range(count)]
            points = np.vstack(lines)
            lines = [(line - points.min(axis=0)) / np.ptp(points, axis=0) * 2 - 1 for line in lines]
        return [strokes.curve(line) for line in lines] if rng.random() < 0.5 else lines


def _closed(rng: Rng) -> Floats:
    """A disc, a polygon, a star or a splash, which may be long and narrow."""
    corners = pick(rng, (24, 24, 24, 4, 4, int(rng.integers(3, 13)), int(rng.integers(3, 13))))
    angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
    radii = 1 + rng.normal(0, pick(rng, (0, 0, 0.06, 0.2)), corners) + 0.25 * (corners < 5)
    radii[::2] *= pick(rng, (1, 0.45)) if 6 < corners < 24 else 1
    points = np.c_[np.cos(angles), np.sin(angles) * pick(rng, (1, log_uniform(rng, 0.4, 1)))]
    return np.asarray((points * radii[:, None])[[*range(corners), 0]])
