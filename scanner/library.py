"""Finishes a tournament from a program: loads results, settles them and ranks the players."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from .batch.editing import Edition
from .batch.evening import Evening, GamePer, Settings
from .batch.results_file import keep_copy, load, save
from .batch.season import leaderboard, season
from .errors import Conflict, UsageError
from .night.standings import RANK_BY, RankBy, Standing
from .output.steps import Page
from .output.writing import only_writer
from .result import Result, ScoredSheet
from .rules import Finding
from .rules.doubts import Answer, Doubt, answered, what_stands

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Question:
    """A finding that keeps a sheet from being settled."""

    sheet: int  # its key in `Tournament.sheets`
    where: str
    finding: Finding


@dataclass(frozen=True)
class PlayerRanking:
    """The standings. Each row's `player` is a name."""

    rows: list[Standing]
    winners: list[str]
    provisional: bool


class Tournament:
    """Results, as `scan` gives them, in their games. Nothing is written before `save`."""

    def __init__(self, results: Iterable[Result] = (), game_per: GamePer = "photo") -> None:
        if game_per not in ("photo", "folder", "run") and not (
            type(game_per) is int and game_per > 0
        ):
            raise UsageError("game_per must be photo, folder, run, or a number of sheets.")
        self._edition = Edition([Evening(Settings(game_per=game_per), results)])
        self._files: set[Path] = set()

    @classmethod
    def load(cls, *paths: PathLike) -> "Tournament":
        """Loads results files. Several make a season. Raises UsageError for a mistake in one."""
        tournament, files = cls(), [Path(path) for path in paths]
        kept, _ = season([(file, evening) for file in files for evening in load(file)])
        tournament._edition = Edition([evening for _, evening in kept])
        tournament._files = {file.resolve() for file in files}
        return tournament

    @property
    def results(self) -> list[Result]:
        """Each page's result, as it now stands."""
        return [step.result for step in self._edition.steps if isinstance(step, Page)]

    @property
    def sheets(self) -> dict[int, ScoredSheet]:
        """The sheets that count, by a number that never changes."""
        items = self._edition.items.items()
        return {n: item.sheet for n, item in items if item.sheet and not item.left_out}

    def questions(self) -> list[Question]:
        """Returns what is open. An answer may settle others or bring up new ones, so ask again."""
        seats = self._edition.seats()
        return [
            Question(number, seats[number].where, finding)
            for number, sheet in self.sheets.items()
            for finding in sheet.findings
            if finding.severity != "note" and not sheet.settled
        ]

    def answer(self, question: Question, answer: Answer) -> None:
        """Settles a doubt about the photo, as `"answer"` does in a results file."""
        sheet, asked = self.sheets[question.sheet], question.finding
        if not isinstance(asked, Doubt):
            raise UsageError("Only a doubt about the photo takes an answer. Use `accept`.")
        others = [d for d in sheet.doubts if (d.code, d.cells) != (asked.code, asked.cells)]
        if len(others) == len(sheet.doubts):
            raise Conflict("This question is settled already. Ask for the questions again.")
        marks = answered(sheet.marks, asked, answer)
        doubts = [left for each in others if (left := what_stands(marks, each))]
        self._correct(question.sheet, replace(sheet, marks=marks, doubts=doubts))

    def accept(self, sheet: int) -> None:
        """Lets a sheet stand as it is, whatever its findings."""
        self._correct(sheet, replace(self.sheets[sheet], accepted=True))

    def name(self, sheet: int, player: str | None) -> None:
        """Says whose a sheet is."""
        item = self._edition.items[sheet].with_sheet(replace(self.sheets[sheet], player=player))
        self._edition = self._edition.with_items({**self._edition.items, sheet: item})

    def _correct(self, number: int, sheet: ScoredSheet) -> None:
        items = self._edition.items
        self._edition = self._edition.with_items({**items, number: items[number].corrected(sheet)})

    def standings(self, rank_by: RankBy | None = None) -> PlayerRanking:
        """Returns the players, best first: by "total", "wins" or "average", or as it was stored."""
        if rank_by not in (None, *RANK_BY):
            raise UsageError("rank_by must be total, wins or average.")
        board = leaderboard(self._edition.evenings, self._edition.games, rank_by)
        rows = [replace(row, player=board.name(row)) for row in board.standings.rows]
        winners = [str(row.player) for row in rows if row.place == 1]
        return PlayerRanking(rows, winners, board.provisional)

    def save(self, path: PathLike) -> None:
        """Writes a results file. If it replaces another that was worked on, a copy is kept."""
        with only_writer(file := Path(path)):
            if file.resolve() not in self._files:
                keep_copy(file)
            save(file, self._edition.lines())
        self._files.add(file.resolve())
