"""Simulated hand-held videos of played sheets, for choosing thresholds and for tests."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from scanner.geometry.arrays import Floats, Image, project
from scanner.read.vision.deskew import PITCH
from scanner.rules.sheet import Sheet

from . import camera, clutter, games, photos
from .canvas import Page, mix
from .chance import Rng, pick, rotation
from .designs import print_sheet
from .material import Material
from .samples import own_design
from .video_files import save_video

RATE = 15  # frames a second
MOVE, REST = 0.45, 0.9  # seconds from one sheet to the next, and over each
OUT_OF_FOCUS = 0.03  # pitches of blur, at worst
APART = 1.5  # sheet widths between neighbours on the table
# Each kind's sheets, and the places, counted in sheets along the table, where the camera rests.
KINDS: dict[str, tuple[int, Sequence[float]]] = {
    "hover": (1, [0, 0]),
    "dim": (1, [0, 0]),
    "glare": (1, [0, 0]),
    "finger": (1, [0, 0]),
    "round-the-table": (4, [0, 1, 2, 3]),
    "there-and-back": (3, [0, 1, 2, 1, 0]),
    "hurried-back": (3, [0, 1, 2, 0]),
    "whole-table": (3, [1, 1]),
    "twins": (2, [0, 1, 0]),
    "lookalikes": (2, [0, 1, 0]),
    "stack": (4, [0, 0, 0, 0]),
    "stacked-slowly": (3, [0, 0, 0]),
    "stacked-twins": (2, [0, 0]),
    "passed-over": (3, [0, 2]),
    "half-seen": (2, [0, 0.5]),
}
SLOWER = {"passed-over": 2, "hurried-back": 2, "stacked-slowly": 3}  # times MOVE


@dataclass
class Clip:
    """Sheets on a table, and a camera's way over them. Lengths are in the pages' pixels."""

    kind: str
    sheets: list[Sheet]
    pages: list[Page]
    size: tuple[int, int]
    rng: Rng
    material: Material
    rest: float = REST
    move: float = MOVE
    _places: list[Floats] = field(init=False)

    def __post_init__(self) -> None:
        rng, stacked = self.rng, self.kind.startswith("stack")
        self._width = max(page.image.shape[1] for page in self.pages)
        self._places = []
        for index, page in enumerate(self.pages):
            quarter = index if self.kind == "round-the-table" else 0
            turn = quarter * np.pi / 2 + rng.normal(0, 0.04)
            # In an untidy stack, a row of the sheet beneath still shows.
            centre = rng.uniform(-0.7, 0.7, 2) * PITCH
            centre[0] += 0 if stacked else index * APART * self._width
            middle = np.array(page.image.shape[1::-1]) / 2
            self._places.append(_moved(centre, turn) @ _moved(-middle))
        fill = {"round-the-table": 0.48, "whole-table": 0.23}.get(self.kind, rng.uniform(0.6, 0.7))
        tallest = max(page.image.shape[0] for page in self.pages)
        self._zoom = min(fill * self.size[0] / self._width, 0.75 * self.size[1] / tallest)
        self._table = clutter.table(rng, self.material, (1024, 1024))
        if rng.random() < 0.5:  # tiles, which look alike at several shifts
            self._table[::256], self._table[:, ::256] = 230, 230
        self._roll = rng.normal(0, 0.2) if self.kind != "whole-table" else 0
        self._phases, self._lean = rng.uniform(0, 7, (2, 3)), rng.normal(0, 1e-4, 2)
        self._way = np.array([(-0.3, rng.uniform(-0.1, 0.2)), (0.3, rng.uniform(-0.2, 0.1))])
        self._way = self._way[:: pick(rng, (1, -1))] * self.pages[0].image.shape[1::-1]
        self._skin = mix((240, 195, 170), (105, 65, 45), rng.random())
        self._light = rng.uniform(0.25, 0.35) if self.kind == "dim" else rng.uniform(0.7, 1)
        self._exposure = rng.uniform(0.25, 0.8) / RATE
        noise = rng.normal(0, 6 if self.kind == "dim" else 2, (self.size[1] + 64, self.size[0], 1))
        self._noise = np.repeat(noise.round().astype(np.int8), 3, axis=2)

    @property
    def seconds(self) -> float:
        return len(KINDS[self.kind][1]) * (self.move + self.rest)

    def arrival(self, sheet: int) -> float:
        """Returns the second from which that sheet first lies still, and whole, in the picture."""
        stops = KINDS[self.kind][1]
        stop = sheet if self.kind.startswith("stack") else [*stops, sheet].index(sheet)
        return stop % len(stops) * (self.move + self.rest) + self.move

    def save(self, path: Path, codec: str = "h264", rate: int = RATE) -> Path:
        frames = (self.frame(index / rate) for index in range(round(self.seconds * rate)))
        return save_video(path, frames, rate, codec)

    def frame(self, at: float) -> Image:
        view, later = self._view(at), at + self._exposure
        flags = cv2.INTER_LINEAR, cv2.BORDER_REFLECT
        scene = cv2.warpPerspective(self._table, view @ np.diag([2, 2, 1]), self.size, None, *flags)
        for index, page in enumerate(self.pages):
            camera.lay(page, view @ self._place(index, at), scene)
        spot = self._way[0] + (self._way[1] - self._way[0]) * at / self.seconds
        if self.kind == "finger":
            ends = project(view, np.array([spot, spot + (150, 900)])).astype(np.int32)
            thickness = round(1.5 * PITCH * self._zoom)
            cv2.polylines(scene, [ends], False, self._skin, thickness, cv2.LINE_AA)
        scene = cv2.convertScaleAbs(scene, alpha=self._light)
        if self.kind == "glare":
            scene = _glare(scene, project(view, spot[None])[0], 1.7 * PITCH * self._zoom)
        middle = np.array([self.size]) / 2
        streak = project(self._view(later) @ np.linalg.inv(view), middle)[0] - middle[0]
        hunting = max(0, np.sin(4 * at + self._phases[0, 0])) ** 4  # the focus comes and goes
        softness = 0.6 + hunting * OUT_OF_FOCUS * PITCH * self._zoom
        scene = cv2.GaussianBlur(_smeared(scene, streak), (0, 0), softness)
        noise_row = round(at * RATE) * 37 % 64
        noise = self._noise[noise_row : noise_row + self.size[1]]
        return np.asarray(cv2.add(scene, noise, dtype=cv2.CV_8U))

    def _progress(self, at: float) -> float:
        """Returns how many moves have been made, each starting and ending gently."""
        moves, since = divmod(at, self.move + self.rest)
        return float(moves + (1 - np.cos(np.pi * min(1, since / self.move))) / 2)

    def _view(self, at: float) -> Floats:
        """Returns the homography from the table to the picture."""
        stops = KINDS[self.kind][1]
        stops = [stops[0] - (0 if self.kind.startswith("stack") else 0.7), *stops]
        along = np.interp(self._progress(at), range(len(stops)), stops) * APART * self._width
        shake = (np.sin(at * np.array([[2.3], [7.1]]) + self._phases) * [[1], [0.3]]).sum(axis=0)
        lens = np.diag([self._zoom, self._zoom, 1])
        lens[2, :2] = self._lean
        middle = _moved(np.array(self.size) / 2, self._roll + 0.015 * shake[2])
        return np.asarray(middle @ lens @ _moved(7 * shake[:2] - (along, 0)))

    def _place(self, index: int, at: float) -> Floats:
        """Returns the homography from a page to the table. A stack's pages slide in from below."""
        waiting = max(0, index + 1 - self._progress(at)) if self.kind.startswith("stack") else 0
        return np.asarray(_moved(np.array([0, waiting * self._width])) @ self._places[index])


def film(
    kind: str,
    game: str,
    seed: int,
    size: tuple[int, int] = (1280, 720),
    material: Material | None = None,
    rest: float = REST,
) -> Clip:
    """Returns a seeded clip: of tidy writing on our own design, unless there is a `material`."""
    rng, count = np.random.default_rng([seed, 25]), KINDS[kind][0]
    sheets = games.play(rng, game, "classic", max(2, count))[:count]
    if kind.endswith("twins"):
        marks = (cell for cell, value in sheets[0].cells().items() if value)
        twins = (sheets[0].with_cells({cell: None}) for cell in marks)
        sheets[1] = next(t for t in twins if all(f.severity != "impossible" for f in t.findings()))
    elif kind == "lookalikes":  # the same marks, in other strokes
        sheets[1] = sheets[0]
    tidy, material = material is None, material or Material()
    pages = []
    for index, sheet in enumerate(sheets):
        # Twins share a hand and a pen.
        hand = np.random.default_rng([seed, 0 if kind.endswith("twins") else index])
        layout, printer = photos.layout_for(sheet), np.random.default_rng(seed)
        blank = own_design(layout) if tidy else print_sheet(printer, material, layout)
        pen = "blue" if tidy else None
        pages.append(photos.filled_in(hand, material, sheet, None, pen, blank, tidy))
    return Clip(kind, sheets, pages, size, rng, material, rest, MOVE * SLOWER.get(kind, 1))


def _moved(by: Floats, turn: float = 0) -> Floats:
    matrix = np.eye(3)
    matrix[:2, :2], matrix[:2, 2] = rotation(turn), by
    return matrix


def _glare(scene: Image, spot: Floats, radius: float) -> Image:
    """Burns out the middle of the spot, and veils what is round it."""
    across, down = (
        np.exp(-(((np.arange(side) - middle) / radius) ** 2)).astype(np.float32)
        for side, middle in zip(scene.shape[1::-1], spot, strict=True)
    )
    veil = (1.7 * np.outer(down, across)).clip(max=1)
    return cv2.blendLinear(scene, np.full_like(scene, 255), 1 - veil, veil)


def _smeared(scene: Image, streak: Floats) -> Image:
    """Blurs by the camera's motion, which is `streak` pixels."""
    # Each pass doubles the streak's length, which is far quicker than one long filter.
    for halvings in range(1, int(np.log2(np.linalg.norm(streak) + 1)) + 1):
        x, y = np.round(streak / 2**halvings).astype(int).tolist()
        shift, flags = np.array([[1.0, 0, x], [0, 1, y]]), (cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)
        ahead = cv2.warpAffine(scene, shift, scene.shape[1::-1], None, *flags)
        scene = cv2.addWeighted(scene, 0.5, ahead, 0.5, 0)
    return scene
