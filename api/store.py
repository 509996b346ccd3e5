"""Whole nights: starting, following, listing and deleting them."""

import secrets
from datetime import UTC, datetime
from sqlite3 import Connection, Row

from . import games, roster
from .shapes import GameChange, NewNight, Rules
from .stored import StoredNight


def create_night(db: Connection, new: NewNight) -> StoredNight:
    if known := db.execute("SELECT id FROM nights WHERE token = ?", (new.token,)).fetchone():
        return StoredNight(db, known["id"])
    key, now = secrets.token_urlsafe(16), datetime.now(UTC).isoformat(timespec="seconds")
    db.execute(
        "INSERT INTO nights (id, started, version, next_game, token) VALUES (?, ?, 0, 1, ?)",
        (key, now, new.token),
    )
    night = StoredNight(db, key)
    for name in new.players:
        roster.add_player(night, name)
    games.put_game(night, 1, GameChange(**new.model_dump(include=set(Rules.model_fields))))
    return night


def next_night(night: StoredNight) -> StoredNight:
    """The night that follows this one. It is started once, with those who have not left."""
    if key := night.row["next_night"]:
        return StoredNight(night.db, key)
    players = night.players()
    names = [each["name"] for each in [p for p in players if not p["has_left"]] or players]
    rules = {key: game[key] for game in night.games()[-1:] for key in Rules.model_fields}
    # The names are stored already, perhaps from before a rule that would now refuse them.
    following = create_night(night.db, NewNight.model_construct(players=names, **rules))
    night.run("UPDATE nights SET next_night = ?2 WHERE id = ?1", following.key)
    night.new_version()
    return following


def delete_night(night: StoredNight) -> None:
    night.run("UPDATE nights SET version = version + 1 WHERE next_night = ?")
    night.run("DELETE FROM nights WHERE id = ?")


def recent_nights(db: Connection, count: int = 5) -> list[Row]:
    return db.execute(
        "SELECT id, started, (SELECT group_concat(name, ', ') FROM players WHERE night = nights.id)"
        " AS players FROM nights ORDER BY rowid DESC LIMIT ?",
        (count,),
    ).fetchall()
