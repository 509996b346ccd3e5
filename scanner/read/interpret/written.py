"""The handwritten score line, as evidence for the marks and as numbers to report."""

from collections import Counter
from collections.abc import Mapping

from scanner.read.vision.classify import Texts
from scanner.read.vision.vocabulary import COVERED, ILLEGIBLE
from scanner.rules.qwinto import BONUSES
from scanner.rules.score_line import fair_entries
from scanner.rules.sheet import Sheet

SLIP = 0.004  # the chance that a box holds one particular wrong number, miscounted or misread
LEGIBLE = 0.5
# A box that disagrees with the marks is left out if the right sum has at least this chance: players
# add up better than the model reads. A right total all but proves the boxes before it.
BENEFIT_OF_DOUBT = {"total": 0.02, "row": 0.004, "row under a right total": 0.00002}
CLEARLY_LEGIBLE = 0.7


def support(sheet: Sheet, line: Mapping[str, Texts]) -> float:
    """How likely the score line is to look as it does, if these are the marks."""
    fair, likelihood = fair_entries(sheet), 1.0
    for box, texts in line.items():
        fitting = texts.get("", 0) + texts.get(ILLEGIBLE, 0) + texts.get(COVERED, 0)
        for n in fair[box]:
            fitting += texts.get(str(n), 0) + (0 if n else texts.get("-", 0))
        likelihood *= SLIP + (1 - SLIP) * fitting
    return likelihood


def legible_sums(sheet: Sheet, line: Mapping[str, Texts]) -> dict[str, int]:
    """What the boxes say by their own ink. The marks can silence a box, but never reword it."""
    written: dict[str, int] = {}
    all_fair = fair_entries(sheet)
    # Bonuses come in any order, so each belongs to the clearest box that shows it.
    unclaimed = Counter(points for box, points in sheet.sums.items() if box in BONUSES)
    for box in sorted(line, key=lambda box: (box != "total", -max(line[box].values()))):
        texts = line[box]
        best = max(texts, key=lambda text: texts[text])
        if best in ("", ILLEGIBLE, COVERED, "-") or texts[best] < LEGIBLE:
            continue
        right = all_fair[box]
        if box in BONUSES:
            right = {0, *unclaimed.elements()}
            unclaimed[int(best)] -= 1
        fair = max(texts.get(str(n), 0) for n in right)
        row = "row under a right total" if written.get("total") == sheet.total else "row"
        doubtful = fair >= BENEFIT_OF_DOUBT.get(box, BENEFIT_OF_DOUBT[row])
        if int(best) in right or (texts[best] >= CLEARLY_LEGIBLE and not doubtful):
            written[box] = int(best)
    return {box: written[box] for box in all_fair if box in written}
