"""The routes of a game night. Its id is its only key, so none of them lists nights."""

import datetime
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

import segno
from fastapi import APIRouter, Depends, Header, Path, Query, Request, Response

from scanner.words import spoken

from . import games, roster, shapes, store
from .database import Database
from .shapes import Night, problems
from .standings import Standings, night_link
from .stored import StoredNight

router = APIRouter(prefix="/api/nights", tags=["nights"], responses=problems(404, 409, 413, 507))
Id = Annotated[int, Path(ge=1, le=2**53)]
Seen = Annotated[int, Query(ge=0, le=2**53, description="The version that you last saw.")]
Sheets = Annotated[
    int | None,
    Query(ge=0, le=2**53, description="Only this game's sheets and findings; 0 is the last."),
]
_ENTRY = "/{night}/games/{number}/entries/{player}"
_OUT = "/{night}/games/{number}/out/{player}"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def _address(request: Request) -> str:
    """Where phones can reach this server, even if the laptop's own browser is asking."""
    on_network: str | None = request.app.state.network_address
    if on_network and request.url.hostname in _THIS_MACHINE:
        return on_network
    return str(request.base_url).rstrip("/")


def _reply(night: StoredNight, request: Request, sheets: int | None, status: int = 200) -> Response:
    text = Standings(night).json(_address(request), request.scope.get("root_path", ""), sheets)
    return Response(text, status, {"ETag": _tag(night)}, "application/json")


def _tag(night: StoredNight) -> str:
    language = "" if spoken() == "en" else f"-{spoken()}"
    return f'"{night.row["version"]}{language}"'


class _Access:
    def __init__(self, night: str, request: Request, sheets: Sheets = None) -> None:
        self.key, self.request, self.sheets = night, request, sheets

    @contextmanager
    def opened(self, writing: bool = False) -> Iterator[StoredNight]:
        database: Database = self.request.app.state.database
        with database.transaction(writing) as db:
            yield StoredNight(db, self.key)

    def change(self, how: Callable[[StoredNight], None]) -> Response:
        with self.opened(writing=True) as night:
            how(night)
        # Only what is committed is tallied: a version that was rolled back will be used again.
        with self.opened() as night:
            return _reply(night, self.request, self.sheets)


Access = Annotated[_Access, Depends()]


@router.post("", status_code=201, response_model=Night)
def start_night(new: shapes.NewNight, request: Request) -> Response:
    """Starts a night with its first game."""
    with request.app.state.database.transaction() as db:
        return _reply(store.create_night(db, new), request, None, 201)


@router.get("/{night}", response_model=Night, responses={304: {"description": "Not changed."}})
def get_night(access: Access, if_none_match: Annotated[str, Header()] = "") -> Response:
    """Cheap to poll with If-None-Match."""
    with access.opened() as night:
        if if_none_match.removeprefix("W/") == _tag(night):  # a proxy that compresses adds W/
            return Response(status_code=304, headers={"ETag": _tag(night)})
        return _reply(night, access.request, access.sheets)


@router.delete("/{night}", status_code=204)
def delete_night(access: Access) -> None:
    with access.opened(writing=True) as night:
        store.delete_night(night)


@router.post("/{night}/next", response_model=Night)
def next_night(access: Access) -> Response:
    """The night that follows this one, with the same players. It is started only once."""
    with access.opened(writing=True) as night:
        return _reply(store.next_night(night), access.request, access.sheets)


@router.post("/{night}/players", response_model=Night)
def add_player(access: Access, new: shapes.NewPlayer) -> Response:
    return access.change(lambda night: roster.add_player(night, new.name))


@router.put("/{night}/players/{player}", response_model=Night)
def rename_player(access: Access, player: Id, change: shapes.Renaming) -> Response:
    return access.change(lambda night: roster.rename_player(night, player, change))


@router.delete("/{night}/players/{player}", response_model=Night)
def remove_player(access: Access, player: Id) -> Response:
    return access.change(lambda night: roster.remove_player(night, player))


@router.put("/{night}/players/{player}/left", response_model=Night)
def leave(access: Access, player: Id) -> Response:
    """The player keeps their points, and no later game waits for them."""
    return access.change(lambda night: roster.set_left(night, player, True))


@router.delete("/{night}/players/{player}/left", response_model=Night)
def come_back(access: Access, player: Id) -> Response:
    return access.change(lambda night: roster.set_left(night, player, False))


@router.put("/{night}/games/{number}", response_model=Night)
def put_game(access: Access, number: Id, change: shapes.GameChange) -> Response:
    """Starts game `next_game`, or changes an earlier one's rules."""
    return access.change(lambda night: games.put_game(night, number, change))


@router.delete("/{night}/games/{number}", response_model=Night)
def delete_game(access: Access, number: Id, version: Seen) -> Response:
    return access.change(lambda night: games.delete_game(night, number, version))


@router.put(_OUT, response_model=Night)
def sit_out(access: Access, number: Id, player: Id) -> Response:
    """The game does not wait for this player's score."""
    return access.change(lambda night: roster.set_out(night, number, player, True))


@router.delete(_OUT, response_model=Night)
def join_in(access: Access, number: Id, player: Id) -> Response:
    return access.change(lambda night: roster.set_out(night, number, player, False))


@router.put(_ENTRY, response_model=Night)
def put_entry(access: Access, number: Id, player: Id, change: shapes.EntryChange) -> Response:
    """Sets a player's score in a game. Sending it again changes nothing."""
    return access.change(lambda night: games.put_entry(night, number, player, change))


@router.delete(_ENTRY, response_model=Night)
def delete_entry(access: Access, number: Id, player: Id, version: Seen) -> Response:
    return access.change(lambda night: games.delete_entry(night, number, player, version))


@router.post("/{night}/moves", response_model=Night)
def move_entry(access: Access, move: shapes.Move) -> Response:
    """Moves a score to another player or game, and swaps it with any that is there."""
    return access.change(lambda night: games.move_entry(night, move))


@router.get(f"{_ENTRY}/picture")
def get_picture(access: Access, number: Id, player: Id) -> shapes.Picture:
    with access.opened() as night:
        return night.picture(number, player)


@router.get(
    "/{night}/scores.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
def export(
    access: Access,
    delimiter: Literal[",", ";"] = ",",
    date: Annotated[datetime.date | None, Query(description="For the file's name.")] = None,
) -> Response:
    with access.opened() as night:
        day = date or datetime.datetime.fromisoformat(night.row["started"]).astimezone().date()
        name = {"Content-Disposition": f'attachment; filename="game-night-{day}.csv"'}
        return Response(Standings(night).csv(delimiter), headers=name, media_type="text/csv")


@router.get(
    "/{night}/qr.svg", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}}
)
def qr_code(access: Access) -> Response:
    with access.opened() as night:
        link = night_link(_address(access.request), night.key)
    file = io.BytesIO()
    segno.make_qr(link).save(file, kind="svg", scale=6, light="white")
    return Response(file.getvalue(), media_type="image/svg+xml")
