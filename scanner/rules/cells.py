"""The cells of a sheet: their names, and what is printed in them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

CellKind = Literal["number", "lock", "bonus", "circle", "pentagon", "penalty"]
Frame = Literal["step", "square", "octagon", "star", "circle", "diamond"]

# What is in each cell: the written number, 1 for a cross, None for nothing.
Cells = Mapping[str, int | None]


class Cell(str):
    """A row, and a place in it from 1. It equals its name in JSON: Cell("red", 3) == "red:3"."""

    row: str
    place: int

    def __new__(cls, row: str, place: int) -> Self:
        cell = super().__new__(cls, f"{row}:{place}")
        cell.row, cell.place = row, place
        return cell

    def __getnewargs__(self) -> tuple[str, int]:  # type: ignore[override]
        return self.row, self.place

    @classmethod
    def parse(cls, name: str) -> Self:
        """Raises ValueError for what is no cell's name."""
        row, place = name.split(":")
        return cls(row, int(place))

    @property
    def colours(self) -> list[str]:
        """The rows that it counts for: a Big Points circle counts for two."""
        return self.row.split("-")


@dataclass(frozen=True)
class Space:
    """A cell as it is on the blank sheet."""

    kind: CellKind
    column: int  # from 1, across the sheet
    printed: int | None = None
    frame: Frame | None = None

    @property
    def written_in(self) -> bool:
        """Whether it takes a number, as opposed to a cross."""
        return self.kind in ("circle", "pentagon")


PENALTY_BOXES = tuple(Cell("penalty", place) for place in range(1, 5))
PENALTY_SPACES = {box: Space("penalty", box.place) for box in PENALTY_BOXES}
