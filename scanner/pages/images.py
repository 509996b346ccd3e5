"""Decodes arrays, and image files other than JPEG, to upright RGB."""

from math import ceil, sqrt
from typing import IO

import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps, ImageSequence

from scanner.errors import BadFile
from scanner.geometry.arrays import Image
from scanner.geometry.photo import Photo
from scanner.options import Options

from .decoding import PIXEL_BUDGET, Document, check_pixels, decoding


def from_array(array: Image, options: Options) -> Photo:
    if array.dtype != np.uint8 or array.shape[2:] not in ((), (3,), (4,)) or array.ndim < 2:
        found = f"{array.dtype} of shape {array.shape}"
        raise BadFile(f"An image array must be uint8 of shape (height, width, 3), not {found}.")
    if not array.size:
        raise BadFile("The image array is empty.")
    height, width = array.shape[:2]
    check_pixels(width, height, options)
    pixels = array if array.shape[2:] == (3,) else _rgb(Pillow.fromarray(array))
    return Photo(width, height, lambda _: np.ascontiguousarray(pixels))


def open_images(file: IO[bytes], kind: str, options: Options) -> Document:
    if kind == "HEIF":
        import pi_heif

        pi_heif.register_heif_opener(decode_threads=1)
    image = Pillow.open(file, formats=[kind])
    # Further frames in other formats are depth maps, gain maps or animation, not pages.
    frames = _tiff_pages(image, options.max_pages) if kind == "TIFF" else [image.tell()]

    def page(number: int) -> Photo:
        with decoding(kind):
            image.seek(frames[number - 1])
            check_pixels(*image.size, options)
            pixels = _pixels(image)
        return Photo(*image.size, lambda _: pixels)

    return Document(len(frames), page)


def _tiff_pages(image: Pillow.Image, most: int) -> list[int]:
    pages: list[int] = []
    for frame in ImageSequence.Iterator(image):
        if not frame.getexif().get(254, 0) & 1:  # NewSubfileType: a thumbnail
            pages.append(frame.tell())
        if len(pages) > most:
            break
    return pages or [0]


def _pixels(image: Pillow.Image) -> Image:
    """Turns the image upright, in place, and gives its pixels within the budget."""
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    if image.width * image.height > PIXEL_BUDGET:
        factor = ceil(sqrt(image.width * image.height / PIXEL_BUDGET))
        image = _plain(image).reduce(factor)
    return _rgb(image)


def _rgb(image: Pillow.Image) -> Image:
    image = _plain(image)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _plain(image: Pillow.Image) -> Pillow.Image:
    """As 8-bit grey or RGB, on white paper."""
    if image.mode.startswith(("I", "F")):  # converting would clip these, not scale them
        values = np.asarray(image, np.float32)
        return Pillow.fromarray((values * (255 / max(values.max(), 1e-9))).clip(0).astype(np.uint8))
    if image.has_transparency_data:
        image, paper = image.convert("RGBA"), Pillow.new("RGB", image.size, "white")
        paper.paste(image, mask=image)
        return paper
    if image.mode in ("L", "RGB"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")
