"""What the decoders of all formats share: limits, errors and decoding on demand."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import sqrt

from PIL import Image as Pillow
from PIL import UnidentifiedImageError

from scanner.errors import BadFile
from scanner.geometry.arrays import Image
from scanner.geometry.photo import Photo
from scanner.options import Options

FIRST_DECODE = 1000  # pixels on the long side: enough to read a sheet that fills half the frame
PIXEL_BUDGET = 24e6  # larger pictures are reduced; six sheets are easily read at this size
# PDFium is not thread-safe, and Pillow's pixel limit is a global.
LOCK = threading.RLock()


@dataclass(frozen=True)
class Document:
    count: int
    page: Callable[[int], Photo]  # from 1


@contextmanager
def decoding(kind: str) -> Iterator[None]:
    """Turns whatever a decoder raises into BadFile, and lifts Pillow's limit in favour of ours."""
    with LOCK, warnings.catch_warnings(action="ignore"):
        limit, Pillow.MAX_IMAGE_PIXELS = Pillow.MAX_IMAGE_PIXELS, None
        try:
            yield
        except BadFile:
            raise
        except MemoryError as error:
            raise BadFile("The image does not fit in memory. Reduce it.", "too-large") from error
        except Exception as error:
            if "password" in str(error).lower():
                raise BadFile("The PDF is encrypted. Save a copy without a password.") from error
            headless = isinstance(error, UnidentifiedImageError | SyntaxError)
            cause = "no valid header" if headless else str(error)
            message = f"The {kind} is truncated or damaged ({cause.strip(' .')}). Copy it again."
            raise BadFile(message) from error
        finally:
            Pillow.MAX_IMAGE_PIXELS = limit


def check_pixels(width: int, height: int, options: Options) -> None:
    if width * height > options.max_megapixels * 1e6:
        excess = f"is {width:,} by {height:,}, over {options.max_megapixels:g} megapixels"
        raise too_large(excess, "--max-megapixels")


def too_large(excess: str, option: str) -> BadFile:
    advice = f"Make it smaller or, on the command line, raise {option}."
    return BadFile(f"The file {excess}. {advice}", "too-large")


def lazy_photo(width: int, height: int, kind: str, decode: Callable[[float], Image]) -> Photo:
    """Decodes on demand, and again only to get more detail."""
    finest = min(1, sqrt(PIXEL_BUDGET / (width * height)))
    best: Image | None = None
    reached = 0.0

    def at_least(zoom: float) -> Image:
        nonlocal best, reached
        zoom = min(finest, max(zoom, FIRST_DECODE / max(width, height)))
        if best is None or zoom > reached:
            with decoding(kind):
                best = decode(zoom)
            reached = max(zoom, best.shape[1] / width)
        return best

    return Photo(width, height, at_least)
