"""Decides which of the things that were seen, and not read, are sheets that are still missing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from scanner.geometry.arrays import Floats
from scanner.read.vision.verify import Verdict

from .sheets import NEAR, FollowedSheet, Spot

PIECE_REACH = 0.9  # of a grid's diagonal: a piece lies off its sheet's centre
READ_ONCE = 9  # the worth of a lone look, which is more than that of any grid that was not read


@dataclass(frozen=True)
class Glimpse:
    """A grid, or a piece of one, that came into view and was not read."""

    verdict: Verdict | None  # None if it was always too blurred to examine
    corners: Floats
    at: float
    spot: Spot
    worth: float = 0  # how well it was seen
    insistent: bool = False  # seen so well that a sheet which was read there is another
    # For a piece: where the other sheets in its frame lay, by the numbers of those visits.
    beside: Mapping[int, Spot] = field(default_factory=dict)

    def is_at(self, spot: Spot) -> bool:
        return self.spot.apart(spot) < (PIECE_REACH if self.beside else NEAR)

    def may_be(self, sheet: FollowedSheet) -> bool:
        if self.insistent or self.beside.keys() & sheet.visits:
            return False
        return any(self.is_at(spot) for spot in sheet.spots)

    def places(self, sheets: Sequence[FollowedSheet]) -> Iterator["Glimpse"]:
        """Yields it where it was seen, and beside each spot where its neighbours have been seen.

        The odometer loses its way when the phone is lifted, and a neighbour shows by how much.
        """
        yield self
        for sheet in sheets:
            if visits := self.beside.keys() & sheet.visits:
                offset = self.spot.centre - self.beside[min(visits)].centre
                for spot in sheet.spots:
                    yield replace(self, spot=replace(self.spot, centre=spot.centre + offset))


def glimpse_of(lone: FollowedSheet) -> Glimpse:
    """Returns what is left to say of a sheet that was read, and never confirmed."""
    shown, spot = lone.looks.shown, lone.spots[-1]
    return Glimpse(Verdict.UNCLEAR, shown.sighting.corners, shown.at, spot, READ_ONCE, lone.legible)


def account(
    followed: Sequence[FollowedSheet], glimpses: Sequence[Glimpse]
) -> tuple[list[FollowedSheet], list[Glimpse]]:
    """Returns the sheets that were read, and the glimpses that none of them explains."""
    sheets = [each for each in followed if each.confirmed]
    glimpses = list(glimpses)
    for lone in (each for each in followed if not each.confirmed):
        if lone.legible and all(sheet.apart(lone.spots[-1]) >= NEAR for sheet in sheets):
            sheets.append(lone)  # it is as good as a photo
        else:
            glimpses.append(glimpse_of(lone))
    unread: list[Glimpse] = []
    for glimpse in sorted(glimpses, key=lambda each: (not each.insistent, -each.worth)):
        # In a video with no sheet, a blurred grid is a keyboard or a fence.
        credible = glimpse.verdict is not None or bool(sheets)
        listed = any(glimpse.is_at(each.spot) for each in unread)
        explained = (each.may_be(sheet) for each in glimpse.places(sheets) for sheet in sheets)
        if credible and not listed and not any(explained):
            unread.append(glimpse)
    sheets.sort(key=lambda sheet: (sheet.looks.first, sheet.spots[0].centre[0]))
    return sheets, sorted(unread, key=lambda each: each.at)
