"""Doubts about the photo: how they are settled, and what they mean for the rules' findings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from scanner.errors import MalformedSheet

from .cells import Cell
from .doubt_words import worded
from .findings import Finding, Severity
from .sheet import Sheet

Reading = tuple[int | None, ...]  # what each of a doubt's cells holds: 1 for a cross, or a number
Answer = bool | int | Sequence[int | None]

# Whoever corrects one of these doubts' cells has looked at them all.
_ABOUT_THE_COUNT = ("penalties-not-found", "lone-last-penalty")


@dataclass(frozen=True)
class Rival:
    read: Reading
    chance: float


@dataclass(frozen=True)
class Doubt(Finding):
    """A finding about the photo, not the play. It stands until it is answered or corrected."""

    read: Reading = ()
    rivals: tuple[Rival, ...] = ()  # likeliest first

    def worded(self) -> str:
        rivals = [rival.read for rival in self.rivals]
        return worded(self.code, self.cells, self.read, rivals, **(self.args or {}))


def doubt(
    sheet: Sheet,
    code: str,
    *cells: str,
    severity: Severity = "review",
    rivals: Iterable[Rival] = (),
    **args: object,
) -> Doubt:
    """A doubt about what these cells of the sheet hold."""
    held = sheet.cells()
    return Doubt(
        code,
        severity,
        cells=tuple(map(Cell.parse, cells)),
        args={"game": sheet.game, "variant": sheet.variant, **args},
        read=tuple(held[cell] for cell in cells),
        rivals=tuple(rivals),
    )


def answered(sheet: Sheet, doubt: Doubt, answer: Answer) -> Sheet:
    """True marks the doubt's cells, false empties them, and numbers say what each holds."""
    spaces = sheet.spaces
    if strays := [cell for cell in doubt.cells if cell not in spaces]:
        raise MalformedSheet("cells", f"this sheet has no cell {strays[0]!r}")
    takes_numbers = [spaces[cell].written_in for cell in doubt.cells]
    if answer is True and any(takes_numbers):
        raise MalformedSheet("answer", "give the cell's number, or false if it is empty")
    values: Sequence[int | None]
    if isinstance(answer, bool):
        values = [1 if answer else None] * len(doubt.cells)
    else:
        values = [answer] if isinstance(answer, int) else answer
    if len(values) != len(doubt.cells):
        raise MalformedSheet("answer", f"needs a value for each of {len(doubt.cells)} cells")
    for value, takes_number in zip(values, takes_numbers, strict=True):
        if not takes_number and value not in (None, 0, 1):
            raise MalformedSheet("answer", f"a cell is crossed (1) or empty (null), not {value}")
    return sheet.with_cells(dict(zip(doubt.cells, values, strict=True)))


def what_stands(sheet: Sheet, doubt: Doubt) -> Doubt | None:
    """The doubt, less the cells that have been corrected since. None if that settles it."""
    if doubt.args and doubt.args.get("variant") != sheet.variant:
        if doubt.code == "unfamiliar-sheet":
            return None
        doubt = replace(doubt, args={**doubt.args, "variant": sheet.variant})
    held = sheet.cells()
    kept = [i for i, cell in enumerate(doubt.cells) if held.get(cell, "") == doubt.read[i]]
    if len(kept) == len(doubt.cells):
        return doubt
    if not kept or doubt.code in _ABOUT_THE_COUNT:
        return None
    read = tuple(doubt.read[i] for i in kept)
    rivals = (Rival(tuple(rival.read[i] for i in kept), rival.chance) for rival in doubt.rivals)
    return replace(
        doubt,
        cells=tuple(doubt.cells[i] for i in kept),
        read=read,
        rivals=tuple(rival for rival in rivals if rival.read != read),
    )


def judge(sheet: Sheet, doubts: Sequence[Doubt]) -> list[Finding]:
    """The doubts, and then what the rules find in the light of them."""
    questions = [doubt for doubt in doubts if doubt.severity == "review"]
    return [*doubts, *(_if_read_right(finding, questions) for finding in sheet.findings())]


def _if_read_right(finding: Finding, questions: Sequence[Doubt]) -> Finding:
    """Nobody is accused on a guess: not from a doubtful row, nor from a poor photo."""
    in_doubt = any(not each.cells or _colours(finding) & _colours(each) for each in questions)
    if finding.severity == "impossible" and (in_doubt or len(questions) >= 3):
        args = {**(finding.args or {}), "if_read_right": True}
        return replace(finding, severity="review", args=args)
    return finding


def _colours(finding: Finding) -> set[str]:
    return {colour for cell in finding.cells for colour in cell.colours}
