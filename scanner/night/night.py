"""One night's records, and what must always hold between them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from scanner.errors import Conflict, NotFound
from scanner.words import Phrase

from .journal import STOOD_ON
from .names import name_key
from .pictures import StoredPicture
from .records import Entry, Game, Gap, Key, Player, Ranking, Record, Seat, key_of
from .standings import RankBy

MOST_PLAYERS = 64
MOST_GAMES = 200
MOST_ENTRIES = 72  # in one game


class Night:
    """A change works on a `draft`, and so can fail halfway without harm."""

    def __init__(self, records: Iterable[Record] = (), version: int = 0, last_id: int = 0) -> None:
        # One counter serves the night and all in it, so a version is never used twice.
        self.version, self.last_id = version, last_id
        self.players: dict[int, Player] = {}
        self.games: dict[int, Game] = {}
        self.gaps: dict[int, Gap] = {}
        self.seats: dict[tuple[int, int], Seat] = {}
        self.entries: dict[int, Entry] = {}
        self.new_pictures: dict[str, StoredPicture] = {}
        self._ranking: dict[int, Ranking] = {}
        self._by_kind: dict[type, dict[Any, Any]] = {
            Player: self.players,
            Game: self.games,
            Gap: self.gaps,
            Seat: self.seats,
            Entry: self.entries,
            Ranking: self._ranking,
        }
        self.put(*records)

    def draft(self) -> "Night":
        draft = Night((), self.version + 1, self.last_id)
        for kind, records in self._by_kind.items():
            draft._by_kind[kind].update(records)
        return draft

    def records(self) -> dict[Key, Record]:
        return {key_of(each): each for kind in self._by_kind.values() for each in kind.values()}

    def put(self, *records: Record) -> None:
        for record in records:
            self._by_kind[type(record)][record.id] = record

    def drop(self, *records: Record) -> None:
        for record in records:
            self._by_kind[type(record)].pop(record.id, None)

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def add_entry(self, game: int, player: int | None = None, **content: Any) -> Entry:
        self.put(entry := Entry(self.new_id(), self.version, game, player, **content))
        return entry

    def revise(self, entry: Entry, **changes: Any) -> None:
        """Gives the entry a new version, unless the changes are in place already."""
        if (revised := replace(entry, **changes)) != entry:
            self.put(replace(revised, version=self.version))

    def add_picture(self, picture: dict[str, Any] | None) -> str | None:
        if not picture:
            return None
        kept = StoredPicture.from_dict(picture)
        self.new_pictures[kept.id] = kept
        return kept.id

    @property
    def rank_by(self) -> RankBy:
        return self._ranking[0].by if self._ranking else "total"

    @property
    def next_game(self) -> int:
        return max([0, *self.games, *self.gaps]) + 1

    @property
    def present(self) -> list[int]:
        """The players who have not left."""
        return sorted(id for id, player in self.players.items() if player.left_before is None)

    def player(self, id: int) -> Player:
        if id not in self.players:
            raise NotFound(Phrase("There is no such player. Someone may have removed them."))
        return self.players[id]

    def game(self, number: int) -> Game:
        if number not in self.games:
            raise NotFound(Phrase("There is no such game. Someone may have deleted it."))
        return self.games[number]

    def entry(self, id: int) -> Entry:
        if id not in self.entries:
            raise NotFound(Phrase("There is no such score. Someone may have deleted it."))
        return self.entries[id]

    def entry_of(self, number: int, player: int) -> Entry | None:
        return next((each for each in self.entries_in(number) if each.player == player), None)

    def entries_in(self, number: int) -> list[Entry]:
        return sorted((e for e in self.entries.values() if e.game == number), key=lambda e: e.id)

    def kind_of(self, entry: Entry) -> str | None:
        """Returns "qwixx" or "qwinto", if the entry has a sheet."""
        marks = entry.scored(self.games[entry.game]).score.marks
        return marks.game if marks else None

    def check(self, changed: Iterable[Record]) -> None:
        """Raises Conflict unless these records, just put in or taken out, leave the night whole."""
        self._check_references()
        for record in changed:
            if isinstance(record, Player) and record.id in self.players:
                self._check_player(self.players[record.id])
            number = record.game if isinstance(record, Entry) else record.id
            if isinstance(record, Entry | Game) and number in self.games:
                self._check_game(self.games[number])

    def _check_references(self) -> None:
        places = [*self.seats, *((each.game, each.player) for each in self.entries.values())]
        games, players = {game for game, _ in places}, {player for _, player in places}
        if games - self.games.keys() or players - {None, *self.players}:
            raise Conflict(STOOD_ON)

    def _check_player(self, player: Player) -> None:
        if len(self.players) > MOST_PLAYERS:
            raise Conflict(Phrase("A night has at most {most} players.", most=MOST_PLAYERS))
        if [name_key(each.name) for each in self.players.values()].count(name_key(player.name)) > 1:
            raise Conflict(Phrase("There is already a player called {name}.", name=player.name))

    def _check_game(self, game: Game) -> None:
        entries = self.entries_in(game.number)
        if len(self.games) > MOST_GAMES:
            raise Conflict(Phrase("A night has at most {most} games.", most=MOST_GAMES))
        if len(entries) > MOST_ENTRIES:
            raise Conflict(Phrase("A game has at most {most} sheets.", most=MOST_ENTRIES))
        for player, count in Counter(each.player for each in entries).items():
            if player is not None and count > 1:
                raise has_a_score(self.players[player])
        for kind in {self.kind_of(each) for each in entries} - {None, game.kind}:
            raise Conflict(
                Phrase(
                    "This is a {sheet} sheet, but the game is {game}. "
                    "Change the game, or start the next one.",
                    sheet=str(kind).title(),
                    game=game.kind.title(),
                )
            )


def has_a_score(player: Player) -> Conflict:
    return Conflict(Phrase("{name} has a score in this game. Delete that first.", name=player.name))


def check_seen(present: object, seen: object) -> None:
    """Raises Conflict, so that no phone overwrites what it has not seen."""
    if present != seen:
        raise Conflict(Phrase("Someone else changed this just now. Look at it, then try again."))
