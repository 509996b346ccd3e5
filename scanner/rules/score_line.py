"""Compares the sums that a player wrote with what their marks are worth."""

from collections import Counter
from collections.abc import Mapping

from .findings import Finding, listed
from .qwinto import BONUSES, QwintoSheet
from .sheet import PENALTY_POINTS, Sheet


def fair_entries(sheet: Sheet) -> dict[str, set[int]]:
    """For each box of the score line, every number that is a right way to fill it in."""
    sums = sheet.sums
    fair = {box: {points} for box, points in sums.items()}
    fair["total"] = {sum(sums.values())}
    fair["penalties"] |= {PENALTY_POINTS * sheet.penalties, sheet.penalties}
    bonuses = {0, *(points for box, points in sums.items() if box in BONUSES)}
    return fair | {box: bonuses for box in BONUSES if box in fair}  # written in any order


def check_score_line(sheet: Sheet, written: Mapping[str, int]) -> list[Finding]:
    """`written` holds the boxes that are clearly filled in, "total" among them."""
    wrong = _wrong_boxes(sheet, written)
    if not wrong:
        return []
    if isinstance(sheet, QwintoSheet):
        other = sheet.other_scoring
        if written.get("total") == other.total != sheet.total:
            message = (
                f"The written total, {other.total}, fits the {other.scoring} scoring rather than "
                f"the {sheet.scoring} one. If that is how you play, use "
                f"--qwinto-scoring {other.scoring}."
            )
            return [Finding("other-scoring", "review", message)]
    sums = sheet.sums | {"total": sheet.total}
    slips = [
        f"the {box} box says {written[box]} where the marks give {sums[box]}"
        for box in wrong
        if box not in BONUSES
    ]
    if set(wrong) & set(BONUSES):
        claimed = listed(written[box] for box in BONUSES if written.get(box))
        earned = listed([sums[box] for box in BONUSES if sums[box]] or ["none"])
        slips.insert(0, f"the bonuses say {claimed} where the marks give {earned}")
    return [Finding("miscounted", "review", f"On the score line, {listed(slips)}.")]


def _wrong_boxes(sheet: Sheet, written: Mapping[str, int]) -> list[str]:
    fair, sums = fair_entries(sheet), sheet.sums
    wrong = [box for box in fair if box in written and written[box] not in fair[box]]
    claimed = [box for box in BONUSES if box in fair and written.get(box)]
    twice = Counter(written[box] for box in claimed) - Counter(sums.get(box, 0) for box in BONUSES)
    return wrong + [box for box in claimed if written[box] in twice and box not in wrong]
