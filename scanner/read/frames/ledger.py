"""The sheets of a video so far: each once, however often it came into view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scanner import overlay
from scanner.geometry.arrays import Floats
from scanner.options import Options
from scanner.read.interpret.reading import interpret
from scanner.read.vision.verify import Verdict
from scanner.result import Picture, ScoredSheet

from .identity import differences
from .looks import Looks

NEAR = 0.6  # of a grid's diagonal
MOST_PLACES = 4
SLIPS = 2  # cells in which a lone look may differ from the sheet that lies there


@dataclass(frozen=True)
class Place:
    """Where a grid lay on the table, in the odometer's pixels."""

    centre: Floats
    length: float

    def apart(self, other: "Place") -> float:
        """Returns the distance in grid diagonals."""
        return float(np.linalg.norm(self.centre - other.centre)) / max(self.length, other.length)


@dataclass(frozen=True)
class Entry:
    """A sheet that has been read."""

    looks: Looks
    places: Sequence[Place]
    options: Options
    picture: Picture | None = None  # once it is out of view, this stands in for the flat

    @cached_property
    def reading(self) -> ScoredSheet:
        return interpret(self.looks.fused(), self.options)

    @property
    def confirmed(self) -> bool:
        """One frame alone may show halves of two sheets, as one slides over the other."""
        return self.looks.count > 1

    @property
    def clean(self) -> bool:
        return self.looks.shown.sighting.verdict.sure and not self.looks.obstacles

    @property
    def sure(self) -> bool:
        """Whether more looks would add nothing."""
        hopeful = self.confirmed and not self.looks.obstacles  # which spares interpreting it
        return hopeful and all(each.severity == "note" for each in self.reading.doubts)

    def apart(self, place: Place) -> float:
        return min(place.apart(each) for each in self.places)

    def joined(self, later: "Entry") -> "Entry":
        looks = self.looks + later.looks
        joined = Entry(looks, [*self.places, *later.places][-MOST_PLACES:], self.options)
        if looks.shown.at == later.looks.shown.at:
            return replace(joined, picture=later.picture)
        if self.options.pictures == "annotated" and joined.reading != self.reading:
            # Its picture is out of date, and only the later look still has a flat to draw on.
            shown = later.looks.shown
            sighting = replace(shown.sighting, boxes=looks.shown.sighting.boxes)
            looks = replace(looks, shown=replace(shown, sighting=sighting))
            return replace(joined, looks=looks, picture=later.picture)
        return replace(joined, picture=self.picture)

    def stored(self) -> "Entry":
        """Returns it with a picture in place of its flat, which is thirty times as large."""
        shown = self.looks.shown
        if not shown.sighting.flat.size:
            return self
        style = self.options.pictures
        picture = overlay.picture(shown.sighting, self.reading, style) if style else None
        bare = replace(shown.sighting, flat=shown.sighting.flat[:0].copy())
        looks = replace(self.looks, shown=replace(shown, sighting=bare))
        return replace(self, looks=looks, picture=picture)


@dataclass(frozen=True)
class Glimpse:
    """A grid that came into view, and was not read."""

    verdict: Verdict | None  # None if it was always too blurred to examine
    corners: Floats
    at: float
    place: Place
    worth: float  # how well it was seen
    insistent: bool = False  # it lay whole and still, and the reader still could not read it


def recognised(entries: Sequence[Entry], visit: Entry) -> int | None:
    """Returns the index of the entry that this run of looks shows again."""

    def may_be(entry: Entry) -> bool:
        if entry.looks.last >= visit.looks.first and entry.looks.first <= visit.looks.last:
            return False  # both were in view at once
        # A clean look that dissents is worth a doubt, but one of a half-hidden sheet is not.
        slip = any(not each.confirmed and each.clean for each in (entry, visit))
        allowed = SLIPS if slip and entry.apart(visit.places[-1]) < NEAR else 0
        return differences(entry.looks, visit.looks) <= allowed

    def remoteness(index: int) -> tuple[int, bool, float]:
        entry = entries[index]
        unlike = differences(entry.looks, visit.looks)
        return unlike, not entry.confirmed, entry.apart(visit.places[-1])

    matches = [index for index, entry in enumerate(entries) if may_be(entry)]
    return min(matches, key=remoteness, default=None)


def with_visit(entries: Sequence[Entry], visit: Entry) -> tuple[list[Entry], int]:
    """Returns the entries with this run of looks among them, and the index of its own."""
    index = recognised(entries, visit)
    if index is None:
        return [*entries, visit], len(entries)
    return [*entries[:index], entries[index].joined(visit), *entries[index + 1 :]], index


def account(
    entries: Sequence[Entry], glimpses: Sequence[Glimpse]
) -> tuple[list[Entry], list[Glimpse]]:
    """Returns the sheets that were read, and the glimpses that none of them explains."""
    sheets = [entry for entry in entries if entry.confirmed]
    glimpses = list(glimpses)
    for lone in (entry for entry in entries if not entry.confirmed):
        shown, place = lone.looks.shown, lone.places[-1]
        legible = shown.sighting.verdict is Verdict.SHEET and lone.reading.status == "ok"
        if legible and all(sheet.apart(place) >= NEAR for sheet in sheets):
            sheets.append(lone)  # as good as a photo
        else:
            corners = shown.sighting.corners
            glimpses.append(Glimpse(Verdict.UNCLEAR, corners, shown.at, place, 9, legible))
    unread: list[Glimpse] = []
    for glimpse in sorted(glimpses, key=lambda each: (not each.insistent, -each.worth)):
        read_there = any(sheet.apart(glimpse.place) < NEAR for sheet in sheets)
        listed = any(each.place.apart(glimpse.place) < NEAR for each in unread)
        # In a video with no sheet, a blurred grid is a keyboard or a fence.
        credible = glimpse.verdict is not None or bool(sheets)
        if credible and not listed and (glimpse.insistent or not read_there):
            unread.append(glimpse)
    sheets.sort(key=lambda sheet: (sheet.looks.first, sheet.places[0].centre[0]))
    return sheets, sorted(unread, key=lambda each: each.at)
