"""Splits a results file into its JSON records, however an editor or a script has laid them out."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import webencodings
from pydantic_core import from_json

from scanner.errors import UsageError

_BETWEEN = re.compile(r"[\s,\[\]]*")  # so that an array's elements are records too


class Record(NamedTuple):
    line: int
    value: object  # with a mistake, as much as comes before it
    mistake: str | None = None
    torn: bool = False  # the file ends in the middle of it


def _number(text: str) -> int | float:
    """Returns 12 for 12.0, as spreadsheets and data frames write it."""
    return int(number) if (number := float(text)).is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


def records(path: Path) -> Iterator[Record]:
    """Yields the records, and goes on after a mistake with the next that has `sheets`."""
    try:
        text: str = webencodings.decode(path.read_bytes(), "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it as that.") from error
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    position, line, counted = 0, 1, 0
    broken_at = -1  # while the rest of a record with a mistake is being passed over
    while (between := _BETWEEN.match(text, position)) and (start := between.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        next_line = text.find("\n", start) + 1 or len(text)
        try:
            value, position = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if broken_at < 0 or (text[start] == "{" and error.pos > broken_at):
                mistake = f"column {error.colno}: not valid JSON ({error.msg})"
                before = _partly(text[start : error.pos])
                torn = "\n" not in text[start:] and isinstance(_partly(text[start:]), dict)
                yield Record(error.lineno, before, mistake, torn)
                broken_at = error.pos
            position = next_line
        except (RecursionError, ValueError):
            yield Record(line, None, "the line: too deeply nested, or too long")
            position = next_line
        else:
            if broken_at < 0 or (isinstance(value, dict) and "sheets" in value):
                yield Record(line, value)
                broken_at = -1
            else:
                position = next_line


def _partly(text: str) -> object:
    """Returns what a JSON text holds, even if its end is missing."""
    try:
        return from_json(text, allow_partial=True)
    except ValueError:
        return None
