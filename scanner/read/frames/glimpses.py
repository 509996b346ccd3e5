"""Decides which of the things that were seen, and not read, are sheets that are still missing."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from scanner.geometry.arrays import Floats
from scanner.read.vision.verify import Verdict

from .entries import NEAR, Entry, Place

PIECE_REACH = 0.9  # of a grid's diagonal: a piece lies off its sheet's centre
READ_ONCE = 9  # the worth of a lone look, which is more than that of any grid that was not read


@dataclass(frozen=True)
class Glimpse:
    """A grid, or a piece of one, that came into view and was not read."""

    verdict: Verdict | None  # None if it was always too blurred to examine
    corners: Floats
    at: float
    place: Place
    worth: float = 0  # how well it was seen
    insistent: bool = False  # seen so well that a sheet which was read there is another
    beside: Set[int] = frozenset()  # for a piece, the visits to the other sheets in its frame

    def is_at(self, place: Place) -> bool:
        return self.place.apart(place) < (PIECE_REACH if self.beside else NEAR)

    def may_be(self, sheet: Entry) -> bool:
        if self.insistent or self.beside & sheet.visits:
            return False
        return any(self.is_at(place) for place in sheet.places)


def account(
    entries: Sequence[Entry], glimpses: Sequence[Glimpse]
) -> tuple[list[Entry], list[Glimpse]]:
    """Returns the sheets that were read, and the glimpses that none of them explains."""
    sheets = [entry for entry in entries if entry.confirmed]
    glimpses = list(glimpses)
    for lone in (entry for entry in entries if not entry.confirmed):
        shown, place = lone.looks.shown, lone.places[-1]
        legible = lone.clean and lone.reading.status == "ok"
        if legible and all(sheet.apart(place) >= NEAR for sheet in sheets):
            sheets.append(lone)  # it is as good as a photo
        else:
            corners = shown.sighting.corners
            glimpses.append(Glimpse(Verdict.UNCLEAR, corners, shown.at, place, READ_ONCE, legible))
    unread: list[Glimpse] = []
    for glimpse in sorted(glimpses, key=lambda each: (not each.insistent, -each.worth)):
        # In a video with no sheet, a blurred grid is a keyboard or a fence.
        credible = glimpse.verdict is not None or bool(sheets)
        listed = any(glimpse.is_at(each.place) for each in unread)
        if credible and not listed and not any(map(glimpse.may_be, sheets)):
            unread.append(glimpse)
    sheets.sort(key=lambda sheet: (sheet.looks.first, sheet.places[0].centre[0]))
    return sheets, sorted(unread, key=lambda each: each.at)
