"""Gives the sheets of a batch their players."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from scanner.output.seats import name_key
from scanner.output.text import printable
from scanner.result import Result

from .games import problems_of
from .player_list import read_names


def read_players(path: Path) -> list[str]:
    """Returns each player in a list once. Raises UsageError."""
    return distinct(read_names(path))


def distinct(names: Iterable[str]) -> list[str]:
    """Returns each player once, as first spelled."""
    first: dict[str, str] = {}
    for name in filter(name_key, names):
        first.setdefault(name_key(name), " ".join(name.split()))
    return list(first.values())


def with_players(results: Iterable[Result], players: Sequence[str]) -> Iterator[Result]:
    """Spells names as the list does. The first line keeps the list, for the review."""
    spelled = {name_key(name): name for name in players}
    for number, result in enumerate(results):
        if players:
            sheets = [
                replace(sheet, player=spelled.get(name_key(sheet.player or ""), sheet.player))
                for sheet in result.sheets
            ]
            own = result.own if number else {**result.own, "players": list(players)}
            result = replace(result, sheets=sheets, own=own)
        yield result


def named_after_files(results: Iterable[Result], players: Sequence[str]) -> Iterator[Result]:
    """Names the only sheet in each file. Given `players`, a file must be named after one."""
    listed = set(map(name_key, players))
    waiting: list[Result] = []  # a file's pages, while they may hold its only sheet
    seats = 0
    for result in results:
        if result.page == 1:
            yield from waiting
            waiting, seats = [], 0
        waiting.append(result)
        seats += len(result.sheets) + len(problems_of(result))
        if seats == 1 and result.page == result.pages:
            name = printable(Path(result.source).stem).strip()
            if name and (not listed or name_key(name) in listed):
                waiting = [_named(each, name) for each in waiting]
        if seats > 1 or result.page in (result.pages, None):
            yield from waiting
            waiting = []
    yield from waiting


def _named(result: Result, name: str) -> Result:
    return replace(result, sheets=[replace(s, player=s.player or name) for s in result.sheets])
