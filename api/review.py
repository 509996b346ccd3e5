"""`rollscan review`: serves one results file to one person, on loopback, under a secret path."""

import mimetypes
import secrets
import sys
import threading
import webbrowser
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from scanner.batch.pool import Pool
from scanner.batch.review import Entry, Review
from scanner.batch.sources import picture_task
from scanner.errors import RollscanError, UsageError
from scanner.options import Options
from scanner.output.seats import Seat
from scanner.output.text import page_name, printable
from scanner.output.writing import only_writer
from scanner.schema.read import AnySheet, Shape, Text
from scanner.words import Language, catalogue, t

from . import scoring
from .app import STATIC, STATUSES
from .connections import listen
from .guard import Guard
from .shapes import data_url

Json = dict[str, Any]


class Change(Shape):
    version: int
    sheet: AnySheet | None = None
    game: Text | None = None
    left_out: bool | None = None


class Addition(Shape):
    beside: int
    version: int
    sheet: AnySheet


def review(path: Path, port: int, players: Sequence[str]) -> None:
    if not path.is_file():
        raise UsageError(
            f"There is no file {path}. `rollscan score --output FILE.jsonl` makes one."
        )
    with only_writer(path), Pool(1) as pool:
        secret = secrets.token_urlsafe(16)
        app = create_app(Review(path, players), pool, secret)
        listener = listen("127.0.0.1", port)
        link = f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}/"
        print(f"The review is at {link}  (Ctrl-C stops it)", file=sys.stderr, flush=True)
        if sys.stderr.isatty():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        # An access log would hold the secret.
        settings = uvicorn.Config(
            app, log_level="warning", access_log=False, timeout_graceful_shutdown=5
        )
        uvicorn.Server(settings).run([listener])


def create_app(review: Review, pool: Pool, secret: str) -> FastAPI:
    app = FastAPI(openapi_url=None, exception_handlers={RollscanError: _refused, OSError: _unsaved})
    app.add_middleware(Guard)
    app.include_router(_routes(review, pool), prefix=f"/{secret}")
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    app.mount(f"/{secret}/static", StaticFiles(directory=STATIC))
    return app


def _routes(review: Review, pool: Pool) -> APIRouter:
    router, turn = APIRouter(), threading.Lock()
    router.post("/api/score")(scoring.score)
    router.get("/api/pads")(scoring.pads)

    @router.get("/")
    def page() -> FileResponse:
        return FileResponse(STATIC / "review/index.html")

    @router.get("/api/words/{language}.json")
    def words(language: Language) -> dict[str, str | list[str]]:
        return catalogue(language)

    @router.get("/api/review")
    def overview() -> Json:
        with turn:
            review.catch_up()
            return _overview(review)

    @router.get("/api/entries/{number}")
    def entry(number: int) -> Json:
        with turn:
            return _whole(review.entry(number))

    @router.put("/api/entries/{number}")
    def change(number: int, asked: Change) -> Json:
        sheet, game = asked.sheet.scored() if asked.sheet else None, (asked.game or "").strip()
        with turn:
            review.change(number, asked.version, sheet, game, asked.left_out)
            return {"version": review.entry(number).version, "overview": _overview(review)}

    @router.post("/api/entries")
    def add(asked: Addition) -> Json:
        with turn:
            number = review.add(asked.beside, asked.version, asked.sheet.scored())
            return {"number": number, "overview": _overview(review)}

    @router.get("/api/entries/{number}/pictures")
    def pictures(number: int) -> Json:
        """Drawn when they are asked for, and not kept."""
        with turn:
            task = picture_task(review.entry(number).part, review.path)
        if not task:
            return {"picture": None, "margins": None}
        drawn = pool.submit(task._replace(margins=True), Options(pictures="plain")).result()
        picture = drawn.sheets[0].picture if drawn.sheets else None
        return {
            "picture": picture
            and {
                "image": data_url(picture.jpeg),
                "cells": {name: {"box": box} for name, box in picture.boxes.items()},
            },
            "margins": drawn.overview and data_url(drawn.overview),
        }

    return router


def _overview(review: Review) -> Json:
    seats, standings, games = review.seats(), review.standings(), review.games()
    return {
        "file": printable(review.path.name),
        "entries": [_brief(entry, seats.get(i)) for i, entry in enumerate(review.entries)],
        "names": review.names(),
        "games": [{"name": printable(each.game), "breaches": each.breaches} for each in games],
        "verdict": list(standings.verdict()),
    }


def _brief(entry: Entry, seat: Seat | None) -> Json:
    task = None
    if seat and not seat.settled:
        task = "question" if seat.sheet else "unread"
    elif seat and not seat.player and seat.total is not None:
        task = "name"
    elif seat and seat.sheet and seat.total is None and seat.sheet.own.get("original", 1) is None:
        task = "unread"  # begun by hand, and still empty
    return {
        "where": seat.where if seat else page_name(entry.part),
        "game": seat and printable(seat.game),
        "player": entry.sheet and entry.sheet.player,
        "total": entry.sheet and entry.sheet.total,
        "task": task,
        "checked": bool(entry.sheet and "original" in entry.sheet.own),
    }


def _whole(entry: Entry) -> Json:
    sheet, problem = entry.sheet, next(iter(entry.part.unread), entry.part.error)
    return {
        "version": entry.version,
        "sheet": sheet and replace(sheet, own={}).to_dict(),
        "original": sheet and sheet.own.get("original"),
        "problem": problem and printable(problem.message),
    }


async def _refused(_: Request, error: RollscanError) -> JSONResponse:
    return JSONResponse({"detail": printable(error.message)}, STATUSES.get(type(error), 500))


async def _unsaved(_: Request, error: OSError) -> JSONResponse:
    detail = t("{file} cannot be saved: {cause}.", file=str(error.filename), cause=error.strerror)
    return JSONResponse({"detail": printable(detail)}, 507)
