"""Splits a results file into its JSON records, however an editor or a script has laid them out."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_BETWEEN = re.compile(r"[\s,\[\]]*")  # so that an array's elements are records too


class Record(NamedTuple):
    line: int
    text: str
    value: object = None
    mistake: str | None = None


def _number(text: str) -> int | float:
    """Spreadsheets and data frames write 12 as 12.0."""
    return int(number) if (number := float(text)).is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


def records(path: str | Path) -> Iterator[Record]:
    """After a mistake, reading goes on at the next line that opens a record."""
    with open(path, "rb") as file:
        encoding = json.detect_encoding(file.read(4))
    with open(path, encoding=encoding, errors="surrogateescape") as file:
        lines: list[str] = []
        first, margin = 1, None  # what is indented further than the first record is inside one
        for number, line in enumerate(file, 1):
            if line.lstrip().startswith("{"):
                indent = line.index("{")
                margin = indent if margin is None else margin
                if indent <= margin:
                    yield from _decoded("".join(lines), first)
                    lines, first = [], number
            lines.append(line)
        yield from _decoded("".join(lines), first)


def _decoded(text: str, first: int) -> Iterator[Record]:
    end, text = 0, text.rstrip()
    while (between := _BETWEEN.match(text, end)) and (start := between.end()) < len(text):
        line = first + text.count("\n", 0, start)
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            mistake = f"column {error.colno}: not valid JSON ({error.msg})"
            yield Record(first + error.lineno - 1, text[start:], mistake=mistake)
            return
        except (RecursionError, ValueError):
            yield Record(line, text[start:], mistake="the line: too deeply nested, or too long")
            return
        yield Record(line, text[start:end], value)
