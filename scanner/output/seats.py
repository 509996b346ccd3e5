"""What every output is fed: each page with its seats, and each game once it is complete."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scanner.errors import PageError
from scanner.result import Result, ScoredSheet, Table, Unread
from scanner.rules.finding_words import table_breach
from scanner.words import t

from .text import printable


@dataclass(frozen=True, eq=False)
class Seat:
    """One player's part in a game: a sheet, or the problem that stands where one should be."""

    game: str
    where: str  # as "stack.pdf, page 3, sheet 2"
    sheet: ScoredSheet | None = None
    problem: PageError | Unread | None = None

    @property
    def player(self) -> str | None:
        return self.sheet.player if self.sheet else None

    @property
    def name(self) -> str:
        return printable(self.player or self.where)

    @property
    def total(self) -> int | None:
        return self.sheet.ranked_total if self.sheet else None

    @property
    def settled(self) -> bool:
        return bool(self.sheet and self.sheet.settled)


@dataclass(frozen=True)
class Page:
    result: Result
    seats: Sequence[Seat]  # its sheets in order, and then its problems

    @property
    def told(self) -> Sequence[Seat]:
        """A page that failed is reported once, however many sheets were glimpsed on it."""
        return self.seats[:1] if self.result.error else self.seats


@dataclass(frozen=True)
class Outcome:
    game: str
    seats: Sequence[Seat]
    table: Table | None
    closing: Result | None  # the line that carries the table, unless the photo's own does

    @property
    def title(self) -> str:
        return printable(self.game) or t("All sheets")

    @property
    def with_sheets(self) -> list[Seat]:
        """The seats that the table's indexes count."""
        return [seat for seat in self.seats if seat.sheet]

    @property
    def places(self) -> dict[Seat, int]:
        seats = self.with_sheets
        return {seats[i]: place for i, place in self.table.places.items()} if self.table else {}

    @property
    def unread(self) -> list[str]:
        """The pages on which some of its sheets were not read."""
        return list(dict.fromkeys(seat.where for seat in self.seats if seat.problem))

    @property
    def breaches(self) -> list[str]:
        """The table's findings, without the caveat that they share."""
        findings = self.table.findings if self.table else []
        return [table_breach(each.code, **(each.args or {})) for each in findings]

    @property
    def settled(self) -> bool:
        return all(seat.settled for seat in self.seats)


Step = Page | Outcome
Writer = Callable[[Step], None]


def line_of(step: Step) -> Result | None:
    """What a results file holds for this step."""
    return step.result if isinstance(step, Page) else step.closing


def name_key(name: str) -> str:
    """Names that differ only in case or spacing are one player's."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
