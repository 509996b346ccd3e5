"""What each cell may hold, going by its ink and by how this player marks the rest of the sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from scanner.geometry.arrays import Floats
from scanner.read.vision.classify import MarkReading, Texts
from scanner.read.vision.sighting import Sighting
from scanner.read.vision.vocabulary import COVERED, ILLEGIBLE, Decor, Mark
from scanner.rules.cells import PENALTY_BOXES
from scanner.rules.qwinto import DICE_SUMS

from .habits import Habit, habits_of

# Why a cell is asked about however the rest of the sheet reads. Each is a finding's code.
Trouble = Literal["covered", "beside-cover", "scribbled", "other-ink", "illegible", "out-of-frame"]
Chances = dict[int | None, float]
_TROUBLES: dict[Mark, Trouble] = {
    Mark.SCRIBBLED: "scribbled",
    Mark.OTHER: "other-ink",
    Mark.HIDDEN: "covered",
}
TROUBLED = 0.35  # the chance from which a cell has that trouble
MESSY = 0.05  # the model's own chance of "illegible", from which a number may be written over
UNSEEN = 0.4  # the chance that a cell which cannot be made out is marked
OVERWRITTEN = 0.8  # and that ink which cannot be read stands for a number
FRAMED = 0.5  # the chance from which a cell is taken to have a printed frame
PRINTED_AMONG_RINGS = 0.2  # the chance that a ring there is print, if this player draws rings
ODD_PENALTY = 0.9  # the chance that a ring, tick or dash in a penalty box is a penalty
# An unsure reader may have missed the right number altogether: each gets this share of its doubt.
UNTHOUGHT_OF = 0.01
# Training shows oddities more often than real sheets do, so their odds are scaled back.
_RARER = np.array([{Mark.SCRIBBLED: 0.5, Mark.OTHER: 0.4}.get(mark, 1) for mark in Mark])
_RARER_TEXTS = {ILLEGIBLE: 0.15, COVERED: 0.5}
# What covers a cell reaches into the next ones, and hides a stroke or looks like one.
BESIDE = 1.15  # pitches along a row, within which a cell is always asked about
NEAR = 1.8  # and in any direction, where it is if the model sees a trace of the cover
TRACE = 0.002


@dataclass(frozen=True)
class Evidence:
    chances: Chances
    trouble: Trouble | None = None
    cover: float = 0  # the chance that something lies on it
    crossed_out: bool = False  # an X or a dash in place of a number
    messy: bool = False  # perhaps one number over another


def gather(sighting: Sighting) -> tuple[dict[str, Evidence], list[Habit]]:
    likeliest = {name: Mark(int(_less_print(r, 1).argmax())) for name, r in sighting.marks.items()}
    habits = habits_of(sighting.layout, likeliest)
    rings_count = any(habit.mark is Mark.OTHER and habit.counts for habit in habits)
    printed = PRINTED_AMONG_RINGS if rings_count else 1
    marks = {name: _less_print(reading, printed) for name, reading in sighting.marks.items()}
    evidence = {name: _cross(name, chances, habits) for name, chances in marks.items()}
    for name in sighting.boxes.cells.keys() & sighting.numbers.keys():
        evidence[name] = _number(sighting.numbers[name])
    for name in evidence.keys() & sighting.out_of_frame:
        evidence[name] = Evidence({None: 1 - UNSEEN}, "out-of-frame")
    in_order = [name for name in (*sighting.boxes.cells, *PENALTY_BOXES) if name in evidence]
    return _with_neighbours(sighting, {name: evidence[name] for name in in_order}), habits


def _less_print(reading: MarkReading, share: float) -> Floats:
    """A ring that is printed is no mark. `share` is the chance of that, in a framed cell."""
    chances = reading.mark.astype(float)
    printed = share * chances[Mark.OTHER] * (reading.decor[Decor.FRAMED] > FRAMED)
    chances[Mark.EMPTY] += printed
    chances[Mark.OTHER] -= printed
    return chances


def _number(texts: Texts) -> Evidence:
    messy = texts.get(ILLEGIBLE, 0) > MESSY
    texts = {text: chance * _RARER_TEXTS.get(text, 1) for text, chance in texts.items()}
    total = sum(texts.values())
    chances: Chances = dict.fromkeys([None, *DICE_SUMS], 0.0)
    for text, chance in texts.items():
        if text.isdigit() and len(text) <= 2:
            chances[int(text)] = chance / total
        elif text in ("", "-"):
            chances[None] += chance / total
    unread, cover = 1 - sum(chances.values()), texts.get(COVERED, 0) / total
    chances[None] += unread * (1 - OVERWRITTEN)
    unsure = (1 - max(chances.values())) * (1 - chances[None])
    for number in DICE_SUMS:
        chances[number] += unread * OVERWRITTEN / len(DICE_SUMS) + unsure * UNTHOUGHT_OF
    chances = {value: chance / sum(chances.values()) for value, chance in chances.items()}
    if unread < TROUBLED:
        crossed_out = texts.get("-", 0) > total / 2
        return Evidence(chances, cover=cover, crossed_out=crossed_out, messy=messy)
    return Evidence(chances, "covered" if cover > unread / 3 else "illegible", cover)


def _cross(name: str, chances: Floats, habits: Sequence[Habit]) -> Evidence:
    def move(mark: Mark, to: Mark) -> None:
        chances[to], chances[mark] = chances[to] + chances[mark], 0

    for habit in habits:
        if name in habit.but:
            move(habit.mark, Mark.EMPTY)
        elif habit.counts:
            move(habit.mark, Mark.CROSS)
        elif name in habit.cells:
            move(habit.mark, Mark.EMPTY)
    if name in PENALTY_BOXES:  # nobody skips a penalty, so a dash there may well be one
        move(Mark.STRUCK, Mark.OTHER)
    chances = chances * _RARER / (chances @ _RARER)
    odd = max(_TROUBLES, key=lambda mark: chances[mark])
    crossed = float(chances[Mark.CROSS] + UNSEEN * chances[list(_TROUBLES)].sum())
    if name in PENALTY_BOXES:
        crossed += (ODD_PENALTY - UNSEEN) * float(chances[Mark.OTHER])
    trouble = _TROUBLES[odd] if chances[odd] > TROUBLED else None
    if trouble == "scribbled":  # a cross that was taken back, whatever the sums say
        return Evidence({None: float(chances[odd])}, trouble)
    return Evidence({None: 1 - crossed, 1: crossed}, trouble, float(chances[Mark.HIDDEN]))


def _with_neighbours(sighting: Sighting, evidence: Mapping[str, Evidence]) -> dict[str, Evidence]:
    layout = sighting.layout
    places = dict(zip((cell.name for cell in layout.cells), layout.points, strict=True))
    places |= {box: np.array([box.place, 2 * layout.heights[-1]]) for box in PENALTY_BOXES}
    covers = [places[name] for name, each in evidence.items() if each.trouble == "covered"]

    def is_beside(name: str) -> bool:
        apart = np.linalg.norm(np.array(covers) - places[name], axis=1).min()
        return bool(apart < (NEAR if evidence[name].cover > TRACE else BESIDE))

    return {
        name: replace(each, trouble="beside-cover")
        if covers and not each.trouble and is_beside(name)
        else each
        for name, each in evidence.items()
    }
