"""Changes to a game night.

Every change is safe to send twice: one that is already in place succeeds and does nothing. Any
other must name the version that it replaces, so that no phone overwrites what it has not seen.
"""

import json
import secrets
from datetime import UTC, datetime
from sqlite3 import Connection, Cursor, Row

from scanner.errors import Conflict, NotFound

from .shapes import (
    MOST_GAMES,
    MOST_PLAYERS,
    EntryChange,
    GameChange,
    NewNight,
    Picture,
    Renaming,
    data_url,
)

_ENTRY = "night = ? AND number = ? AND player = ?"


def create_night(db: Connection, new: NewNight) -> "StoredNight":
    key, now = secrets.token_urlsafe(16), datetime.now(UTC).isoformat(timespec="seconds")
    db.execute(
        "INSERT INTO nights (id, started, version, next_game) VALUES (?, ?, 0, 1)", (key, now)
    )
    night = StoredNight(db, key)
    for name in new.players:
        night.add_player(name)
    night.put_game(1, GameChange(**new.model_dump(exclude={"players"})))
    return night


def recent_nights(db: Connection, count: int = 5) -> list[Row]:
    return db.execute(
        "SELECT id, started, (SELECT group_concat(name, ', ') FROM players WHERE night = nights.id)"
        " AS players FROM nights ORDER BY rowid DESC LIMIT ?",
        (count,),
    ).fetchall()


class StoredNight:
    def __init__(self, db: Connection, key: str) -> None:
        self._db, self.key = db, key
        if not self.row:
            raise NotFound("There is no such game night. It may have been deleted.")

    @property
    def row(self) -> Row:
        row: Row = self._run("SELECT * FROM nights WHERE id = ?").fetchone()
        return row

    def players(self) -> list[Row]:
        return self._run("SELECT * FROM players WHERE night = ? ORDER BY id").fetchall()

    def games(self) -> list[Row]:
        return self._run("SELECT * FROM games WHERE night = ? ORDER BY number").fetchall()

    def entries(self, number: int) -> list[Row]:
        return self._run(
            "SELECT player, version, total, sheet, cells IS NOT NULL AS pictured FROM entries"
            " WHERE night = ? AND number = ? ORDER BY player",
            number,
        ).fetchall()

    def picture(self, number: int, player: int) -> Picture:
        entry = self._entry(number, player)
        if not entry or not entry["picture"]:
            raise NotFound("This entry has no picture.")
        return Picture(image=data_url(entry["picture"]), cells=json.loads(entry["cells"]))

    def delete(self) -> None:
        self._run("DELETE FROM nights WHERE id = ?")

    def add_player(self, name: str) -> None:
        self._check_free(name)
        if len(self.players()) >= MOST_PLAYERS:
            raise Conflict(f"A night has at most {MOST_PLAYERS} players.")
        self._run("INSERT INTO players (night, name) VALUES (?, ?)", name)
        self._new_version()

    def rename_player(self, player: int, change: Renaming) -> None:
        if (name := self._player(player)["name"]) != change.name:
            _check_seen(name, change.was)
            self._check_free(change.name, apart_from=player)
            self._run(
                "UPDATE players SET name = ?3 WHERE night = ?1 AND id = ?2", player, change.name
            )
            self._new_version()

    def remove_player(self, player: int) -> None:
        name = self._player(player)["name"]
        if self._run("SELECT 1 FROM entries WHERE night = ? AND player = ?", player).fetchone():
            raise Conflict(f"{name} has scores. Delete those first.")
        if len(self.players()) == 1:
            raise Conflict("A night needs at least one player.")
        self._run("DELETE FROM players WHERE night = ? AND id = ?", player)
        self._new_version()

    def put_game(self, number: int, change: GameChange) -> None:
        rules = change.game, change.scoring, change.skip_penalty
        if number == self.row["next_game"]:
            if len(self.games()) >= MOST_GAMES:
                raise Conflict(f"A night has at most {MOST_GAMES} games.")
            self._run(
                "INSERT INTO games (night, number, version, game, scoring, skip_penalty)"
                " VALUES (?, ?, 0, ?, ?, ?)",
                number,
                *rules,
            )
            self._run("UPDATE nights SET next_game = next_game + 1 WHERE id = ?")
        else:
            game = self._game(number)
            if rules == (game["game"], game["scoring"], game["skip_penalty"]):
                return
            _check_seen(game["version"], change.version)
            if change.game != game["game"] and any(e["sheet"] for e in self.entries(number)):
                raise Conflict(f"This game already has {game['game'].title()} sheets.")
            self._run(
                "UPDATE games SET game = ?3, scoring = ?4, skip_penalty = ?5"
                " WHERE night = ?1 AND number = ?2",
                number,
                *rules,
            )
        self._new_version(number)

    def delete_game(self, number: int, version: int) -> None:
        if game := next((each for each in self.games() if each["number"] == number), None):
            _check_seen(game["version"], version)
            self._run("DELETE FROM games WHERE night = ? AND number = ?", number)
            self._new_version()

    def put_entry(self, number: int, player: int, change: EntryChange) -> None:
        game, old = self._game(number)["game"], self._entry(number, player)
        self._player(player)
        sheet = cells = jpeg = None
        if change.sheet:
            if change.sheet.game != game:
                clash = (
                    f"This is a {change.sheet.game.title()} sheet, but the game is {game.title()}."
                )
                raise Conflict(f"{clash} Change the game, or start the next one.")
            sheet = json.dumps(change.sheet.scored().to_dict())
            if change.picture:
                cells, jpeg = json.dumps(change.picture.model_dump()["cells"]), change.picture.jpeg
            elif old:
                cells, jpeg = old["cells"], old["picture"]
        new = change.total, sheet, cells, jpeg
        if old and new == (old["total"], old["sheet"], old["cells"], old["picture"]):
            return
        _check_seen(old["version"] if old else 0, change.version)
        version = self._new_version(number)
        self._run(
            "REPLACE INTO entries (night, number, player, version, total, sheet, cells, picture)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            number,
            player,
            version,
            *new,
        )

    def delete_entry(self, number: int, player: int, version: int) -> None:
        if entry := self._entry(number, player):
            _check_seen(entry["version"], version)
            self._run(f"DELETE FROM entries WHERE {_ENTRY}", number, player)
            self._new_version(number)

    def _run(self, sql: str, *values: object) -> Cursor:
        """The first parameter is always this night."""
        return self._db.execute(sql, (self.key, *values))

    def _player(self, player: int) -> Row:
        return _found("player", [each for each in self.players() if each["id"] == player])

    def _game(self, number: int) -> Row:
        return _found("game", [each for each in self.games() if each["number"] == number])

    def _entry(self, number: int, player: int) -> Row | None:
        entry: Row | None = self._run(
            f"SELECT * FROM entries WHERE {_ENTRY}", number, player
        ).fetchone()
        return entry

    def _check_free(self, name: str, apart_from: int | None = None) -> None:
        others = [player["name"] for player in self.players() if player["id"] != apart_from]
        if name.casefold() in map(str.casefold, others):
            raise Conflict(f"There is already a player called {name}.")

    def _new_version(self, game: int | None = None) -> int:
        """One counter serves the night and all in it, so a version is never used twice."""
        self._run("UPDATE nights SET version = version + 1 WHERE id = ?")
        version: int = self.row["version"]
        self._run("UPDATE games SET version = ?3 WHERE night = ?1 AND number = ?2", game, version)
        return version


def _found(what: str, rows: list[Row]) -> Row:
    if not rows:
        raise NotFound(f"There is no such {what}. Someone may have deleted it.")
    return rows[0]


def _check_seen(present: object, seen: object) -> None:
    if present != seen:
        raise Conflict("Someone else changed this just now. Look at it, then try again.")
