"""What the routes take and give, beyond the sheets and results in `scanner.schema`."""

import base64
import io
import re
import unicodedata
from typing import Annotated, Any, Literal, Self

from PIL import Image
from pydantic import AfterValidator, BaseModel, Field, model_validator

from scanner import SIGNATURE
from scanner.rules.cells import CellKind, Frame
from scanner.rules.qwinto import MOST_SKIP_PENALTY, Scoring
from scanner.schema import read
from scanner.schema.read import AnySheet, Number, Shape, Text

MOST_PLAYERS = 12
MOST_GAMES = 200
_JPEG_URL = "data:image/jpeg;base64,"
# What turns text round, and blanks that pass for letters. Emoji and Persian need the joiners.
_UNSEEN = re.compile(
    "[\u00ad\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\u2800\u3164\ufeff\uffa0]"
)


def _name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())
    kinds = {unicodedata.category(letter) for letter in name}
    if not any(kind[0] in "LNPS" for kind in kinds) or kinds & {"Cc", "Cs"}:
        raise ValueError("a name needs at least one letter, and no control characters")
    return name


Name = Annotated[str, Field(min_length=1, max_length=40), AfterValidator(_name)]
Version = Annotated[
    int, Field(ge=0, le=2**53, description="The version that you last saw; 0 if there was none.")
]


class Problem(BaseModel):
    detail: str


def problems(*codes: int) -> dict[int | str, dict[str, Any]]:
    meanings = {
        404: "No such night, game or entry.",
        408: "The upload stalled.",
        409: "Someone else changed this first, or it clashes with what is there.",
        413: "Past a limit.",
        503: "The queue is full. Try again after Retry-After seconds.",
        507: "The data folder is full.",
    }
    return {code: {"model": Problem, "description": meanings[code]} for code in codes}


class Cell(Shape):
    label: Text
    box: list[float] = Field(
        min_length=4, max_length=4, description="Centre, width and height, as shares of the image."
    )
    printed: Number | None = None
    kind: CellKind | Literal["sum"] | None = None
    row: Text | None = None
    place: Number | None = None
    column: Number | None = None
    frame: Frame | None = None


class Picture(Shape):
    """A deskewed sheet, and where its cells are."""

    image: str = Field(max_length=400_000, description="A JPEG, as a data URL.")
    cells: dict[Text, Cell] = Field(max_length=100)


class NewPicture(Picture):
    """A picture exactly as POST /api/scans gave it."""

    @property
    def jpeg(self) -> bytes:
        return base64.b64decode(self.image.removeprefix(_JPEG_URL), validate=True)

    @model_validator(mode="after")
    def _is_ours(self) -> Self:
        """Only the header is read. This keeps original photos and their EXIF out of the store."""
        try:
            info = Image.open(io.BytesIO(self.jpeg), formats=["JPEG"]).info
        except (ValueError, OSError, Image.DecompressionBombError):
            info = {}
        if info.get("comment") != SIGNATURE.encode() or "exif" in info:
            raise ValueError("image: send back the picture that the scan gave")
        return self


def data_url(jpeg: bytes) -> str:
    return _JPEG_URL + base64.b64encode(jpeg).decode()


class ScanOptions(BaseModel):
    qwinto_scoring: Scoring = "official"
    skip_penalty: int = Field(default=0, ge=0, le=MOST_SKIP_PENALTY)
    pictures: bool = Field(default=False, description="Also return each deskewed sheet.")


class Scans(Shape):
    results: list[read.Result]
    table: read.Table | None
    pictures: list[Picture] = Field(
        default=[], description="If asked for: one a sheet, in their order."
    )


class Sheets(Shape):
    sheets: list[AnySheet] = Field(max_length=72)


class Rules(Shape):
    game: Literal["qwixx", "qwinto"] = "qwixx"
    scoring: Scoring = "official"
    skip_penalty: int = Field(default=0, ge=0, le=MOST_SKIP_PENALTY)


class NewNight(Rules):
    players: list[Name] = Field(min_length=1, max_length=MOST_PLAYERS)
    token: str | None = Field(
        default=None,
        pattern="^[A-Za-z0-9_-]{22,64}$",
        description="A random secret. Sending it again gives the same night, not a second one.",
    )


class NewPlayer(Shape):
    name: Name


class Renaming(NewPlayer):
    was: Text


class Restoring(Shape):
    out: list[int] = Field(default=[], max_length=MOST_PLAYERS)


class GameChange(Rules):
    version: Version = 0
    restore: Restoring | None = Field(
        default=None, description="Puts a deleted game back in its place."
    )


class Seat(Shape):
    game: int = Field(ge=1, le=2**53)
    player: int = Field(ge=1, le=2**53)
    version: Version = 0


class Move(Shape):
    source: Seat
    target: Seat


class EntryChange(Shape):
    """A sheet or a typed total. A sheet sent without a picture keeps the entry's present one."""

    version: Version = 0
    total: Number | None = None
    sheet: AnySheet | None = None
    picture: NewPicture | None = None

    @model_validator(mode="after")
    def _is_one_or_other(self) -> Self:
        if (self.total is None) == (self.sheet is None) or (self.picture and not self.sheet):
            raise ValueError("total: give either a total, or a sheet with or without its picture")
        return self


class Entry(Shape):
    player: int
    version: int
    total: int
    sheet: AnySheet | None = Field(
        None, description="Absent in the games that `sheets` leaves out."
    )
    picture: str | None = Field(default=None, description="Where to get the sheet's Picture.")


class Game(Rules):
    number: int
    version: int
    entries: list[Entry]
    winners: list[int]
    provisional: bool
    out: list[int] = Field(description="The players who take no part.")
    missing: list[int] = Field(description="The players whose score it waits for.")
    unsettled: list[int] = Field(description="The players whose sheet needs a check.")
    findings: list[read.Finding]


class Player(Shape):
    id: int
    name: str
    total: int
    place: int | None = Field(description="Null until the player has a score.")
    running: list[int] = Field(description="The total after each game that has an entry.")
    games: int
    wins: int
    left: bool


class Night(Shape):
    id: str
    link: str
    started: str
    version: int
    players: list[Player]
    games: list[Game]
    next_game: int
    next_night: str | None = Field(description="The id of the night that follows this one.")
    winners: list[int]
    provisional: bool
