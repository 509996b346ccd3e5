"""The scorecard in the terminal. Crosses are bracketed, so it reads without colour too."""

from collections.abc import Iterable, Iterator
from typing import IO

from rich.console import Console
from rich.text import Text

from scanner.result import Result, ScoredSheet, Table
from scanner.rules import Finding, QwintoSheet, QwixxSheet, qwinto, qwixx

from .hints import hinted
from .text import counted, outcome, page_name, printable, sheet_name

STATUS_STYLES = {"ok": "green", "note": "dim", "review": "yellow", "impossible": "red"}
_ROW_STYLES = {"orange": "dark_orange", "purple": "medium_purple", "blue": "dodger_blue1"}
_LABEL, _MARKS = 11, 50


class Scorecards:
    def __init__(self, file: IO[str], per_photo: bool) -> None:
        self._file, self._console = file, Console(file=file, soft_wrap=True, highlight=False)
        self._per_photo = per_photo
        self._names: list[str] = []  # of the sheets in the game so far

    def show(self, result: Result) -> None:
        with self._console.capture() as captured:  # Rich itself would exit on a closed pipe
            for line in self._lines(result):
                self._console.print(line)
        self._file.write(captured.get())

    def _lines(self, result: Result) -> Iterator[Text]:
        if self._per_photo:
            self._names = [f"Sheet {i + 1}" for i in range(len(result.sheets))]
        else:
            self._names += [sheet_name(result, i) for i in range(len(result.sheets))]
        if result.error:
            message = f": {printable(hinted(result.error))}\n"
            yield Text.assemble(
                (page_name(result), "bold"), "  ", (result.error.code, "red"), message
            )
            return
        for index, sheet in enumerate(result.sheets):
            yield from _scorecard(sheet_name(result, index), sheet)
        for unread in result.unread:
            message = f": {printable(unread.message)}\n"
            yield Text.assemble((page_name(result), "bold"), "  ", ("not read", "red"), message)
        if result.table:
            yield from _standings(result.table, self._names)
        if result.page is None:
            self._names = []


def _scorecard(name: str, sheet: ScoredSheet) -> Iterator[Text]:
    marks = sheet.marks
    game = marks.game.title() + ("" if marks.variant == "classic" else f" ({marks.variant})")
    status = (sheet.status, f"bold {STATUS_STYLES[sheet.status]}")
    yield Text.assemble((name, "bold"), f"  {game}  ", status)
    flagged: set[str] = {cell for f in sheet.findings if f.severity != "note" for cell in f.cells}
    if isinstance(marks, QwixxSheet):
        yield from _qwixx_rows(marks, flagged)
    if isinstance(marks, QwintoSheet):
        yield from _qwinto_rows(marks, flagged)
    boxes = [("[x]" if held else "[ ]", cell) for cell, held in marks.penalty_cells().items()]
    label = "misthrows" if marks.game == "qwinto" else "penalties"
    cells = (_cell(f"{box} ", "", cell in flagged) for box, cell in boxes)
    yield _row(label, cells, marks.sums["penalties"])
    written = f"written: {sheet.written['total']}" if "total" in sheet.written else ""
    total = _row("total", [Text(written, "not bold dim")], sheet.total)
    total.style = "bold"
    yield total
    if isinstance(marks, QwintoSheet) and marks.played:
        other = marks.other_scoring
        yield Text(f"  With --qwinto-scoring {other.scoring}: {other.total}", "dim")
    yield from _findings(sheet.findings)
    yield Text()


def _qwixx_rows(marks: QwixxSheet, flagged: set[str]) -> Iterator[Text]:
    held = marks.cells()
    for row, printed in marks.printed.items():
        labels = [f"{n:2}" for n in printed] + ["lock"] * (row in qwixx.COLOURS)
        cells = []
        for place, label in enumerate(labels, 1):
            crossed = held[f"{row}:{place}"]
            text, style = (f"[{label}]", "bold reverse") if crossed else (f" {label} ", "dim")
            cells.append(_cell(text, f"{style} {_style(row)}", f"{row}:{place}" in flagged))
        yield _row(row, cells, marks.sums.get(row))


def _qwinto_rows(marks: QwintoSheet, flagged: set[str]) -> Iterator[Text]:
    for row, columns in qwinto.COLUMNS.items():
        cells = [Text("    ")] * 12
        for place, (column, number) in enumerate(zip(columns, marks.numbers[row], strict=True), 1):
            shape = "<{:>2}>" if qwinto.PENTAGONS.get(column) == row else "({:>2})"
            text, style = shape.format("" if number is None else number), _style(row)
            cells[column - 1] = _cell(text, f"bold {style}", f"{row}:{place}" in flagged)
        yield _row(row, cells, marks.points(row))
    if marks.scoring == "official":
        yield _row("bonuses", [Text(" + ".join(map(str, marks.bonuses)))], sum(marks.bonuses))


def _style(row: str) -> str:
    return "" if "-" in row else _ROW_STYLES.get(row, row)


def _cell(text: str, style: str, flagged: bool) -> Text:
    return Text(f"{text[:-1]}?", "bold reverse") if flagged else Text(text, style)


def _row(label: str, cells: Iterable[Text], points: int | None) -> Text:
    marks = Text().join(cells)
    marks.pad_right(_MARKS - len(marks))
    return Text.assemble(f"  {label:{_LABEL}}", marks, "" if points is None else f"{points:5}")


def _findings(findings: Iterable[Finding]) -> Iterator[Text]:
    for finding in findings:
        severity = (finding.severity, STATUS_STYLES[finding.severity])
        yield Text.assemble("  ", severity, f": {printable(hinted(finding))}")


def _standings(table: Table, names: list[str]) -> Iterator[Text]:
    yield Text(outcome(table, names.__getitem__), "bold")
    for index, place in table.places.items():
        yield Text(f"  {place}. {names[index]}: {counted(table.totals[index], 'point')}")
    yield from _findings(table.findings)
    yield Text()
