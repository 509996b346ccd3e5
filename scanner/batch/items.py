"""A page taken apart into the items that a person deals with one by one, and put together again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scanner.errors import PageError, UsageError
from scanner.result import Result, ScoredSheet
from scanner.words import speaking

from .lines import result_in

_LEFT_OUT = PageError("no-sheet", "Left out in the review.")


@dataclass(frozen=True)
class Item:
    """One sheet, or one that could not be read."""

    line: int  # which of the results it belongs to
    part: Result  # that result, with nothing else in it
    left_out: bool = False

    @property
    def sheet(self) -> ScoredSheet | None:
        return self.part.sheets[0] if self.part.sheets else None

    def with_sheet(self, sheet: ScoredSheet) -> "Item":
        return replace(self, part=replace(self.part, sheets=[sheet], unread=(), error=None))

    def with_keys(self, **keys: Any) -> "Item":
        """Returns the item with these keys on its sheet. None takes one away."""
        if not self.sheet:
            return self
        kept = {key: value for key, value in self.sheet.own.items() if key not in keys}
        added = {key: value for key, value in keys.items() if value is not None}
        return self.with_sheet(replace(self.sheet, own=kept | added))

    def corrected(self, sheet: ScoredSheet) -> "Item":
        """Returns the item with a person's sheet, and its first reading kept as `original`."""
        if before := self.sheet:
            own = {"original": reading_of(before), **before.own}
            place: dict[str, Any] = {
                "corners": before.corners,
                "at": before.at,
                "distinct": before.distinct,
            }
            return self.with_sheet(replace(sheet, own=own, **place))
        sheet = replace(sheet, corners=None, at=None, own={"original": None})
        for unread in self.part.unread:
            sheet = replace(sheet, corners=unread.corners, at=unread.at)
        return self.with_sheet(sheet)


def items_of(result: Result, line: int = 0) -> Iterator[Item]:
    """Yields the page's sheets, then its problems, then what was left out of it."""
    if result.page is None:
        return
    bare = Result(result.source, result.page, result.pages, digest=result.digest)
    parts = [replace(bare, sheets=[sheet]) for sheet in result.sheets]
    if not result.blank:
        error = None if result.sheets else result.error
        parts += [replace(bare, error=error, unread=[each]) for each in result.unread]
        parts += [replace(bare, error=result.error)] * (len(result.problems) > len(result.unread))
    yield from (Item(line, part) for part in parts)
    try:
        left_out = [result_in(stored) for stored in result.own.get("left_out", ())]
    except (ValueError, TypeError) as mistake:
        raise UsageError(f"The `left_out` of {result.source} is damaged: {mistake}.") from mistake
    yield from (Item(line, replace(part, source=result.source), True) for part in left_out)


def gathered(page: Result, items: Sequence[Item]) -> Result:
    """Returns the page as its items have it. What is left out is kept, but not counted."""
    parts = [item.part for item in items if not item.left_out]
    sheets = [sheet for part in parts for sheet in part.sheets]
    unread = [each for part in parts for each in part.unread]
    own = {key: value for key, value in page.own.items() if key != "left_out"}
    with speaking("en"):
        if left_out := [item.part.to_dict() for item in items if item.left_out]:
            own["left_out"] = left_out
    error = next((part.error for part in parts if part.error and not part.unread), None)
    if not parts:
        error = page.error if page.blank else _LEFT_OUT
    elif not sheets:
        error = error or parts[0].error or PageError("no-sheet", unread[0].words)
    return replace(page, sheets=sheets, unread=unread, error=error, blank=not parts, own=own)


def reading_of(sheet: ScoredSheet) -> dict[str, Any]:
    """Returns the JSON in which an earlier reading is kept."""
    with speaking("en"):
        return replace(sheet, corners=None, confidence={}, own={}).to_dict()
