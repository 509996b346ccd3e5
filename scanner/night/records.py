"""What a night consists of. Records never change: a change puts new ones in their place."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple

from scanner.result import Corners, ScoredSheet
from scanner.rules.qwinto import Scoring
from scanner.schema.plain import scored
from scanner.words import speaking

from .outcome import Score
from .repeats import Fingerprint
from .standings import RankBy

Json = dict[str, Any]
# Who a game waits for: the whole night, the players that it was started with, those of the game
# before it, or nobody in particular.
Seating = Literal["everyone", "given", "presumed", "open"]


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    left_before: int | None = None  # for one who has left, the game that was then to come next


@dataclass(frozen=True)
class Game:
    number: int
    version: int
    kind: str = "qwixx"
    scoring: Scoring = "official"
    skip_penalty: int = 0
    _: KW_ONLY
    seating: Seating = "everyone"
    size: int = 0  # the number of sheets that it waits for, whoever they belong to
    follows: int | None = None  # the game that was played before it at the same table

    @property
    def id(self) -> int:
        return self.number


@dataclass(frozen=True)
class Gap:
    """The number of a deleted game, which no other game may get."""

    id: int


@dataclass(frozen=True)
class Seat:
    """A game waits for a player."""

    game: int
    player: int

    @property
    def id(self) -> tuple[int, int]:
        return self.game, self.player


@dataclass(frozen=True)
class Ranking:
    by: RankBy

    @property
    def id(self) -> int:
        return 0


class Scored(NamedTuple):
    score: Score
    fingerprint: Fingerprint | None = None


@dataclass(frozen=True)
class Entry:
    """What one player has in one game: a sheet, a typed total, or a problem with a photo."""

    id: int
    version: int
    game: int
    player: int | None = None
    _: KW_ONLY
    # Sheets are kept as JSON text, which is small, and is scored only when it is needed.
    readings: Sequence[str] = field(default_factory=list)  # each is fused with those before it
    corrected: str | None = None  # the sheet as a person has left it
    total: int | None = None
    problem: Json | None = None
    picture: str | None = None
    capture: int | None = None  # the photo or video that it came with
    corners: Corners | None = None  # where it lies in that
    pending: bool = False  # it may belong to the next game

    @property
    def sheet(self) -> str | None:
        return self.corrected or (self.readings[-1] if self.readings else None)

    def scored(self, game: Game) -> Scored:
        rules = game.scoring, game.skip_penalty
        if rules not in self._scored:
            self._scored[rules] = self._score(*rules)
        return self._scored[rules]

    @cached_property
    def _scored(self) -> dict[tuple[Scoring, int], Scored]:
        return {}

    def _score(self, scoring: Scoring, skip_penalty: int) -> Scored:
        if self.total is not None:
            return Scored(Score.typed(self.total, self.player))
        if sheet := sheet_from(self.sheet, scoring, skip_penalty):
            return Scored(Score.of(sheet, self.player), Fingerprint.of(sheet))
        return Scored(Score.unread(self.player))


Record = Player | Game | Gap | Seat | Ranking | Entry
Key = tuple[str, Hashable]
KINDS: dict[str, type[Record]] = {
    kind.__name__.lower(): kind for kind in (Player, Game, Gap, Seat, Ranking, Entry)
}


def key_of(record: Record) -> Key:
    return type(record).__name__.lower(), record.id


def record_to_dict(record: Record) -> Json:
    values = {each.name: getattr(record, each.name) for each in fields(record)}
    return {"record": key_of(record)[0], **values}


def record_from(values: Json) -> Record:
    return KINDS[values["record"]](**{k: v for k, v in values.items() if k != "record"})


def sheet_text(sheet: ScoredSheet) -> str:
    with speaking("en"):  # the same text, whichever phone sends it
        return json.dumps(sheet.to_dict(), separators=(",", ":"))


def sheet_from(text: str | None, scoring: Scoring, skip_penalty: int) -> ScoredSheet | None:
    """Scores a stored sheet by its game's rules. Returns None for a missing or damaged one."""
    if text is None:
        return None
    try:
        sheet = scored(json.loads(text) | {"scoring": scoring, "skip_penalty": skip_penalty})
        sheet.findings  # noqa: B018  (some damage shows only here)
    except (AttributeError, LookupError, TypeError, ValueError):
        return None
    return sheet
