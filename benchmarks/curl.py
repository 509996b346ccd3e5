"""What flattening curled and creased paper gains: python -m benchmarks.curl"""

from collections import Counter
from contextlib import nullcontext
from math import inf
from unittest.mock import patch

import cv2
import numpy as np

import scanner
from models.generator import camera, games, photos
from models.generator.material import Material
from scanner.geometry.arrays import Image
from scanner.read.vision import curl
from scanner.rules.sheet import Sheet

from .accuracy import outcomes

PHOTOS = 60
PAPERS = {"curled": (camera.bend, 1.0), "creased": (camera.crease, 0.3)}
COLUMNS = ("exact", "silent", "missed", "asked")


def photo(paper: str, seed: int) -> tuple[Sheet, Image]:
    rng = np.random.default_rng(seed)
    sheet = games.play(rng, ("qwixx", "qwinto")[seed % 2], "classic", 2)[0]
    page = photos.filled_in(rng, Material(), sheet, pen="blue", tidy=True)
    spoil, depth = PAPERS[paper]
    spoil(rng, page, depth)
    return sheet, photos.photograph(rng, Material(), [page], (1200, 900))


def main() -> None:
    cv2.setNumThreads(1)
    print("paper | flattened | sheets", *COLUMNS, sep=" | ")
    for paper in PAPERS:
        cases = [photo(paper, seed) for seed in range(PHOTOS)]
        for label, setting in (("no", patch.object(curl, "BENT", inf)), ("yes", nullcontext())):
            with setting:
                read = [(sheet, scanner.scan(image)[0].sheets) for sheet, image in cases]
            counts = Counter(outcome for each in read for outcome in outcomes(*each))
            print(paper, label, PHOTOS, *(counts[column] for column in COLUMNS), sep=" | ")


if __name__ == "__main__":
    main()
