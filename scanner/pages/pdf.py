"""Renders the pages of a PDF."""

from contextlib import ExitStack
from math import ceil, sqrt
from typing import IO

import numpy as np

from scanner.geometry.arrays import Image
from scanner.geometry.photo import Photo

from .decoding import LOCK, PIXEL_BUDGET, Document, decoding, lazy_photo


def open_pdf(file: IO[bytes], stack: ExitStack) -> Document:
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
            scale = max(
                scale, 1600 / max(width, height)
            )  # some programs write a point a pixel or less

        def render(zoom: float) -> Image:
            sheet = pdf[number - 1]
            try:
                return np.array(sheet.render(scale * zoom, rev_byteorder=True).to_numpy()[..., :3])
            finally:
                sheet.close()

        return lazy_photo(ceil(width * scale), ceil(height * scale), "PDF", render)

    return Document(len(pdf), page)
