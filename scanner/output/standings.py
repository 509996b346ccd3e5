"""Each player's sum over all games, and what those sums leave out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO

from scanner.rules import ranking
from scanner.words import listed, t, tn

from .seats import Outcome, Seat, Step, name_key
from .spreadsheet import Row, row_writer
from .text import printable

COLUMNS = ("place", "player", "games", "wins", "total", "attention")


@dataclass(eq=False)
class Player:
    name: str
    games: int = 0
    wins: int = 0
    total: int = 0
    unsettled: list[str] = field(default_factory=list)  # games
    twice_in: list[str] = field(default_factory=list)


class Standings:
    def __init__(self, expected: Sequence[str] = ()) -> None:
        self._expected = set(map(name_key, expected))
        self._players = {name_key(name): Player(name) for name in expected}
        self.unnamed: list[tuple[Seat, bool]] = []  # and whether each won its game
        self.unread: list[str] = []
        self.unsettled: list[str] = []

    def add(self, step: Step) -> None:
        if not isinstance(step, Outcome):
            return
        places, played = step.places, Counter[Player]()
        self.unread += step.unread
        for seat in step.seats:
            if seat.total is None:
                continue
            if not seat.player:
                self.unnamed.append((seat, places.get(seat) == 1))
                continue
            name = " ".join(seat.player.split())
            player = self._players.setdefault(name_key(name), Player(name))
            player.games += 1
            player.wins += places.get(seat) == 1
            player.total += seat.total
            played[player] += 1
        if not step.settled:
            self.unsettled.append(step.title)
        for player, sheets in played.items():
            player.unsettled += [step.title] * (not step.settled)
            player.twice_in += [step.title] * (sheets > 1)

    @property
    def provisional(self) -> bool:
        twice = any(player.twice_in for player in self._players.values())
        return bool(self.unnamed or self.unsettled or twice)

    @property
    def places(self) -> dict[Player, int]:
        """By total, best first. Whoever played no game has none."""
        return ranking.places({p: p.total for p in self._players.values() if p.games})

    def players(self) -> Iterator[tuple[int | None, Player]]:
        yield from ((place, player) for player, place in self.places.items())
        yield from ((None, player) for player in self._players.values() if not player.games)

    def attention(self, player: Player) -> str:
        notes = []
        if not player.games:
            notes.append(t("No sheet has this name."))
        if self._expected and name_key(player.name) not in self._expected:
            notes.append(t("Not on the list of players."))
        if player.twice_in:
            notes.append(t("More than one sheet in {games}.", games=listed(player.twice_in)))
        if player.unsettled:
            notes.append(t("Not settled: {games}.", games=listed(player.unsettled)))
        return " ".join(notes)

    def verdict(self) -> Iterator[str]:
        """Who has won, and what could still change that."""
        if winners := [player for player, place in self.places.items() if place == 1]:
            facts = {"names": listed(printable(p.name) for p in winners), "total": winners[0].total}
            if self.provisional:
                yield t("In the lead so far: {names}, with a total of {total}.", **facts)
            else:
                yield t("First place: {names}, with a total of {total}.", **facts)
        if self.unnamed:
            yield tn(
                "{count} sheet has no player's name, and is in nobody's sum.",
                "{count} sheets have no player's name, and are in nobody's sum.",
                len(self.unnamed),
            )
        if count := len(self.unsettled):
            yield tn("{count} game is not settled.", "{count} games are not settled.", count)
        if twice := [printable(p.name) for p in self._players.values() if p.twice_in]:
            yield t("More than one sheet in a game: {names}.", names=listed(twice))

    def write(self, file: IO[str], delimiter: str) -> None:
        write = row_writer(file, COLUMNS, delimiter)
        for place, player in self.players():
            sums: Row = {"games": player.games, "wins": player.wins, "total": player.total}
            write(
                {"place": place, "player": player.name, **sums, "attention": self.attention(player)}
            )
        for seat, won in self.unnamed:
            note = t("No player's name: {sheet}.", sheet=seat.where)
            write({"games": 1, "wins": int(won), "total": seat.total, "attention": note})
        for where in self.unread:
            write({"attention": t("Not read: {sheet}.", sheet=where)})
        told = {game for player in self._players.values() for game in player.unsettled}
        if rest := [game for game in self.unsettled if game not in told]:
            write({"attention": t("Not settled: {games}.", games=listed(rest))})
