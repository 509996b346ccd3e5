"""One run's results, with the settings that make games of them. A season is several."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from scanner.night.standings import RankBy
from scanner.result import Result
from scanner.rules.qwinto import Scoring

GamePer = Literal["photo", "folder", "run"] | int


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options that an evening's first line keeps."""

    game_per: GamePer = "photo"
    name_from_file: bool = False
    qwinto_scoring: Scoring = "official"
    skip_penalty: int = 0
    rank_by: RankBy = "total"
    players: tuple[str, ...] = ()
    evening: str = ""  # its name, in a season
    stopped: bool = False  # the run has not read all of its files

    def keys(self) -> dict[str, Any]:
        """Returns the keys to add to the first line."""
        settings = {key: value for key, value in asdict(self).items() if value}
        players = settings.pop("players", ())
        return {"settings": settings, **({"players": list(players)} if players else {})}

    @property
    def qwinto(self) -> Mapping[str, Any]:
        """The scoring, by a sheet's own names for it."""
        return {"scoring": self.qwinto_scoring, "skip_penalty": self.skip_penalty}


@dataclass(frozen=True)
class Evening:
    settings: Settings
    results: Iterable[Result]  # its pages, and the closing lines that may hold a user's keys
