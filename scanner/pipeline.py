"""From a file to its results, top to bottom."""

import os
from dataclasses import replace

from . import overlay
from .errors import BadFile, PageError
from .options import DEFAULTS, Options
from .read.interpret.reading import interpret
from .read.pages import Document, Source, open_document
from .read.pages.blank import is_blank
from .read.vision.search import MOST_SHEETS, find_sheets
from .read.vision.sighting import Sighting
from .read.vision.verify import Verdict
from .result import Corners, Game, Result, ScoredSheet, Unread
from .words import Phrase

_NO_SHEET = PageError(
    "no-sheet",
    Phrase(
        "No Qwixx or Qwinto sheet was found. Lay it flat, and photograph all of it from above, "
        "sharp and without glare."
    ),
)
_BLANK = PageError("no-sheet", Phrase("The page is blank."))
_TOO_MANY = (
    "too-many-sheets",
    Phrase(
        "Some sheets may be missing: a photo can hold {count}. Photograph fewer at a time.",
        count=MOST_SHEETS,
    ),
)
_UNREAD = {
    Verdict.UNSUPPORTED: (
        "unsupported-sheet",
        Phrase("This looks like a Qwixx variant that rollscan does not know. Score it by hand."),
    ),
    Verdict.CUT_OFF: (
        "cut-off",
        Phrase("Much of the sheet is outside the photo. Take one of all of it."),
    ),
    Verdict.UNCLEAR: (
        "unclear-sheet",
        Phrase("A sheet is too blurred, small or covered to read. Take a sharper, closer photo."),
    ),
}


def scan(source: Source, options: Options = DEFAULTS) -> list[Result]:
    """Scores every sheet in a file or an image: one result for each page.

    `source` is a path, a file's bytes, an open binary file, a Pillow image or an RGB array; another
    type raises TypeError. A bad file gives a result with an `error`, never an exception.
    """
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    try:
        with open_document(source, options) as document:
            return [read_page(document, name, page + 1, options) for page in range(document.count)]
    except BadFile as bad:
        return [Result(name, error=bad.error)]


def read_page(document: Document, name: str, page: int, options: Options) -> Result:
    result = Result(name, page, document.count)
    try:
        photo = document.page(page)
        if document.count > 1 and is_blank(photo):
            return replace(result, error=_BLANK, blank=True)
        sightings = find_sheets(photo)
    except BadFile as bad:
        return replace(result, error=bad.error)
    sheets = [_score(each, options) for each in sightings if each.verdict.readable]
    unread = [
        Unread(_corners(each), *_UNREAD[each.verdict])
        for each in sightings
        if not each.verdict.readable
    ]
    if len(sightings) > MOST_SHEETS:
        right, bottom = photo.width - 1, photo.height - 1
        unread.append(Unread([[0, 0], [right, 0], [right, bottom], [0, bottom]], *_TOO_MANY))
    result = replace(result, sheets=sheets, unread=unread)
    if options.pictures and len(sightings) > 1:
        result = replace(result, overview=overlay.overview(photo, result))
    if not sheets:
        return replace(result, error=_why_none(unread))
    return replace(result, table=Game(result).table())


def _score(sighting: Sighting, options: Options) -> ScoredSheet:
    sheet = replace(interpret(sighting, options), corners=_corners(sighting))
    if options.pictures:
        return replace(sheet, picture=overlay.picture(sighting, sheet, options.pictures))
    return sheet


def _corners(sighting: Sighting) -> Corners:
    return [[round(x), round(y)] for x, y in sighting.corners.tolist()]


def _why_none(unread: list[Unread]) -> PageError:
    if not unread:
        return _NO_SHEET
    unsupported = unread[0].code == "unsupported-sheet"
    return PageError("unsupported-sheet" if unsupported else "no-sheet", unread[0].words)
