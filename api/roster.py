"""Who plays in a night, and in which of its games. No game waits for someone who is out of it."""

import unicodedata

from scanner.errors import Conflict
from scanner.words import Phrase

from .shapes import MOST_PLAYERS, Renaming
from .stored import ENTRY, StoredNight, check_seen


def add_player(night: StoredNight, name: str) -> None:
    """A late arrival is out of the games that are over."""
    _check_free(night, name)
    if len(night.players()) >= MOST_PLAYERS:
        raise Conflict(Phrase("A night has at most {most} players.", most=MOST_PLAYERS))
    in_play = _game_in_play(night)
    player = night.run("INSERT INTO players (night, name) VALUES (?, ?)", name).lastrowid
    night.run(
        "INSERT INTO absences (night, number, player)"
        " SELECT night, number, ?2 FROM games WHERE night = ?1 AND number IS NOT ?3",
        player,
        in_play,
    )
    night.new_version()


def rename_player(night: StoredNight, player: int, change: Renaming) -> None:
    if (name := night.player(player)["name"]) != change.name:
        check_seen(name, change.was)
        _check_free(night, change.name, apart_from=player)
        night.run("UPDATE players SET name = ?3 WHERE night = ?1 AND id = ?2", player, change.name)
        night.new_version()


def remove_player(night: StoredNight, player: int) -> None:
    name = night.player(player)["name"]
    if night.run("SELECT 1 FROM entries WHERE night = ? AND player = ?", player).fetchone():
        raise Conflict(Phrase("{name} has scores. Delete those first.", name=name))
    if len(night.players()) == 1:
        raise Conflict(Phrase("A night needs at least one player."))
    night.run("DELETE FROM players WHERE night = ? AND id = ?", player)
    night.new_version()


def set_left(night: StoredNight, player: int, left: bool) -> None:
    """Whoever leaves is out of every game after their last score, and of those to come."""
    if night.player(player)["has_left"] == left:
        return
    night.run("UPDATE players SET has_left = ?3 WHERE night = ?1 AND id = ?2", player, left)
    if left:
        night.run(
            "INSERT OR IGNORE INTO absences (night, number, player)"
            " SELECT night, number, ?2 FROM games WHERE night = ?1 AND number >"
            " (SELECT ifnull(max(number), 0) FROM entries WHERE night = ?1 AND player = ?2)",
            player,
        )
    else:
        night.run(f"DELETE FROM absences WHERE {ENTRY}", _game_in_play(night), player)
    night.new_version()


def set_out(night: StoredNight, number: int, player: int, out: bool) -> None:
    night.game(number)
    name = night.player(player)["name"]
    if out and night.entry(number, player):
        raise Conflict(Phrase("{name} has a score in this game. Delete that first.", name=name))
    add = "INSERT OR IGNORE INTO absences (night, number, player) VALUES (?, ?, ?)"
    if night.run(add if out else f"DELETE FROM absences WHERE {ENTRY}", number, player).rowcount:
        night.new_version()


def _game_in_play(night: StoredNight) -> int | None:
    """The last game, unless everyone in it has a score."""
    for game in night.games()[-1:]:
        number: int = game["number"]
        scores, out = len(night.entries(number)), len(night.absences().get(number, []))
        if not scores or scores + out < len(night.players()):
            return number
    return None


def _check_free(night: StoredNight, name: str, apart_from: int | None = None) -> None:
    others = [each["name"] for each in night.players() if each["id"] != apart_from]
    if _as_seen(name) in map(_as_seen, others):
        raise Conflict(Phrase("There is already a player called {name}.", name=name))


def _as_seen(name: str) -> str:
    return "".join(letter for letter in name if unicodedata.category(letter) != "Cf").casefold()
