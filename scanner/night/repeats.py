"""Whether two readings are of the same piece of paper."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, Self, TypeVar

from scanner.result import ScoredSheet
from scanner.rules.cells import PENALTY_BOXES, Cell

Key = TypeVar("Key")

# Sheets with fewer marks in their rows may be equal by chance: in any two games, and in one.
FEW_MARKS, ENOUGH_MARKS = 5, 10
# Players share their dice, so their sheets are alike. In simulated games, though, no two of
# 3,000 pairs had this share of their marks in common.
ALIKE = {"qwixx": 0.92, "qwinto": 0.8}
MOST_MISREAD = 2  # the cells in which two readings of one sheet may differ, unknown to the reader
MOST_DOUBTED = 0.25  # the share of the marks in which they may differ, where the reader said so


@dataclass(frozen=True)
class Fingerprint:
    """What tells one sheet from another."""

    game: str
    marks: frozenset[tuple[Cell, int]]  # each marked cell, with its number or 1
    in_rows: int  # how many of them are no penalties
    doubted: frozenset[str]
    corners: str | None  # equal in two readings of one picture
    distinct: bool

    @classmethod
    def of(cls, sheet: ScoredSheet) -> Self:
        # Only the count of penalties is typed in, so it must not matter which boxes are marked.
        cells, boxes = sheet.marks.cells(), PENALTY_BOXES[: sheet.marks.penalties]
        in_rows = (cell for cell in sheet.marks.spaces if cell.row != "penalty")
        marks = {cell: value for cell in in_rows if (value := cells[cell]) is not None}
        return cls(
            sheet.marks.game,
            frozenset([*marks.items(), *((box, 1) for box in boxes)]),
            len(marks),
            frozenset(cell for doubt in sheet.doubts for cell in doubt.cells),
            str([[*map(round, corner)] for corner in sheet.corners]) if sheet.corners else None,
            sheet.distinct,
        )

    @cached_property
    def parts(self) -> tuple[int, ...]:
        """Hashes of parts of the marks. Sheets that differ in few cells have one in common."""
        count = MOST_MISREAD + 1
        parts = ([each for each in self.marks if each[0].place % count == n] for n in range(count))
        return tuple(hash(frozenset(part)) for part in parts)

    def differences(self, other: Self) -> set[str]:
        return {cell for cell, _ in self.marks ^ other.marks}

    def likeness(self, other: Self) -> float:
        """Returns the share of all their marks that both have."""
        both, either = self.marks & other.marks, self.marks | other.marks
        return len(both) / len(either) if either and self.game == other.game else 0


def is_same(one: Fingerprint, other: Fingerprint) -> bool:
    """Returns whether readings from two photos are certainly of one sheet, to be counted once."""
    return (
        min(one.in_rows, other.in_rows) >= ENOUGH_MARKS
        and one.likeness(other) >= 1 - MOST_DOUBTED
        and one.differences(other) <= one.doubted | other.doubted
    )


class _Seen(NamedTuple):
    fingerprint: Fingerprint
    game: Hashable
    capture: Hashable


class Repeats(Generic[Key]):
    """Finds the sheets that may be counted twice, without comparing each with every other."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, list[tuple[Key, _Seen]]] = {}

    def add(
        self, key: Key, fingerprint: Fingerprint, *, game: Hashable, capture: Hashable = None
    ) -> Key | None:
        """Returns the key of an earlier sheet that this may be. `capture` is its photo or video."""
        new = _Seen(fingerprint, game, capture)
        lists = [self._seen.setdefault(each, []) for each in _lookups(new)]
        found = next((k for seen in lists for k, old in seen if _may_be_same(old, new)), None)
        for seen in lists:
            seen.append((key, new))
        return found


def _lookups(sheet: _Seen) -> Iterator[Hashable]:
    fingerprint = sheet.fingerprint
    if fingerprint.in_rows >= FEW_MARKS:
        yield from enumerate(fingerprint.parts)
    elif fingerprint.marks:
        yield fingerprint.marks, "in", sheet.game
        if fingerprint.corners:
            yield fingerprint.marks, "at", fingerprint.corners


def _may_be_same(old: _Seen, new: _Seen) -> bool:
    one, other = old.fingerprint, new.fingerprint
    if one.game != other.game or (one.distinct and other.distinct):
        return False
    if old.capture is not None and old.capture == new.capture:  # they lay side by side
        return one.marks == other.marks and one.in_rows >= FEW_MARKS
    return is_same(one, other) or (
        one.likeness(other) >= ALIKE[one.game] and len(one.differences(other)) <= MOST_MISREAD
    )
