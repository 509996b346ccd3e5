"""What each cell may hold, going by its ink and by how this player marks the rest of the sheet."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from scanner.geometry.layouts import Kind
from scanner.rules.sheet import PENALTY_BOXES
from scanner.vision.classify import Texts
from scanner.vision.sighting import Sighting
from scanner.vision.vocabulary import ILLEGIBLE, Mark

# Why a cell is asked about however the rest of the sheet reads. Each is a finding's code.
Trouble = Literal["covered", "scribbled", "blacked-out", "other-ink", "illegible", "out-of-frame"]
Chances = dict[int | None, float]
_TROUBLES: dict[Mark, Trouble] = {
    Mark.SCRIBBLED: "scribbled",
    Mark.OTHER: "other-ink",
    Mark.HIDDEN: "covered",
}
_UNSEEN: Chances = {None: 0.6, 1: 0.4}
# Training shows oddities far more often than real sheets do, so their odds are scaled back.
_RARER = np.array([{Mark.SCRIBBLED: 0.3, Mark.OTHER: 0.15}.get(mark, 1) for mark in Mark])
_RARER_ILLEGIBLE = 0.1


@dataclass(frozen=True)
class Evidence:
    chances: Chances
    trouble: Trouble | None = None


def gather(sighting: Sighting) -> dict[str, Evidence]:
    evidence = _crosses(sighting)
    for name in sighting.boxes.cells:
        if name in sighting.out_of_frame:
            evidence[name] = Evidence({None: 0.5}, "out-of-frame")
        elif name in sighting.numbers:
            evidence[name] = _number(sighting.numbers[name])
    for name in sighting.out_of_frame.intersection(PENALTY_BOXES):
        evidence[name] = Evidence(_UNSEEN, "out-of-frame")
    return evidence


def _number(texts: Texts) -> Evidence:
    texts = texts | {ILLEGIBLE: texts.get(ILLEGIBLE, 0) * _RARER_ILLEGIBLE}
    total = sum(texts.values())
    chances: Chances = {None: 0}
    for text, chance in texts.items():
        if text.isdigit() and len(text) <= 2:
            chances[int(text)] = chance / total
        elif text in ("", "-"):
            chances[None] += chance / total
    if sum(chances.values()) < 0.5:
        return Evidence(chances | {None: max(chances[None], 0.1)}, "illegible")
    return Evidence(chances)


def _crosses(sighting: Sighting) -> dict[str, Evidence]:
    marks = {name: reading.mark.astype(float) for name, reading in sighting.marks.items()}
    likeliest = {name: Mark(int(chances.argmax())) for name, chances in marks.items()}
    counts = np.bincount(list(likeliest.values()) or [0], minlength=len(Mark))
    other_ink_counts = counts[Mark.OTHER] >= max(3, 3 * counts[Mark.CROSS])
    blacked_out = _blacked_out(sighting, likeliest)

    evidence = {}
    for name, chances in marks.items():
        if name in PENALTY_BOXES:  # nobody skips a penalty, so a dash there may well be one
            _move(chances, Mark.STRUCK, Mark.OTHER)
        if other_ink_counts:
            _move(chances, Mark.OTHER, Mark.CROSS)
        if name in blacked_out:
            _move(chances, Mark.SCRIBBLED, Mark.STRUCK)
        chances = chances * _RARER / (chances @ _RARER)
        odd = max(_TROUBLES, key=lambda mark: chances[mark])
        unclear = float(chances[list(_TROUBLES)].sum())
        crossed = float(chances[Mark.CROSS]) + unclear * _UNSEEN[1]
        if chances[odd] <= 0.35:
            trouble: Trouble | None = "blacked-out" if name in blacked_out else None
            evidence[name] = Evidence({None: 1 - crossed, 1: crossed}, trouble)
        elif odd is Mark.SCRIBBLED:
            evidence[name] = Evidence({None: float(chances[odd])}, "scribbled")
        else:
            evidence[name] = Evidence({None: 1 - crossed, 1: crossed}, _TROUBLES[odd])
    return evidence


def _move(chances: np.ndarray, mark: Mark, to: Mark) -> None:
    chances[to], chances[mark] = chances[to] + chances[mark], 0


def _blacked_out(sighting: Sighting, likeliest: dict[str, Mark]) -> set[str]:
    """The scribbled numbers left of each row's last cross, if that is how this player skips."""
    numbers = [cell for cell in sighting.layout.cells if cell.kind is Kind.NUMBER]
    last_cross = {cell.row: cell.column for cell in numbers if likeliest[cell.name] is Mark.CROSS}
    skipped = [
        cell.name
        for cell in numbers
        if cell.column < last_cross.get(cell.row, 0) and likeliest[cell.name] is not Mark.CROSS
    ]
    scribbled: set[str] = {name for name in skipped if likeliest[name] is Mark.SCRIBBLED}
    return scribbled if len(scribbled) >= max(3, 0.85 * len(skipped)) else set()
