"""Every ordinary kind of file reads the same, and every bad one says what is wrong."""

import io
import os
import struct
import zlib

import numpy as np
import pypdfium2
import pytest
from helpers import ROOT, encoded, pdf_of, sample
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from reportlab.pdfgen.canvas import Canvas

from models.generator.samples import QWIXX_73
from scanner import Options, pages, scan
from scanner.pages.decoding import PIXEL_BUDGET

PHOTO = Image.open(io.BytesIO(sample("qwixx-73").read_bytes())).convert("RGB")
JPEG = encoded(PHOTO, "JPEG", quality=90)
HEIC = (ROOT / "tests/fixtures/simulated-qwixx-73.heic").read_bytes()
T = Image.Transpose
STORED_AS = [T.FLIP_LEFT_RIGHT, T.ROTATE_180, T.FLIP_TOP_BOTTOM, T.TRANSPOSE, T.ROTATE_90]
STORED_AS = dict(enumerate([*STORED_AS, T.TRANSVERSE, T.ROTATE_270], 2))


def ink_on_nothing():
    """The sheet as ink on transparent black, as a drawing program exports it."""
    pixels = np.asarray(PHOTO, float)
    alpha = 1 - pixels.min(axis=2, keepdims=True) / 255
    ink = (pixels - 255 * (1 - alpha)) / np.maximum(alpha, 1e-6)
    return Image.fromarray(np.dstack([ink, alpha * 255]).round().clip(0, 255).astype(np.uint8))


def turned_pdf():
    file = io.BytesIO()
    with pypdfium2.PdfDocument(pdf_of("qwixx-73")) as pdf:
        pdf[0].set_rotation(90)
        pdf.save(file)
    return file.getvalue()


def blank_pdf(size=(595, 842), count=1, **options):
    file = io.BytesIO()
    canvas = Canvas(file, size, **options)
    for _ in range(count):
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def sixteen_bit():
    return Image.fromarray(np.asarray(PHOTO.convert("L"), np.uint16) * 257)


FORMS = {
    "progressive": lambda: encoded(PHOTO, "JPEG", progressive=True),
    "cmyk": lambda: encoded(PHOTO.convert("CMYK"), "JPEG"),
    "grey border": lambda: encoded(ImageOps.expand(PHOTO, 64, (128, 128, 128)), "JPEG"),
    "grey": lambda: encoded(PHOTO.convert("L"), "JPEG"),
    "mpo": lambda: encoded(PHOTO, "MPO", save_all=True, append_images=[PHOTO.reduce(8)]),
    "motion photo": lambda: JPEG + b"\0\0\0\x18ftypmp42" + bytes(5000),
    "heic": lambda: HEIC,
    "avif": lambda: encoded(PHOTO, "AVIF", speed=10),
    "webp": lambda: encoded(PHOTO, "WEBP"),
    "png": lambda: encoded(PHOTO, "PNG", compress_level=1),
    "transparent": lambda: encoded(ink_on_nothing(), "PNG", compress_level=1),
    "palette": lambda: encoded(PHOTO.quantize(255), "PNG"),
    "16-bit png": lambda: encoded(sixteen_bit(), "PNG", compress_level=1),
    "16-bit tiff": lambda: encoded(sixteen_bit(), "TIFF"),
    "bmp": lambda: encoded(PHOTO, "BMP"),
    "tiff": lambda: encoded(PHOTO, "TIFF", compression="tiff_lzw"),
    "pdf": lambda: pdf_of("qwixx-73"),
    "turned pdf": turned_pdf,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same_whatever_its_name(tmp_path, form):
    (path := tmp_path / "photo.jpg").write_bytes(FORMS[form]())
    (result,) = scan(path)
    assert [(sheet.marks, sheet.status) for sheet in result.sheets] == [(QWIXX_73, "ok")]


@pytest.mark.parametrize(
    ("format", "orientation"),
    [*(("JPEG", n) for n in range(1, 9)), ("PNG", 6), ("WEBP", 5), ("TIFF", 8), ("AVIF", 6)],
)
def test_exif_orientation_is_applied(format, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = PHOTO.transpose(STORED_AS[orientation]) if orientation > 1 else PHOTO
    (sheet,) = scan(encoded(stored, format, exif=exif, speed=10, compress_level=1))[0].sheets
    assert sheet.marks == QWIXX_73
    assert np.array(sheet.corners) == pytest.approx(
        np.array(scan(JPEG)[0].sheets[0].corners), abs=12
    )


@pytest.mark.parametrize("format", ["TIFF", "PDF"])
def test_each_page_gets_a_result(format):
    rest = [Image.new("RGB", (600, 800), "white"), Image.open(sample("qwinto-43")).convert("RGB")]
    results = scan(encoded(PHOTO, format, save_all=True, append_images=rest))
    read = [
        (r.page, r.error and r.error.code, [sheet.total for sheet in r.sheets]) for r in results
    ]
    assert read == [(1, None, [73]), (2, "no-sheet", []), (3, None, [43])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"Dear club,", "not an image"),
        (lambda: JPEG[: len(JPEG) * 9 // 10], "truncated"),
        (lambda: JPEG[: len(JPEG) * 9 // 10].ljust(len(JPEG) * 2, b"\0"), "truncated"),
        (lambda: JPEG[: len(JPEG) * 9 // 10] + b"\xff\xd9", "truncated"),
        (lambda: JPEG[:30], "truncated"),
        (lambda: HEIC[: len(HEIC) // 2], "truncated"),
        *((lambda f=f: FORMS[f]()[:20_000], "truncated") for f in ("png", "bmp", "tiff", "pdf")),
        (lambda: FORMS["webp"]()[:5000], "truncated"),
        (lambda: blank_pdf(encrypt="secret"), "encrypted"),
        (lambda: np.zeros((9, 9, 3)), "uint8"),
    ],
)
def test_a_bad_file_names_its_cause(content, cause):
    (result,) = scan(content())
    assert (result.error.code, list(result.sheets)) == ("unreadable-file", [])
    assert cause in result.error.message


def test_what_is_not_a_file_is_an_error_too(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in (("missing", "No such file"), ("pipe", "pipe"), (".", "folder")):
        assert cause in scan(tmp_path / name)[0].error.message


def test_a_huge_image_is_refused_from_its_header_alone():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 20_000, 13_000, 8, 2, 0, 0, 0))
    error = scan(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"no pixels"))[0].error
    assert error.code == "too-large" and "250 megapixels" in error.message


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (JPEG, {"max_megabytes": 0.01}),
        (JPEG, {"max_megapixels": 1}),
        (blank_pdf(count=3), {"max_pages": 2}),
    ],
    ids=["bytes", "pixels", "pages"],
)
def test_the_limits_can_be_set(content, limit):
    assert [result.error.code for result in scan(content, Options(**limit))] == ["too-large"]


def test_pillows_own_lower_limit_neither_applies_nor_changes(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    assert scan(JPEG)[0].sheets[0].marks == QWIXX_73
    assert Image.MAX_IMAGE_PIXELS == 1000


@pytest.mark.parametrize("size", [(14_400, 14_400), (14_400, 3), (1, 1)])
def test_a_pdf_page_of_any_size_is_rendered_within_the_budget(size):
    with pages.open_document(blank_pdf(size), Options()) as document:
        height, width, _ = document.page(1).at_least(1).shape
    assert 0 < height * width <= PIXEL_BUDGET * 1.01


SMALL = [encoded(PHOTO.reduce(20), f) for f in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "PDF", "GIF")]


@settings(max_examples=40)
@given(
    st.sampled_from(SMALL), st.dictionaries(st.integers(0, 400), st.integers(0, 255), max_size=6)
)
def test_damage_gives_an_error_and_never_an_exception(content, damage):
    damaged = bytes(damage.get(i, byte) for i, byte in enumerate(content))
    results = scan(damaged, Options(max_megapixels=2))
    assert results and all(result.error for result in results)
