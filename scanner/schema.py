"""The JSON shapes of sheets and results: for reading them back in, and for OpenAPI."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from .errors import ErrorCode
from .result import ScoredSheet
from .rules import QwintoSheet, QwixxSheet, qwinto, qwixx
from .rules.findings import Doubt, Severity, Status
from .rules.qwinto import Scoring
from .rules.sheet import Sheet


def _whole_characters(text: str) -> str:
    text.encode()  # JSON can spell half a character, which nothing can store or show
    return text


Text = Annotated[str, Field(max_length=1000), AfterValidator(_whole_characters)]
Number = Annotated[int, Field(ge=-999, le=999)]
Point = Annotated[list[int | float], Field(min_length=2, max_length=2)]
Corners = Annotated[list[Point], Field(min_length=4, max_length=4)]


class Shape(BaseModel):
    # A mistyped name must not pass for a missing value, nor `true` for 1.
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Finding(Shape):
    code: Text
    severity: Severity
    message: Text
    cells: list[Text] = Field([], max_length=80)
    read: list[Number | None] | None = Field(
        None,
        max_length=80,
        description="On a doubt about the photo: what each cell was taken to hold (1 is a cross).",
    )


class QwixxRow(Shape):
    crossed: list[Number]
    locked: bool = False
    points: int | None = None


class QwintoRow(Shape):
    numbers: list[Annotated[int, Field(ge=0, le=99)] | None] = Field(min_length=9, max_length=9)
    points: int | None = None


class QwixxRows(Shape):
    red: QwixxRow
    yellow: QwixxRow
    green: QwixxRow
    blue: QwixxRow


class QwintoRows(Shape):
    orange: QwintoRow
    yellow: QwintoRow
    purple: QwintoRow


class _Sheet(Shape):
    """Points, total and status are worked out afresh, whatever comes in."""

    penalties: int = Field(ge=0, le=4)
    status: Status | None = None
    total: int | None = None
    written_total: Number | None = None
    written_sums: dict[Text, Number] = Field({}, max_length=12)
    findings: list[Finding] = Field([], max_length=200)
    corners: Corners | None = None
    confidence: dict[Text, float] = Field({}, max_length=100)

    def marks(self) -> Sheet:
        raise NotImplementedError

    @model_validator(mode="after")
    def _is_a_sheet(self) -> Self:
        self.marks()
        return self

    def scored(self) -> ScoredSheet:
        """Scores the marks. A doubt stands until it is removed, or one of its cells is changed."""
        marks = self.marks()
        cells = marks.cells()
        doubts = [
            Doubt(each.code, each.severity, each.message, tuple(each.cells), tuple(each.read))
            for each in self.findings
            if each.read == [cells.get(cell) for cell in each.cells] and each.read is not None
        ]
        written = {box: n for box, n in self.written_sums.items() if box in marks.sums}
        if self.written_total is not None:
            written["total"] = self.written_total
        return ScoredSheet(marks, written, doubts, self.corners, self.confidence)


class Qwixx(_Sheet):
    game: Literal["qwixx"]
    variant: str = Field("classic", json_schema_extra={"enum": list(qwixx.VARIANTS)})
    rows: QwixxRows
    bonus_rows: dict[Text, list[Number]] = {}

    def marks(self) -> Sheet:
        rows: dict[str, QwixxRow] = dict(self.rows)
        if misplaced := set(self.bonus_rows) & set(rows):
            raise ValueError(f"bonus_rows: {min(misplaced)!r} is not a bonus row")
        crossed = {colour: row.crossed for colour, row in rows.items()} | self.bonus_rows
        locks = [colour for colour, row in rows.items() if row.locked]
        return QwixxSheet(crossed, locks, self.penalties, self.variant)


class Qwinto(_Sheet):
    game: Literal["qwinto"]
    variant: Literal["classic"] = "classic"
    rows: QwintoRows
    bonuses: list[int] | None = None
    scoring: Scoring = "official"
    skip_penalty: int = Field(0, ge=0, le=qwinto.MOST_SKIP_PENALTY)

    def marks(self) -> Sheet:
        numbers = {colour: row.numbers for colour, row in self.rows}
        return QwintoSheet(numbers, self.penalties, self.scoring, self.skip_penalty)


AnySheet = Annotated[Qwixx | Qwinto, Field(discriminator="game")]


class Error(Shape):
    code: ErrorCode
    message: str


class Unread(Shape):
    corners: Corners
    code: str
    message: str


class Table(Shape):
    winners: list[int]
    ranking: list[int] = []
    totals: list[int] = []
    provisional: bool
    findings: list[Finding]


class Result(Shape):
    source: Any = Field(json_schema_extra={"type": "string"})  # a file name need not be Unicode
    page: int | None = 1
    pages: int = 1
    error: Error | None = None
    unread: list[Unread] = []
    table: Table | None = None
    sheets: list[AnySheet]


def first_mistake(error: ValidationError) -> str:
    """As "sheets[0].penalties: Input should be less than or equal to 4"."""
    mistake = error.errors()[0]
    steps = [step for step in mistake["loc"] if step not in ("qwixx", "qwinto")]
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    if mistake["type"] == "value_error":  # the rules name the rest of the field themselves
        return f"{field}.{mistake['ctx']['error']}".lstrip(".")
    return f"{field.lstrip('.') or 'the line'}: {mistake['msg']}"
