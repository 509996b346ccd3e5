"""A picture inside a PDF gets the verdict that it would get as a file."""

import io
import zlib

import numpy as np
import pytest
from helpers import encoded, sample
from PIL import Image

from scanner import Options, scan
from scanner.errors import BadFile
from scanner.read.pages import open_document

PHOTO = Image.open(io.BytesIO(sample("qwixx-73").read_bytes())).convert("RGB").reduce(4)
JPEG = encoded(PHOTO, "JPEG", quality=90)
RGB = "/ColorSpace/DeviceRGB/BitsPerComponent 8"


def pdf_holding(data, entries, size=PHOTO.size):
    """One page that is filled by one picture."""
    width, height = size
    drawing = f"{width} 0 0 {height} 0 0 cm /Picture Do"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]/Contents 4 0 R"
        "/Resources<</XObject<</Picture 5 0 R>>>>>>",
        f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        f"<</Subtype/Image/Width {width}/Height {height}{entries}/Length {len(data)}>>stream\n"
        f"{data.decode('latin-1')}\nendstream",
    ]
    text, index = "%PDF-1.5\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer<</Size 6/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + index + trailer).encode("latin-1")


def late(height):
    at = JPEG.index(b"\xff\xc0") + 5
    return JPEG[:at] + height + JPEG[at + 2 : -2] + b"\xff\xdc\0\4" + JPEG[at : at + 2] + JPEG[-2:]


def cut(data):
    return data[: len(data) * 7 // 10]


def difference(content):
    """From the photo, at a first look and at a closer one."""
    with open_document(content, Options()) as document:
        photo = document.page(1)
        looks = [Image.fromarray(photo.at_least(zoom)).resize(PHOTO.size) for zoom in (0, 1)]
    return max(np.abs(np.asarray(look, int) - PHOTO).mean() for look in looks)


@pytest.mark.parametrize(
    "jpeg",
    [JPEG, JPEG[:-2], JPEG + b"\r\n", late(b"\0\0"), late(b"\xff\xff"), late(b"\0\0") + b"\n"],
    ids=["whole", "no end", "spare bytes", "height 0", "height 65535", "height 0 and spare bytes"],
)
def test_a_whole_jpeg_is_drawn(jpeg):
    assert difference(jpeg) < 5
    assert difference(pdf_holding(jpeg, f"{RGB}/Filter/DCTDecode")) < 5
    assert difference(pdf_holding(zlib.compress(jpeg), f"{RGB}/Filter[/FlateDecode/DCTDecode]")) < 5


CODINGS = {
    "/Filter/DCTDecode": JPEG,
    "/Filter/FlateDecode": zlib.compress(PHOTO.tobytes()),
    "/Filter/JPXDecode": encoded(PHOTO, "JPEG2000"),
    "": PHOTO.tobytes() + b"\n",
}


@pytest.mark.parametrize("coding", CODINGS)
def test_a_picture_that_is_cut_short_or_missing_is_an_error(coding):
    data = CODINGS[coding]
    assert difference(pdf_holding(data, RGB + coding)) < 5
    for damaged in (cut(data), b"no picture", b""):
        (result,) = scan(pdf_holding(damaged, RGB + coding))
        assert result.error.code == "unreadable-file" and "damaged" in result.error.message


@pytest.mark.parametrize("bits", [1, 4, 16])
def test_a_picture_of_any_depth_is_whole(bits):
    entries = f"/ColorSpace/DeviceGray/BitsPerComponent {bits}/Filter/FlateDecode"
    data = zlib.compress(bytes(-(-33 * bits // 8) * 20))
    with open_document(pdf_holding(data, entries, (33, 20)), Options()) as document:
        assert document.page(1).at_least(0).mean() < 5


def test_a_picture_coded_as_a_fax_is_drawn_without_a_word(capfd):
    with open_document(encoded(PHOTO.convert("1"), "PDF"), Options()) as document:
        light = document.page(1).at_least(0).mean()
    assert light == pytest.approx(np.mean(PHOTO.convert("L")), abs=10)
    assert capfd.readouterr() == ("", "")


def test_a_page_whose_picture_was_lost_from_the_file_is_not_bare_paper():
    whole = pdf_holding(JPEG, f"{RGB}/Filter/DCTDecode")
    without = whole[: whole.index(b"5 0 obj")] + whole[whole.rindex(b"xref\n0 6") :]
    with open_document(without, Options()) as document, pytest.raises(BadFile, match="missing"):
        document.page(1).at_least(0)
