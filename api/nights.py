"""The routes of a game night. Its id is its only key, so none of them lists nights."""

import io
from collections.abc import Callable
from typing import Annotated, Literal, TypeVar

import segno
from fastapi import APIRouter, Depends, Header, Path, Query, Request, Response

from . import shapes
from .database import Database
from .shapes import Night, problems
from .standings import night_csv, night_view
from .store import StoredNight, create_night

router = APIRouter(prefix="/api/nights", tags=["nights"], responses=problems(404, 409, 413, 507))
Id = Annotated[int, Path(ge=1, le=2**53)]
Seen = Annotated[int, Query(ge=0, le=2**53, description="The version that you last saw.")]
T = TypeVar("T")
_ENTRY = "/{night}/games/{number}/entries/{player}"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def _address(request: Request) -> str:
    """Where phones can reach this server, even if the laptop's own browser is asking."""
    on_network: str | None = request.app.state.network_address
    if on_network and request.url.hostname in _THIS_MACHINE:
        return on_network
    return str(request.base_url).rstrip("/")


class _Access:
    def __init__(self, night: str, request: Request) -> None:
        self.key, self.address = night, _address(request)
        self.database: Database = request.app.state.database

    def read(self, what: Callable[[StoredNight], T]) -> T:
        with self.database.transaction(writing=False) as db:
            return what(StoredNight(db, self.key))

    def view(self) -> Night:
        return self.read(lambda night: night_view(night, self.address))

    def change(self, how: Callable[[StoredNight], None]) -> Night:
        with self.database.transaction() as db:
            how(StoredNight(db, self.key))
        return self.view()


Access = Annotated[_Access, Depends()]


@router.post("", status_code=201)
def start_night(new: shapes.NewNight, request: Request) -> Night:
    """Starts a night with its first game."""
    with request.app.state.database.transaction() as db:
        return night_view(create_night(db, new), _address(request))


@router.get("/{night}", response_model=Night, responses={304: {"description": "Not changed."}})
def get_night(
    access: Access, response: Response, if_none_match: Annotated[str | None, Header()] = None
) -> Night | Response:
    """Cheap to poll with If-None-Match."""
    tag = f'"{access.read(lambda night: night.row["version"])}"'
    if if_none_match == tag:
        return Response(status_code=304)
    response.headers["ETag"] = tag
    return access.view()


@router.delete("/{night}", status_code=204)
def delete_night(access: Access) -> None:
    with access.database.transaction() as db:
        StoredNight(db, access.key).delete()


@router.post("/{night}/players")
def add_player(access: Access, new: shapes.NewPlayer) -> Night:
    return access.change(lambda night: night.add_player(new.name))


@router.put("/{night}/players/{player}")
def rename_player(access: Access, player: Id, change: shapes.Renaming) -> Night:
    return access.change(lambda night: night.rename_player(player, change))


@router.delete("/{night}/players/{player}")
def remove_player(access: Access, player: Id) -> Night:
    return access.change(lambda night: night.remove_player(player))


@router.put("/{night}/games/{number}")
def put_game(access: Access, number: Id, change: shapes.GameChange) -> Night:
    """Starts game `next_game`, or changes an earlier one's rules."""
    return access.change(lambda night: night.put_game(number, change))


@router.delete("/{night}/games/{number}")
def delete_game(access: Access, number: Id, version: Seen) -> Night:
    return access.change(lambda night: night.delete_game(number, version))


@router.put(_ENTRY)
def put_entry(access: Access, number: Id, player: Id, change: shapes.EntryChange) -> Night:
    """Sets a player's score in a game. Sending it again changes nothing."""
    return access.change(lambda night: night.put_entry(number, player, change))


@router.delete(_ENTRY)
def delete_entry(access: Access, number: Id, player: Id, version: Seen) -> Night:
    return access.change(lambda night: night.delete_entry(number, player, version))


@router.get(f"{_ENTRY}/picture")
def get_picture(access: Access, number: Id, player: Id) -> shapes.Picture:
    return access.read(lambda night: night.picture(number, player))


@router.get(
    "/{night}/scores.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
def export(access: Access, delimiter: Literal[",", ";"] = ",") -> Response:
    night = access.view()
    name = {"Content-Disposition": f'attachment; filename="game-night-{night.started[:10]}.csv"'}
    return Response(night_csv(night, delimiter), headers=name, media_type="text/csv")


@router.get(
    "/{night}/qr.svg", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}}
)
def qr_code(access: Access) -> Response:
    file = io.BytesIO()
    segno.make_qr(access.view().link).save(file, kind="svg", scale=6, light="white")
    return Response(file.getvalue(), media_type="image/svg+xml")
