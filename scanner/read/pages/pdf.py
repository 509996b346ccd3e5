"""Renders the pages of a PDF."""

from contextlib import ExitStack, closing
from math import ceil, sqrt
from typing import IO

import numpy as np

from scanner.geometry.arrays import Image
from scanner.geometry.photo import Photo
from scanner.options import Options

from .decoding import LOCK, PIXEL_BUDGET, Document, check_pixels, decoding, lazy_photo

JPEG_2000_COST = 30  # bytes a pixel: it is decoded whole, to 32 bits a sample


def open_pdf(file: IO[bytes], options: Options, stack: ExitStack) -> Document:
    import pypdfium2

    pdf = pypdfium2.PdfDocument(file)
    pdf.init_forms()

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

        def render(zoom: float) -> Image:
            with closing(pdf[number - 1]) as sheet:
                for image in sheet.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
                    cost = JPEG_2000_COST if "JPXDecode" in image.get_filters() else 0
                    across, down = image.get_px_size()
                    check_pixels(across, down, options, cost)
                return np.array(sheet.render(scale * zoom, rev_byteorder=True).to_numpy()[..., :3])

        return lazy_photo(ceil(width * scale), ceil(height * scale), "PDF", render)

    return Document(len(pdf), page)
