"""Opens a file by its content, whatever its name, and decodes its pages."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from scanner.errors import BadFile
from scanner.geometry.arrays import Image
from scanner.options import Options

from .decoding import Document, decoding, too_large
from .images import from_array, open_images
from .jpeg import open_jpeg
from .pdf import open_pdf

__all__ = ["Document", "Source", "open_document"]

Source = str | os.PathLike[str] | bytes | Image

FORMATS = "JPEG, PNG, HEIC, AVIF, WebP, BMP, TIFF or PDF"
_SIGNATURES = {b"\xff\xd8\xff": "JPEG", b"\x89PNG": "PNG", b"BM": "BMP", b"GIF8": "GIF"}
_SIGNATURES |= dict.fromkeys((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "TIFF")


@contextmanager
def open_document(source: Source, options: Options) -> Iterator[Document]:
    """Raises BadFile, as may the document and its photos when they are used."""
    if isinstance(source, np.ndarray):
        yield Document(1, lambda _: from_array(source, options))
        return
    with ExitStack() as stack:
        with decoding("file"):
            file = stack.enter_context(_open(source))
            size, _, head = file.seek(0, io.SEEK_END), file.seek(0), file.read(1024)
            kind = _kind_of(head)
        if kind not in ("PDF", "TIFF") and size > options.max_megabytes * 1e6:
            raise too_large(f"is over {options.max_megabytes:g} MB", "--max-megabytes")
        with decoding(kind):
            file.seek(0)
            if kind == "PDF":
                document = open_pdf(file, stack)
            else:
                document = (
                    open_jpeg(file.read(), options)
                    if kind == "JPEG"
                    else open_images(file, kind, options)
                )
        if document.count > options.max_pages:
            raise too_large(f"has over {options.max_pages:,} pages", "--max-pages")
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
