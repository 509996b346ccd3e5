"""A results file as a list of entries for a person to go through, each change saved at once."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from scanner.errors import Conflict, NotFound, PageError, UsageError
from scanner.output.seats import Outcome, Page, Seat, Step, line_of
from scanner.output.standings import Standings
from scanner.result import Game, Result, ScoredSheet
from scanner.schema.read import stored_result
from scanner.words import Phrase, speaking

from .games import in_games
from .players import distinct
from .stored import load, save, survey

_LEFT_OUT = PageError("no-sheet", "Left out in the review.")


@dataclass(frozen=True)
class Entry:
    """One sheet, or one that could not be read."""

    line: int  # which of the file's results it belongs to
    part: Result  # that result, with nothing else in it
    left_out: bool = False
    version: int = 0

    @property
    def sheet(self) -> ScoredSheet | None:
        return self.part.sheets[0] if self.part.sheets else None


class Review:
    """Not thread-safe. An entry's number is its place in `entries`, and never changes."""

    def __init__(self, path: Path, players: Sequence[str] = ()) -> None:
        self.path, self._given = path, players
        self._load()

    def _load(self) -> None:
        seen = self._fingerprint()
        results, found = load(self.path), survey([self.path])
        try:
            self.entries = [e for i, each in enumerate(results) for e in _entries(i, each, seen[0])]
        except (ValueError, TypeError) as mistake:
            raise UsageError(f"A `left_out` in {self.path} is damaged: {mistake}.") from mistake
        self._seen, self._results = seen, results
        self._game_per, self.players = found.game_per or "photo", self._given or found.players
        self._texts: dict[int, str] = {}  # each page's JSON: wording them all takes a while
        self._steps = self._arranged(results)

    def entry(self, number: int) -> Entry:
        if not 0 <= number < len(self.entries):
            raise NotFound(Phrase("There is no such sheet."))
        return self.entries[number]

    def seats(self) -> dict[int, Seat]:
        """By entry. One that is left out has none."""
        pages = (step for step in self._steps if isinstance(step, Page))
        seats = (seat for page in pages for seat in page.seats)
        taking_part = [i for i, entry in enumerate(self.entries) if not entry.left_out]
        taking_part.sort(key=lambda i: (self.entries[i].line, not self.entries[i].sheet))
        return dict(zip(taking_part, seats, strict=True))

    def standings(self) -> Standings:
        standings = Standings(self.players)
        for step in self._steps:
            standings.add(step)
        return standings

    def games(self) -> list[Outcome]:
        return [step for step in self._steps if isinstance(step, Outcome)]

    def names(self) -> list[str]:
        named = (entry.sheet.player for entry in self.entries if entry.sheet)
        return distinct([*self.players, *filter(None, named)])

    def catch_up(self) -> None:
        """An editor knows nothing of our lock, and what it has saved must not be overwritten."""
        if self._fingerprint() != self._seen:
            self._load()

    def change(
        self,
        number: int,
        version: int,
        sheet: ScoredSheet | None = None,
        game: str | None = None,
        left_out: bool | None = None,
    ) -> None:
        entry = self._current(number, version)
        sheet = _corrected(entry, sheet) if sheet else entry.sheet
        if sheet and game:
            sheet = replace(sheet, own={**sheet.own, "moved_to": game})
        part = replace(entry.part, sheets=[sheet], unread=(), error=None) if sheet else entry.part
        left_out = entry.left_out if left_out is None else left_out
        self._keep(number, Entry(entry.line, part, left_out, entry.version + 1))

    def add(self, beside: int, version: int, sheet: ScoredSheet) -> int:
        """For a sheet that was not even seen, on the same page as another entry."""
        entry = self._current(beside, version)
        sheet = replace(sheet, corners=None, own={"original": None})
        part = replace(entry.part, sheets=[sheet], unread=(), error=None)
        self._keep(len(self.entries), Entry(entry.line, part))
        return len(self.entries) - 1

    def _current(self, number: int, version: int) -> Entry:
        self.catch_up()
        if (entry := self.entry(number)).version != version:
            raise Conflict(Phrase("This was changed elsewhere. Look at it again."))
        return entry

    def _keep(self, number: int, entry: Entry) -> None:
        """If the file cannot be written, nothing changes here either."""
        entries = [*self.entries[:number], entry, *self.entries[number + 1 :]]
        results = [*self._results]
        on_page = [each for each in entries if each.line == entry.line]
        results[entry.line] = _gathered(results[entry.line], on_page)
        steps = self._arranged(results)
        same_shape = _has_moves(results) == _has_moves(self._results)
        texts = {i: text for i, text in self._texts.items() if i != entry.line and same_shape}
        with speaking("en"):
            save(self.path, _lines(results, steps, texts))
        self.entries, self._results, self._steps, self._texts = entries, results, steps, texts
        self._seen = self._fingerprint()

    def _arranged(self, results: list[Result]) -> list[Step]:
        return list(in_games(results, self._game_per, _has_moves(results)))

    def _fingerprint(self) -> tuple[int, int]:
        status = os.stat(self.path)
        return status.st_mtime_ns // 1000, status.st_size  # small enough for JavaScript's numbers


def _has_moves(results: list[Result]) -> bool:
    return any("moved_to" in sheet.own for result in results for sheet in result.sheets)


def _lines(results: list[Result], steps: list[Step], texts: dict[int, str]) -> Iterator[str]:
    pages = (i for i, result in enumerate(results) if result.page is not None)
    for step in steps:
        if isinstance(step, Page):
            line = next(pages)
            texts[line] = texts.get(line) or step.result.to_json()
            yield texts[line]
        elif closing := line_of(step):
            yield closing.to_json()


def _entries(line: int, result: Result, version: int) -> Iterator[Entry]:
    if result.page is None:
        return
    bare = Result(result.source, result.page, result.pages)
    parts = [replace(bare, sheets=[sheet]) for sheet in result.sheets]
    if not result.blank:
        parts += [replace(bare, error=result.error, unread=[each]) for each in result.unread]
        parts += [replace(bare, error=result.error)] * (result.failed and not result.unread)
    yield from (Entry(line, part, False, version) for part in parts)
    for stored in result.own.get("left_out", ()):
        yield Entry(line, stored_result(stored), True, version)


def _gathered(page: Result, entries: list[Entry]) -> Result:
    """The page as its entries now have it. What is left out stays in it, and counts for nothing."""
    parts = [entry.part for entry in entries if not entry.left_out]
    sheets = [sheet for part in parts for sheet in part.sheets]
    unread = [each for part in parts for each in part.unread]
    own = {key: value for key, value in page.own.items() if key != "left_out"}
    with speaking("en"):
        if left_out := [entry.part.to_dict() for entry in entries if entry.left_out]:
            own["left_out"] = left_out
    error = None if parts else _LEFT_OUT
    if parts and not sheets:
        error = parts[0].error or PageError("no-sheet", unread[0].words)
    page = replace(page, sheets=sheets, unread=unread, error=error, blank=not parts, own=own)
    return replace(page, table=Game(page).table())


def _corrected(entry: Entry, sheet: ScoredSheet) -> ScoredSheet:
    """The first change puts the reading aside as `original`: None, if there was no reading."""
    if not (before := entry.sheet):
        corners = entry.part.unread[0].corners if entry.part.unread else None
        return replace(sheet, corners=corners, own={"original": None})
    return replace(sheet, corners=before.corners, own={"original": _reading(before), **before.own})


def _reading(sheet: ScoredSheet) -> dict[str, Any]:
    with speaking("en"):
        return replace(sheet, corners=None, confidence={}, own={}).to_dict()
