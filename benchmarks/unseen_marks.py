"""What becomes of marks that no model has learned: python -m benchmarks.unseen_marks

Each simulated sheet is marked throughout in one way. These ways must stay out of the generator.
"""

import argparse
import colorsys
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

import scanner
from models.generator import games, photos
from models.generator.canvas import Page, lettering
from models.generator.chance import Rng, clouds, rotation
from models.generator.material import BUILT_IN_FONT, Material
from scanner.geometry.arrays import Floats, Image
from scanner.geometry.photo import Box
from scanner.rules.sheet import Sheet

from .accuracy import COLUMNS, outcomes

PEN = np.array([35, 45, 120])


class Layer(NamedTuple):
    opacity: Floats
    colour: Floats
    covers: bool = False  # ink lets the print show through, and a thing hides it


# Takes each pixel's x and y, which run from -1 to 1 in the cell, and the player's colour.
Way = Callable[[Rng, Floats, Floats, Floats], list[Layer]]


def within(distance: Floats, limit: float) -> Floats:
    """Returns 1 where the distance is under the limit and 0 beyond, with a soft edge."""
    return np.asarray(np.clip((limit - distance) * 18 + 0.5, 0, 1))


def typed(text: str, x: Floats, y: Floats) -> Floats:
    """Returns the opacity of text that nearly fills the cell."""
    letters = cv2.resize(lettering(BUILT_IN_FONT, text), (24, 32), interpolation=cv2.INTER_AREA)
    columns, rows = (x * 20 + 12).astype(np.float32), (y * 20 + 16).astype(np.float32)
    return np.asarray(cv2.remap(letters, columns, rows, cv2.INTER_LINEAR) / 300)


def fingerprint(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    radius = np.hypot(x * 1.3, y)
    ridges = 0.5 + 0.5 * np.sin(radius * 32 + clouds(rng, x.shape, 12))
    return [Layer(np.clip(1.6 - 1.6 * radius, 0, 0.8) * ridges, colour * 0.6)]


def punched_hole(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    hole, table = within(np.hypot(x, y), 0.45), np.array([150, 110, 70])
    return [Layer(hole, table, True), Layer(hole * within(-np.hypot(x, y - 0.1), -0.45), table)]


def sticker(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    eyes = within(np.hypot(np.abs(x) - 0.3, y + 0.25), 0.1)
    mouth = within(np.abs(np.hypot(x, y) - 0.5), 0.05) * (y > 0.15)
    return [Layer(within(np.hypot(x, y), 0.85), colour, True), Layer(eyes + mouth, PEN)]


def striped_tape(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    strip = within(np.abs(y), 0.55) * within(np.abs(x) + 0.08 * np.sin(y * 25), 0.9)
    return [Layer(strip * np.where(np.sin((x + y) * 9) > 0, 0.75, 0.3), colour, True)]


def initial(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    return [Layer(typed("R", x, y), colour * 0.6)]


def brackets(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    return [Layer(within(np.abs(np.abs(x) - 0.75 + y * y / 2), 0.06) * (np.abs(y) < 0.7), PEN)]


def watercolour(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    radius = np.hypot(x, y) + 0.1 * clouds(rng, x.shape, 16)
    return [Layer(within(radius, 0.85) * (0.25 + 0.3 * np.minimum(radius, 1) ** 4), colour * 0.8)]


def bean(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    shadow, body = (np.hypot(x - at, 1.6 * (y - at) + x * x / 2) for at in (0.15, 0))
    return [
        Layer(np.clip(2 - 2.2 * shadow, 0, 0.5), np.zeros(3)),
        Layer(within(body, 0.7), np.array([120, 40, 35]), True),
        Layer(np.clip(0.6 - 3 * np.hypot(x + 0.2, y + 0.15), 0, 1), np.full(3, 255), True),
    ]


def staple(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    x, y = (np.dstack([x, y]) @ rotation(rng.uniform(0, np.pi))).transpose(2, 0, 1)
    shadow, wire = (within(np.abs(y - at), 0.08) * within(np.abs(x), 0.7) for at in (0.1, 0))
    return [Layer(shadow * 0.7, np.zeros(3)), Layer(wire, np.full(3, 175), True)]


def turn_number(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    return [Layer(typed(str(rng.integers(1, 30)), 2.2 * x - 0.8, 2.2 * y + 0.9), PEN)]


def corner_flag(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    return [Layer(within(np.maximum(x + y + 1, np.maximum(-x, -y) - 0.95), 0.15), colour * 0.7)]


def thumb_smudge(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    streaks = 1 + 0.25 * np.sin((x + y) * 14 + clouds(rng, x.shape, 10))
    return [Layer(0.55 * streaks * np.exp(-2.2 * (x * x + y * y) ** 2), np.full(3, 70), True)]


def glitter(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    glue, sparks = within(np.hypot(x, y), 0.65), rng.random(x.shape)
    white = np.full(3, 255)
    return [Layer(glue * (sparks < 0.45), colour, True), Layer(glue * (sparks > 0.85), white, True)]


def paw_stamp(rng: Rng, x: Floats, y: Floats, colour: Floats) -> list[Layer]:
    pads = [(0, 0.3, 0.36), (0.55, -0.15, 0.16), (0.2, -0.5, 0.16)]
    ink = sum(within(np.hypot(np.abs(x) - a, y - b), size) for a, b, size in pads)
    return [Layer(np.minimum(ink, 1) * rng.uniform(0.4, 0.8), colour * 0.8)]


WAYS: list[Way] = [fingerprint, punched_hole, sticker, striped_tape, initial, brackets,
                   watercolour, bean, staple, turn_number, corner_flag, thumb_smudge, glitter,
                   paw_stamp]  # fmt: skip


def draw(rng: Rng, page: Page, box: Box, way: Way, colour: Floats) -> None:
    """Leaves one mark, a little turned and off centre."""
    left, top = (max(0, int(centre - side)) for centre, side in zip(box[:2], box[2:], strict=True))
    patch = page.image[top : int(box.y + box.height), left : int(box.x + box.width)]
    pixels = np.indices(patch.shape[1::-1]).T + (left, top)
    places = (pixels - box[:2]) / box[2:] * 2 @ rotation(rng.normal(0, 0.12))
    x, y = (places * rng.uniform(0.9, 1.1) + rng.normal(0, 0.08, 2)).transpose(2, 0, 1)
    for layer in way(rng, x, y, colour):
        under = patch.astype(float)
        over = layer.colour if layer.covers else under * layer.colour / 255
        patch[:] = under + (over - under) * layer.opacity[..., None]


def photo(way: Way, seed: int) -> tuple[Sheet, Image]:
    """Returns a game and its photo. One in four is Qwinto, whose penalties are marked that way."""
    rng = np.random.default_rng([seed, *way.__name__.encode()])
    sheet = games.play(rng, "qwinto" if seed % 4 == 3 else "qwixx", "classic", 2)[0]
    sheet = sheet.with_cells({"penalty:1": 1})
    cells = sheet.cells()
    marked = [name for name, space in sheet.spaces.items() if cells[name] and not space.written_in]
    unmarked = sheet.with_cells(dict.fromkeys(marked))
    page = photos.filled_in(rng, Material(), unmarked, pen="blue", tidy=True)
    colour = np.array(colorsys.hsv_to_rgb(rng.random(), 0.85, 0.95)) * 255
    for field in page.fields:
        if field.name in marked:
            draw(rng, page, field.box, way, colour)
    return sheet, photos.photograph(rng, Material(), [page], (1200, 900))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=20, help="of each way")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    print("way | sheets", *COLUMNS, sep=" | ")
    for way in WAYS:
        counts: Counter[str] = Counter()
        for seed in range(args.photos):
            sheet, image = photo(way, seed)
            counts.update(outcomes(sheet, scanner.scan(image)[0].sheets))
        print(way.__name__, args.photos, *(counts[column] for column in COLUMNS), sep=" | ")


if __name__ == "__main__":
    main()
