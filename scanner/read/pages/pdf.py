"""Renders the pages of a PDF."""

import io
from contextlib import ExitStack, closing
from math import ceil, sqrt
from typing import IO, TYPE_CHECKING

import numpy as np

from scanner.geometry.arrays import Image
from scanner.geometry.photo import Photo
from scanner.options import Options

from .decoding import LOCK, PIXEL_BUDGET, Document, check_pixels, decoding, lazy_photo
from .jpeg import check_jpeg, with_height

if TYPE_CHECKING:
    from pypdfium2 import PdfImage

JPEG_2000_COST = 30  # bytes a pixel: it is decoded whole, to 32 bits a sample
UNPACKED_COPIES = 2  # that PDFium holds of a lossless picture while it unpacks one


def open_pdf(file: IO[bytes], options: Options, stack: ExitStack) -> Document:
    import pypdfium2

    pdf = pypdfium2.PdfDocument(file)
    pdf.init_forms()
    repaired = not pypdfium2.raw.FPDF_DocumentHasValidCrossReferenceTable(pdf)

    @stack.callback
    def close() -> None:
        with LOCK:
            pdf.close()

    def page(number: int) -> Photo:
        with decoding("PDF"):
            width, height = pdf.get_page_size(number - 1)
            scale = min(300 / 72, sqrt(PIXEL_BUDGET / (width * height)))
            # Some programs write a point a pixel or less.
            scale = max(scale, 1600 / max(width, height))
        checked: set[int] = set()

        def render(zoom: float) -> Image:
            with closing(pdf[number - 1]) as page:
                if repaired and not pypdfium2.raw.FPDFPage_CountObjects(page):
                    raise ValueError("the page's content is missing")
                for i, image in enumerate(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                    if i not in checked:
                        _check(image, options)
                        checked.add(i)
                    _put_height_first(image)
                return np.array(page.render(scale * zoom, rev_byteorder=True).to_numpy()[..., :3])

        return lazy_photo(ceil(width * scale), ceil(height * scale), "PDF", render)

    return Document(len(pdf), page)


def _check(image: "PdfImage", options: Options) -> None:
    """Raises if a picture is too large or not whole. PDFium would draw what it can, in silence."""
    width, height = image.get_px_size()
    coding = image.get_filters(skip_simple=True)
    check_pixels(width, height, options, JPEG_2000_COST if "JPXDecode" in coding else 0)
    if _is_jpeg(image):
        check_jpeg(bytes(image.get_data(decode_simple=True)), options)
    elif "JPXDecode" in coding:
        if b"\xff\xd9" not in bytes(image.get_data(decode_simple=True)[-64:]):
            raise ValueError("a picture ends early")
        image.get_bitmap()  # raises if it cannot be decoded
    elif coding:  # as a fax, which need not say where it ends
        image.get_bitmap()
    else:
        _check_samples(image, options)


def _check_samples(image: "PdfImage", options: Options) -> None:
    """Raises if a picture that is stored without loss has too few samples."""
    from pypdfium2.raw import FPDFImageObj_GetImageDataDecoded

    width, height = image.get_px_size()
    bits = max(1, image.get_metadata().bits_per_pixel)
    check_pixels(width, height, options, UNPACKED_COPIES * bits / 8)
    size = FPDFImageObj_GetImageDataDecoded(image, None, 0)
    # PDFium overstates the depth of 2-bit and 4-bit samples, and of 16-bit grey.
    full, *shallow = (height * ceil(width * bits / divisor) for divisor in (8, 12, 16, 32))
    if size < full and size not in shallow:
        raise ValueError("a picture ends early")


def _put_height_first(image: "PdfImage") -> None:
    """Repairs, in memory, a sheet feeder's JPEG, which PDFium would leave out."""
    if _is_jpeg(image):
        data = bytes(image.get_data(decode_simple=True))
        if (repaired := with_height(data)) != data:
            image.load_jpeg(io.BytesIO(repaired), inline=True)


def _is_jpeg(image: "PdfImage") -> bool:
    return image.get_filters()[-1:] in (["DCTDecode"], ["DCT"])
