"""Handwriting from every source: as strokes that any pen can draw, and as scanned ink."""

import gzip
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image as Picture
from skimage.morphology import skeletonize

from scanner.geometry.arrays import Floats, Image

from .canvas import lettering
from .chance import Rng, clouds, pick
from .strokes import Strokes, curve


class Scan(NamedTuple):
    """A digit in real ink, with its pressure, grain and blots. 255 is the darkest."""

    ink: Image

    @property
    def corners(self) -> Floats:
        height, width = self.ink.shape
        half = width / height / 2
        return np.array([(-half, -0.5), (half, -0.5), (half, 0.5), (-half, 0.5)])

    def varied(self, rng: Rng) -> "Scan":
        """Bent a little, and now and then by a broader pen."""
        height, width = self.ink.shape
        y, x = np.mgrid[:height, :width].astype(np.float32)
        reach = np.float32(rng.uniform(0, 0.035) * height)
        dx, dy = (clouds(rng, self.ink.shape, height * 0.7) * reach for _ in range(2))
        ink = cv2.remap(self.ink, x + dx, y + dy, cv2.INTER_LINEAR)
        return Scan(cv2.dilate(ink, np.ones((2, 2))) if rng.random() < 0.4 else ink)


Glyph = Strokes | Scan  # one unit high, centred on the origin
Writer = dict[str, list[Glyph]]  # each digit's forms

# Points as pairs of digits, x then y, on a grid ten high. "," makes a corner and "/" lifts the pen.
OWN_FORMS = {
    "0": ("30 02 07 39 57 52 30 11", "40 12 07 29 56 51 20", "20 04 18 49 55 41 21",
          "21 04 18 49 55 51 30", "30 03 18 49 54 30 21 33 62", "11 05 29 57 53 40 10",
          "20 40 54 48 19 06 03", "30 03 08 39 56 42 12"),
    "1": ("20 19", "03 30,30 39", "06 23 40,40 49", "09 25 40,40 59", "12 30,30 39/09 69",
          "04 32 50,50 45 49", "08 40,40 45 48 59", "07 27 44 50,50 55 69", "02 11 20,20 29",
          "12 30,30 39,39 19,19 59", "05 30,30 26 29", "10 15 19", "20 13 17 29 48",
          "03 30,30 27 39 58", "30 13 06 18 39 58", "30 24 18 29 59", "09 40,40 49",
          "09 30,30 69", "05 23 30,30 29/19 49", "14 40,40 19", "02 20,20 29,29 09 59"),
    "2": ("02 20 51 44 09,09 69", "02 30 52 37 19 08 17 39 69", "00 50,50 09,09 59",
          "12 11 30 52 26 09,09 28 49 68", "24 02 20 51 44 09,09 28 49 68",
          "33 13 11 30 51 36 19 08 17 49 68", "23 12 20 41 35 09,09 39 58",
          "11 30 53 47 19 07 26 48 69", "10 31 34 18 29 59", "01 20 41 25 08 29 68",
          "34 13 11 40 52 26 09,09 18 39 69", "12 30 52 56 29 07 26 48 69",
          "43 24 12 30 51 36 19,19 49", "13 21 40 52 36 09 06 27 59",
          "02 20 41 35 18 29 48", "11 30 42 27 19 39", "01 20 42 26 19,19 49"),
    "3": ("01 30 52 24,24 56 48 29 08", "00 50,50 24,24 55 57 29 08", "10 40 42 14,14 45 47 09",
          "11 30 41 34 14 34 56 39 09", "01 20 41 23,23 44 57 39 19",
          "12 11 30 42 24,24 46 39 18 17"),
    "4": ("30 06,06 66/43 49", "10 05,05 55/50 49", "49 40,40 06,06 66", "20 06,06 56/34 39",
          "10 04 25 54,54 50,50 59", "20 05 16 65/44 39", "30 05 26 54,54 39",
          "20 06 36 55 43 35 39", "40 15 06 66/45 49", "10 06 17 57/34 39", "20 05 16 46/34 39",
          "40 06,06 56 64 43 39", "30 07,07 67/35 39", "10 14 35 53,53 51,51 49",
          "30 14 06 26 55/43 29", "00 04 24 43/40 45 59", "39 30,30 05,05 55",
          "20 04 15 44,44 42,42 49 68", "10 03 14 33/30 29", "20 06 16 35/31 29",
          "10 04 25 34,34 30,30 29", "00 03 14 34/30 39", "00 03 14 23,23 20,20 29",
          "30 04 15 34,34 29", "20 04,04 34/30 29", "00 03 14 23/30 19"),
    "5": ("10 04,04 33 56 39 08/10 60", "50 10,10 14,14 44 57 29 08", "60 20 13 45 48 09",
          "10 14,14 45 48 19 08/21 70", "11 14 34 47 29 08/11 50", "20 14,14 45 48 19/30 70",
          "10 13 44 57 39 08/01 61", "50 20 13 35 37 19 08", "20 13 35 38 09/31 70",
          "10 14,14 44 57 39 08 07/10 60", "11 05,05 34 56 48 19 07/11 70",
          "20 23 36 29 08/10 50", "10 14 46 38 19/22 61", "20 14,14 34 46 29 07/20 41 60",
          "20 23 46 39 08/10 60", "10 14,14 44 57 39 08 06/10 60", "21 34 47 29 08/41 80",
          "50 20 12 34 46 38 08", "11 15,15 34 55 58 29 08/01 70",
          "70 30 10 14,14 44 57 39 18 07", "60 10,10 05,05 34 56 48 29 08 07",
          "51 30 11 13 44 57 39 08", "51 40 11 03 34 56 48 19 08",
          "71 40 11 04,04 34 56 39 18 17"),
    "6": ("40 13 07 29 57 45 16 07", "50 20 04 18 49 56 35 17", "30 05 19 48 46 26 29",
          "30 13 07 29 48 46 26 08", "51 30 03 08 39 57 45 25 28", "40 14 18 39 47 36 17",
          "20 14 18 39 57 54 24 05", "30 15 29 58 55 34 06", "50 21 15 28 48 56 34 04",
          "50 23 07 19 48 45 27 29", "20 04 08 39 57 55 36 38", "40 05 18 38 46 05",
          "30 13 17 39 57 43 02", "60 21 05 18 49 67 55 35 28"),
    "7": ("00 50,50 29", "00 50,50 29/15 65", "02 00,00 50,50 35 29", "10 40,40 39/15 55",
          "01 10 31 50,50 44 39/05 34 64", "00 50,50 29,29 15,15 65", "01 40,40 29/16 54",
          "00 30 41 44 39", "03 10,10 50,50 39/25 65", "01 21 50,50 19/05 55"),
    "8": ("51 30 01 24 57 39 07 24 51", "34 12 30 52 34 07 39 57 34", "40 11 24 47 29 07 34 61",
          "30 11 33 51 30/34 07 39 57 34", "11 30 42 15 08 39 46 23 11", "41 20 12 36 29 17 33 50",
          "41 20 12 35 38 19 17 43", "51 20 12 46 48 19 08 35",
          "30 12 35 48 29 17 34 62", "10 13 46 39 18 25 51", "24 41 20 02 46 39 07 24"),
    "9": ("51 30 02 24 52,52 50,50 56 39 08", "51 20 03 24 51,51 49", "41 20 02 24 42 51,51 55 19",
          "40 11 03 24 51,51 57 39 18 07", "53 34 02 20 51 55 39 08", "40 10 03 34 41,41 47 29 09",
          "41 20 02 14 33 41,41 46 58 69", "40 11 13 32 40,40 35 29", "31 10 02 23 42 47 19",
          "41 20 02 13 41,41 29", "50 21 03 24 52,52 57 39 17", "42 30 11 13 33 41,41 46 38 19 07",
          "41 20 01 13 32 41,41 35 29"),
}  # fmt: skip


@cache
def own(count: int = 40, variety: float = 0.15) -> list[Writer]:
    """Continental and American forms drawn for this project, each writer's a little different."""
    rng = np.random.default_rng(0)

    def glyph(form: str) -> Strokes:
        drift = rng.normal(0, variety, (10, 10, 2))  # by grid point, so that corners stay joined

        def arc(text: str) -> Floats:
            points = np.array([(int(p[0]), int(p[1])) for p in text.split()])
            return curve(points + drift[points[:, 0], points[:, 1]])

        return _centred([np.vstack([*map(arc, line.split(","))]) for line in form.split("/")])

    return [
        {digit: [glyph(pick(rng, forms))] for digit, forms in OWN_FORMS.items()}
        for _ in range(count)
    ]


def pen_digits(folder: Path) -> list[Writer]:
    """The UCI trajectories, whose comments give the digit and the writer."""
    found: dict[tuple[str, int], Writer] = defaultdict(lambda: defaultdict(list))
    for path in sorted(folder.glob("pendigits-orig.t*")):
        for segment in path.read_text().split(".COMMENT")[1:]:
            digit, writer = segment.split()[:2]
            downs = re.findall(r"\.PEN_DOWN([^.]*)", segment)
            strokes = [np.array(down.split(), float).reshape(-1, 2) * (1, -1) for down in downs]
            if strokes := [stroke for stroke in strokes if len(stroke) > 1]:
                found[path.suffix, int(writer)][digit].append(_centred(strokes))
    return [found[key] for key in sorted(found)]


def scanned(
    archive: Path, choose: Callable[[list[str]], list[str]]
) -> tuple[list[Writer], list[Writer]]:
    """The chosen writers of the `numbers` collection, traced and as they are."""
    traced: dict[str, Writer] = defaultdict(lambda: defaultdict(list))
    inked: dict[str, Writer] = defaultdict(lambda: defaultdict(list))
    with zipfile.ZipFile(archive) as files:
        names = [name for name in sorted(files.namelist()) if name.endswith(".png")]
        chosen = choose(sorted({name.split("/")[1] for name in names}))
        for name in names:
            _, writer, digit, _ = name.split("/")
            if writer in chosen:
                grey = cv2.imdecode(np.frombuffer(files.read(name), np.uint8), cv2.IMREAD_GRAYSCALE)
                if grey is not None and (strokes := _trace(255 - grey)):
                    traced[writer][digit].append(strokes)
                    inked[writer][digit].append(Scan(_cut_out(255 - grey)))
    whole = [name for name, writer in traced.items() if len(writer) == 10]
    return [traced[name] for name in whole], [inked[name] for name in whole]


def mnist(folder: Path) -> tuple[list[Writer], list[Writer]]:
    """Everybody as one writer, traced and as they are."""

    def read(name: str, header: int) -> Image:
        parts = [
            gzip.decompress((folder / f"{part}-{name}").read_bytes()) for part in ("train", "t10k")
        ]
        return np.frombuffer(b"".join(part[header:] for part in parts), np.uint8)

    traced: Writer = defaultdict(list)
    inked: Writer = defaultdict(list)
    images = read("images-idx3-ubyte.gz", 16).reshape(-1, 28, 28)
    digits = read("labels-idx1-ubyte.gz", 8)
    for image, digit, times in zip(images, digits, _oddness(images, digits), strict=True):
        larger = cv2.resize(image, (56, 56), interpolation=cv2.INTER_CUBIC)
        inked[str(digit)] += [Scan(_cut_out(larger))] * times
        # A fat pen fills the loops, and the centre line is then no longer the digit.
        if image.mean() < 42 and (strokes := _trace(larger, level=0.55)):
            traced[str(digit)] += [strokes] * times
    return [traced], [inked]


def _oddness(images: Image, digits: Image) -> list[int]:
    """How often to draw each: up to 7 times, if its nearest look-alikes are other digits."""
    pixels = images.reshape(len(images), -1).astype(np.float32)
    shapes = cv2.PCAProject(pixels, *cv2.PCACompute(pixels[::10], np.empty(0), maxComponents=40))
    nearest = cv2.BFMatcher().knnMatch(shapes, shapes[::10].copy(), k=12)
    alike = digits[::10][[[match.trainIdx for match in each] for each in nearest]]
    return list(1 + (alike != digits[:, None]).sum(axis=1) // 2)


def crosses(folder: Path) -> list[list[Image]]:
    """Each writer's crosses in real ink."""
    return [
        [
            _cut_out(255 - np.asarray(Picture.open(path).convert("L")))
            for path in sorted(each.iterdir())
        ]
        for each in sorted(path for path in folder.iterdir() if path.is_dir())
    ]


def _cut_out(ink: Image) -> Image:
    """The ink alone, at full strength."""
    paper = np.percentile(ink, 30) + 4
    darkest = np.percentile(ink[ink >= (paper + ink.max()) / 2], 70)
    strong = np.clip((ink - paper) * 255 / (darkest - paper), 0, 255).astype(np.uint8)
    x, y, width, height = cv2.boundingRect((strong > 70).astype(np.uint8))
    return np.pad(strong[y : y + height, x : x + width], 1)


def from_font(font: str) -> Writer:
    return {digit: [_trace(np.pad(lettering(font, digit), 4))] for digit in OWN_FORMS}


def _trace(ink: Image, level: float = 0.3) -> Strokes:
    """The centre lines of the ink. The outline of a skeleton walks along it and back."""
    ink = cv2.GaussianBlur(ink, (3, 3), 0.7)
    paper = np.median(ink)
    skeleton = skeletonize(ink > paper + level * (ink.max() - paper))  # type: ignore[no-untyped-call]
    outlines, _ = cv2.findContours(skeleton.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    loops = [outline[:, 0].astype(float) for outline in outlines if len(outline) > 7]
    loops = [((np.roll(p, 1, axis=0) + p + np.roll(p, -1, axis=0)) / 3)[::2] for p in loops]
    if not loops or np.ptp(np.vstack(loops)[:, 1]) < 14:
        return []
    return _centred([np.vstack([loop, loop[:1]]) for loop in loops])


def _centred(strokes: Strokes) -> Strokes:
    points = np.vstack(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    return [(stroke - (low + high) / 2) / max(high[1] - low[1], 1) for stroke in strokes]
