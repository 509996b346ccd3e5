"""The sheets of a video so far: each once, however often it came into view."""

from collections.abc import Sequence, Set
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
LASTING = 0.3  # seconds for which an unfamiliar sheet must read the same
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
    visits: Set[int]  # a number for each run of looks
    options: Options
    picture: Picture | None = None  # once it is out of view, this stands in for the flat

    @cached_property
    def reading(self) -> ScoredSheet:
        return interpret(self.looks.fused(), self.options)

    @property
    def confirmed(self) -> bool:
        """Whether it is more than the halves of two sheets, as one slides over the other."""
        looks = self.looks
        familiar = sum(n for (_, verdict), n in looks.verdicts.items() if verdict is Verdict.SHEET)
        return familiar > 1 or looks.last - looks.first >= LASTING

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

    def continued(self, look: "Entry") -> "Entry":
        """Returns this run of looks with one more."""
        return replace(self, looks=self.looks + look.looks, places=look.places)

    def joined(self, later: "Entry") -> "Entry":
        """Returns this sheet with a later run of looks."""
        looks = self.looks + later.looks
        places = [*self.places, *later.places][-MOST_PLACES:]
        joined = Entry(looks, places, self.visits | later.visits, self.options)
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
