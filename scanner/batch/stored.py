"""Reads results back in, to score corrected marks again, and saves them in place."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scanner.errors import PageError, UsageError
from scanner.output.writing import replacing
from scanner.result import Result
from scanner.schema.read import stored_result

from .files import holds_results
from .games import GamePer
from .players import distinct
from .records import Record, records

_SOURCE = re.compile(r'"source"\s*:\s*("(?:[^"\\]|\\.)*")')


def scored(record: Record, qwinto: Mapping[str, Any] | None = None) -> Result:
    """Scores its marks afresh, `qwinto` overriding its scoring. Raises ValueError."""
    if record.mistake:
        raise ValueError(record.mistake)
    return stored_result(record.value, qwinto)


def rescore(path: str, qwinto: Mapping[str, Any] | None = None) -> Iterator[Result]:
    """A line with a mistake becomes an error that names it, and the other lines are still read."""
    source = path
    for record in records(path):
        try:
            result = scored(record, qwinto)
        except ValueError as mistake:
            # It keeps its source if that can be told, so that it stays in its game.
            with suppress(ValueError):
                source = json.loads(named[1]) if (named := _SOURCE.search(record.text)) else source
            message = f"{path}, line {record.line}, {mistake}. Correct it and run again."
            result = Result(source, error=PageError("unreadable-file", message))
        if result.page is not None:
            source = result.source
        yield result


def load(path: Path) -> list[Result]:
    """All of a file or none of it, for what must not go on past a mistake."""
    if not holds_results(str(path)):
        problem = f"{path} holds no results" if path.is_file() else f"There is no file {path}"
        raise UsageError(f"{problem}. Make one with `rollscan score PHOTOS --output FILE.jsonl`.")
    results = []
    for record in records(path):
        try:
            results.append(scored(record))
        except ValueError as mistake:
            raise UsageError(f"{path}, line {record.line}, {mistake}. Correct it.") from mistake
    return results


@dataclass
class Survey:
    """What must be known of stored results before the first of them is scored."""

    game_per: GamePer | None = None  # as their first closing line tells
    moves: bool = False
    players: list[str] = field(default_factory=list)


def survey(paths: Iterable[str | Path]) -> Survey:
    found = Survey()
    for record in (record for path in paths for record in records(path)):
        found.moves |= '"moved_to"' in record.text
        match record.value:
            case {"players": [*names]}:
                found.players = distinct([*found.players, *map(str, names)])
        match record.value:
            case _ if found.game_per:
                pass
            case {"page": None, "game_per": "photo"}:
                found.game_per = "photo"
            case {"page": None, "game_per": int(count)} if count > 0:
                found.game_per = count
            case {"page": None, "source": source}:
                found.game_per = "folder" if source else "run"
    return found


def save(path: Path, lines: Iterable[str]) -> None:
    """Replaces the file at one stroke. One named .json stays a single JSON array."""
    with replacing(path) as file:
        if path.suffix.lower() == ".json":
            file.write("[\n" + ",\n".join(lines) + "\n]\n")
        else:
            file.writelines(f"{line}\n" for line in lines)
