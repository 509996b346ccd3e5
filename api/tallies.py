"""A game's sheets, scored once for each version of the game, however many phones ask."""

from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Row
from threading import Condition

from cachetools import LRUCache, cached
from pydantic import TypeAdapter
from pydantic_core import to_json

from scanner.result import ScoredSheet
from scanner.rules import Finding, ranking
from scanner.rules.table import check_table
from scanner.schema import read
from scanner.words import spoken

from .shapes import MOST_GAMES, Entry
from .stored import StoredNight

MOST_TALLIES = 25 * MOST_GAMES
MOST_JSON_LETTERS = 40_000_000  # about five of the longest nights
_SHEET: TypeAdapter[read.Qwixx | read.Qwinto] = TypeAdapter(read.AnySheet)


@dataclass(frozen=True)
class Tally:
    """All that the standings need of a game. The dictionaries are by player."""

    versions: dict[int, int]
    totals: dict[int, int]
    blank: list[int]  # whose sheet has nothing on it
    unsettled: list[int]
    findings: list[Finding]

    @cached_property
    def ranked(self) -> dict[int, int]:
        return {player: total for player, total in self.totals.items() if player not in self.blank}

    @cached_property
    def winners(self) -> list[int]:
        return ranking.winners(self.ranked)

    @cached_property
    def entries_json(self) -> str:
        """The entries without their sheets."""
        entries = [
            {"player": player, "version": self.versions[player], "total": total}
            for player, total in self.totals.items()
        ]
        return to_json(entries).decode()


def _version(night: StoredNight, game: Row, *more: object) -> tuple[object, ...]:
    return night.key, game["number"], game["version"], *more


# The condition has other requests wait for the one that is scoring, in place of scoring too.
@cached(LRUCache(MOST_TALLIES), _version, condition=Condition())
def tally(night: StoredNight, game: Row, players: int) -> Tally:
    """`players` is how many take part."""
    entries = night.entries(game["number"])
    sheets = {row["player"]: _scored(row["sheet"], game) for row in entries if row["sheet"]}
    blank = [player for player, sheet in sheets.items() if sheet.ranked_total is None]
    played = [sheet.marks for sheet in sheets.values() if sheet.marks.played]
    playing = players - len(blank)
    return Tally(
        versions={row["player"]: row["version"] for row in entries},
        totals={row["player"]: row["total"] for row in entries}
        | {player: sheet.total for player, sheet in sheets.items()},
        blank=blank,
        unsettled=[player for player, sheet in sheets.items() if not sheet.settled],
        findings=check_table(played, playing) if playing > 1 else [],
    )


@cached(
    LRUCache(MOST_JSON_LETTERS, getsizeof=len),
    lambda night, game, root: _version(night, game, root, spoken()),
    condition=Condition(),
)
def entries_json(night: StoredNight, game: Row, root: str) -> str:
    """The game's entries with their sheets, in the language being spoken."""
    entries = []
    for row in night.entries(game["number"]):
        sheet = _scored(row["sheet"], game) if row["sheet"] else None
        path = f"{root}/api/nights/{night.key}/games/{game['number']}/entries/{row['player']}"
        entry = Entry(
            player=row["player"],
            version=row["version"],
            total=sheet.total if sheet else row["total"],
            sheet=_SHEET.validate_python(sheet.to_dict()) if sheet else None,
            picture=f"{path}/picture" if row["pictured"] else None,
        )
        entries.append(entry.model_dump_json())
    return f"[{','.join(entries)}]"


def _scored(stored: str, game: Row) -> ScoredSheet:
    """By the game's scoring, which may have been changed since the sheet came in."""
    sheet = _SHEET.validate_json(stored)
    if sheet.game == "qwinto":
        sheet = sheet.model_copy(update={key: game[key] for key in ("scoring", "skip_penalty")})
    return sheet.scored()
