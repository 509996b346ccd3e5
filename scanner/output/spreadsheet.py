"""CSV with one row for each sheet, unread sheet or failed page."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from scanner.result import Result, Table
from scanner.rules import QwintoSheet

from .hints import hinted
from .text import inert

COLUMNS = (
    *("source", "page", "sheet", "game", "variant", "status", "total", "written_total", "winner"),
    *("red", "yellow", "green", "blue", "orange", "purple", "bonuses", "penalties", "findings"),
)
Row = dict[str, str | int | None]


@contextmanager
def sheet_writer(
    file: IO[str], delimiter: str, per_photo: bool
) -> Iterator[Callable[[Result], None]]:
    """A game's rows are held back until its winner is known."""
    writer = csv.DictWriter(file, COLUMNS, delimiter=delimiter)
    writer.writeheader()
    waiting: list[Row] = []

    def flush() -> None:
        for row in waiting:
            writer.writerow({k: inert(v) if isinstance(v, str) else v for k, v in row.items()})
        waiting.clear()

    def write(result: Result) -> None:
        waiting.extend(_rows(result))
        if result.table:
            _add_outcome([row for row in waiting if "sheet" in row], result.table)
        if per_photo or result.page is None:
            flush()

    try:
        yield write
    finally:
        flush()


def _rows(result: Result) -> Iterator[Row]:
    page: Row = {"source": result.source, "page": result.page}
    if result.error:
        yield page | {"status": result.error.code, "findings": hinted(result.error)}
        return
    for number, sheet in enumerate(result.sheets, 1):
        marks = sheet.marks
        yield {
            **page,
            "sheet": number,
            "game": marks.game,
            "variant": marks.variant,
            "status": sheet.status,
            "total": sheet.total,
            "written_total": sheet.written.get("total"),
            **{row: points for row, points in marks.sums.items() if row in COLUMNS},
            "bonuses": sum(marks.bonuses) if isinstance(marks, QwintoSheet) else None,
            "penalties": marks.penalties,
            "findings": " ".join(map(hinted, sheet.findings)),
        }
    for unread in result.unread:
        yield page | {"status": unread.code, "findings": unread.message}


def _add_outcome(sheets: list[Row], table: Table) -> None:
    for index in table.winners:
        row = sheets[index]
        row["winner"] = "provisional" if table.provisional else "yes"
        row["findings"] = " ".join(
            [str(row["findings"]), *(f.message for f in table.findings)]
        ).strip()
