"""Reads results back from JSON Lines: to score corrected marks again, or to resume a run."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scanner.errors import PageError, UsageError
from scanner.options import Options
from scanner.result import Result
from scanner.rules import QwintoSheet
from scanner.schema.read import stored_result

from .files import encoding_of
from .games import GamePer

_SOURCE = re.compile(r'"source"\s*:\s*("(?:[^"\\]|\\.)*")')
_CLOSING = re.compile(r'"page"\s*:\s*null')


def parse(line: str, qwinto: Mapping[str, Any] | None = None) -> Result:
    """Scores a line's marks afresh, `qwinto` overriding its scoring. Raises ValueError."""
    try:
        return stored_result(json.loads(line), qwinto)
    except json.JSONDecodeError as error:
        raise ValueError(f"column {error.colno}: not valid JSON ({error.msg})") from error
    except RecursionError as error:
        raise ValueError("the line: nested too deeply") from error


def rescore(path: str, qwinto: Mapping[str, Any] | None = None) -> Iterator[Result]:
    """A line with a mistake becomes an error that names it, and the other lines are still read."""
    source = path
    for number, line in _lines(path):
        try:
            result = parse(line, qwinto)
        except ValueError as mistake:
            # It keeps its source if that can be told, so that it stays in its game.
            with suppress(ValueError):
                source = json.loads(named[1]) if (named := _SOURCE.search(line)) else source
            message = f"{path}, line {number}, {mistake}. Correct it and run again."
            result = Result(source, error=PageError("unreadable-file", message))
        source = result.source or source
        yield result


def grouping(path: str) -> GamePer:
    """The --game-per that these results were made with."""
    for _, line in _lines(path):
        if _CLOSING.search(line):
            return "run" if (named := _SOURCE.search(line)) and named[1] == '""' else "folder"
    return "photo"


def _lines(path: str) -> Iterator[tuple[int, str]]:
    with Path(path).open("rb") as file:
        encoding = encoding_of(file.read(2))
    with Path(path).open(encoding=encoding, errors="replace") as lines:
        yield from ((number, line.rstrip()) for number, line in enumerate(lines, 1) if line.strip())


@dataclass(frozen=True)
class Progress:
    """How far an earlier run got."""

    results: int = 0
    files: int = 0
    next_page: int = 1


def resume(output: Path, files: Sequence[str], options: Options) -> Progress:
    """Checks that the output is the start of this very run, and trims what must be redone."""
    progress, whole, position = Progress(), 0, 0
    with output.open("rb+") as lines:
        for number, line in enumerate(lines, 1):
            position += len(line)
            if not line.endswith(b"\n") and b'{"source"'.startswith(line[:9]):
                break  # torn by the kill
            try:
                result = parse(line.decode(errors="replace"))
                if result.page is not None:  # a closing table is redone: its game may have grown
                    progress, whole = _after(progress, result, files, options), position
            except ValueError as problem:
                raise UsageError(
                    f"Cannot resume from {output}: line {number}, {problem}. "
                    "Run the same command as before, or choose another --output."
                ) from problem
        lines.truncate(whole)
    return progress


def _after(progress: Progress, result: Result, files: Sequence[str], options: Options) -> Progress:
    expected = files[progress.files] if progress.files < len(files) else None
    if (result.source, result.page) != (expected, progress.next_page):
        raise ValueError(f"{result.source} is not what comes next in these inputs")
    asked = options.qwinto_scoring, options.skip_penalty
    for marks in (sheet.marks for sheet in result.sheets):
        if isinstance(marks, QwintoSheet) and (marks.scoring, marks.skip_penalty) != asked:
            raise ValueError("it was scored with other Qwinto options")
    if progress.next_page < result.pages:
        return Progress(progress.results + 1, progress.files, progress.next_page + 1)
    return Progress(progress.results + 1, progress.files + 1)
