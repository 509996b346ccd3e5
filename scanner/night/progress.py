"""How far each game has got: who is in it, and what it still waits for."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from .night import Night
from .outcome import Score
from .records import Entry, Game
from .repeats import Repeats


@dataclass(frozen=True)
class Progress:
    game: Game
    entries: list[Entry]  # by player, and the unnamed ones last
    players: list[int]  # those who have an entry or a seat

    @cached_property
    def scores(self) -> list[Score]:
        return [entry.scored(self.game).score for entry in self.entries]

    @property
    def version(self) -> int:
        return max([self.game.version, *(entry.version for entry in self.entries)])

    @property
    def kind(self) -> str | None:
        """Qwixx or Qwinto, once a played sheet has decided that."""
        return next((score.marks.game for score in self.scores if score.marks), None)

    @property
    def questions(self) -> list[int]:
        """The captures of which it is open whether they are this game's or the next one's."""
        return sorted({entry.capture for entry in self.entries if entry.pending and entry.capture})

    @cached_property
    def missing(self) -> list[int]:
        entered = {entry.player for entry in self.entries}
        return [player for player in self.players if player not in entered]

    @cached_property
    def seated(self) -> list[Score]:
        """The scores that are known to be this game's, read or not."""
        pairs = zip(self.entries, self.scores, strict=True)
        return [score for entry, score in pairs if score.takes_seat and not entry.pending]

    @property
    def read(self) -> list[Score]:
        return [score for score in self.seated if not score.is_unread]

    @property
    def awaited(self) -> int:
        """The number of sheets that are still to come. Unnamed ones stand in for the missing."""
        return self._short_of(self.seated)

    @property
    def room(self) -> int:
        """The same, but a photo that failed stands in for nobody."""
        return self._short_of(self.read)

    def _short_of(self, scores: list[Score]) -> int:
        unnamed = sum(score.player is None for score in scores)
        return max(0, len(self.missing) - unnamed, self.game.size - len(scores))


def progress_of(night: Night) -> dict[int, Progress]:
    """Returns each game's progress, in order. No game waits for a player who has left."""
    entries: dict[int, list[Entry]] = defaultdict(list)
    players: dict[int, set[int]] = defaultdict(set)
    last_game: dict[int, int] = {}
    for entry in sorted(night.entries.values(), key=lambda e: (not e.player, e.player, e.id)):
        entries[entry.game].append(entry)
        if entry.player:
            players[entry.game].add(entry.player)
            last_game[entry.player] = max(entry.game, last_game.get(entry.player, 0))
    for game, player in night.seats:
        if night.players[player].left_before is None or game < last_game.get(player, 0):
            players[game].add(player)
    return {
        n: Progress(night.games[n], entries[n], sorted(players[n])) for n in sorted(night.games)
    }


def progress_in(night: Night, number: int) -> Progress:
    return progress_of(night)[night.game(number).number]


def repeats_in(night: Night) -> dict[int, int]:
    """Returns, for each entry whose sheet may be counted twice, the entry that looks the same."""
    repeats, found = Repeats[int](), dict[int, int]()
    for id, entry in sorted(night.entries.items()):
        if fingerprint := entry.scored(night.games[entry.game]).fingerprint:
            earlier = repeats.add(id, fingerprint, game=entry.game, capture=entry.capture)
            if earlier is not None:
                found[id] = earlier
                found.setdefault(earlier, id)
    return found
