"""Each player's games, wins and points over many games."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, get_args

from scanner.rules import ranking

from .outcome import Outcome

RankBy = Literal["total", "wins", "average"]
RANK_BY: tuple[RankBy, ...] = get_args(RankBy)


@dataclass
class Standing:
    player: Hashable
    place: int | None = None  # None without a score
    wins: int = 0
    totals: list[int] = field(default_factory=list)  # one for each game
    rounds: list[int | None] = field(default_factory=list)  # the points in each round

    @property
    def games(self) -> int:
        return len(self.totals)

    @property
    def total(self) -> int:
        return sum(self.totals)

    @property
    def average(self) -> float | None:
        return self.total / self.games if self.games else None

    @property
    def best(self) -> int | None:
        return max(self.totals, default=None)


class Standings:
    """Ranks the players of these games, and any other `players` after them, with no place.

    A game is in the round after the last that one of its players has played, so tables that play
    at once share a round. `rounds` has each game's, from 1, or None if it has no named score.
    """

    def __init__(
        self,
        outcomes: Iterable[Outcome],
        players: Iterable[Hashable] = (),
        rank_by: RankBy = "total",
    ) -> None:
        self._rows = {player: Standing(player) for player in players}
        self.provisional = False
        self.rounds = [self._add(outcome) for outcome in outcomes]
        self.round_count = max(filter(None, self.rounds), default=0)
        merits = {player: _merit(row, rank_by) for player, row in self._rows.items() if row.games}
        places = ranking.places(merits)
        for player, row in self._rows.items():
            row.place = places.get(player)
            row.rounds += [None] * (self.round_count - len(row.rounds))
        unranked = [row for row in self._rows.values() if not row.games]
        self.rows = [self._rows[player] for player in places] + unranked

    @property
    def winners(self) -> list[Hashable]:
        return [row.player for row in self.rows if row.place == 1]

    def _add(self, outcome: Outcome) -> int | None:
        self.provisional |= bool(outcome.scores) and outcome.provisional
        wins, played = outcome.wins, []
        for index, score in enumerate(outcome.scores):
            if score.total is None:
                continue
            if score.player is None:
                self.provisional = True  # these points are in nobody's sum yet
                continue
            row = self._rows.setdefault(score.player, Standing(score.player))
            row.totals.append(score.total)
            row.wins += index in wins
            played.append((row, score.total))
        if not played:
            return None
        number = 1 + max(len(row.rounds) for row, _ in played)
        for row, total in played:
            row.rounds += [None] * (number - len(row.rounds))
            row.rounds[-1] = (row.rounds[-1] or 0) + total
        return number


def _merit(row: Standing, rank_by: RankBy) -> tuple[int | Fraction, ...]:
    """Returns the figure to rank by, and then the others, which break a tie."""
    figures: dict[RankBy, int | Fraction] = {
        "total": row.total,
        "wins": row.wins,
        "average": Fraction(row.total, row.games),
    }
    return figures.pop(rank_by), *figures.values()
