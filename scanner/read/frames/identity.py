"""Tells whether two sets of looks show one piece of paper."""

from scanner.fusing.weighing import contradict, likeliest

from .looks import Looks

COMPARABLE = 0.7  # with less of the other's detail, a view is too blurred to contradict it
MOST_MISREADS = 4  # cells read differently, however unsurely: with more it is other paper
FEWEST_SHARED = 10  # cells that both must show


def differences(one: Looks, other: Looks) -> int:
    """Returns how many cells show that these are two sheets: 0 if they may be one."""
    if one.layout.grid != other.layout.grid:
        return len(one.layout.cells)
    mine, theirs = one.open_cells, other.open_cells
    shared = mine.keys() & theirs.keys()
    if len(shared) < FEWEST_SHARED:
        return len(one.layout.cells)
    misread = [cell for cell in shared if likeliest(mine[cell]) != likeliest(theirs[cell])]
    if len(misread) > MOST_MISREADS:
        return len(misread)

    def comparable(cell: str) -> bool:
        less, more = sorted(each.views[cell][0].focus for each in (one, other))
        return less >= COMPARABLE * more

    return sum(contradict(mine[cell], theirs[cell]) and comparable(cell) for cell in misread)
