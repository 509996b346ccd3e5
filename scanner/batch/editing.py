"""Results in memory, as items that can be changed, and the games that they then make."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Self

from scanner.night.repeats import Fingerprint
from scanner.output.leaderboard import Leaderboard
from scanner.output.steps import Page, RankedGame, SeatedSheet
from scanner.result import Result, ScoredSheet
from scanner.words import speaking

from .evening import Evening, Settings
from .games import RankedSteps
from .items import Item, gathered, items_of
from .season import leaderboard
from .twins import Twins


class Edition:
    """One state of some evenings. An item's number is its key in `items`, and never changes."""

    def __init__(self, evenings: Sequence[Evening], earlier: Self | None = None) -> None:
        self.evenings = [replace(each, results=list(each.results)) for each in evenings]
        self._results = [result for each in self.evenings for result in each.results]
        self._settings = [each.settings for each in self.evenings for _ in each.results]
        # A change touches one sheet of a thousand, so what was worked out for the rest is kept.
        self._fingerprints: dict[int, tuple[ScoredSheet, Fingerprint]] = {}
        self._known = earlier._fingerprints if earlier else {}
        self._texts: dict[int, tuple[Result, str]] = dict(earlier._texts) if earlier else {}
        self.steps = list(RankedSteps(self.evenings, Twins(self._fingerprint)))
        self.games = [step for step in self.steps if isinstance(step, RankedGame)]
        self.items: Mapping[int, Item] = earlier.items if earlier else self._first_items()

    def _first_items(self) -> dict[int, Item]:
        items = (item for line, each in enumerate(self._results) for item in items_of(each, line))
        return dict(enumerate(items))

    def _fingerprint(self, sheet: ScoredSheet) -> Fingerprint:
        known = self._known.get(id(sheet)) or (sheet, Fingerprint.of(sheet))
        self._fingerprints[id(sheet)] = known  # holding the sheet keeps its id its own
        return known[1]

    def with_items(self, items: Mapping[int, Item]) -> Self:
        pairs = ((self.items.get(n), items.get(n)) for n in {*self.items, *items})
        results = [*self._results]
        for line in {item.line for a, b in pairs if a is not b for item in (a, b) if item}:
            on_page = [items[n] for n in sorted(items) if items[n].line == line]
            results[line] = gathered(results[line], on_page)
        rest = iter(results)
        evenings = [
            replace(each, results=list(islice(rest, sum(1 for _ in each.results))))
            for each in self.evenings
        ]
        edition = type(self)(evenings, self)
        edition.items = items
        return edition

    def settings_of(self, item: Item) -> Settings:
        return self._settings[item.line]

    def seats(self) -> dict[int, SeatedSheet]:
        """Returns each item's seat. One that is left out has none."""
        seats = (seat for step in self.steps if isinstance(step, Page) for seat in step.seats)

        def order(number: int) -> tuple[int, bool, bool, int]:
            item = self.items[number]
            return item.line, not item.sheet, not (item.sheet or item.part.unread), number

        counted = sorted((n for n, item in self.items.items() if not item.left_out), key=order)
        return dict(zip(counted, seats, strict=True))

    def leaderboard(self) -> Leaderboard:
        return leaderboard(self.evenings, self.games)

    def lines(self) -> Iterator[str]:
        """Yields the lines of its results file."""
        with speaking("en"):
            pages = (line for line, result in enumerate(self._results) if result.page is not None)
            for step in self.steps:
                if isinstance(step, Page):
                    yield self._text(next(pages), step.result)
                elif step.closing:
                    yield step.closing.to_json()

    def _text(self, line: int, result: Result) -> str:
        if line not in self._texts or self._texts[line][0] != result:
            self._texts[line] = result, result.to_json()
        return self._texts[line][1]
