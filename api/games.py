"""Changes to a night's games and their entries.

One that is already in place succeeds and does nothing. Any other names the version it replaces.
"""

import json
from sqlite3 import Row
from typing import NamedTuple

from scanner.errors import Conflict, NotFound
from scanner.words import Phrase, speaking

from .shapes import MOST_GAMES, EntryChange, GameChange, Move
from .stored import ENTRY, StoredNight, check_seen


class _Content(NamedTuple):
    total: int | None = None
    sheet: str | None = None
    cells: str | None = None
    picture: bytes | None = None


def put_game(night: StoredNight, number: int, change: GameChange) -> None:
    rules = change.game, change.scoring, change.skip_penalty
    numbers, following = [game["number"] for game in night.games()], night.row["next_game"]
    if number == following or (change.restore and number < following and number not in numbers):
        if len(numbers) >= MOST_GAMES:
            raise Conflict(Phrase("A night has at most {most} games.", most=MOST_GAMES))
        _insert_game(night, number, change)
    else:
        game = night.game(number)
        if rules == (game["game"], game["scoring"], game["skip_penalty"]):
            return
        check_seen(game["version"], change.version)
        if change.game != game["game"] and any(each["sheet"] for each in night.entries(number)):
            message = Phrase("This game already has {game} sheets.", game=game["game"].title())
            raise Conflict(message)
        night.run(
            "UPDATE games SET game = ?3, scoring = ?4, skip_penalty = ?5"
            " WHERE night = ?1 AND number = ?2",
            number,
            *rules,
        )
    night.new_version(number)


def delete_game(night: StoredNight, number: int, version: int) -> None:
    if game := next((each for each in night.games() if each["number"] == number), None):
        check_seen(game["version"], version)
        night.run("DELETE FROM games WHERE night = ? AND number = ?", number)
        night.new_version()


def put_entry(night: StoredNight, number: int, player: int, change: EntryChange) -> None:
    game, old = night.game(number), night.entry(number, player)
    night.player(player)
    new = _Content(change.total)
    if change.sheet:
        _check_fits(change.sheet.game, game)
        with speaking("en"):  # the same text, whichever phone sends it
            sheet = json.dumps(change.sheet.scored().to_dict())
        new = (_content(old) if old else new)._replace(total=None, sheet=sheet)
    if change.picture:
        cells = json.dumps(change.picture.model_dump(exclude_none=True)["cells"])
        new = new._replace(cells=cells, picture=change.picture.jpeg)
    if not old or new != _content(old):
        check_seen(old["version"] if old else 0, change.version)
        _write(night, number, player, new)


def delete_entry(night: StoredNight, number: int, player: int, version: int) -> None:
    if entry := night.entry(number, player):
        check_seen(entry["version"], version)
        _write(night, number, player, None)


def move_entry(night: StoredNight, move: Move) -> None:
    """The two seats change what they hold, so moving onto a score swaps with it."""
    seats = move.source, move.target
    source, target = (night.entry(seat.game, seat.player) for seat in seats)
    for seat, entry in zip(seats, (source, target), strict=True):
        night.player(seat.player)
        check_seen(entry["version"] if entry else 0, seat.version)
    if not source:
        raise NotFound(Phrase("There is no score to move. Someone may have deleted it."))
    for seat, entry in zip(seats, (target, source), strict=True):
        game = night.game(seat.game)
        if entry and entry["sheet"]:
            _check_fits(night.game(entry["number"])["game"], game)
        _write(night, seat.game, seat.player, _content(entry) if entry else None)


def _insert_game(night: StoredNight, number: int, change: GameChange) -> None:
    night.run(
        "INSERT INTO games (night, number, version, game, scoring, skip_penalty)"
        " VALUES (?, ?, 0, ?, ?, ?)",
        number,
        change.game,
        change.scoring,
        change.skip_penalty,
    )
    night.run("UPDATE nights SET next_game = max(next_game, ?2 + 1) WHERE id = ?1", number)
    for each in night.players():
        if each["id"] in change.restore.out if change.restore else each["has_left"]:
            sql = "INSERT INTO absences (night, number, player) VALUES (?, ?, ?)"
            night.run(sql, number, each["id"])


def _content(entry: Row) -> _Content:
    return _Content(**{column: entry[column] for column in _Content._fields})


def _write(night: StoredNight, number: int, player: int, content: _Content | None) -> None:
    version = night.new_version(number)
    night.run(f"DELETE FROM entries WHERE {ENTRY}", number, player)
    if content:
        night.run(f"DELETE FROM absences WHERE {ENTRY}", number, player)
        night.run(
            "INSERT INTO entries (night, number, player, version, total, sheet, cells, picture)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            number,
            player,
            version,
            *content,
        )


def _check_fits(kind: str, game: Row) -> None:
    if kind != game["game"]:
        raise Conflict(
            Phrase(
                "This is a {sheet} sheet, but the game is {game}. "
                "Change the game, or start the next one.",
                sheet=kind.title(),
                game=game["game"].title(),
            )
        )
