"""The JSON shapes of sheets and results: for reading them back in, and for OpenAPI."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from scanner import result, rules
from scanner.errors import ErrorCode, MalformedSheet, PageError
from scanner.rules import QwintoSheet, QwixxSheet, doubts, qwinto
from scanner.rules.cells import PENALTY_BOXES, Cell
from scanner.rules.findings import Severity, Status
from scanner.rules.qwinto import Scoring
from scanner.rules.sheet import Sheet
from scanner.rules.variants import VARIANTS


def _whole_characters(text: str) -> str:
    text.encode()  # JSON can spell half a character, which nothing can store or show
    return text


Text = Annotated[str, Field(max_length=1000), AfterValidator(_whole_characters)]
Number = Annotated[int, Field(ge=-999, le=999)]
Written = Annotated[int, Field(ge=0, le=99)]
Reading = Annotated[list[Written | None], Field(max_length=100)]
Message = Annotated[str, Field(max_length=4000), AfterValidator(_whole_characters)]
Fact = bool | Number | Text | None
Facts = Annotated[list[Fact | dict[Text, Fact]], Field(max_length=100)]
Point = Annotated[list[int | float], Field(min_length=2, max_length=2)]
Corners = Annotated[list[Point], Field(min_length=4, max_length=4)]


class Shape(BaseModel):
    # A mistyped name must not pass for a missing value, nor `true` for 1.
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Rival(Shape):
    read: Reading
    chance: float = Field(ge=0, le=1)


class Finding(Shape):
    code: Text
    severity: Severity
    message: Message = ""
    cells: list[Text] = Field([], max_length=100)
    args: dict[Text, Fact | Facts] | None = Field(
        None, max_length=20, description="The facts from which the message is worded."
    )
    read: Reading | None = Field(
        None,
        description="On a doubt about the photo: what each cell was taken to hold (1 is a cross).",
    )
    rivals: list[Rival] = Field([], max_length=20, description="A doubt's other likely readings.")
    answer: bool | Written | Reading | None = Field(
        None,
        description="Settles a doubt: true marks its cells, false empties them, a number fills "
        "its one cell, and a list gives each cell's value.",
    )

    def finding(self) -> rules.Finding:
        try:
            cells = tuple(map(Cell.parse, self.cells))
        except ValueError:
            raise MalformedSheet("cells", "a cell is named by row and place, as red:3") from None
        if self.read is None:
            return rules.Finding(self.code, self.severity, self.message, cells, args=self.args)
        if {len(self.read), *(len(rival.read) for rival in self.rivals)} != {len(cells)}:
            raise MalformedSheet("read", "needs one value for each of the cells")
        rivals = tuple(doubts.Rival(tuple(each.read), each.chance) for each in self.rivals)
        return doubts.Doubt(
            self.code, self.severity, self.message, cells, tuple(self.read), rivals, args=self.args
        )


class Ruling(Shape):
    total: Number
    note: Text = ""


class QwixxRow(Shape):
    crossed: list[Number]
    locked: bool = False
    points: int | None = None


class QwintoRow(Shape):
    numbers: list[Written | None] = Field(min_length=9, max_length=9)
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

    player: Text | None = None
    accepted: bool = Field(False, description="A person has said that it stands as it is.")
    ruling: Ruling | None = Field(None, description="A total set by a person.")
    penalties: int = Field(ge=0, le=4)
    penalty_boxes: list[Annotated[int, Field(ge=1, le=4)]] | None = Field(
        None, max_length=4, description="Which are marked. If `penalties` disagrees, it wins."
    )
    extras: dict[Text, int] = Field({}, max_length=12)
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
        self._answered()
        return self

    def scored(self) -> result.ScoredSheet:
        """Scores the marks. A doubt stands until it is answered, removed or corrected."""
        marks, unanswered = self._answered()
        if self.penalty_boxes is not None and len(set(self.penalty_boxes)) != self.penalties:
            # Whoever corrected the count has looked at all four boxes.
            boxes = set(PENALTY_BOXES)
            unanswered = [d for d in unanswered if not (d.cells and boxes.issuperset(d.cells))]
        written = {box: n for box, n in self.written_sums.items() if box in marks.sums}
        if self.written_total is not None:
            written["total"] = self.written_total
        return result.ScoredSheet(
            marks,
            written,
            [left for each in unanswered if (left := doubts.what_stands(marks, each))],
            self.corners,
            self.confidence,
            player=(self.player or "").strip() or None,
            accepted=self.accepted,
            ruling=result.Ruling(self.ruling.total, self.ruling.note) if self.ruling else None,
        )

    def _answered(self) -> tuple[Sheet, list[doubts.Doubt]]:
        """The marks with every answer filled in, and the doubts that have none."""
        marks, unanswered = self.marks(), []
        for index, each in enumerate(self.findings):
            if each.read is None and each.answer is None:
                continue  # the rules find it again if it still holds
            try:
                if not isinstance(doubt := each.finding(), doubts.Doubt):
                    raise MalformedSheet("answer", "only a finding with `read` takes one")
                if each.answer is None:
                    unanswered.append(doubt)
                else:
                    marks = doubts.answered(marks, doubt, each.answer)
            except MalformedSheet as mistake:
                raise ValueError(f"findings[{index}].{mistake}") from mistake
        return marks, unanswered


class Qwixx(_Sheet):
    game: Literal["qwixx"]
    variant: str = Field("classic", json_schema_extra={"enum": list(VARIANTS)})
    zigzag: int | None = Field(None, description="Which of the six connected-steps pads.")
    rows: QwixxRows
    bonus_rows: dict[Text, list[Number]] = {}

    def marks(self) -> Sheet:
        rows: dict[str, QwixxRow] = dict(self.rows)
        if misplaced := set(self.bonus_rows) & set(rows):
            raise ValueError(f"bonus_rows: {min(misplaced)!r} is not a bonus row")
        crossed = {colour: row.crossed for colour, row in rows.items()} | self.bonus_rows
        locks = [colour for colour, row in rows.items() if row.locked]
        sheet = QwixxSheet(
            crossed,
            locks,
            self.penalties,
            self.variant,
            zigzag=self.zigzag,
            penalty_boxes=self.penalty_boxes or (),
        )
        if sheet.zigzag and self.zigzag is None:  # a guess would give a wrong total
            raise MalformedSheet("zigzag", f"a {self.variant} sheet needs one, from 1 to 6")
        return sheet


class Qwinto(_Sheet):
    game: Literal["qwinto"]
    variant: Literal["classic"] = "classic"
    rows: QwintoRows
    bonuses: list[int] | None = None
    scoring: Scoring = "official"
    skip_penalty: int = Field(0, ge=0, le=qwinto.MOST_SKIP_PENALTY)

    def marks(self) -> Sheet:
        numbers = {colour: row.numbers for colour, row in self.rows}
        boxes = self.penalty_boxes or ()
        return QwintoSheet(
            numbers, self.penalties, self.scoring, self.skip_penalty, penalty_boxes=boxes
        )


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
    blank: bool = Field(False, description="An empty page among others, which is no failure.")
    unread: list[Unread] = []
    table: Table | None = None
    sheets: list[AnySheet]


def stored_result(line: object, qwinto: Mapping[str, Any] | None = None) -> result.Result:
    """Scores a line of a results file afresh, `qwinto` overriding its scoring.

    Raises ValueError, naming the field. Keys of the user's own, on the line or a sheet, are kept.
    """
    known, own = _own_keys_apart(line, Result)
    sheets_own = []
    if isinstance(known, dict) and isinstance(known.get("sheets"), list):
        parts = [_own_keys_apart(sheet, Qwixx, Qwinto) for sheet in known["sheets"]]
        known["sheets"], sheets_own = [part[0] for part in parts], [part[1] for part in parts]
    try:
        stored = Result.model_validate(known)
    except ValidationError as error:
        raise ValueError(first_mistake(error)) from error
    sheets = [
        replace((s.model_copy(update=qwinto) if s.game == "qwinto" else s).scored(), own=keys)
        for s, keys in zip(stored.sheets, sheets_own, strict=True)
    ]
    # Whoever types in the sheet of a page that failed has dealt with its error.
    failed = None if sheets else stored.error
    page = result.Result(
        str(stored.source),
        stored.page,
        stored.pages,
        PageError(failed.code, failed.message) if failed else None,
        sheets,
        [result.Unread(each.corners, each.code, each.message) for each in stored.unread],
        blank=stored.blank and not sheets,
        own=own,
    )
    return replace(page, table=result.Game(page).table())


def _own_keys_apart(data: object, *shapes: type[Shape]) -> tuple[object, dict[str, Any]]:
    """A near miss of a known key stays with those, so that it is named as a mistake."""
    if not isinstance(data, dict):
        return data, {}
    fields = [field for shape in shapes for field in shape.model_fields]
    own = {
        key: value
        for key, value in data.items()
        if key not in fields and not get_close_matches(key.lower(), fields, cutoff=0.8)
    }
    return {key: value for key, value in data.items() if key not in own}, own


def first_mistake(error: ValidationError) -> str:
    """As "sheets[0].penalties: Input should be less than or equal to 4"."""
    mistake = error.errors()[0]
    steps = [step for step in mistake["loc"] if step not in ("qwixx", "qwinto")]
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    if mistake["type"] == "value_error":  # the rules name the rest of the field themselves
        return f"{field}.{mistake['ctx']['error']}".lstrip(".")
    return f"{field.lstrip('.') or 'the line'}: {mistake['msg']}"
