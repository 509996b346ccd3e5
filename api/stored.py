"""One night's rows, within a transaction."""

import json
from sqlite3 import Connection, Cursor, Row

from scanner.errors import Conflict, NotFound
from scanner.words import Phrase

from .shapes import Picture, data_url

ENTRY = "night = ? AND number = ? AND player = ?"


class StoredNight:
    def __init__(self, db: Connection, key: str) -> None:
        self.db, self.key = db, key
        if not self.row:
            raise NotFound(Phrase("There is no such game night. It may have been deleted."))

    def run(self, sql: str, *values: object) -> Cursor:
        """The first parameter is always this night."""
        return self.db.execute(sql, (self.key, *values))

    @property
    def row(self) -> Row:
        row: Row = self.run("SELECT * FROM nights WHERE id = ?").fetchone()
        return row

    def players(self) -> list[Row]:
        return self.run("SELECT * FROM players WHERE night = ? ORDER BY id").fetchall()

    def player(self, player: int) -> Row:
        row: Row = self.run("SELECT * FROM players WHERE night = ? AND id = ?", player).fetchone()
        if not row:
            raise NotFound(Phrase("There is no such player. Someone may have removed them."))
        return row

    def games(self) -> list[Row]:
        return self.run("SELECT * FROM games WHERE night = ? ORDER BY number").fetchall()

    def game(self, number: int) -> Row:
        row: Row = self.run("SELECT * FROM games WHERE night = ? AND number = ?", number).fetchone()
        if not row:
            raise NotFound(Phrase("There is no such game. Someone may have deleted it."))
        return row

    def absences(self) -> dict[int, list[int]]:
        """The players who take no part, by game."""
        out: dict[int, list[int]] = {}
        for row in self.run("SELECT * FROM absences WHERE night = ? ORDER BY number, player"):
            out.setdefault(row["number"], []).append(row["player"])
        return out

    def entries(self, number: int) -> list[Row]:
        return self.run(
            "SELECT player, version, total, sheet, cells IS NOT NULL AS pictured FROM entries"
            " WHERE night = ? AND number = ? ORDER BY player",
            number,
        ).fetchall()

    def entry(self, number: int, player: int) -> Row | None:
        row: Row | None = self.run(
            f"SELECT * FROM entries WHERE {ENTRY}", number, player
        ).fetchone()
        return row

    def picture(self, number: int, player: int) -> Picture:
        entry = self.entry(number, player)
        if not entry or not entry["picture"]:
            raise NotFound(Phrase("This entry has no picture."))
        return Picture(image=data_url(entry["picture"]), cells=json.loads(entry["cells"]))

    def new_version(self, *games: int) -> int:
        """One counter serves the night and all in it, so a version is never used twice."""
        self.run("UPDATE nights SET version = version + 1 WHERE id = ?")
        version: int = self.row["version"]
        for game in games:
            self.run(
                "UPDATE games SET version = ?3 WHERE night = ?1 AND number = ?2", game, version
            )
        return version


def check_seen(present: object, seen: object) -> None:
    """No phone overwrites what it has not seen."""
    if present != seen:
        raise Conflict(Phrase("Someone else changed this just now. Look at it, then try again."))
