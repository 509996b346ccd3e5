"""Changes to the scores, and to whose they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scanner.errors import Conflict, NotFound
from scanner.night.night import Night, check_seen
from scanner.night.progress import progress_in, repeats_in
from scanner.night.records import Entry, Json, Seat, sheet_from, sheet_text
from scanner.schema.plain import scored
from scanner.words import Phrase

from .games import take_kind
from .players import player_named


def put_entry(
    night: Night,
    number: int,
    player: int,
    version: int = 0,
    total: int | None = None,
    sheet: Json | None = None,
    picture: Json | None = None,
) -> None:
    """Sets a player's score in a game. A sheet without a picture keeps the present one."""
    content = _content(total, sheet)
    if picture:
        content |= {"picture": night.add_picture(picture), "readings": []}
    old = night.entry_of(number, player)
    if not old or replace(old, **content) != old:
        _seat(night, number, player)
        check_seen(old.version if old else 0, version)
        night.revise(old or night.add_entry(number, player), **content)


def delete_entry_of(night: Night, number: int, player: int, version: int) -> None:
    """Deletes a player's score in a game."""
    if entry := night.entry_of(number, player):
        delete_entry(night, entry.id, version)


def move_entry(night: Night, source: Json, target: Json) -> None:
    """Moves a score to another player or game, and swaps it with any that is there."""
    moving, displaced = (night.entry_of(at["game"], at["player"]) for at in (source, target))
    for at, entry in ((source, moving), (target, displaced)):
        night.player(at["player"])
        check_seen(entry.version if entry else 0, at.get("version", 0))
    if not moving:
        raise NotFound(Phrase("There is no score to move. Someone may have deleted it."))
    for at, entry in ((target, moving), (source, displaced)):
        if entry:
            _seat(night, at["game"], at["player"])
            night.revise(entry, game=at["game"], player=at["player"])


def add_entries(night: Night, number: int, entries: Sequence[Json]) -> Json:
    """Adds typed totals, or sheets that were entered by hand. A new name becomes a player."""
    added = []
    for each in entries:
        player = player_named(night, each["name"]) if each.get("name") else None
        _seat(night, number, player)
        if sheet := each.get("sheet"):
            take_kind(night, number, sheet["game"])
        added.append(night.add_entry(number, player, **_content(each.get("total"), sheet)).id)
    _leave_other_table(night, number)
    return {"added": added}


def correct_entry(
    night: Night,
    entry: int,
    version: int = 0,
    total: int | None = None,
    sheet: Json | None = None,
    game: int | None = None,
) -> None:
    """Corrects an entry's sheet, puts a typed total in its place, or moves it to another game."""
    old = night.entry(entry)
    changes = {} if total is None and sheet is None else _content(total, sheet)
    if game not in (None, old.game):
        changes |= {"game": game, "pending": False}
    if (new := replace(old, **changes)) == old:
        return
    check_seen(old.version, version)
    _seat(night, new.game, new.player)
    if marks := new.scored(night.games[new.game]).score.marks:
        night.drop(old)
        take_kind(night, new.game, marks.game)
    night.revise(old, **changes)


def delete_entry(night: Night, entry: int, version: int) -> None:
    """Deletes a score, or clears a photo that failed."""
    if old := night.entries.get(entry):
        check_seen(old.version, version)
        night.drop(old)


def name_entries(night: Night, number: int, names: Mapping[str, str | None]) -> None:
    """Says whose each entry is. A name that another entry has is swapped with it."""
    for id, name in names.items():
        entry = night.entry(int(id))
        check_seen(entry.game, number)
        if entry.pending:
            raise Conflict(Phrase("Say first which game this sheet belongs to."))
        player = player_named(night, name) if name else None
        if player and (holder := night.entry_of(number, player)):
            night.revise(holder, player=entry.player)
        _seat(night, number, player)
        night.revise(entry, player=player)
    _leave_other_table(night, number)
    if all(names.values()):
        name_the_last(night, number)


def settle_repeat(night: Night, entry: int, same: bool) -> None:
    """Says whether an entry is the sheet that it looks like. If so, only the other one stays."""
    if not (other := repeats_in(night).get(entry)):
        return
    this, that = night.entries[entry], night.entries[other]
    if not same:
        for each in (this, that):
            night.revise(each, corrected=_as_distinct(night, each))
        return
    night.drop(this)
    if that.game == this.game and that.player is None and not that.pending:
        night.revise(that, player=this.player)


def name_the_last(night: Night, number: int) -> None:
    """Gives the only sheet without a name to the only player without a sheet."""
    progress = progress_in(night, number)
    pairs = zip(progress.entries, progress.scores, strict=True)
    unnamed = [entry for entry, score in pairs if entry.player is None and score.takes_seat]
    if len(unnamed) == len(progress.missing) == 1 and not (
        unnamed[0].pending or unnamed[0].problem
    ):
        night.revise(unnamed[0], player=progress.missing[0])


def _content(total: int | None, sheet: Json | None) -> Json:
    if sheet is None:
        return {"total": total, "corrected": None, "readings": [], "picture": None, "problem": None}
    return {"total": None, "corrected": sheet_text(scored(sheet)), "problem": None}


def _seat(night: Night, number: int, player: int | None) -> None:
    """Checks that both exist. A game of the whole night waits again if this score is deleted."""
    game = night.game(number)
    if player is not None and night.player(player) and game.seating == "everyone":
        night.put(Seat(number, player))


def _leave_other_table(night: Night, number: int) -> None:
    """Stops waiting for the presumed players once the names show that this is another table."""
    game, named = night.game(number), {each.player for each in night.entries_in(number)} - {None}
    seats = [seat for seat in night.seats.values() if seat.game == number]
    strangers = len(named) > 1 and seats and named.isdisjoint(seat.player for seat in seats)
    if game.seating == "presumed" and strangers:
        night.drop(*seats)
        night.put(replace(game, seating="open", size=0, follows=None))


def _as_distinct(night: Night, entry: Entry) -> str:
    game = night.games[entry.game]
    sheet = sheet_from(entry.sheet, game.scoring, game.skip_penalty)
    assert sheet  # it has a fingerprint
    return sheet_text(replace(sheet, distinct=True))
