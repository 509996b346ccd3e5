"""Users' text, made safe to show, and the wording that every output shares."""

import unicodedata
from collections.abc import Callable

from scanner.result import Result, Table
from scanner.words import listed

_DIRECTION_OVERRIDES = set(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))


def printable(text: str) -> str:
    """Spells out control characters and undecodable bytes, so that no terminal acts on them."""
    return "".join(
        ascii(character)[1:-1].replace("\\udc", "\\x")
        if unicodedata.category(character) in ("Cc", "Cs") or character in _DIRECTION_OVERRIDES
        else character
        for character in text
    )


def inert(text: str) -> str:
    """For a spreadsheet cell: never a formula."""
    text = printable(text)
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if first in ("=", "+", "-", "@") else text


def page_name(result: Result) -> str:
    name = printable(result.source)
    return f"{name}, page {result.page}" if result.page and result.pages > 1 else name


def sheet_name(result: Result, index: int) -> str:
    return page_name(result) + (f", sheet {index + 1}" if len(result.sheets) > 1 else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def outcome(table: Table, name_of: Callable[[int], str]) -> str:
    verb = "wins" if len(table.winners) == 1 else "share the win"
    points = counted(table.totals[table.winners[0]], "point")
    caveat = " (provisional: not every sheet is ok)" if table.provisional else ""
    return f"{listed(map(name_of, table.winners))} {verb} with {points}{caveat}"
