"""The shapes of framed cells and pentagons, as polygons round a cell one pitch wide."""

from math import cos, pi, sin

from scanner.rules.cells import Frame

Outline = tuple[tuple[float, float], ...]  # (x, y) from the cell's centre, y pointing down


def _round(corners: int, *radii: float, turn: float = 0) -> Outline:
    """Clockwise from the top, taking the radii in turn."""
    rays = [(radii[i % len(radii)], 2 * pi * (i + turn) / corners) for i in range(corners)]
    return tuple((round(r * sin(angle), 3), round(-r * cos(angle), 3)) for r, angle in rays)


PENTAGON: Outline = ((0, -0.55), (0.53, -0.16), (0.33, 0.46), (-0.33, 0.46), (-0.53, -0.16))
FRAMES: dict[Frame, Outline] = {
    "step": _round(4, 0.64, turn=0.5),
    "square": _round(4, 0.64, turn=0.5),
    "octagon": _round(8, 0.51, turn=0.5),
    "star": _round(16, 0.57, 0.43),
    "circle": _round(48, 0.48),
    "diamond": _round(4, 0.6),
}
