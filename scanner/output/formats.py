"""The formats of the results, and which one a file's name asks for."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

from scanner.errors import UsageError

from .spreadsheet import sheet_writer
from .steps import Step, Writer, line_of

Format = Literal["table", "jsonl", "json", "csv"]

_BY_ENDING: dict[str, Format] = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json"}
_BY_ENDING |= {".csv": "csv", ".tsv": "csv"}
_NOT_WRITTEN = ".xlsx .xls .xlsm .ods .numbers .html .htm .pdf .doc .docx .odt .xml .yaml .yml"


def format_of(output: Path | None) -> Format:
    ending = output.suffix.lower() if output else ""
    if ending in _NOT_WRITTEN.split():
        raise UsageError(
            f"rollscan does not write {ending} results. Choose .csv (which spreadsheets open), "
            ".jsonl, .json or .txt, or --report FILE.html for a page."
        )
    return _BY_ENDING.get(ending, "table")


def delimiter_of(asked: str | None, output: Path | None) -> str:
    if asked is None:
        return "\t" if output and output.suffix.lower() == ".tsv" else ","
    if asked not in (",", ";", "|", "\t", "tab", "\\t"):
        raise UsageError("--delimiter must be ',', ';', '|' or 'tab'.")
    return asked if len(asked) == 1 else "\t"


@contextmanager
def results_writer(file: IO[str], format: Format, delimiter: str) -> Iterator[Writer]:
    if format == "csv":
        with sheet_writer(file, delimiter) as write:
            yield write
    elif format == "table":
        from .scorecard import Scorecards  # Rich is slow to import

        yield Scorecards(file).show
    elif format == "jsonl":
        yield lambda step: file.writelines(f"{line}\n" for line in _lines(step))
    else:
        before = ""

        def element(step: Step) -> None:
            nonlocal before
            for line in _lines(step):
                file.write(f"{before}\n{line}")
                before = ","

        file.write("[")
        try:
            yield element
        finally:
            file.write("\n]\n")


def _lines(step: Step) -> list[str]:
    return [result.to_json()] if (result := line_of(step)) else []
