"""Qwixx and its variants: points, and what cannot happen on one sheet."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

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

COLOURS = ("red", "yellow", "green", "blue")
SUMS = (*COLOURS, "penalties")
CROSSES_TO_LOCK = 5
UP = tuple(range(2, 13))
DOWN = UP[::-1]


@dataclass(frozen=True)
class Variant:
    """`rows` lists the printed numbers from the top. "red-yellow" is a bonus row for both."""

    rows: Mapping[str, tuple[int, ...]]
    most_crosses: int = 12

    @property
    def bonus_rows(self) -> list[str]:
        return [row for row in self.rows if row not in COLOURS]


_CLASSIC = Variant({"red": UP, "yellow": UP, "green": DOWN, "blue": DOWN})
VARIANTS = {
    "classic": _CLASSIC,
    "mixed-colours": _CLASSIC,
    "mixed-numbers": Variant(
        {
            "red": (10, 6, 2, 8, 3, 4, 12, 5, 9, 7, 11),
            "yellow": (9, 12, 4, 6, 7, 2, 5, 8, 11, 3, 10),
            "green": (8, 2, 10, 12, 6, 9, 7, 4, 5, 11, 3),
            "blue": (5, 7, 11, 9, 12, 3, 8, 10, 2, 6, 4),
        }
    ),
    "big-points": Variant(
        {
            "red": UP,
            "red-yellow": UP,
            "yellow": UP,
            "green": DOWN,
            "green-blue": DOWN,
            "blue": DOWN,
        },
        most_crosses=15,
    ),
}


@dataclass(frozen=True)
class QwixxSheet(Sheet):
    """`crossed` gives each row's crossed numbers, and `locks` the rows whose lock is marked."""

    game = "qwixx"

    crossed: Mapping[str, Collection[int]] = field(default_factory=dict)
    locks: Collection[str] = ()
    penalties: int = 0
    variant: str = "classic"

    def __post_init__(self) -> None:
        check_penalties(self.penalties)
        if self.variant not in VARIANTS:
            raise MalformedSheet("variant", f"must be {listed(VARIANTS, 'or')}")
        for row, numbers in self.crossed.items():
            if row not in self.printed:
                raise MalformedSheet("rows", f"a {self.variant} sheet has no {row!r} row")
            place = f"rows.{row}.crossed" if row in COLOURS else f"bonus_rows.{row}"
            if strays := set(numbers).difference(self.printed[row]):
                raise MalformedSheet(place, f"{min(strays)} is not printed in this row")
            if len(set(numbers)) < len(numbers):
                raise MalformedSheet(place, "a number is listed twice")
        if not set(self.locks) <= set(COLOURS):
            raise MalformedSheet("locks", f"only {listed(COLOURS)} have a lock")
        in_order = {
            row: tuple(n for n in printed if n in self.crossed.get(row, ()))
            for row, printed in self.printed.items()
        }
        object.__setattr__(self, "crossed", in_order)
        object.__setattr__(self, "locks", tuple(c for c in COLOURS if c in self.locks))

    @classmethod
    def from_cells(cls, cells: Cells, variant: str = "classic") -> Self:
        rows = VARIANTS[variant].rows
        crossed = {
            row: [n for place, n in enumerate(printed, 1) if cells.get(f"{row}:{place}")]
            for row, printed in rows.items()
        }
        locks = [colour for colour in COLOURS if cells.get(f"{colour}:{len(rows[colour]) + 1}")]
        return cls(crossed, locks, count_penalties(cells), variant)

    @property
    def printed(self) -> Mapping[str, tuple[int, ...]]:
        return VARIANTS[self.variant].rows

    @property
    def played(self) -> bool:
        return bool(any(self.crossed.values()) or self.locks or self.penalties)

    @property
    def closed(self) -> list[str]:
        """The rows whose last number is crossed, whatever their locks show."""
        return [colour for colour in COLOURS if self.printed[colour][-1] in self.crossed[colour]]

    def points(self, colour: str) -> int:
        variant = VARIANTS[self.variant]
        crosses = len(self.crossed[colour])
        if self.printed[colour][-1] in self.crossed[colour]:
            crosses += colour in self.locks or crosses > CROSSES_TO_LOCK
        crosses += sum(len(self.crossed[r]) for r in variant.bonus_rows if colour in r.split("-"))
        crosses = min(crosses, variant.most_crosses)
        return crosses * (crosses + 1) // 2

    @property
    def sums(self) -> dict[str, int]:
        rows = {colour: self.points(colour) for colour in COLOURS}
        return {**rows, "penalties": -PENALTY_POINTS * self.penalties}

    def findings(self) -> list[Finding]:
        if not self.played:
            return [UNPLAYED]
        return [*self._lock_findings(), *self._ending_findings(), *self._bonus_findings()]

    def cells(self) -> dict[str, int | None]:
        cells: dict[str, int | None] = {}
        for row, printed in self.printed.items():
            cells |= {self._cell(row, n): 1 if n in self.crossed[row] else None for n in printed}
            if row in COLOURS:
                cells[self._lock(row)] = 1 if row in self.locks else None
        return cells | self.penalty_cells()

    def describe(self, cell: str) -> str:
        row, place = cell.split(":")
        if row == "penalty":
            return f"penalty box {place}"
        if cell == self._lock(row):
            return f"the {row} lock"
        return f"the {row} {self.printed[row][int(place) - 1]}"

    def to_dict(self) -> dict[str, Any]:
        rows = {
            c: {"crossed": [*self.crossed[c]], "locked": c in self.locks, "points": self.points(c)}
            for c in COLOURS
        }
        bonus_rows = {row: [*self.crossed[row]] for row in VARIANTS[self.variant].bonus_rows}
        return {
            "game": self.game,
            "variant": self.variant,
            "rows": rows,
            **({"bonus_rows": bonus_rows} if bonus_rows else {}),
            "penalties": self.penalties,
            "total": self.total,
        }

    def _cell(self, row: str, number: int) -> str:
        return f"{row}:{self.printed[row].index(number) + 1}"

    def _last(self, colour: str) -> str:
        return f"{colour}:{len(self.printed[colour])}"

    def _lock(self, colour: str) -> str:
        return f"{colour}:{len(self.printed[colour]) + 1}"

    def _lock_findings(self) -> Iterator[Finding]:
        closed = self.closed
        for colour in COLOURS:
            last, before = self.printed[colour][-1], len(self.crossed[colour]) - 1
            if colour not in closed:
                if colour in self.locks:
                    message = (
                        f"The {colour} lock is marked without the {last}, so it scores nothing."
                    )
                    yield Finding("lock-only", "note", message, (self._lock(colour),))
            elif before < CROSSES_TO_LOCK:
                message = f"The {colour} {last} needs five crosses before it, but has {before}."
                yield Finding("lock-too-early", "impossible", message, (self._last(colour),))
            elif colour not in self.locks:
                message = (
                    f"The {colour} {last} is crossed but its lock is not. "
                    "The lock comes with it, so it was counted."
                )
                yield Finding("lock-not-crossed", "review", message, (self._lock(colour),))

    def _ending_findings(self) -> Iterator[Finding]:
        closed = self.closed
        cells = tuple(self._last(colour) for colour in closed)
        if len(closed) > 2:
            message = f"The {listed(closed)} rows are all closed, but the game ends at two."
            yield Finding("too-many-locks", "impossible", message, cells)
        if len(closed) >= 2 and self.penalties == len(PENALTY_BOXES):
            message = "Two closed rows and four penalties each end the game, so both cannot happen."
            yield Finding("ended-twice", "impossible", message, cells + PENALTY_BOXES)

    def _bonus_findings(self) -> Iterator[Finding]:
        for row in VARIANTS[self.variant].bonus_rows:
            above, below = row.split("-")
            for number in self.crossed[row]:
                if number not in self.crossed[above] and number not in self.crossed[below]:
                    message = (
                        f"The bonus {number} is crossed, "
                        f"but neither the {above} nor the {below} {number} is."
                    )
                    cells = (self._cell(row, number),)
                    yield Finding("bonus-without-number", "impossible", message, cells)
