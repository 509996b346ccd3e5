"""Qwinto: points under both scorings, and what cannot happen on one sheet."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import combinations, pairwise
from typing import Any, Literal, Self, get_args

from scanner.errors import MalformedSheet
from scanner.words import t

from .cells import PENALTY_BOXES, PENALTY_SPACES, Cell, Cells, Space
from .findings import UNPLAYED, Finding, found
from .names import name_of
from .sheet import PENALTY_POINTS, Sheet, marked_penalties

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

_CELLS = {colour: [Cell(colour, i + 1) for i in range(ROW_LENGTH)] for colour in COLOURS}
_SPACES = {
    cell: Space("pentagon" if PENTAGONS.get(column) == colour else "circle", column)
    for colour in COLOURS
    for cell, column in zip(_CELLS[colour], COLUMNS[colour], strict=True)
} | PENALTY_SPACES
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
    _: KW_ONLY
    penalty_boxes: Collection[int] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        self._settle_penalties()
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
        boxes = marked_penalties(cells)
        return cls(numbers, len(boxes), scoring, skip_penalty, penalty_boxes=boxes)

    def with_cells(self, changes: Cells) -> Self:
        return self.from_cells({**self.cells(), **changes}, self.scoring, self.skip_penalty)

    @property
    def spaces(self) -> Mapping[Cell, Space]:
        return _SPACES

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
        rows: Cells = {_CELLS[c][i]: n for c in COLOURS for i, n in enumerate(self.numbers[c])}
        return {**rows, **self.penalty_cells()}

    def describe(self, cell: str) -> str:
        cell = Cell.parse(cell)
        if cell in PENALTY_BOXES:
            return t("misthrow box {place}", place=cell.place)
        return t("{colour} cell {place}", colour=name_of(cell.row), place=cell.place)

    def _rows_dict(self) -> dict[str, Any]:
        rows = {c: {"numbers": [*row], "points": self.points(c)} for c, row in self.numbers.items()}
        return {
            "rows": rows,
            "bonuses": self.bonuses,
            "scoring": self.scoring,
            "skip_penalty": self.skip_penalty,
        }

    def _row_findings(self) -> Iterator[Finding]:
        for colour, row in self.numbers.items():
            written = [(_CELLS[colour][i], n) for i, n in enumerate(row) if n is not None]
            for cell, number in written:
                if number not in DICE_SUMS:
                    yield found("out-of-range", "impossible", cell, colour=colour, number=number)
            for (first, left), (second, right) in pairwise(written):
                if left >= right:
                    args = {"colour": colour, "left": left, "right": right}
                    yield found("row-not-rising", "impossible", first, second, **args)

    def _column_findings(self) -> Iterator[Finding]:
        if self.scoring == "highest":
            return
        for stack in _STACKS.values():
            for (above, i), (below, j) in combinations(stack, 2):
                number = self.numbers[above][i]
                if number is not None and number == self.numbers[below][j]:
                    cells = _CELLS[above][i], _CELLS[below][j]
                    args = {"number": number, "above": above, "below": below}
                    yield found("column-repeat", "impossible", *cells, **args)

    def _ending_findings(self) -> Iterator[Finding]:
        cells = [_CELLS[colour][-1] for colour in self.full_rows]
        if len(cells) > 2:
            yield found("too-many-full-rows", "impossible", *cells)
        if len(cells) >= 2 and self.penalties == len(PENALTY_BOXES):
            yield found("ended-twice", "impossible", *cells, *PENALTY_BOXES, game=self.game)


def check_scoring(scoring: str, skip_penalty: int) -> None:
    if scoring not in get_args(Scoring):
        raise MalformedSheet("scoring", f"must be {' or '.join(get_args(Scoring))}")
    if not 0 <= skip_penalty <= MOST_SKIP_PENALTY:
        raise MalformedSheet("skip_penalty", f"must be from 0 to {MOST_SKIP_PENALTY}")
