"""Takes another photo of one sheet into a review."""

import mimetypes
from dataclasses import replace
from pathlib import Path

from scanner.errors import UsageError
from scanner.night.retakes import with_retake
from scanner.output.writing import beside, naming_errors, replacing
from scanner.result import Result, ScoredSheet
from scanner.words import Phrase

from .items import Item, reading_of
from .lines import first_reading
from .photos import digest_of_bytes
from .rereading import looks_like


def retaken(item: Item, read: Result, photo: bytes, media_type: str, results: Path) -> Item:
    """Returns the item as `read` from the new photo, which is kept beside the results.

    Raises UsageError if it cannot be told which sheet is meant.
    """
    new = _the_one_meant(item.sheet, read)
    old = item.sheet
    reading, sheet = with_retake(_last_reading(old) if old else [], old, new)
    folder = beside(results, "retakes")
    file = folder / f"{digest_of_bytes(photo)}{mimetypes.guess_extension(media_type) or ''}"
    with naming_errors(folder):
        folder.mkdir(exist_ok=True)
    with replacing(file) as copy:
        copy.buffer.write(photo)
    retake = {"source": f"{folder.name}/{file.name}", "corners": new.corners}
    item = item.corrected(replace(sheet, player=old.player if old else None)).with_keys(
        retake={**retake, "reading": reading_of(reading)}
    )
    return replace(item, left_out=False)


def _last_reading(sheet: ScoredSheet) -> list[ScoredSheet]:
    """Returns what the sheet was before a person's corrections, unless it was entered by hand."""
    match sheet.own.get("retake"):
        case {"reading": reading}:
            sheet = replace(sheet, own={"original": reading})
    return [each for each in [first_reading(sheet)] if each]


def _the_one_meant(old: ScoredSheet | None, read: Result) -> ScoredSheet:
    sheets = list(read.sheets)
    if len(sheets) > 1 and old:
        sheets = [sheet for sheet in sheets if looks_like(sheet, old)]
    if len(sheets) == 1:
        return sheets[0]
    if read.error and not read.sheets:
        raise UsageError(read.error.words)
    raise UsageError(Phrase("This photo has several sheets. Take one of this sheet alone."))


def latest_photo(item: Item) -> Result:
    """Returns the item's part, with its retake, if it has one, in place of its first photo."""
    match item.sheet and item.sheet.own.get("retake"):
        case {"source": str(source), "corners": list(corners)} if item.sheet:
            return Result(source, sheets=[replace(item.sheet, corners=corners, at=None, own={})])
    return item.part


def retake_digest(sheet: ScoredSheet) -> str | None:
    match sheet.own.get("retake"):
        case {"source": str(source)}:
            return Path(source).stem
    return None
