"""Tries one fit after another at a grid, within a budget.

The budget is counted in tries, never in time, so that a photo always gives the same result. A try
examines one fit, and costs about half as much as scanning a photo of one sheet.
"""

from collections.abc import Iterator
from itertools import islice

from scanner.geometry.photo import Photo, halve
from scanner.read.seam import ops

from .boxes import CELL_HEAT
from .lattice import Fit, Grid, fit_grids
from .locate import GRID, HeatMaps, Peaks
from .sighting import Sighting, examine
from .verify import FOUND_IN_FRAME, Verdict

READABLE_PITCH = 34  # pixels, which the photo is decoded for if it has them
MOST_GRIDS = 16  # in one look
MOST_TRIES = 4  # at one grid, in one look
FIRST_TRIES = 4  # for the whole photo, until a grid earns it more
PLAIN_TRIES = 2  # at a grid with no landmark, while no sheet has been read
# Shares of a grid's cells.
PLAIN_SUPPORT = 0.75  # which such a grid needs, to be tried at all
CONVINCING_SUPPORT = 0.6  # with this and half its landmarks, a grid earns MOST_TRIES
SAME_SHEET = 0.4  # with so many on another grid, it is a reading of the same sheet
WELL_FITTED = 0.95  # with so many found, it gains nothing by a new fit


class Tries:
    """The tries at one photo, and what they have shown."""

    def __init__(self, photo: Photo) -> None:
        self.sightings: list[Sighting] = []
        self._photo = photo
        self._tried: list[Fit] = []
        self._left = FIRST_TRIES

    @property
    def sure(self) -> list[Sighting]:
        return [each for each in self.sightings if each.verdict.sure]

    def grids(self, peaks: Peaks) -> list[Grid]:
        """Finds the grids among the peaks that no sure sheet has claimed. The clearest is last."""
        for each in self.sure:
            peaks = peaks[~ops.inside(each.grid, peaks.points)]
        grids = islice(fit_grids(peaks), MOST_GRIDS)
        return sorted(grids, key=lambda grid: grid.support + grid.landmarks)

    def read(self, grids: list[Grid], peaks: Peaks) -> None:
        """Reads the grids of one look, each for as many tries as it is worth."""
        self._left = max(self._left, 1)  # a closer look may be the first to show the sheet
        grids = grids.copy()
        for _ in range(MOST_GRIDS):
            if not grids:
                break
            grid = grids.pop()
            made = list(islice(readings(self._photo, grid, self._tried), self._allowance(grid)))
            self._left -= len(made)
            self.sightings += [each for each in made if each.verdict is not Verdict.NO_SHEET]
            if any(each.verdict.sure for each in made[1:]):
                grids = self.grids(peaks)  # the first fit may have held its neighbours' cells

    def _allowance(self, grid: Grid) -> int:
        """Returns how many tries the grid may have. A convincing one adds to the budget."""
        points = grid.fit.points
        rivals = [s for s in self.sightings if ops.inside(s.grid, points).mean() > SAME_SHEET]
        if any(each.verdict.sure for each in rivals):
            return 0
        if grid.support >= CONVINCING_SUPPORT and (self.sure or grid.landmarks >= 0.5):
            self._left += 1 if rivals else MOST_TRIES
        if self.sure or grid.landmarks:
            return min(self._left, MOST_TRIES)
        return min(self._left, PLAIN_TRIES) if grid.support >= PLAIN_SUPPORT else 0


def readings(photo: Photo, grid: Grid, tried: list[Fit]) -> Iterator[Sighting]:
    """Examines the grid's fits until one is sure. Skips those in `tried`, and adds to it."""
    made: list[Sighting] = []

    def fits() -> Iterator[Fit]:
        yield grid.fit
        if made:
            yield from _refits(made[0])
        yield from grid.others()

    for fit in fits():
        if not any(fit.repeats(each) for each in tried):
            tried.append(fit)
            image = photo.at_least(READABLE_PITCH / fit.pitch)
            made.append(examine(image, fit, image.shape[1] / photo.width))
            yield made[-1]
            if made[-1].verdict.sure:
                return


def _refits(failed: Sighting) -> Iterator[Fit]:
    """Fits the grid again on its own flat, which puts right one that is askew or a column out."""
    found = failed.boxes.found.mean()
    if found > FOUND_IN_FRAME and (found < WELL_FITTED or failed.boxes.strays):
        peaks = HeatMaps(halve(failed.flat), zoom=2).peaks(GRID, CELL_HEAT)
        for grid in islice(fit_grids(peaks), 1):
            yield Fit(grid.fit.layout, failed.to_photo @ grid.fit.to_photo)
