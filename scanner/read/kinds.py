"""Tells a file's kind from how it starts, whatever its name."""

import re

from scanner.errors import BadFile
from scanner.words import Phrase

HEAD = 1024  # bytes that are enough to tell

# In order: a camera's raw file starts like a TIFF, and a video like a HEIF.
_STARTS = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "GIF": rb"GIF8",
    "WEBP": rb"RIFF....WEBP",
    "PDF": rb"(\xef\xbb\xbf)?[\s\0]*%PDF-",
    "raw": rb"II\*\0....CR|IIR[OS]|IIU\0|FUJIFILMCCD|....ftypcrx",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(....){0,8}avi[fs]",
    "HEIF": rb"....ftyp(....){0,8}(hei[cxms]|hev[cxms]|mif1|msf1)",
    "MP4": rb"\0...(ftyp|moov|mdat|wide)",  # and MOV
    "WebM": rb"\x1aE\xdf\xa3",
    "other video": rb"RIFF....AVI |\0\0\x01\xba|0&\xb2\x75|(....G.{187}){4}",  # MPEG, WMV, MTS
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "zip": rb"PK\x03\x04",
}
VIDEO_KINDS = ("MP4", "WebM")
REFUSALS = {
    "raw": Phrase(
        "This is a camera's raw file, such as DNG. Export it as a JPEG from your photo program."
    ),
    "other video": Phrase("This kind of video cannot be read. Save it as MP4, MOV or WebM."),
    "JPEG XL": Phrase("JPEG XL cannot be read. Export it as a JPEG from your photo program."),
    "zip": Phrase("This is a zip archive. Unpack it, and score the files inside."),
    "": Phrase("This is not an image. Use a JPEG, PNG, HEIC, AVIF, WebP, BMP, TIFF or PDF file."),
}


def kind_of(head: bytes) -> str:
    """Returns a key of `_STARTS`, or "" for any other file."""
    return next((kind for kind, start in _STARTS.items() if re.match(start, head, re.DOTALL)), "")


def readable_kind(head: bytes) -> str:
    """Returns the kind. Raises BadFile for one that cannot be read."""
    if not head:
        raise BadFile(Phrase("The file is empty. Copy or download it again."))
    if (kind := kind_of(head)) in REFUSALS:
        raise BadFile(REFUSALS[kind])
    return kind
