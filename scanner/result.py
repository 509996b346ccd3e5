"""What a scan returns. Plain data, so that printing or storing it loads no model."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .errors import PageError
from .rules.findings import Doubt, Finding, Status, status_of
from .rules.score_line import check_score_line
from .rules.sheet import Sheet
from .rules.table import check_table

Corners = Sequence[Sequence[float]]


@dataclass(frozen=True)
class Picture:
    """The deskewed sheet, and each cell's centre, width and height as shares of the picture's."""

    jpeg: bytes = field(repr=False)
    boxes: Mapping[str, Sequence[float]] = field(repr=False)


@dataclass(frozen=True)
class ScoredSheet:
    marks: Sheet
    written: Mapping[str, int] = field(default_factory=dict)  # the score line's legible boxes
    doubts: Sequence[Doubt] = ()
    corners: Corners | None = None
    confidence: Mapping[str, float] = field(default_factory=dict, repr=False)
    picture: Picture | None = None

    @property
    def total(self) -> int:
        return self.marks.total

    @property
    def status(self) -> Status:
        return status_of(self.findings)

    @cached_property
    def findings(self) -> list[Finding]:
        from_rules = [self._if_read_right(finding) for finding in self.marks.findings()]
        return [*self.doubts, *from_rules, *check_score_line(self.marks, self.written)]

    def _if_read_right(self, finding: Finding) -> Finding:
        """Nobody is accused on a guess: not from a doubtful row, nor from a poor photo."""
        doubts = [doubt for doubt in self.doubts if doubt.severity == "review"]
        in_doubt = any(not d.cells or _rows(finding.cells) & _rows(d.cells) for d in doubts)
        if finding.severity == "impossible" and (in_doubt or len(doubts) >= 3):
            return replace(finding, severity="review", message=f"If read right: {finding.message}")
        return finding

    def to_dict(self) -> dict[str, Any]:
        return {
            "game": self.marks.game,
            "variant": self.marks.variant,
            "status": self.status,
            **self.marks.to_dict(),
            "written_total": self.written.get("total"),
            "written_sums": {box: n for box, n in self.written.items() if box != "total"},
            "findings": [finding.to_dict() for finding in self.findings],
            "corners": self.corners and [list(corner) for corner in self.corners],
            "confidence": dict(self.confidence),
        }


def _rows(cells: Sequence[str]) -> set[str]:
    return {row for cell in cells for row in cell.split(":")[0].split("-")}


@dataclass(frozen=True)
class Unread:
    """A sheet that was seen but could not be read."""

    corners: Corners
    code: str
    message: str


@dataclass(frozen=True)
class Table:
    """The outcome of one game. Indexes count through all its sheets, played or not."""

    winners: list[int]
    ranking: list[int]
    totals: list[int]
    provisional: bool
    findings: list[Finding]

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "findings": [finding.to_dict() for finding in self.findings]}


@dataclass(frozen=True)
class Result:
    """One image or page. With `page` None, it only carries the table of a folder or a run."""

    source: str
    page: int | None = 1
    pages: int = 1
    error: PageError | None = None
    sheets: Sequence[ScoredSheet] = ()
    unread: Sequence[Unread] = ()
    table: Table | None = None
    overview: bytes | None = field(default=None, repr=False)  # the photo with its sheets numbered

    @property
    def needs_attention(self) -> bool:
        doubtful = any(sheet.status != "ok" for sheet in self.sheets)
        return bool(self.error or self.unread or doubtful or (self.table and self.table.findings))

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "page": self.page,
            "pages": self.pages,
            "error": self.error and dict(vars(self.error)),
            "unread": [dict(vars(unread)) for unread in self.unread],
            "table": self.table and self.table.to_dict(),
            "sheets": [sheet.to_dict() for sheet in self.sheets],
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict())


class Game:
    """Gathers the results of one game, keeping only what its table needs."""

    def __init__(self, *results: Result) -> None:
        self._sheets: list[Sheet] = []
        self._provisional = False
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        self._sheets += [sheet.marks for sheet in result.sheets]
        doubtful = any(sheet.status != "ok" for sheet in result.sheets)
        self._provisional |= bool(result.error or result.unread or doubtful)

    def table(self) -> Table | None:
        played = [i for i, sheet in enumerate(self._sheets) if sheet.played]
        if len(played) < 2:
            return None
        totals = [sheet.total for sheet in self._sheets]
        ranking = sorted(played, key=lambda i: -totals[i])
        winners = [i for i in ranking if totals[i] == totals[ranking[0]]]
        findings = check_table([self._sheets[i] for i in played])
        return Table(winners, ranking, totals, self._provisional, findings)
