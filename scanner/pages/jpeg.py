"""Decodes JPEG, the one image format that can be reduced while it is decoded."""

import io

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from scanner.errors import BadFile
from scanner.geometry.arrays import Image
from scanner.options import Options

from .decoding import Document, check_pixels, lazy_photo

# The "grayscale" flags only set the scale; the colour ones would also ask for BGR.
_REDUCED = {
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    1: 0,
}
_RGB_AS_STORED = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION
# By EXIF orientation: whether to transpose, and then which way to flip.
_TRANSPOSED, _FLIPS = (5, 6, 7, 8), {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}


def open_jpeg(data: bytes, options: Options) -> Document:
    """Pillow reads the header and judges damage; OpenCV decodes, in two thirds of the time."""
    stream = io.BytesIO(data)
    header = JpegImageFile(stream)  # `Image.open` would first load four other formats
    check_pixels(*header.size, options)
    # An interrupted copy can be padded with zeros, which the decoder would take for picture.
    end = data.rfind(b"\xff\xd9", stream.tell())
    if end < 0:
        raise BadFile("The JPEG is truncated: its end is missing. Copy it again.")
    orientation = header.getexif().get(0x0112, 1)

    def decode(zoom: float) -> Image:
        flags = next(flags for factor, flags in _REDUCED.items() if zoom * factor <= 1)
        image = cv2.imdecode(np.frombuffer(data, np.uint8), flags | _RGB_AS_STORED)
        if image is None:
            raise ValueError("its data cannot be decoded")
        # Where the end marker comes early, the rest is left grey. Without it, Pillow objects.
        if (image[-1, -1] == 128).all() and not header.info.get("progressive"):
            unended = JpegImageFile(io.BytesIO(data[:end] + bytes(64)))
            unended.draft("L", (1, 1))
            unended.load()
        image = cv2.transpose(image) if orientation in _TRANSPOSED else image
        return cv2.flip(image, _FLIPS[orientation]) if orientation in _FLIPS else image

    width, height = header.size[::-1] if orientation in _TRANSPOSED else header.size
    return Document(1, lambda _: lazy_photo(width, height, "JPEG", decode))
