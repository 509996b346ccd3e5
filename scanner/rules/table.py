"""What cannot happen across all the sheets of one game.

These findings are never more than `review`: a sheet may be missing from the photo, or the table
may have played out its last turn.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from . import qwinto, qwixx
from .findings import Finding, listed
from .qwinto import QwintoSheet
from .qwixx import QwixxSheet
from .sheet import PENALTY_BOXES, Sheet

MOST_PLAYERS = {"qwixx": 5, "qwinto": 6}
_EXCUSE = "A sheet may be missing or from another game, or the last turn may have been played out."

Breach = tuple[str, str]  # a code, and what is wrong


def check_table(sheets: Sequence[Sheet]) -> list[Finding]:
    """`sheets` are the played sheets of one game."""
    breaches = _breaches(sheets)
    return [Finding(code, "review", f"{problem} {_EXCUSE}") for code, problem in breaches]


def _breaches(sheets: Sequence[Sheet]) -> Iterator[Breach]:
    kinds = dict.fromkeys(f"{sheet.variant} {sheet.game.title()}" for sheet in sheets)
    if len(kinds) > 1:
        yield "mixed-games", f"These sheets are from different games: {listed(kinds)}."
        return
    game, most = sheets[0].game.title(), MOST_PLAYERS[sheets[0].game]
    if not 2 <= len(sheets) <= most:
        yield "player-count", f"{game} is for 2 to {most} players, not {len(sheets)}."
    if len({tuple(sheet.cells().items()) for sheet in sheets}) < len(sheets):
        yield "duplicate-sheet", "Two sheets are identical. Was one photographed twice?"
    out = sum(sheet.penalties == len(PENALTY_BOXES) for sheet in sheets)
    if out > 1:
        yield "two-players-out", f"{out} players have four penalties, but the first ends the game."
    if qwixx_sheets := [sheet for sheet in sheets if isinstance(sheet, QwixxSheet)]:
        yield from _qwixx(qwixx_sheets, out)
    if qwinto_sheets := [sheet for sheet in sheets if isinstance(sheet, QwintoSheet)]:
        yield from _qwinto(qwinto_sheets, out)


def _qwixx(sheets: Sequence[QwixxSheet], out: int) -> Iterator[Breach]:
    closed = [c for c in qwixx.COLOURS if any(c in sheet.closed for sheet in sheets)]
    if len(closed) < 2 and not out:
        yield "not-ended", "Nobody has four penalties, and fewer than two rows are closed."
    if len(closed) >= 2 and out:
        yield "ended-twice", "Four penalties and two closed rows each end the game; both are here."
    if len(closed) == 4 or (len(closed) == 3 and not _can_close_together(sheets, closed)):
        yield "too-many-locks", f"The {listed(closed)} rows cannot all be closed in one game."


def _can_close_together(sheets: Sequence[QwixxSheet], closed: list[str]) -> bool:
    """A third row closes only when two players close two rows on the same white roll."""
    last = {colour: sheets[0].printed[colour][-1] for colour in closed}
    number, count = Counter(last.values()).most_common(1)[0]
    pair = {colour for colour in closed if last[colour] == number}
    return count > 1 and not any(pair <= set(sheet.closed) for sheet in sheets)


def _qwinto(sheets: Sequence[QwintoSheet], out: int) -> Iterator[Breach]:
    finishers = [sheet for sheet in sheets if len(sheet.full_rows) >= 2]
    if not finishers and not out:
        yield "not-ended", "Nobody has two full rows or four misthrows."
    entries = [s.penalties + sum(len(s.written(c)) for c in qwinto.COLOURS) for s in sheets]
    # Every player writes something on their own roll, and at most once on anyone's.
    if max(entries) > len(sheets) * (min(entries) + 1) - 1:
        problem = f"One sheet has {max(entries)} entries and another only {min(entries)}."
        yield "uneven-turns", f"{problem} No run of turns gives that."
    last_rolls = [{n for c in s.full_rows for n in s.written(c)} for s in finishers]
    if len(finishers) > 1 and not set.intersection(*last_rolls):
        problem = (
            "Several players have two full rows, but no one roll could have finished them all."
        )
        yield "no-common-last-roll", problem
