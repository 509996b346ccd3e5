"""Settles on one reading of a sighted sheet, and says what is doubtful about it."""

from collections.abc import Iterator, Mapping
from math import exp, prod

from scanner.options import Options
from scanner.result import ScoredSheet
from scanner.rules import QwintoSheet, QwixxSheet
from scanner.rules.cells import PENALTY_BOXES, Cell, Cells
from scanner.rules.doubts import Doubt, Rival, doubt
from scanner.rules.findings import Severity
from scanner.rules.sheet import Sheet
from scanner.vision.sighting import Sighting
from scanner.vision.verify import Verdict

from . import written
from .evidence import Chances, Evidence, Trouble, gather
from .weigh import weigh

# How likely a real sheet with a finding is, beside one without: by its code or else its severity.
# A Qwinto breach is easily made by one misread digit, and so counts more against a reading.
RARITY = {
    "qwixx": {"impossible": 0.03, "lock-not-crossed": 0.05, "lock-only": 0.1},
    "qwinto": {"impossible": 0.002},
}
NEARLY_BLANK = 0.05  # no game leaves just a mark or two, but dents on a blank sheet do
# A cell below SURE is asked about. So is one whose own ink gives the reading less than OVERRULED,
# since rules and sums must not quietly mend what is clearly written.
SURE = {"marks": 0.995, "numbers": 0.94}
OVERRULED = 0.1

_TROUBLES: dict[Trouble, Severity] = {
    "covered": "review",
    "out-of-frame": "review",
    "scribbled": "review",
    "blacked-out": "note",
    "other-ink": "review",
    "illegible": "review",
}


def interpret(sighting: Sighting, options: Options) -> ScoredSheet:
    def sheet_of(cells: Cells) -> Sheet:
        if sighting.layout.game == "qwinto":
            return QwintoSheet.from_cells(cells, options.qwinto_scoring, options.skip_penalty)
        return QwixxSheet.from_cells(cells, sighting.layout.variant)

    def plausibility(cells: Cells) -> float:
        sheet = sheet_of(cells)
        odds = RARITY[sheet.game]
        rarity = prod(odds.get(f.code, odds.get(f.severity, 1)) for f in sheet.findings())
        if 0 < sum(value is not None for value in cells.values()) < 4:
            rarity *= NEARLY_BLANK
        return rarity * (written.support(sheet, line) if line else 1)

    boxes = set(sighting.boxes.sums) - sighting.out_of_frame
    line = {box: texts for box, texts in sighting.numbers.items() if box in boxes}
    if all(texts.get("", 0) > 0.9 for texts in line.values()):
        line = {}
    evidence = gather(sighting)
    ink = {
        name: _as_usual(name, each.chances) if name in sighting.numbers else each.chances
        for name, each in evidence.items()
    }
    cells, chances = weigh(ink, plausibility)
    sheet = sheet_of(cells)
    confidence = dict.fromkeys(sheet.cells(), 0.0) | {
        name: chances[name][cells[name]] for name in evidence
    }
    doubts = [
        *_sheet_doubts(sighting, sheet, cells),
        *_troubles(sheet, evidence),
        *_unclear_cells(sheet, cells, evidence, chances, confidence),
    ]
    rounded = {name: round(max(0.0, value), 4) for name, value in confidence.items()}
    return ScoredSheet(sheet, written.legible_sums(sheet, line), doubts, confidence=rounded)


def _as_usual(cell: str, chances: Chances) -> Chances:
    """Against training's even mix: players leave many cells empty, and spread out the rest."""
    usual = 1.55 * Cell.parse(cell).place + 0.6
    weights = {
        n: chance * (1.5 if n is None else 0.04 + exp(-(((n - usual) / 4) ** 2)))
        for n, chance in chances.items()
    }
    scale = sum(chances.values()) / sum(weights.values())
    return {n: weight * scale for n, weight in weights.items()}


def _sheet_doubts(sighting: Sighting, sheet: Sheet, cells: Cells) -> Iterator[Doubt]:
    if sighting.verdict is Verdict.UNFAMILIAR:
        yield doubt(sheet, "unfamiliar-sheet")
    if not sighting.boxes.penalties_sure:
        yield doubt(sheet, "penalties-not-found", *PENALTY_BOXES)
    elif sheet.penalties == 1 and cells[PENALTY_BOXES[-1]]:
        yield doubt(sheet, "lone-last-penalty", *PENALTY_BOXES)


def _troubles(sheet: Sheet, evidence: Mapping[str, Evidence]) -> Iterator[Doubt]:
    for trouble, severity in _TROUBLES.items():
        names = [name for name, each in evidence.items() if each.trouble == trouble]
        # One doubt a cell, so that correcting one leaves the others standing.
        groups = [names] if severity == "note" and names else [[name] for name in names]
        for group in groups:
            yield doubt(sheet, trouble, *group, severity=severity)


def _unclear_cells(
    sheet: Sheet,
    cells: Cells,
    evidence: Mapping[str, Evidence],
    chances: Mapping[str, Chances],
    confidence: Mapping[str, float],
) -> Iterator[Doubt]:
    for name, each in evidence.items():
        value, own = cells[name], each.chances[cells[name]]
        is_number = isinstance(sheet, QwintoSheet) and name not in PENALTY_BOXES
        sure = confidence[name] >= SURE["numbers" if is_number else "marks"] and own >= OVERRULED
        if sure or each.trouble not in (None, "blacked-out"):
            continue
        rivals = [rival for rival in each.chances if rival != value] or [None]
        rival = max(rivals, key=lambda n: (chances[name].get(n, 0), each.chances.get(n, 0)))
        chance = round(max(0.0, chances[name].get(rival, 0)), 4)
        yield doubt(sheet, "unclear", name, rivals=[Rival((rival,), chance)])
