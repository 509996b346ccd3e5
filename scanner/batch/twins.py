"""Finds the sheets of a batch that may be counted twice."""

from collections.abc import Callable
from dataclasses import replace

from scanner.night.repeats import Fingerprint, Repeats
from scanner.output.steps import Page, SeatedSheet, Twin
from scanner.result import ScoredSheet


class Twins:
    def __init__(self, fingerprint: Callable[[ScoredSheet], Fingerprint] = Fingerprint.of) -> None:
        self._fingerprint = fingerprint
        self._repeats = Repeats[Twin]()
        self._by_place: dict[tuple[str, int | None, str], tuple[Twin, bool]] = {}
        self._twins: dict[int, Twin] = {}  # by the seat's number

    def find_in(self, page: Page) -> Page:
        """Compares the page's sheets with all earlier ones, and returns it with its twins."""
        result = page.result
        for index, seat in enumerate(page.seats):
            if not seat.sheet or seat.sheet.ranked_total is None:
                continue
            this, distinct = Twin(seat.number, seat.where), seat.sheet.distinct
            twin = self._repeats.add(
                this, self._fingerprint(seat.sheet), game=seat.game, capture=page.seats[0].number
            )
            if result.digest:  # a typed total has no marks to know it by, but it has its photo
                place = (
                    result.digest,
                    result.page,
                    str((seat.sheet.at, seat.sheet.corners or index)),
                )
                first, first_distinct = self._by_place.setdefault(place, (this, distinct))
                if first != this and not (distinct and first_distinct):
                    twin = twin or first
            if twin:
                self._twins[seat.number] = twin
                self._twins.setdefault(twin.number, this)
        return replace(page, seats=[self.marked(seat) for seat in page.seats])

    def marked(self, seat: SeatedSheet) -> SeatedSheet:
        """Returns the seat with its twin, if one has been found."""
        twin = self._twins.get(seat.number)
        return replace(seat, twin=twin) if twin else seat
