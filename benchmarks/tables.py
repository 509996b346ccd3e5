"""Simulated tables on which sheets touch, overlap or are partly hidden."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np

from models.generator import camera, clutter, games, photos
from models.generator.canvas import Page
from models.generator.chance import Rng, pick, rotation
from models.generator.designs import print_sheet
from models.generator.material import Material
from scanner.geometry.arrays import Floats, Image, project
from scanner.geometry.layouts import layout_of
from scanner.read.vision.deskew import PITCH
from scanner.rules.sheet import Sheet

SIZE = (2000, 1500)


@dataclass
class Table:
    """Pages of one edition, lying in the order in which they were put down."""

    rng: Rng
    material: Material
    blank: Page
    waiting: list[Sheet]
    pages: list[tuple[Page, Floats]] = field(default_factory=list)  # each with its homography
    whole: list[Sheet] = field(default_factory=list)
    hidden: list[Sheet] = field(default_factory=list)  # in part

    @property
    def size(self) -> Floats:
        return np.array(self.blank.image.shape[1::-1])

    def put(self, page: Page, at: Floats | tuple[float, float], angle: float = 0) -> None:
        """Lays the page's middle at `at`, which is in widths and heights of a sheet."""
        place = np.eye(3)
        place[:2, :2] = rotation(angle)
        place[:2, 2] = at * self.size - place[:2, :2] @ page.image.shape[1::-1] / 2
        self.pages.append((page, place))

    def play(
        self, at: Floats | tuple[float, float], angle: float = 0, hidden: bool = False
    ) -> None:
        """Fills in the next sheet, and lays it down."""
        sheet, page = self.waiting.pop(), deepcopy(self.blank)
        photos.filled_in(self.rng, self.material, sheet, page=page, tidy=True)
        (self.hidden if hidden else self.whole).append(sheet)
        self.put(page, at, angle)

    def askew(self) -> float:
        return self.rng.uniform(-0.14, 0.14)


def uncut(table: Table) -> None:
    """Two to six sheets of one print, edge to edge."""
    for index in range(table.rng.integers(2, 7)):
        table.play((index % 2, index // 2))


def on_the_pad(table: Table) -> None:
    """A sheet that has slid on its blank pad."""
    table.put(table.blank, table.rng.uniform(-1, 1, 2) * (0.22, 0.4), table.askew())
    table.play((0, 0))


def fanned(table: Table) -> None:
    """One sheet over about half of another."""
    rng = table.rng
    far, near = rng.uniform(0.4, 0.65), rng.uniform(-0.12, 0.12)
    table.play(pick(rng, [(near, -far), (near, -far), (far, near), (-far, near)]), hidden=True)
    table.play((0, 0), table.askew() * pick(rng, (0.1, 1)))


def under_the_lid(table: Table) -> None:
    """Two whole sheets, and a third that is about half under a plain lid."""
    rng = table.rng
    table.play((0, 0), table.askew())
    table.play((1.15, 0), table.askew())
    angle, far = table.askew(), rng.uniform(0.3, 0.65)
    table.play((0.5, 1.45), angle, hidden=True)
    colour = pick(rng, (rng.uniform(20, 120, 3), rng.uniform(20, 250, 3), (235, 235, 230)))
    lid = Page(np.full((*(table.size[::-1] * 1.1).astype(int), 3), colour, np.uint8), (0, 0))
    shift = pick(rng, [(far, 0), (-far, 0), (0, far)])
    table.put(lid, np.add((0.5, 1.45), np.multiply(shift, 1.1)), angle + table.askew() / 2)


def round_the_table(table: Table) -> None:
    """Four sheets, each facing its player."""
    reach = table.size[0] * table.rng.uniform(0.85, 1)
    for seat in range(4):
        angle = seat * np.pi / 2
        table.play(rotation(angle) @ (0, reach) / table.size, angle + table.askew())


SCENES: dict[str, Callable[[Table], None]] = {
    "uncut": uncut,
    "on-the-pad": on_the_pad,
    "fanned": fanned,
    "under-the-lid": under_the_lid,
    "from-a-chair": round_the_table,
}


def scene(
    kind: str, seed: int, material: Material | None = None, blank: Page | None = None
) -> tuple[Image, Table]:
    """Returns a photo and what is in it: Qwinto for every third seed, and otherwise Qwixx."""
    rng, material = np.random.default_rng([seed, *kind.encode()]), material or Material()
    game = "qwixx" if seed % 3 else "qwinto"
    blank = blank or print_sheet(rng, material, layout_of(game, "classic"))
    assert blank.layout
    table = Table(rng, material, blank, games.play(rng, blank.layout.game, "classic", 6))
    SCENES[kind](table)
    tilt = rng.uniform(0.6, 0.8) if kind == "from-a-chair" else rng.uniform(0, 0.3)
    return _photograph(table, tilt), table


def _photograph(table: Table, tilt: float) -> Image:
    rng, corners = table.rng, np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    points = np.vstack(
        [project(place, corners * page.image.shape[1::-1]) for page, place in table.pages]
    )
    turn, lean, frame = np.eye(3), np.eye(3), np.eye(3)
    turn[:2, :2] = rotation(pick(rng, (0, 0, 1, 2, 3)) * np.pi / 2 + rng.normal(0, 0.12))
    turn[:2, 2] = -turn[:2, :2] @ points.mean(axis=0)
    lean[1, 1], lean[2, 1] = np.cos(tilt), -np.sin(tilt) / (1.6 * np.ptp(points, axis=0).max())
    seen = project(lean @ turn, points)
    extent = np.ptp(seen, axis=0)
    size = SIZE if extent[0] > extent[1] else SIZE[::-1]
    zoom = (size / extent).min() * rng.uniform(0.8, 0.95)
    frame[:2] = np.c_[np.eye(2) * zoom, (size - (seen.min(axis=0) + seen.max(axis=0)) * zoom) / 2]
    photo = clutter.table(rng, table.material, size)
    for page, place in table.pages:
        camera.lay(page, frame @ lean @ turn @ place, photo)
    return camera.develop(rng, photo, PITCH * zoom * np.cos(tilt))
