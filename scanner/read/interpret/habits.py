"""What a player's marks mean, going by how the rest of their sheet is marked."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby, takewhile

from scanner.geometry.layouts import Kind, Layout
from scanner.read.vision.vocabulary import Mark

ODD_MARKS = {Mark.OTHER: "other-marks", Mark.SCRIBBLED: "scribbles"}  # with their questions
HABIT = 3  # so many marks of one kind are no accident
OUTNUMBER = 3  # times as many as the crosses, which are then misread marks of that kind
ALL_SKIPPED = 0.85  # the share of the skipped numbers that a player who blacks them out has done


@dataclass(frozen=True)
class Habit:
    mark: Mark
    cells: list[str]
    counts: bool
    code: str | None = None  # of the finding that says so, or asks


def habits_of(layout: Layout, marks: Mapping[str, Mark]) -> list[Habit]:
    """`marks` has each cell's likeliest. An odd mark that is in no habit is asked about alone."""
    in_rows = Counter(marks[cell.name] for cell in layout.cells if cell.name in marks)
    crosses = in_rows[Mark.CROSS]

    def cells(mark: Mark) -> list[str]:
        return [name for name, each in marks.items() if each is mark]

    habits = []
    odd = sum(in_rows[mark] for mark in ODD_MARKS)
    usual = max(ODD_MARKS, key=in_rows.__getitem__)
    for mark, code in ODD_MARKS.items():
        if mark is usual and odd >= max(HABIT, OUTNUMBER * crosses):
            habits.append(Habit(mark, cells(mark), counts=True))
        elif mark is Mark.SCRIBBLED and (skipped := _blacked_out(layout, marks)):
            habits.append(Habit(mark, skipped, False, "blacked-out"))
        elif len(cells(mark)) >= HABIT:
            habits.append(Habit(mark, cells(mark), odd > 2 * crosses, code))
    # Lines beside crosses mean "skipped". With next to nothing beside them, they may be crosses.
    others = crosses + sum(len(habit.cells) for habit in habits if habit.counts)
    rows = _rows(layout, marks)
    if in_rows[Mark.STRUCK] > 2 * OUTNUMBER * others:
        habits.append(Habit(Mark.STRUCK, cells(Mark.STRUCK), True, "lines"))
    elif _stray_lines(rows) >= HABIT or _skips_half_struck(rows, odd >= HABIT):
        habits.append(
            Habit(Mark.STRUCK, cells(Mark.STRUCK), in_rows[Mark.STRUCK] > others, "lines")
        )
    return habits


def _rows(layout: Layout, marks: Mapping[str, Mark]) -> list[list[Mark]]:
    numbers = [cell for cell in layout.cells if cell.kind is Kind.NUMBER]
    return [[marks[c.name] for c in row] for _, row in groupby(numbers, lambda cell: cell.row)]


def _tail(row: list[Mark]) -> list[Mark]:
    """Returns the cells after a row's last mark, from the right."""
    return list(takewhile(lambda mark: mark in (Mark.EMPTY, Mark.STRUCK), reversed(row)))


def _stray_lines(rows: list[list[Mark]]) -> int:
    """Counts the lines that neither skip to a later mark nor run on to the end of a closed row."""
    return sum(tail.count(Mark.STRUCK) for tail in map(_tail, rows) if Mark.STRUCK not in tail[:2])


def _skips_half_struck(rows: list[list[Mark]], oddly_marked: bool) -> bool:
    """Whether lines run through only some skipped numbers, and so may be marks that lie flat."""
    played = [row[: len(row) - len(_tail(row))] for row in rows]
    mixed = [row for row in played if Mark.STRUCK in row and Mark.EMPTY in row]
    mostly_bare = [row for row in mixed if row.count(Mark.EMPTY) >= row.count(Mark.STRUCK)]
    return len(mostly_bare) > 1 or (oddly_marked and bool(mixed))


def _blacked_out(layout: Layout, marks: Mapping[str, Mark]) -> list[str]:
    """The scribbled numbers left of each row's last cross, if that is how this player skips."""
    numbers = [cell for cell in layout.cells if cell.kind is Kind.NUMBER]
    last_cross = {cell.row: cell.column for cell in numbers if marks[cell.name] is Mark.CROSS}
    skipped = [
        cell.name
        for cell in numbers
        if cell.column < last_cross.get(cell.row, 0) and marks[cell.name] is not Mark.CROSS
    ]
    scribbled: list[str] = [name for name in skipped if marks[name] is Mark.SCRIBBLED]
    return scribbled if len(scribbled) >= max(HABIT, ALL_SKIPPED * len(skipped)) else []
