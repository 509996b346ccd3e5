"""Opens a file by its content, whatever its name, and decodes its pages."""

import io
import os
import stat
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from math import ceil, sqrt
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from .errors import BadFile
from .options import Options
from .vision.arrays import Image
from .vision.search import Photo

Source = str | os.PathLike[str] | bytes | Image

FIRST_DECODE = 1000  # pixels on the long side: enough to read a sheet that fills half the frame
PIXEL_BUDGET = 24e6  # nothing is held larger; six sheets are easily read at this size
FORMATS = "JPEG, PNG, HEIC, AVIF, WebP, BMP, TIFF or PDF"
_SIGNATURES = {b"\xff\xd8\xff": "JPEG", b"\x89PNG": "PNG", b"BM": "BMP", b"GIF8": "GIF"}
_SIGNATURES |= dict.fromkeys((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "TIFF")
_ORIENTATION = 0x0112
# PDFium is not thread-safe, and Pillow's pixel limit is a global.
_DECODING = threading.RLock()


@dataclass(frozen=True)
class Document:
    count: int
    page: Callable[[int], Photo]  # from 1


@contextmanager
def open_document(source: Source, options: Options) -> Iterator[Document]:
    """Raises BadFile, as may the document and its photos when they are used."""
    if isinstance(source, np.ndarray):
        yield Document(1, lambda _: _from_array(source, options))
        return
    with ExitStack() as stack:
        with _decoding("file"):
            file = stack.enter_context(_open(source))
            size, _, head = file.seek(0, io.SEEK_END), file.seek(0), file.read(1024)
            kind = _kind_of(head)
        if kind not in ("PDF", "TIFF") and size > options.max_megabytes * 1e6:
            limit = f"the limit is {options.max_megabytes:g} MB (--max-megabytes)"
            raise BadFile(f"The file is {size / 1e6:,.1f} MB, and {limit}.", "too-large")
        with _decoding(kind):
            document = _pdf(file, stack) if kind == "PDF" else _images(file, kind, options)
        if document.count > options.max_pages:
            limit = f"the limit is {options.max_pages:,} (--max-pages)"
            raise BadFile(f"The file has {document.count:,} pages, and {limit}.", "too-large")
        yield document


def _open(source: str | os.PathLike[str] | bytes) -> IO[bytes]:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    path = Path(source)
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # opening a pipe would wait for ever
            raise BadFile(
                f"This is a {'folder' if path.is_dir() else 'device or pipe'}, not a file."
            )
        return path.open("rb")
    except OSError as error:
        raise BadFile(f"The file cannot be opened: {error.strerror}. Check the path.") from error


def _kind_of(head: bytes) -> str:
    if not head:
        raise BadFile("The file is empty. Copy or download it again.")
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            return kind
    if head[8:12] == b"WEBP":
        return "WEBP"
    if head[4:8] == b"ftyp":
        brands = head[8 : int.from_bytes(head[:4])]
        if b"avif" in brands or b"avis" in brands:
            return "AVIF"
        if any(brand in brands for brand in (b"hei", b"hev", b"mif1", b"msf1")):
            return "HEIF"
    if b"%PDF-" in head:
        return "PDF"
    raise BadFile(f"This is not an image. Use a {FORMATS} file.")


@contextmanager
def _decoding(kind: str) -> Iterator[None]:
    """Turns whatever a decoder raises into BadFile, and lifts Pillow's limit in favour of ours."""
    with _DECODING, warnings.catch_warnings(action="ignore"):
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
            cause = "no valid header" if isinstance(error, UnidentifiedImageError) else str(error)
            message = f"The {kind} is truncated or damaged ({cause.strip(' .')}). Copy it again."
            raise BadFile(message) from error
        finally:
            Pillow.MAX_IMAGE_PIXELS = limit


def _check_pixels(width: int, height: int, options: Options) -> None:
    if width * height > options.max_megapixels * 1e6:
        limit = f"the limit is {options.max_megapixels:g} megapixels (--max-megapixels)"
        raise BadFile(f"The image is {width:,} by {height:,} pixels, and {limit}.", "too-large")


def _photo(width: int, height: int, kind: str, decode: Callable[[float], Image]) -> Photo:
    """Decodes on demand, and again only to get more detail."""
    finest = min(1, sqrt(PIXEL_BUDGET / (width * height)))
    best: Image | None = None
    reached = 0.0

    def at_least(zoom: float) -> Image:
        nonlocal best, reached
        zoom = min(finest, max(zoom, FIRST_DECODE / max(width, height)))
        if best is None or zoom > reached:
            with _decoding(kind):
                best = decode(zoom)
            reached = max(zoom, best.shape[1] / width)
        return best

    return Photo(width, height, at_least)


def _from_array(array: Image, options: Options) -> Photo:
    if array.dtype != np.uint8 or array.shape[2:] not in ((), (3,), (4,)) or array.ndim < 2:
        found = f"{array.dtype} of shape {array.shape}"
        raise BadFile(f"An image array must be uint8 of shape (height, width, 3), not {found}.")
    if not array.size:
        raise BadFile("The image array is empty.")
    height, width = array.shape[:2]
    _check_pixels(width, height, options)
    pixels = array if array.shape[2:] == (3,) else _rgb(Pillow.fromarray(array))
    return Photo(width, height, lambda _: np.ascontiguousarray(pixels))


def _images(file: IO[bytes], kind: str, options: Options) -> Document:
    if kind == "HEIF":
        import pi_heif

        pi_heif.register_heif_opener(decode_threads=1)

    def opened(frame: int) -> Pillow.Image:
        file.seek(0)
        image = Pillow.open(file, formats=[kind])
        if frame:
            image.seek(frame)
        return image

    def page(number: int) -> Photo:
        with _decoding(kind):
            image = opened(frames[number - 1])
            width, height = image.size
            _check_pixels(width, height, options)
            if kind == "JPEG":
                _check_complete(file)
            else:  # the other formats cannot be decoded at a reduced size
                pixels = _decode(image)
                if (pixels.shape[1] > pixels.shape[0]) != (width > height):
                    width, height = height, width
                return Photo(width, height, lambda _: pixels)
            upright = (height, width) if _is_turned(image) else (width, height)

        def decode(zoom: float) -> Image:
            image = opened(0)
            image.draft("RGB", (max(1, int(width * zoom)), max(1, int(height * zoom))))
            return _decode(image)

        return _photo(*upright, kind, decode)

    # Further frames in other formats are depth maps, gain maps or animation, not pages.
    frames = _tiff_pages(opened(0), options.max_pages) if kind == "TIFF" else [0]
    return Document(len(frames), page)


def _tiff_pages(image: Pillow.Image, most: int) -> list[int]:
    frames = range(getattr(image, "n_frames", 1))
    if len(frames) > most:
        return list(frames)
    pages = []
    for frame in frames:
        image.seek(frame)
        if not image.getexif().get(254, 0) & 1:  # NewSubfileType: a thumbnail
            pages.append(frame)
    return pages or [0]


def _check_complete(jpeg: IO[bytes]) -> None:
    """An interrupted copy can be padded with zeros, which a JPEG decoder takes for picture."""
    if jpeg.read().rfind(b"\xff\xd9") < 0:
        raise BadFile("The JPEG is truncated: its end is missing. Copy it again.")


def _is_turned(image: Pillow.Image) -> bool:
    return image.getexif().get(_ORIENTATION) in (5, 6, 7, 8)


def _decode(image: Pillow.Image) -> Image:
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


def _pdf(file: IO[bytes], stack: ExitStack) -> Document:
    import pypdfium2

    pdf = pypdfium2.PdfDocument(file)
    pdf.init_forms()

    @stack.callback
    def close() -> None:
        with _DECODING:
            pdf.close()

    def page(number: int) -> Photo:
        with _decoding("PDF"):
            width, height = pdf.get_page_size(number - 1)
            scale = min(300 / 72, sqrt(PIXEL_BUDGET / (width * height)))
            scale = max(
                scale, 1600 / max(width, height)
            )  # some programs write a point a pixel or less

        def render(zoom: float) -> Image:
            sheet = pdf[number - 1]
            try:
                return np.array(sheet.render(scale * zoom, rev_byteorder=True).to_numpy()[..., :3])
            finally:
                sheet.close()

        return _photo(ceil(width * scale), ceil(height * scale), "PDF", render)

    return Document(len(pdf), page)
