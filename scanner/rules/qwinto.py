"""Qwinto: points under both scorings, and what cannot happen on one sheet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from typing import Any, Literal, Self, get_args

from .findings import UNPLAYED, Finding, listed
from .sheet import (
    PENALTY_BOXES,
    PENALTY_POINTS,
    Cells,
    MalformedSheet,
    Sheet,
    check_penalties,
    count_penalties,
)

Scoring = Literal["official", "highest"]

# The sheet's column for each of a row's nine cells.
COLUMNS = {
    "orange": (3, 4, 5, 7, 8, 9, 10, 11, 12),
    "yellow": (2, 3, 4, 5, 6, 8, 9, 10, 11),
    "purple": (1, 2, 3, 4, 6, 7, 8, 9, 10),
}
COLOURS = tuple(COLUMNS)
PENTAGONS = {3: "purple", 4: "orange", 8: "orange", 9: "yellow", 10: "purple"}
BONUSES = tuple(f"bonus-{i}" for i in range(1, len(PENTAGONS) + 1))
SUMS = (*COLOURS, *BONUSES, "penalties")
ROW_LENGTH = 9
DICE_SUMS = range(1, 19)
MOST_SKIP_PENALTY = 99

_CELLS = {colour: [f"{colour}:{i + 1}" for i in range(ROW_LENGTH)] for colour in COLOURS}
# Each column's cells, as (colour, index in the row).
_STACKS = {
    column: [(colour, row.index(column)) for colour, row in COLUMNS.items() if column in row]
    for column in range(1, 13)
}


@dataclass(frozen=True)
class QwintoSheet(Sheet):
    """`numbers` gives each row's nine cells, None where nothing is written."""

    game = "qwinto"
    variant = "classic"

    numbers: Mapping[str, Sequence[int | None]] = field(default_factory=dict)
    penalties: int = 0
    scoring: Scoring = "official"
    skip_penalty: int = 0

    def __post_init__(self) -> None:
        check_penalties(self.penalties)
        check_scoring(self.scoring, self.skip_penalty)
        for colour, row in self.numbers.items():
            if colour not in COLOURS:
                raise MalformedSheet("rows", f"Qwinto has no {colour!r} row")
            if len(row) != ROW_LENGTH:
                raise MalformedSheet(f"rows.{colour}.numbers", f"needs 9 cells, not {len(row)}")
        rows = {c: tuple(self.numbers.get(c, [None] * ROW_LENGTH)) for c in COLOURS}
        object.__setattr__(self, "numbers", rows)

    @classmethod
    def from_cells(cls, cells: Cells, scoring: Scoring = "official", skip_penalty: int = 0) -> Self:
        numbers = {colour: [*map(cells.get, names)] for colour, names in _CELLS.items()}
        return cls(numbers, count_penalties(cells), scoring, skip_penalty)

    def written(self, colour: str) -> list[int]:
        return [number for number in self.numbers[colour] if number is not None]

    @property
    def played(self) -> bool:
        return bool(self.penalties or any(map(self.written, COLOURS)))

    @property
    def full_rows(self) -> list[str]:
        return [colour for colour in COLOURS if None not in self.numbers[colour]]

    @property
    def other_scoring(self) -> Self:
        """The same marks under the scoring that was not chosen."""
        return replace(self, scoring="highest" if self.scoring == "official" else "official")

    def points(self, colour: str) -> int:
        written = self.written(colour)
        if self.scoring == "official":
            return written[-1] if len(written) == ROW_LENGTH else len(written)
        reach = max((i for i, n in enumerate(self.numbers[colour], 1) if n is not None), default=0)
        return max(written, default=0) - self.skip_penalty * (reach - len(written))

    @property
    def bonuses(self) -> list[int]:
        bonuses = []
        for column, pentagon in PENTAGONS.items():
            stack = {colour: self.numbers[colour][i] for colour, i in _STACKS[column]}
            scores = self.scoring == "official" and None not in stack.values()
            bonuses.append(stack[pentagon] or 0 if scores else 0)
        return bonuses

    @property
    def sums(self) -> dict[str, int]:
        points = [*map(self.points, COLOURS), *self.bonuses, -PENALTY_POINTS * self.penalties]
        return dict(zip(SUMS, points, strict=True))

    def findings(self) -> list[Finding]:
        if not self.played:
            return [UNPLAYED]
        return [*self._row_findings(), *self._column_findings(), *self._ending_findings()]

    def cells(self) -> dict[str, int | None]:
        cells = {_CELLS[c][i]: n for c, row in self.numbers.items() for i, n in enumerate(row)}
        return cells | self.penalty_cells()

    def describe(self, cell: str) -> str:
        row, place = cell.split(":")
        return f"misthrow box {place}" if row == "penalty" else f"{row} cell {place}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "variant": self.variant,
            "rows": {c: {"numbers": [*self.numbers[c]], "points": self.points(c)} for c in COLOURS},
            "bonuses": self.bonuses,
            "scoring": self.scoring,
            "skip_penalty": self.skip_penalty,
            "penalties": self.penalties,
            "total": self.total,
        }

    def _row_findings(self) -> Iterator[Finding]:
        for colour, row in self.numbers.items():
            written = [(i, number) for i, number in enumerate(row) if number is not None]
            for i, number in written:
                if number not in DICE_SUMS:
                    message = f"The {colour} row has {number}, but the dice only give 1 to 18."
                    yield Finding("out-of-range", "impossible", message, (_CELLS[colour][i],))
            for (i, left), (j, right) in pairwise(written):
                if left >= right:
                    message = f"The {colour} row must rise, but {right} comes after {left}."
                    cells = (_CELLS[colour][i], _CELLS[colour][j])
                    yield Finding("row-not-rising", "impossible", message, cells)

    def _column_findings(self) -> Iterator[Finding]:
        if self.scoring == "highest":
            return
        for stack in _STACKS.values():
            for (upper, i), (lower, j) in combinations(stack, 2):
                number = self.numbers[upper][i]
                if number is not None and number == self.numbers[lower][j]:
                    message = (
                        f"{number} stands twice in one column, in {upper} and {lower}. Only the "
                        "simplified rules allow that (--qwinto-scoring highest)."
                    )
                    cells = (_CELLS[upper][i], _CELLS[lower][j])
                    yield Finding("column-repeat", "impossible", message, cells)

    def _ending_findings(self) -> Iterator[Finding]:
        full = self.full_rows
        cells = tuple(_CELLS[colour][ROW_LENGTH - 1] for colour in full)
        if len(full) > 2:
            message = "All three rows are full, but the game ends at two."
            yield Finding("too-many-full-rows", "impossible", message, cells)
        if len(full) >= 2 and self.penalties == len(PENALTY_BOXES):
            message = "Two full rows and four misthrows each end the game, so both cannot happen."
            yield Finding("ended-twice", "impossible", message, cells + PENALTY_BOXES)


def check_scoring(scoring: str, skip_penalty: int) -> None:
    if scoring not in get_args(Scoring):
        raise MalformedSheet("scoring", f"must be {listed(get_args(Scoring), 'or')}")
    if not 0 <= skip_penalty <= MOST_SKIP_PENALTY:
        raise MalformedSheet("skip_penalty", f"must be from 0 to {MOST_SKIP_PENALTY}")
