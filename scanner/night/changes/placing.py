"""Which game new sheets belong to. Only what is certain is decided without asking."""

from collections.abc import Sequence
from typing import Literal

from scanner.night.night import Night
from scanner.night.progress import Progress, progress_in
from scanner.night.records import Entry, Json

from .entries import name_the_last
from .games import following, take_kind

IN_THE_BOX = {"qwixx": 5, "qwinto": 6}  # the most players that each game is sold for


def place(
    night: Night,
    entries: Sequence[Entry],
    number: int,
    *,
    same_game: bool = False,
    beside_known: bool = False,
) -> int:
    """Puts entries of one kind into game `number` or a later one at its table, and returns which.

    `beside_known` says that they were photographed together with sheets that are counted already.
    """
    kind = next(filter(None, map(night.kind_of, entries)))
    count = sum(entry.scored(night.games[entry.game]).score.takes_seat for entry in entries)
    night.drop(*entries)
    while True:
        progress = progress_in(night, number)
        if progress.kind in (None, kind):
            certain = same_game or _has_room(progress, count)
            if certain or beside_known or not _is_over(progress, count):
                break
        number = following(night, number)
    take_kind(night, number, kind)
    for entry in entries:
        night.put(entry)
        night.revise(entry, game=number, pending=not certain)
    name_the_last(night, number)
    return number


def answer(night: Night, capture: int, game: Literal["same", "next"]) -> Json:
    """Says whether a capture's sheets belong to the game that asks, or to the next."""
    if not (entries := _pending(night, capture)):
        return {}
    number = entries[0].game
    if game == "same":
        for entry in entries:
            night.revise(entry, pending=False)
        name_the_last(night, number)
        return {"game": number}
    later = [each for each in progress_in(night, number).questions if each > capture]
    home = _move_on(night, capture, following(night, number))
    for each in later:  # what was photographed after the next game is not of this one
        _move_on(night, each, home)
    return {"game": home}


def _move_on(night: Night, capture: int, number: int) -> int:
    entries = _pending(night, capture)
    if any(map(night.kind_of, entries)):
        return place(night, entries, number)
    for entry in entries:  # its sheets have been deleted, or typed over
        night.revise(entry, game=number, pending=False)
    return number


def _pending(night: Night, capture: int) -> list[Entry]:
    pending = [e for _, e in sorted(night.entries.items()) if e.pending and e.capture == capture]
    return [entry for entry in pending if entry.game == pending[0].game]


def _has_room(progress: Progress, count: int) -> bool:
    present = len(progress.read)
    return count <= progress.room or not present or present == count == 1


def _is_over(progress: Progress, count: int) -> bool:
    """Returns whether the game is complete and its players are known, so no sheet can be its."""
    read = progress.read
    if progress.missing or progress.room or progress.questions or len(read) < 2:
        return False
    if any(score.player is None for score in read):
        return False
    if progress.game.seating != "open":
        return True
    # Nobody said beforehand who plays, so it takes another tableful, too many for one game.
    whole = len(read) == len(progress.seated)
    return whole and count == len(read) and 2 * count > IN_THE_BOX[progress.game.kind]
