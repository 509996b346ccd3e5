"""A night as players see it. All of it is derived from the records."""

from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from scanner.rules.qwinto import Scoring
from scanner.words import Language, reworded, spoken, t

from .night import Night
from .outcome import Outcome
from .progress import Progress, progress_of, repeats_in
from .records import Entry, Json, sheet_from
from .standings import Standings


class View:
    """The totals, places and open questions of one version of a night."""

    def __init__(self, night: Night) -> None:
        self.night, self.games, self._repeats = night, progress_of(night), repeats_in(night)
        self.outcomes = {number: self._outcome(each) for number, each in self.games.items()}
        self.standings = Standings(self.outcomes.values(), sorted(night.players), night.rank_by)
        self._players = self._player_dicts()
        self._games = [
            self._game_dict(progress, round)
            for progress, round in zip(self.games.values(), self.standings.rounds, strict=True)
        ]

    def to_dict(self, sheets: int | None = None, pictures_at: str = "") -> Json:
        """With `sheets`, only that game has its sheets and findings; 0 is the last game."""
        chosen = max(self.games, default=0) if sheets == 0 else sheets
        return {
            "version": self.night.version,
            "next_game": self.night.next_game,
            "rank_by": self.night.rank_by,
            "rounds": self.standings.round_count,
            "winners": self.standings.winners,
            "provisional": self.standings.provisional,
            "players": self._players,
            "games": [
                self._whole(game, pictures_at) if chosen in (None, game["number"]) else game
                for game in self._games
            ],
        }

    def totals(self) -> dict[int, dict[object, int]]:
        """Returns each player's points in each game that has an entry."""
        return {
            number: {s.player: s.total for s in outcome.scores if s.total is not None}
            for number, outcome in self.outcomes.items()
            if outcome.scores
        }

    def _outcome(self, progress: Progress) -> Outcome:
        scores = [
            replace(score, repeated=True) if entry.id in self._repeats else score
            for entry, score in zip(progress.entries, progress.scores, strict=True)
        ]
        return Outcome(scores, awaited=progress.awaited, undecided=bool(progress.questions))

    def _player_dicts(self) -> list[Json]:
        rows, games = {row.player: row for row in self.standings.rows}, self.totals().values()
        return [
            {
                "id": id,
                "name": player.name,
                "left": player.left_before is not None,
                "running": [*accumulate(totals.get(id, 0) for totals in games)],
                **{
                    figure: getattr(rows[id], figure)
                    for figure in ("total", "place", "games", "wins", "average", "best", "rounds")
                },
            }
            for id, player in sorted(self.night.players.items())
        ]

    def _game_dict(self, progress: Progress, round: int | None) -> Json:
        game, entries = progress.game, progress.entries
        outcome = self.outcomes[game.number]
        leaders = [entries[index] for index in outcome.winners]
        open_ = [score for score in outcome.scores if score.repeated or not score.settled]
        return {
            "number": game.number,
            "version": progress.version,
            "game": game.kind,
            "scoring": game.scoring,
            "skip_penalty": game.skip_penalty,
            "follows": game.follows,
            "round": round,
            "players": progress.players,
            "out": sorted(self.night.players.keys() - set(progress.players)),
            "missing": progress.missing,
            "awaited": outcome.awaited,
            "unsettled": [score.player for score in open_ if score.player],
            "questions": progress.questions,
            "provisional": outcome.provisional,
            "winners": [entry.player for entry in leaders if entry.player],
            "winning_entries": [entry.id for entry in leaders if len(outcome.places) > 1],
            "findings": [],
            "entries": [self._entry_dict(each, outcome, i) for i, each in enumerate(entries)],
        }

    def _entry_dict(self, entry: Entry, outcome: Outcome, index: int) -> Json:
        score = outcome.scores[index]
        seldom = {
            "pending": entry.pending,
            "repeats": self._repeats.get(entry.id),
            "capture": entry.capture,
        }
        return {
            "id": entry.id,
            "player": entry.player,
            "version": entry.version,
            "total": None if score.is_unread else score.total or 0,
            "place": None if outcome.undecided else outcome.places.get(index),
            "settled": score.settled,
            **{key: value for key, value in seldom.items() if value},
        }

    def _whole(self, game: Json, pictures_at: str) -> Json:
        progress = self.games[game["number"]]
        rules = progress.game.scoring, progress.game.skip_penalty, spoken()
        entries = []
        for entry, brief in zip(progress.entries, game["entries"], strict=True):
            reading = entry.readings[-1] if entry.corrected and entry.readings else None
            whole = {
                "sheet": _sheet_dict(entry.sheet, *rules),
                "picture": entry.picture and f"{pictures_at}/{entry.picture}",
                "reading": _sheet_dict(reading, *rules),
                "corners": entry.corners,
                "problem": _problem(entry) if brief["total"] is None else None,
            }
            entries.append(brief | whole)
        findings = [each.to_dict() for each in self.outcomes[game["number"]].findings]
        return game | {"entries": entries, "findings": findings}


def _problem(entry: Entry) -> Json:
    if entry.problem:
        return {"code": entry.problem["code"], "message": reworded(entry.problem["message"])}
    message = t("The stored sheet is damaged. Photograph it again, or type its total.")
    return {"code": "damaged", "message": message}


@lru_cache(maxsize=2500)  # a long night's
def _sheet_dict(text: str | None, scoring: Scoring, skip_penalty: int, _: Language) -> Json | None:
    sheet = sheet_from(text, scoring, skip_penalty)
    return sheet.to_dict() if sheet else None
