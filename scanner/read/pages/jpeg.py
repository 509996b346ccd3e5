"""Decodes JPEG, the one image format that can be reduced while it is decoded."""

import io
import re
from math import ceil

import numpy as np
import simplejpeg
from PIL.JpegImagePlugin import JpegImageFile

from scanner.geometry.arrays import Image
from scanner.options import Options

from .decoding import Document, check_pixels, lazy_photo
from .upright import pose_of

_END = b"\xff\xd9"
# Those of libjpeg's warnings that mean lost pixels. The others are about untidy files.
_LOST = re.compile("premature end|bad (Huffman|arithmetic) code|instead of RST")
_LATE_HEIGHT = re.compile(rb"\xff\xdc\0\x04(..)\xff\xd9", re.DOTALL)
_NO_HEIGHT = re.compile(rb"(?<=\xff[\xc0-\xc2]\0.\x08)(\0\0|\xff\xff)", re.DOTALL)


def open_jpeg(data: bytes, options: Options) -> Document:
    # An interrupted copy can be padded with zeros, which would be taken for picture. And given
    # an end marker, the decoder complains of a missing end only if pixels are missing too.
    data = _with_height(data.rstrip(b"\0").removesuffix(_END) + _END)
    header = JpegImageFile(io.BytesIO(data))  # `Image.open` would first load four other formats
    check_pixels(*header.size, options, _cost(header))
    pose = pose_of(header)

    def decode(zoom: float) -> Image:
        factor = next(factor for factor in (8, 4, 2, 1) if zoom * factor <= 1)
        return pose.applied(_decoded(data, header.width, header.height, factor))

    return Document(1, lambda _: lazy_photo(*pose.size(*header.size), "JPEG", decode))


def _with_height(data: bytes) -> bytes:
    """A sheet feeder learns the height last, and puts it in a DNL marker that libjpeg ignores."""
    late = _LATE_HEIGHT.fullmatch(data[-8:])
    return _NO_HEIGHT.sub(lambda _: late[1], data, count=1) if late else data


def _cost(header: JpegImageFile) -> float:
    """A progressive file is held whole, at two bytes a sample, however small it is decoded."""
    samples = [across * down for _, across, down, _ in header.layer]
    return 2 * sum(samples) / max(samples) + 1 if header.info.get("progressive") else 0


def _decoded(data: bytes, width: int, height: int, factor: int) -> Image:
    try:
        least = {"min_width": ceil(width / factor), "min_height": ceil(height / factor)}
        return np.asarray(simplejpeg.decode_jpeg(data, strict=True, **least), np.uint8)
    except ValueError as complaint:
        if _LOST.search(str(complaint)):
            raise
    untidy = JpegImageFile(io.BytesIO(data))
    untidy.draft("RGB", (max(1, width // factor), max(1, height // factor)))
    image = np.asarray(untidy if untidy.mode == "RGB" else untidy.convert("RGB"))
    # libjpeg tells only its first complaint, but it fills what is missing with this grey.
    if (image[-1, -1] == 128).all():
        raise ValueError("premature end of data")
    return image
