"""Seats a stream of results at their games, and ranks each game once it is complete."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from scanner.errors import PageError
from scanner.output.seats import Outcome, Page, Seat, Step
from scanner.output.text import page_name, sheet_name
from scanner.result import Game, Result, Unread
from scanner.words import speaking

GamePer = Literal["photo", "folder", "run"] | int


def in_games(results: Iterable[Result], game_per: GamePer, moves: bool = False) -> Iterator[Step]:
    """With `moves`, a sheet may belong to any game, so none is complete before the end."""
    games: dict[str, list[Seat]] = {}
    notes: dict[str, Mapping[str, Any]] = {}  # a user's own keys on earlier closing lines
    on_own_line, seated = game_per == "photo" and not moves, 0

    def close(names: list[str]) -> Iterator[Outcome]:
        for name in names:
            outcome = _outcome(name, games.pop(name))
            own = {key: value for key, value in notes.pop(name, {}).items() if key != "game_per"}
            if game_per not in ("folder", "run"):  # which their names tell
                own["game_per"] = game_per
            closing = Result(name, page=None, table=outcome.table, own=own)
            yield outcome if on_own_line else replace(outcome, closing=closing)

    for result in results:
        if result.page is None:
            notes[result.source] = result.own
            continue
        if not moves:
            current = _game_of(result, seated - result.blank, game_per)
            yield from close([name for name in games if name != current])
        seats = list(_seats(result, seated, game_per))
        seated += len(seats)
        for seat in seats:
            games.setdefault(seat.game, []).append(seat)
        yield Page(result if on_own_line else replace(result, table=None), seats)
        if on_own_line:
            yield from close(list(games))
    yield from close(list(games))


def problems_of(result: Result) -> Sequence[PageError | Unread]:
    """One for each sheet that should have been read. A failed page holds one at least."""
    if result.blank:
        return []
    return [result.error] * max(1, len(result.unread)) if result.error else result.unread


def folder_by_folder(files: list[str]) -> list[str]:
    """Brings each folder's files together, and changes the order no further."""
    first: dict[str, int] = {}
    return sorted(files, key=lambda file: first.setdefault(_folder(file), len(first)))


def _seats(result: Result, seated: int, game_per: GamePer) -> Iterator[Seat]:
    """A sheet that was moved, or not read, keeps its turn, so that later games do not shift."""
    for index, sheet in enumerate(result.sheets):
        game = str(sheet.own.get("moved_to") or _game_of(result, seated + index, game_per))
        light = replace(sheet, picture=None) if sheet.picture else sheet  # a game may be long
        yield Seat(game, sheet_name(result, index), light)
    for index, problem in enumerate(problems_of(result), len(result.sheets)):
        yield Seat(_game_of(result, seated + index, game_per), page_name(result), problem=problem)


def _game_of(result: Result, seat: int, game_per: GamePer) -> str:
    """The name is stored, so it is the same in every language."""
    if isinstance(game_per, int):
        return f"game {seat // game_per + 1}"
    if game_per == "photo":
        with speaking("en"):
            return page_name(result)
    return _folder(result.source) if game_per == "folder" else ""


def _outcome(name: str, seats: list[Seat]) -> Outcome:
    table = Game(Result(name, sheets=[seat.sheet for seat in seats if seat.sheet])).table()
    provisional = not all(seat.settled for seat in seats)
    return Outcome(name, seats, table and replace(table, provisional=provisional), None)


def _folder(file: str) -> str:
    return os.path.dirname(file) or os.curdir
