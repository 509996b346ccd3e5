"""What a person has to do about each sheet before its game, and the standings, are final."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from scanner.output.steps import RankedGame, SeatedSheet

from .games import is_begun

ToDo = Literal["question", "unread", "repeat", "mixed", "twice", "short", "name"]


def to_do(game: RankedGame) -> dict[SeatedSheet, ToDo]:
    """Returns the first thing to do for each seat that has one."""
    found: dict[SeatedSheet, ToDo] = {}
    for seat, task in _all_to_do(game):
        found.setdefault(seat, task)
    return found


def _all_to_do(game: RankedGame) -> Iterator[tuple[SeatedSheet, ToDo]]:
    scores = dict(zip(game.seats, game.outcome.scores, strict=True))
    for seat, score in scores.items():
        if not seat.sheet or is_begun(seat.sheet):
            yield seat, "unread"
        elif seat.twin and seat.twin.number < seat.number:  # no use asking about a mere copy
            yield seat, "repeat"
        elif not score.settled:
            yield seat, "question"
    played = {seat: s.marks.game for seat, s in scores.items() if s.marks and s.marks.played}
    if len(kinds := Counter(played.values())) > 1:
        rarest = kinds.most_common()[-1][0]
        yield next(seat for seat, kind in played.items() if kind == rarest), "mixed"
    ranked = {seat: score.player for seat, score in scores.items() if score.total is not None}
    seen = set()
    for seat, player in ranked.items():
        if player in seen and player is not None:
            yield seat, "twice"
        seen.add(player)
    if game.outcome.short_of and (
        own := [s for s in ranked if s.sheet and "moved_to" not in s.sheet.own]
    ):
        yield own[-1], "short"
    yield from ((seat, "name") for seat, player in ranked.items() if player is None)
