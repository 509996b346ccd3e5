"""What Qwixx's other pads add to the classic sheet: frames round cells, and print of any kind.

The additions are made up, and far more varied than the pads in the shop, so that the mark model
learns "something else is printed here" and not one pad.
"""

from collections.abc import Iterable

import numpy as np

from scanner.geometry.arrays import Floats
from scanner.geometry.layouts import Kind
from scanner.read.vision.deskew import PITCH
from scanner.read.vision.vocabulary import Decor

from .canvas import BLACK, WHITE, Colour, Field, Page, mix, rounded
from .chance import pick, weighted
from .style import Style

SHAPES = ("square", "circle", "diamond", "octagon", "star", "hexagon", "triangle")
# Small boxes between, on or under the cells; numerals printed twice; a track under the rows; a
# table beside them. With how often each is drawn.
ADDITIONS = {"between": 3, "corners": 1, "doubled": 2.5, "under each": 2, "track": 4, "beside": 1}


def outline(shape: str, x: float, y: float, width: float, height: float, style: Style) -> Floats:
    if shape in ("step", "square", "circle"):
        return rounded(x, y, width, height, 1 if shape == "circle" else min(style.roundness, 0.5))
    star = 2 * style.star_points
    corners = {"diamond": 4, "octagon": 8, "star": star, "hexagon": 6, "triangle": 3}[shape]
    angles = (np.arange(corners) + 0.5 * (shape == "octagon")) * 2 * np.pi / corners
    radii = np.full(corners, {"diamond": 0.62, "star": 0.6, "triangle": 0.66}.get(shape, 0.54))
    radii[1::2] *= 0.5 + 0.032 * style.star_points if shape == "star" else 1
    points = np.c_[np.sin(angles), -np.cos(angles)] * radii[:, None]
    return np.asarray(points * (width, height) + (x, y))


def frame(style: Style, page: Page, cells: Iterable[tuple[Field, str]]) -> None:
    """Draws a dark frame of the given shape round each cell. A "link" is a dashed ring."""
    rng = style.rng
    ink, line, zoom = style.grey(0, 70), pick(rng, (2, 2, 3, 3, 4)), rng.uniform(0.92, 1.14)
    dashes, drawn = pick(rng, (6, 8, 8, 10, 12, 16)), rng.uniform(0.45, 0.75)
    thin = pick(rng, (1, 1, 2, 2, 3))
    for field, shape in cells:
        x, y, width, height = page.pitches(field.box)
        if shape == "link":
            for angle in np.arange(dashes) * 2 * np.pi / dashes:
                arc = angle + np.array([0, 0.5, 1, 0.5]) * drawn * 2 * np.pi / dashes
                dash = np.c_[np.cos(arc), np.sin(arc)] * max(width, height) * zoom * 0.5 + (x, y)
                page.shape(dash, None, ink, thin)
        else:
            page.shape(outline(shape, x, y, width * zoom, height * zoom, style), None, ink, line)
        field.decor = Decor.FRAMED


def any_frames(style: Style, page: Page) -> None:
    rng = style.rng
    numbers = [field for field in page.fields if field.kind is Kind.NUMBER]
    shapes = pick(rng, (("square",), ("link",), ("link",), ("link",), ("circle",), SHAPES))
    chosen = [field for field in numbers if rng.random() < 0.27]
    frame(style, page, [(field, pick(rng, shapes)) for field in chosen])
    for field in chosen if shapes in (("link",), ("circle",)) and rng.random() < 0.6 else ():
        x, y, _, _ = page.pitches(field.box)
        link = rounded(x, y + pick(rng, (-1, 1)) * field.row_gap / PITCH / 2, 0.04, 0.34)
        page.shape(link, BLACK)


def add(style: Style, page: Page, addition: str, room: float) -> None:
    """`room` is the height, in pitches, that was left free for a track."""
    rng = style.rng
    numbers = [field for field in page.fields if field.kind is Kind.NUMBER]
    shape = weighted(rng, dict.fromkeys(SHAPES, 1.0) | {"square": 6, "circle": 2, "diamond": 2})
    labelled, look = rng.random() < 0.55, pick(rng, ("white", "pale", "pale", "one", "each"))
    one, edge = style.any_colour(20, 255), pick(rng, (None, BLACK, style.box_edge))

    def box(x: float, y: float, width: float, height: float, label: bool = False) -> None:
        band = tuple(page.colour_at(x, y))
        fills = {"white": WHITE, "pale": mix(band, WHITE, 0.75), "one": one}
        fill = fills.get(look, pick(rng, list(style.inks.values())))
        rim = edge or (mix(band, BLACK, 0.4) if abs(sum(fill) - sum(band)) < 150 else None)
        page.shape(outline(shape, x, y, width, height, style), fill, rim, min(style.line, 2))
        if label:
            text = pick(rng, ("{}", "{}", "{}", "+{}", "x{}", "={}")).format(rng.integers(1, 26))
            ink = BLACK if sum(fill) > 330 else WHITE
            page.text(text, x, y, (width * 0.6, height * 0.42), ink, style.font)
        page.extras.append(Field("", Kind.PENALTY, page.pixels(x, y, width, height)))

    side, share = rng.uniform(0.3, 0.55), rng.uniform(0.2, 0.4)
    if addition == "doubled":
        _double(style, page, [field for field in numbers if rng.random() < share + 0.1])
    elif addition == "track":
        _, y, _, height = page.pitches(numbers[-1].box)
        y += height / 2 + 0.18 + room / 2
        if rng.random() < 0.4:
            page.shape(rounded(5.5, y, 20, room), pick(rng, (style.inks["blue"], one)))
        count, side = int(rng.integers(3, 14)), room * rng.uniform(0.55, 0.9)
        step = min(rng.uniform(1.15, 3) * side, 11.5 / count)
        start = pick(rng, (rng.uniform(0, 0.5), rng.uniform(0, 11.5 - step * (count - 1))))
        for i in range(count):
            box(start + i * step, y, min(side, step * 0.9), side, labelled)
    elif addition == "beside":
        x, last, _, _ = page.pitches(numbers[-1].box)
        for y in np.linspace(-0.3, last + 0.3, rng.integers(6, 13)):
            for column in (2.1, 2.8):
                box(x + column, y, 0.6, last / 13, True)
    else:
        across, down = {"between": (0.5, pick(rng, (0, 0, 0.3))), "corners": (0.33, -0.33)}.get(
            addition, (0, rng.uniform(0.58, 0.72))
        )
        flat = rng.uniform(0.65, 1) if addition == "under each" else 1
        for field in numbers:
            if rng.random() < (0.9 if addition == "under each" else share):
                x, y, _, _ = page.pitches(field.box)
                box(x + across, y + down, side, side * flat, labelled and rng.random() < 0.3)


def _double(style: Style, page: Page, cells: Iterable[Field]) -> None:
    """Prints each cell's number twice, smaller."""
    rng = style.rng
    apart = np.array(pick(rng, ((0.21, 0.21), (0.21, 0.21), (0.21, -0.21), (0.24, 0), (0, 0.23))))
    divided, size = rng.random() < 0.4, rng.uniform(0.3, 0.44)
    for field in cells:
        x, y, width, height = page.pitches(field.box)
        fill, letters = _colours(page, field)
        page.shape(rounded(x, y, width * 0.88, height * 0.8, 0.3), fill)
        for dx, dy in (apart * (width, height), -apart * (width, height)):
            room = width * 0.44, height * size
            page.text(field.printed, x + dx, y + dy, room, letters, style.font)
            half = page.pixels(x + dx, y + dy, width * 0.5, height * 0.5)
            page.extras.append(Field("", Kind.NUMBER, half))
        if divided:
            ends = np.array([(-1, 1), (1, -1)]) * apart[::-1] * 2 * (width, height)
            page.shape(ends + (x, y), None, letters)
        field.decor = Decor.EXTRA


def _colours(page: Page, field: Field) -> tuple[Colour, Colour]:
    """Of a cell's paper and of its numeral."""
    x, y, width, height = map(round, field.box)
    inside = page.image[y - height // 3 : y + height // 3, x - width // 3 : x + width // 3]
    pixels = inside.reshape(-1, 3).astype(float)
    fill = np.median(np.vstack([inside[:, 0], inside[0], inside[-1]]), axis=0)
    return tuple(fill), tuple(pixels[np.abs(pixels - fill).sum(axis=1).argmax()])
