"""What lies under, beside and over a sheet: its pad, other sheets, and the lid of the box."""

from typing import NamedTuple

import numpy as np

from scanner.geometry.arrays import Floats, Image, project
from scanner.read.vision.deskew import PITCH

from . import camera, clutter
from .canvas import Field, Page
from .chance import Rng, pick, rotation, weighted
from .material import Material

COMPANY = {"none": 58, "beside": 8, "uncut": 8, "pad": 14, "overlapping": 8, "lid": 4}


class Layer(NamedTuple):
    page: Page
    place: Floats  # the homography from this page onwards
    square: bool = True  # whether it lies clear of the main sheet, and in line with it


def any_company(rng: Rng, material: Material, page: Page, covered: bool) -> list[Layer]:
    """The page and what lies with it, lowest first. Only if `covered` may anything lie on it."""
    size = np.array(page.image.shape[1::-1])
    own = Layer(page, np.eye(3))

    def moved(other: Page, shift: Floats, angle: float = 0) -> Layer:
        turn = rotation(angle)
        place = np.vstack([np.c_[turn, size / 2 - turn @ size / 2 + shift], (0, 0, 1)])
        return Layer(other, place, square=not angle)

    company = weighted(rng, COMPANY)
    side = np.array(pick(rng, ((1, 0), (1, 0), (-1, 0), (0, 1), (0, 1), (0, -1))))
    if company == "beside":
        return [moved(page, side * (size + rng.uniform(0, 30)) + rng.normal(0, 12, 2)), own]
    if company == "uncut":
        corner = np.array((pick(rng, (1, 1, -1)), pick(rng, (1, 1, -1))))
        return [*(moved(page, corner * step * (size - 1)) for step in ((1, 0), (0, 1), 1)), own]
    if company == "pad":
        shift = rng.normal((0, 0.4), 1.2) * PITCH
        return [moved(page, shift, rng.normal(0, 0.08)), own]
    shift = side * size * rng.uniform(0.3, 0.95) + rng.normal(0, 30, 2)
    angle = pick(rng, (0, 0, 0, 0, 1, 2, 3)) * np.pi / 2 + rng.normal(0, pick(rng, (0.05, 0.3)))
    if company == "overlapping":
        layers = [moved(page, shift, angle), own]
        return layers[::-1] if covered and rng.random() < 0.5 else layers
    if company == "lid" and covered:
        return [own, moved(Page(clutter.table(rng, material, tuple(size)), (0, 0)), shift, angle)]
    return [own]


def lay(layers: list[Layer], homography: Floats, photo: Image) -> None:
    """Draws them into the photo. `homography` is the main sheet's."""
    for layer in layers:
        camera.lay(layer.page, homography @ layer.place, photo)


def in_view(layers: list[Layer], index: int) -> list[Field]:
    """The fields of one layer whose centres no later layer covers."""
    page, place, _ = layers[index]
    centres = np.array([field.box[:2] for field in page.fields]).reshape(-1, 2)
    clear = np.ones(len(centres), bool)
    for above in layers[index + 1 :] if page.fields else ():
        points = project(np.linalg.inv(above.place) @ place, centres)
        clear &= ((points < 0) | (points > above.page.image.shape[1::-1])).any(axis=1)
    return [field for field, seen in zip(page.fields, clear, strict=True) if seen]
