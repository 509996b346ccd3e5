"""A stored night as players see it: totals, winners, and the same as CSV."""

import csv
import io
from itertools import accumulate
from sqlite3 import Row
from typing import Any

from pydantic_core import to_json

from scanner.output.text import inert
from scanner.rules.ranking import places
from scanner.schema import read

from .shapes import MOST_PLAYERS, Player
from .stored import StoredNight
from .tallies import Tally, entries_json, tally


class Standings:
    def __init__(self, night: StoredNight) -> None:
        self._night, self._people, self._games = night, night.players(), night.games()
        absences = night.absences()
        outs = [absences.get(game["number"], []) for game in self._games]
        self._tallies = [
            tally(night, game, len(self._people) - len(out))
            for game, out in zip(self._games, outs, strict=True)
        ]
        self._states = list(map(self._state, self._games, self._tallies, outs))
        self._begun = [each for each in self._tallies if each.totals]
        self.players = self._players()

    def json(self, address: str, root: str, sheets: int | None = None) -> str:
        """A `shapes.Night`. With `sheets`, only that game has its sheets and findings."""
        row, games, provisional = self._night.row, [], False
        for game, each, state in zip(self._games, self._tallies, self._states, strict=True):
            whole = sheets in (None, game["number"]) or (sheets == 0 and game is self._games[-1])
            entries = entries_json(self._night, game, root) if whole else each.entries_json
            findings = [read.Finding(**one.to_dict()) for one in each.findings if whole]
            games.append(_with(state | {"findings": findings}, "entries", entries))
            provisional |= state["provisional"] and bool(each.totals)
        night = {
            "id": self._night.key,
            "link": night_link(address, self._night.key),
            **{key: row[key] for key in ("started", "version", "next_game", "next_night")},
            "players": self.players,
            "winners": [player.id for player in self.players if player.place == 1],
            "provisional": provisional,
        }
        return _with(night, "games", f"[{','.join(games)}]")

    def csv(self, delimiter: str) -> bytes:
        text = io.StringIO(newline="")
        writer = csv.writer(text, delimiter=delimiter)
        numbered = enumerate(zip(self._games, self._tallies, strict=True), 1)
        headings = [f"game {i} ({game['game']})" for i, (game, each) in numbered if each.totals]
        writer.writerow(["place", "player", *headings, "total"])
        for player in sorted(self.players, key=lambda player: player.place or MOST_PLAYERS + 1):
            points = [each.totals.get(player.id) for each in self._begun]
            writer.writerow([player.place, inert(player.name), *points, player.total])
        return text.getvalue().encode("utf-8-sig")

    def _players(self) -> list[Player]:
        ranked = [each.ranked for each in self._begun]
        won = [
            player for game in self._states if not game["provisional"] for player in game["winners"]
        ]
        scores = {
            person["id"]: [totals[person["id"]] for totals in ranked if person["id"] in totals]
            for person in self._people
        }
        placed = places({player: sum(each) if each else None for player, each in scores.items()})
        return [
            Player(
                id=(player := person["id"]),
                name=person["name"],
                total=sum(scores[player]),
                place=placed.get(player),
                running=[*accumulate(totals.get(player, 0) for totals in ranked)],
                games=len(scores[player]),
                wins=won.count(player),
                left=bool(person["has_left"]),
            )
            for person in self._people
        ]

    def _state(self, game: Row, each: Tally, out: list[int]) -> dict[str, Any]:
        everyone = [person["id"] for person in self._people]
        missing = [player for player in everyone if player not in each.totals and player not in out]
        return {
            **{key: game[key] for key in ("number", "version", "game", "scoring", "skip_penalty")},
            "winners": each.winners,
            "provisional": bool(missing or each.unsettled),
            "out": out,
            "missing": missing,
            "unsettled": each.unsettled,
        }


def night_link(address: str, key: str) -> str:
    """The key goes in the fragment, which browsers keep out of logs and Referer headers."""
    return f"{address}/#/night/{key}"


def _with(fields: dict[str, Any], key: str, text: str) -> str:
    """The JSON of `fields`, and of one more whose JSON is at hand."""
    return f'{to_json(fields).decode()[:-1]},"{key}":{text}}}'
