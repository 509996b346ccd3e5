"""What cannot happen across all the sheets of one game.

These findings are never more than `review`: a sheet may be missing from the photo, or the table
may have played out its last turn.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from . import qwinto
from .cells import PENALTY_BOXES
from .findings import Finding, found
from .qwinto import QwintoSheet
from .qwixx import QwixxSheet
from .sheet import Sheet
from .variants import COLOURS

MOST_PLAYERS = 8  # as many as the Deluxe box has boards


def check_table(sheets: Sequence[Sheet], players: int | None = None) -> list[Finding]:
    """`sheets` are the played sheets of one game. Give `players` if some have no sheet here."""
    return list(_breaches(sheets, players or len(sheets))) if sheets else []


def table_finding(code: str, **args: object) -> Finding:
    return found(code, "review", table=True, **args)


def _breaches(sheets: Sequence[Sheet], players: int) -> Iterator[Finding]:
    kinds = dict.fromkeys((sheet.game, sheet.variant) for sheet in sheets)
    if len(kinds) > 1:
        yield table_finding("mixed-games", games=[{"game": g, "variant": v} for g, v in kinds])
        return
    if not 2 <= players <= MOST_PLAYERS:
        yield table_finding("player-count", game=sheets[0].game, most=MOST_PLAYERS, players=players)
    out = sum(sheet.penalties == len(PENALTY_BOXES) for sheet in sheets)
    if out > 1:
        yield table_finding("two-players-out", players=out)
    if qwixx_sheets := [sheet for sheet in sheets if isinstance(sheet, QwixxSheet)]:
        yield from _qwixx(qwixx_sheets, players, out)
    if qwinto_sheets := [sheet for sheet in sheets if isinstance(sheet, QwintoSheet)]:
        yield from _qwinto(qwinto_sheets, players, out)


def _qwixx(sheets: Sequence[QwixxSheet], players: int, out: int) -> Iterator[Finding]:
    closed = [colour for colour in COLOURS if any(sheet.closed_by(colour) for sheet in sheets)]
    if len(closed) < 2 and not out and len(sheets) == players:
        yield table_finding("not-ended", game="qwixx")
    if len(closed) >= 2 and out:
        yield table_finding("ended-twice")
    if len(closed) == 4 or (len(closed) == 3 and not _can_close_together(sheets, closed)):
        yield table_finding("too-many-locks", colours=closed)


def _can_close_together(sheets: Sequence[QwixxSheet], closed: list[str]) -> bool:
    """A third row closes only when two players close two rows on the same white roll."""
    closing = {colour: sheets[0].rules.closing(colour) for colour in closed}
    numbers, count = Counter(closing.values()).most_common(1)[0]
    pair = {colour for colour in closed if closing[colour] == numbers}
    return count > 1 and not any(pair <= set(sheet.closed) for sheet in sheets)


def _qwinto(sheets: Sequence[QwintoSheet], players: int, out: int) -> Iterator[Finding]:
    finishers = [sheet for sheet in sheets if len(sheet.full_rows) >= 2]
    if not finishers and not out and len(sheets) == players:
        yield table_finding("not-ended", game="qwinto")
    entries = [s.penalties + sum(len(s.written(c)) for c in qwinto.COLOURS) for s in sheets]
    # Every player writes something on their own roll, and at most once on anyone's.
    if max(entries) > players * (min(entries) + 1) - 1:
        yield table_finding("uneven-turns", most=max(entries), fewest=min(entries))
    last_rolls = [{n for c in s.full_rows for n in s.written(c)} for s in finishers]
    if len(finishers) > 1 and not set.intersection(*last_rolls):
        yield table_finding("no-common-last-roll")
