"""Carries a person's work over from one reading of a file to another."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from scanner.night.repeats import Fingerprint, Repeats
from scanner.result import Result, ScoredSheet

from .items import Item, gathered, items_of
from .lines import first_reading
from .results_file import has_work


def looks_like(new: ScoredSheet, old: ScoredSheet) -> bool:
    """Returns whether `new` may be a reading of `old`, as that was read or as it is corrected."""
    olds = [old, *filter(None, [_as_read(old)])]
    repeats = Repeats[int]()
    for number, sheet in enumerate(olds):
        repeats.add(number, Fingerprint.of(replace(sheet, distinct=False)), game=None)
    return repeats.add(len(olds), Fingerprint.of(new), game=None) is not None


def shows_the_same(old: Sequence[Result], new: Sequence[Result]) -> bool:
    """Returns whether two readings are of one photo, where no digest can tell."""
    if any(page.own.get("edited") for page in old):
        return True
    before = [item.sheet for page in old for item in items_of(page) if item.sheet]
    read = [sheet for sheet in before if _as_read(sheet) and sheet.marks.played]
    now = [sheet for page in new for sheet in page.sheets if sheet.marks.played]
    if not read:
        return bool(before) or not now  # what was entered by hand is from the paper itself
    return all(any(looks_like(each, sheet) for each in now) for sheet in read)


def with_work(old: Sequence[Result], new: Sequence[Result]) -> list[Result]:
    """Returns the pages of a file that was replaced, with what a person did to the old ones.

    A sheet that is found again keeps its work. Any other work is left out, and can be put back.
    """
    worked = [
        item
        for page in old
        for item in items_of(page)
        if item.sheet
        and (item.left_out or page.own.get("edited") or has_work(item.sheet, page.source))
    ]
    pages = []
    for page in new:
        items = [_found_again(item, worked) for item in items_of(page)]
        if page is new[-1]:
            items += [replace(item, left_out=True) for item in worked]
        notes = next((each.own for each in old if each.page == page.page), {})
        page = replace(page, own={key: notes[key] for key in notes if key != "left_out"})
        pages.append(gathered(page, items) if items else page)
    return pages


def _found_again(new: Item, worked: list[Item]) -> Item:
    """Returns the item with the work on its old self, which is then taken out of `worked`."""
    for old in worked:
        if not (new.sheet and old.sheet and looks_like(new.sheet, old.sheet)):
            continue
        as_read = _as_read(old.sheet) or old.sheet
        if new.sheet.marks in (old.sheet.marks, as_read.marks):
            worked.remove(old)
            sheet = replace(old.sheet, corners=new.sheet.corners, at=new.sheet.at)
        else:  # the paper may have changed, so what was said about its marks no longer holds
            if as_read.marks == old.sheet.marks and not old.sheet.ruling:
                worked.remove(old)
            own = {key: value for key, value in old.sheet.own.items() if key != "original"}
            sheet = replace(new.sheet, player=old.sheet.player, own=own)
        return replace(new.with_sheet(sheet).with_keys(retake=None), left_out=old.left_out)
    return new


def _as_read(sheet: ScoredSheet) -> ScoredSheet | None:
    with suppress(ValueError):
        return first_reading(sheet)
    return sheet
