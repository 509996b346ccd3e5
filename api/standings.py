"""A stored night as players see it: totals, winners, and the same as CSV."""

import csv
import io
from itertools import accumulate
from sqlite3 import Row

from pydantic import TypeAdapter

from scanner.output.text import inert
from scanner.result import ScoredSheet
from scanner.rules.ranking import places, winners
from scanner.rules.table import check_table
from scanner.schema import read

from .shapes import MOST_PLAYERS, Entry, Game, Night, Player
from .store import StoredNight

_SHEET: TypeAdapter[read.Qwixx | read.Qwinto] = TypeAdapter(read.AnySheet)


def night_view(night: StoredNight, address: str) -> Night:
    row, people = night.row, night.players()
    games = [_game(night, game, len(people)) for game in night.games()]
    begun = [game for game in games if game.entries]
    running = {
        p["id"]: [*accumulate(_points(game, p["id"]) or 0 for game in begun)] for p in people
    }
    scored = {entry.player for game in begun for entry in game.entries if _is_ranked(entry)}
    totals = {player: sums[-1] if player in scored else None for player, sums in running.items()}
    ranked = places(totals)
    players = [
        Player(
            id=person["id"],
            name=person["name"],
            total=totals[person["id"]] or 0,
            place=ranked.get(person["id"]),
            running=running[person["id"]],
        )
        for person in people
    ]
    return Night(
        id=night.key,
        link=night_link(address, night.key),
        started=row["started"],
        version=row["version"],
        players=players,
        games=games,
        next_game=row["next_game"],
        winners=winners(totals),
        provisional=any(game.provisional for game in begun),
    )


def night_link(address: str, key: str) -> str:
    """The key goes in the fragment, which browsers keep out of logs and Referer headers."""
    return f"{address}/#/night/{key}"


def night_csv(night: Night, delimiter: str) -> bytes:
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=delimiter)
    games = [game for game in night.games if game.entries]
    headings = [f"game {i} ({game.game})" for i, game in enumerate(night.games, 1) if game.entries]
    writer.writerow(["place", "player", *headings, "total"])
    for player in sorted(night.players, key=lambda player: player.place or MOST_PLAYERS + 1):
        points = [_points(game, player.id) for game in games]
        writer.writerow([player.place, inert(player.name), *points, player.total])
    return text.getvalue().encode("utf-8-sig")


def _game(night: StoredNight, game: Row, players: int) -> Game:
    number, entries, sheets = game["number"], [], []
    for row in night.entries(number):
        sheet = _scored(row["sheet"], game) if row["sheet"] else None
        sheets += [sheet] if sheet else []
        picture = f"/api/nights/{night.key}/games/{number}/entries/{row['player']}/picture"
        entries.append(
            Entry(
                player=row["player"],
                version=row["version"],
                total=sheet.total if sheet else row["total"],
                sheet=_SHEET.validate_python(sheet.to_dict()) if sheet else None,
                picture=picture if row["pictured"] else None,
            )
        )
    played = [sheet.marks for sheet in sheets if sheet.marks.played]
    findings = check_table(played) if len(played) == players > 1 else []
    return Game(
        **{key: game[key] for key in ("number", "version", "game", "scoring", "skip_penalty")},
        entries=entries,
        winners=winners({entry.player: entry.total for entry in entries if _is_ranked(entry)}),
        provisional=len(entries) < players or not all(sheet.settled for sheet in sheets),
        findings=[read.Finding(**finding.to_dict()) for finding in findings],
    )


def _scored(stored: str, game: Row) -> ScoredSheet:
    """By the game's scoring, which may have been changed since the sheet came in."""
    sheet = _SHEET.validate_json(stored)
    if sheet.game == "qwinto":
        sheet = sheet.model_copy(update={key: game[key] for key in ("scoring", "skip_penalty")})
    return sheet.scored()


def _points(game: Game, player: int) -> int | None:
    return next((entry.total for entry in game.entries if entry.player == player), None)


def _is_ranked(entry: Entry) -> bool:
    return not entry.sheet or entry.sheet.scored().ranked_total is not None
