"""The fonts, writers and backgrounds that the generator draws with, split three ways."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from scanner.geometry.arrays import Image

from . import writers
from .chance import T
from .writers import Writer

Split = Literal["train", "calibration", "test"]
BUILT_IN_FONT = ""

# File name patterns, one a family, so that no family is in two splits.
PRINT_FONTS = (
    "RobotoCondensed-[BMR]*[drm].ttf", "URWGothic-[BD]*[ki].otf", "Carlito-*[dr].ttf",
    "Cabin-*[drm].otf", "LiberationSans-*[dr].ttf", "OpenSans-*[dr].ttf",
    "LeagueSpartan-[BMRS]*.otf", "NimbusSansNarrow-*[dr].otf", "DejaVuSans*-Bold.ttf",
    "Play-*.ttf", "Oxygen-Sans*.ttf", "Cantarell-[BER]*.otf", "Lato-[BHMR]*[dkmry].ttf",
    "Quicksand-[BM]*.ttf", "LiberationSerif-*[dr].ttf", "ComicNeue-Bold.otf",
    "Roboto-[BMR]*[dkmr].ttf", "OpenSans-CondBold.ttf",
)  # fmt: skip
HAND_FONTS = (
    "BecauseWe*.otf", "Breip.ttf", "Delphine.ttf", "SteveHand.ttf", "dkg.ttf", "Humor-Sans.ttf",
    "KleeOne-Regular.ttf", "Kristi.ttf", "Purisa.ttf", "Rufscript010.ttf", "setofont.ttf",
    "TomsonTalks.ttf", "YuseiMagic-Regular.ttf", "Domestic_Manners.ttf", "Ecolier-court.ttf",
    "DancingScript-Regular.otf", "ComicNeue-Light.otf",
)  # fmt: skip


@dataclass(frozen=True)
class Material:
    """The default needs no files: Pillow's own font, our own strokes, and drawn tables."""

    fonts: Sequence[str] = (BUILT_IN_FONT,)
    writers: Sequence[tuple[float, Sequence[Writer]]] = field(
        default_factory=lambda: [(1.0, writers.own())]
    )  # each source with its share
    crosses: Sequence[Sequence[Image]] = ()  # in real ink, by writer
    tables: Sequence[Image] = ()
    other_paper: Sequence[Image] = ()
    unseen_designs: bool = False


def load(data: Path, split: Split, font_folder: Path = Path("/usr/share/fonts")) -> Material:
    def fonts(patterns: Sequence[str]) -> list[str]:
        found = [path for name in share(patterns, split) for path in font_folder.rglob(name)]
        if not found:
            raise FileNotFoundError(f"No training fonts in {font_folder}: run `make fonts`.")
        return sorted(map(str, found))

    def pictures(folder: str) -> list[Image]:
        paths = share(sorted((data / folder).glob("*.jpg")), split)
        decoded = [
            cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB) for path in paths
        ]
        return [picture for picture in decoded if picture is not None]

    traced, inked = writers.scanned(data / "numbers.zip", lambda names: share(names, split))
    hands = [
        (0.17, traced),
        (0.2, inked),
        (0.2, share(writers.pen_digits(data / "pendigits"), split)),
    ]
    if split == "train":
        # MNIST does not say who wrote what, so it can only be trained on.
        traced, inked = writers.mnist(data / "mnist")
        hands += [(0.22, traced), (0.2, inked), (0.33, writers.own(3000, 0.4))]
        hands += [(0.03, [writers.from_font(font) for font in fonts(HAND_FONTS)])]
    return Material(
        fonts=[*fonts(PRINT_FONTS), *[BUILT_IN_FONT] * (split == "train")],
        writers=hands,
        crosses=share(writers.crosses(data / "crosses"), split),
        tables=pictures("backgrounds"),
        other_paper=pictures("other-paper"),
        unseen_designs=split != "train",
    )


def share(items: Sequence[T], split: Split) -> list[T]:
    """Of every nine items, one is kept for calibration and one for testing."""
    held = {2: "calibration", 3: "test"}
    return [item for i, item in enumerate(items) if held.get(i % 9, "train") == split]
