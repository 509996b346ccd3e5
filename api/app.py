"""The FastAPI application: its routes, its page, and what every reply has in common."""

import mimetypes
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scanner import __version__
from scanner.batch.pool import Pool
from scanner.errors import Conflict, InstallError, MalformedSheet, NotFound, RollscanError
from scanner.output.text import printable
from scanner.words import Language, catalogue

from . import nights, scoring, uploads
from .database import Database

STATIC = Path(__file__).parent / "static"
MOST_JSON_BYTES = 1_000_000
MOST_UPLOAD_BYTES = (uploads.MOST_FILES * uploads.MOST_MEGABYTES + 1) * 1_000_000
STATUSES = {NotFound: 404, Conflict: 409, MalformedSheet: 422, InstallError: 503}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def create_app(
    database: Database, jobs: int | None = None, network_address: str | None = None
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with Pool(jobs) as pool:
            pool.warm_up()
            app.state.queue = uploads.Queue(pool)
            yield

    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(
        title="rollscan",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        exception_handlers={
            RequestValidationError: _malformed,
            RollscanError: _refused,
            sqlite3.OperationalError: _full,
        },
    )
    app.state.database, app.state.network_address = database, network_address
    app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(Guard)
    app.include_router(scoring.router)
    app.include_router(nights.router)
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/", response_class=HTMLResponse)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/api/words/{language}.json")
    def words(language: Language) -> dict[str, str | list[str]]:
        """The page's catalogue: each English text's translation, or its singular and plural."""
        return catalogue(language)

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return app


class Guard:
    """Caps each request's body as it streams in, and adds the security headers to each reply."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = MOST_UPLOAD_BYTES if scope.get("path") == "/api/scans" else MOST_JSON_BYTES
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, f"The request is over {limit // 1_000_000} MB.")
            return message

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._app(scope, counted, guarded)


async def _malformed(_: Request, error: RequestValidationError) -> JSONResponse:
    """As FastAPI's own, less the echo of the input, which may be huge or not encodable."""
    mistakes = [
        {
            "loc": [step if isinstance(step, int) else printable(step) for step in each["loc"]],
            "msg": printable(each["msg"].removeprefix("Value error, ")),
            "type": each["type"],
        }
        for each in error.errors()[:20]
    ]
    return JSONResponse({"detail": mistakes}, 422)


async def _refused(_: Request, error: RollscanError) -> JSONResponse:
    return JSONResponse({"detail": error.message}, STATUSES.get(type(error), 500))


async def _full(_: Request, error: sqlite3.OperationalError) -> JSONResponse:
    if error.sqlite_errorcode != sqlite3.SQLITE_FULL:
        raise error
    return JSONResponse({"detail": "The storage is full. Delete an old night to make room."}, 507)
