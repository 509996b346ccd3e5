"""Measures peak memory on the largest images that are let in: python -m benchmarks.memory"""

import subprocess
import sys
import tempfile
from math import isqrt
from pathlib import Path
from typing import Any

import pillow_heif
from PIL import Image as Pillow

# The file's name, its mode, the most megapixels that are let in of its kind, and how it is saved.
CASES: list[tuple[str, str, int, dict[str, Any]]] = [
    ("1-bit.png", "1", 250, {}),
    ("16-bit.png", "I;16", 250, {"compress_level": 1}),
    ("transparent.png", "RGBA", 250, {"compress_level": 1}),
    ("baseline.jpg", "RGB", 250, {}),
    ("at-full-size.jpg", "RGB", 95, {"progressive": True, "subsampling": 0}),
    ("progressive.jpg", "RGB", 178, {"progressive": True, "subsampling": 0}),
    ("strips.tif", "CMYK", 250, {"compression": "tiff_lzw"}),
    ("one-strip.tif", "RGB", 124, {"compression": "packbits", "strip_size": 2**30}),
    ("scan.pdf", "RGB", 250, {}),
    ("jpeg-2000.pdf", "RGBA", 41, {}),
    ("transparent.webp", "RGBA", 73, {"lossless": True, "method": 0, "quality": 0}),
    ("transparent.avif", "RGBA", 69, {"speed": 10, "subsampling": "4:4:4"}),
    ("tiles.heic", "RGB", 208, {"tile_size": 1024, "enc_params": {"preset": "ultrafast"}}),
    (
        "whole.heic",
        "RGB",
        78,
        {"tile_size": 0, "chroma": 444, "enc_params": {"preset": "ultrafast"}},
    ),
]
SCAN = """
import re, sys
from scanner import Options
from scanner.read import pages
from scanner.read.vision.search import find_sheets
with pages.open_document(sys.argv[1], Options()) as document:
    photo = document.page(1)
    photo.at_least(1)  # as a small sheet would ask for
    find_sheets(photo)
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())
print(int(peak[1]) * 1024 // 10**6, "MB")
"""


def main() -> None:
    pillow_heif.register_heif_opener()
    for name, mode, megapixels, options in CASES:
        if sys.argv[1:] and name not in sys.argv:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            side, path = isqrt(megapixels * 10**6), Path(scratch, name)
            Pillow.new(mode, (side, side), 1).save(path, **options)
            print(f"{name}, {megapixels} megapixels: ", end="", flush=True)
            subprocess.run([sys.executable, "-c", SCAN, path], check=True)


if __name__ == "__main__":
    main()
