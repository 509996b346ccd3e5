"""Adds each game's table to a stream of results."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Literal

from scanner.result import Game, Result

GamePer = Literal["photo", "folder", "run"]


def with_tables(results: Iterable[Result], game_per: GamePer) -> Iterator[Result]:
    if game_per == "photo":
        return (result for result in results if result.page is not None)
    return _closed_by_tables(results, game_per)


def folder_by_folder(files: list[str]) -> list[str]:
    """Brings each folder's files together, and changes the order no further."""
    first: dict[str, int] = {}
    return sorted(files, key=lambda file: first.setdefault(_folder(file), len(first)))


def _closed_by_tables(results: Iterable[Result], game_per: GamePer) -> Iterator[Result]:
    pages = (result for result in results if result.page is not None)
    for name, group in groupby(pages, lambda r: _folder(r.source) if game_per == "folder" else ""):
        game = Game()
        for result in group:
            game.add(result)
            yield replace(result, table=None)
        yield Result(name, page=None, table=game.table())


def _folder(file: str) -> str:
    return os.path.dirname(file) or os.curdir
