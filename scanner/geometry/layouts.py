"""What is printed on each supported sheet, as data. All editions of a variant share a layout."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from scanner.rules import qwinto, qwixx

from .arrays import Floats


class Kind(IntEnum):
    """The things that the locator finds. Those before PENALTY make up the grid."""

    NUMBER = 0
    LOCK = 1
    BONUS = 2
    CIRCLE = 3
    PENTAGON = 4
    PENALTY = 5
    SUM = 6
    TOTAL = 7


WRITTEN_IN = (Kind.CIRCLE, Kind.PENTAGON, Kind.SUM, Kind.TOTAL)


@dataclass(frozen=True)
class Cell:
    name: str
    kind: Kind
    column: int
    row: int
    printed: str = ""


@dataclass(frozen=True, eq=False)
class Layout:
    game: str
    variant: str
    cells: tuple[Cell, ...]
    heights: tuple[float, ...]  # each row's usual distance below the first, in pitches
    sums: tuple[str, ...]  # the boxes of the score line that come before the total
    mixed_colours: bool = False

    @cached_property
    def points(self) -> Floats:
        """Each cell's usual centre, in pitches."""
        return np.array([(cell.column, self.heights[cell.row]) for cell in self.cells])

    @cached_property
    def grid(self) -> tuple[tuple[Kind, int, int], ...]:
        """Equal for variants that differ only in their print."""
        return tuple((cell.kind, cell.column, cell.row) for cell in self.cells)


def qwixx_layout(
    variant: str,
    rows: Mapping[str, Sequence[int]],
    heights: tuple[float, ...] = (0, 1.25, 2.5, 3.75),
    mixed_colours: bool = False,
) -> Layout:
    """`rows` gives the printed numbers from the top. A row not named for a colour is of circles."""
    cells = []
    for row, (name, numbers) in enumerate(rows.items()):
        kind = Kind.NUMBER if name in qwixx.COLOURS else Kind.BONUS
        cells += [Cell(f"{name}:{i + 1}", kind, i, row, str(n)) for i, n in enumerate(numbers)]
        if kind is Kind.NUMBER:
            cells.append(Cell(f"{name}:{len(numbers) + 1}", Kind.LOCK, len(numbers), row, "lock"))
    return Layout("qwixx", variant, tuple(cells), heights, qwixx.SUMS, mixed_colours)


def _qwinto_layout() -> Layout:
    cells = []
    for row, (colour, columns) in enumerate(qwinto.COLUMNS.items()):
        for place, column in enumerate(columns, 1):
            kind = Kind.PENTAGON if qwinto.PENTAGONS.get(column) == colour else Kind.CIRCLE
            cells.append(Cell(f"{colour}:{place}", kind, column - 1, row))
    return Layout("qwinto", "classic", tuple(cells), (0, 1.35, 2.7), qwinto.SUMS)


LAYOUTS = (
    qwixx_layout("classic", qwixx.VARIANTS["classic"].rows),
    qwixx_layout("mixed-colours", qwixx.VARIANTS["mixed-colours"].rows, mixed_colours=True),
    qwixx_layout("mixed-numbers", qwixx.VARIANTS["mixed-numbers"].rows),
    qwixx_layout("big-points", qwixx.VARIANTS["big-points"].rows, (0, 0.95, 1.9, 3.15, 4.1, 5.05)),
    _qwinto_layout(),
)


def layout_of(game: str, variant: str) -> Layout:
    return next(each for each in LAYOUTS if (each.game, each.variant) == (game, variant))
