"""CSV with one row for each sheet, unread sheet or failed page."""

import csv
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from scanner.result import ScoredSheet
from scanner.rules import QwintoSheet
from scanner.rules.finding_words import table_caveat

from .hints import hinted, worth_telling
from .steps import Page, RankedGame, SeatedSheet, Step, Writer
from .text import inert

COLUMNS = (
    *("source", "page", "sheet", "game", "variant", "status", "total", "written_total", "winner"),
    *("red", "yellow", "green", "blue", "orange", "purple", "bonuses", "penalties", "findings"),
    *("player", "place", "game_name", "extras", "accepted", "ruling"),
)
Row = dict[str, str | float | None]


def row_writer(file: IO[str], columns: Sequence[str], delimiter: str) -> Callable[[Row], None]:
    """Writes the heading, and returns a function that writes a row."""
    writer = csv.DictWriter(file, columns, delimiter=delimiter)
    writer.writeheader()

    def write(row: Row) -> None:
        writer.writerow({k: inert(v) if isinstance(v, str) else v for k, v in row.items()})

    return write


@contextmanager
def sheet_writer(file: IO[str], delimiter: str) -> Iterator[Writer]:
    """Writes the rows in input order, each held back until its game's winner is known."""
    write_row = row_writer(file, COLUMNS, delimiter)
    waiting: deque[tuple[SeatedSheet, Row]] = deque()
    undecided: dict[SeatedSheet, Row] = {}

    def write(step: Step) -> None:
        if isinstance(step, Page):
            rows = list(_rows(step))
            waiting.extend(rows)
            undecided.update(rows)
        else:
            _add_outcome({seat: undecided.pop(seat, {}) for seat in step.seats}, step)
        while waiting and waiting[0][0] not in undecided:
            write_row(waiting.popleft()[1])

    try:
        yield write
    finally:
        for _, row in waiting:
            write_row(row)


def _rows(page: Page) -> Iterator[tuple[SeatedSheet, Row]]:
    for number, seat in enumerate(page.told, 1):
        row: Row = {"source": page.result.source, "page": page.result.page, "game_name": seat.game}
        if seat.sheet:
            row |= {"sheet": number, **_cells(seat.sheet)}
        if seat.twin_warning:
            row["findings"] = f"{row['findings']} {seat.twin_warning}".strip()
        if seat.problem:
            row |= {"status": seat.problem.code, "findings": hinted(seat.problem)}
        yield seat, row


def _cells(sheet: ScoredSheet) -> Row:
    marks = sheet.marks
    return {
        "game": marks.game,
        "variant": marks.variant,
        "status": sheet.status,
        "total": sheet.total,
        "written_total": sheet.written.get("total"),
        **{row: points for row, points in marks.sums.items() if row in COLUMNS},
        "bonuses": sum(marks.bonuses) if isinstance(marks, QwintoSheet) else None,
        "penalties": marks.penalties,
        "findings": " ".join(map(hinted, worth_telling(sheet))),
        "player": sheet.player,
        "extras": sum(marks.extras.values()) if marks.extras else None,
        "accepted": "yes" if sheet.accepted else None,
        "ruling": (sheet.ruling.note or "yes") if sheet.ruling else None,
    }


def _add_outcome(rows: dict[SeatedSheet, Row], game: RankedGame) -> None:
    places, outcome = game.places, game.outcome
    for seat, row in rows.items():
        row |= {"game_name": game.label, "place": places.get(seat)}
    for row in (rows[game.seats[index]] for index in outcome.winners):
        if places:
            row["winner"] = "provisional" if outcome.provisional else "yes"
        findings = [str(row["findings"]), *game.breaches, *[table_caveat()] * game.needs_caveat]
        row["findings"] = " ".join(findings).strip()
