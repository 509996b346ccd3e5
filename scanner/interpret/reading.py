"""Settles on one reading of a sighted sheet, and says what is doubtful about it."""

from collections.abc import Iterator, Mapping
from math import exp, prod

from scanner.options import Options
from scanner.result import ScoredSheet
from scanner.rules import QwintoSheet, QwixxSheet
from scanner.rules.findings import Doubt, Severity, listed
from scanner.rules.sheet import PENALTY_BOXES, Cells, Sheet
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

_TROUBLES: dict[Trouble, tuple[Severity, str]] = {
    "covered": ("review", "Something covers {}. Check it, or clear the sheet and try again."),
    "out-of-frame": ("review", "The photo cuts off {}. Take one of the whole sheet."),
    "scribbled": ("review", "There is a scribble over {}, which was not counted."),
    "blacked-out": ("note", "Skipped numbers are blacked out, and were not counted: {}."),
    "other-ink": ("review", "The mark on {} is not a cross. Does it count?"),
    "illegible": ("review", "Nothing can be made out in {}: covered or scribbled over?"),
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
    usual = 1.55 * int(cell.split(":")[1]) + 0.6
    weights = {
        n: chance * (1.5 if n is None else 0.04 + exp(-(((n - usual) / 4) ** 2)))
        for n, chance in chances.items()
    }
    scale = sum(chances.values()) / sum(weights.values())
    return {n: weight * scale for n, weight in weights.items()}


def _doubt(
    sheet: Sheet, code: str, message: str, *cells: str, severity: Severity = "review"
) -> Doubt:
    held = sheet.cells()
    return Doubt(code, severity, message, cells, tuple(held[cell] for cell in cells))


def _sheet_doubts(sighting: Sighting, sheet: Sheet, cells: Cells) -> Iterator[Doubt]:
    if sighting.verdict is Verdict.UNFAMILIAR:
        message = (
            f"The print is not quite that of a {sheet.variant} sheet, though it was scored as one. "
            "Check that it is not another variant."
        )
        yield _doubt(sheet, "unfamiliar-sheet", message)
    if not sighting.boxes.penalties_sure:
        message = (
            f"The four penalty boxes were not all found. Is {sheet.penalties} the right count?"
        )
        yield _doubt(sheet, "penalties-not-found", message, *PENALTY_BOXES)
    elif sheet.penalties == 1 and cells[PENALTY_BOXES[-1]]:
        message = "Only the last penalty box looks marked. Is that a penalty, or part of the print?"
        yield _doubt(sheet, "lone-last-penalty", message, *PENALTY_BOXES)


def _troubles(sheet: Sheet, evidence: Mapping[str, Evidence]) -> Iterator[Doubt]:
    for trouble, (severity, message) in _TROUBLES.items():
        names = [name for name, each in evidence.items() if each.trouble == trouble]
        # One doubt a cell, so that correcting one leaves the others standing.
        groups = [names] if severity == "note" and names else [[name] for name in names]
        for group in groups:
            text = message.format(listed(map(sheet.describe, group)))
            yield _doubt(sheet, trouble, text, *group, severity=severity)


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
        if is_number:
            rivals = [rival for rival in each.chances if rival != value] or [None]
            rival = max(rivals, key=lambda n: (chances[name].get(n, 0), each.chances.get(n, 0)))
            place = sheet.describe(name).capitalize()
            first, second = ("empty" if n is None else n for n in (value, rival))
            message = f"{place} could be {first} or {second}. It was scored as {first}."
        else:
            counted = "counted" if value else "not counted"
            message = f"Is {sheet.describe(name)} crossed? It was {counted}."
        yield _doubt(sheet, "unclear", message, name)
