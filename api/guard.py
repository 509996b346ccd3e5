"""What every request goes through: its client, language and limits, and the reply's headers."""

import asyncio
from collections.abc import Collection
from urllib.parse import unquote, urlsplit

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scanner.errors import Busy
from scanner.words import language_asked, speaking, t

from . import uploads
from .clients import Shares, asking, client_at

MOST_JSON_BYTES = 1_000_000
MOST_CAPTURE_BYTES = 8_000_000  # the pictures of a game's most sheets
MOST_UPLOAD_BYTES = (uploads.MOST_FILES * uploads.MOST_MEGABYTES + 1) * 1_000_000
SILENT_SECONDS, BODY_SECONDS = 15, 180  # that a body may pause for, and take in all
REQUESTS_EACH, REQUESTS_TOGETHER = 96, 768
TRY_AGAIN = {"Retry-After": "2"}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(
        self, app: ASGIApp, public_url: str | None = None, allowed_origins: Collection[str] = ()
    ) -> None:
        self._app, self._public_url, self._allowed_origins = app, public_url, allowed_origins
        self._requests = Shares(REQUESTS_EACH, REQUESTS_TOGETHER)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                reply = MutableHeaders(scope=message)
                reply.update(HEADERS)
                reply.add_vary_header("Accept-Language")
                if reply.get("content-type") == "application/pdf":
                    del reply["Content-Security-Policy"]  # it would shrink WebKit's viewer
            await send(message)

        headers, client = Headers(scope=scope), client_at((scope.get("client") or [""])[0])
        limit = _most_bytes(scope["path"])
        if self._public_url:
            scope = _as_if_at(self._public_url, scope)
        asking.set(client)
        with speaking(language_asked(headers.get("accept-language", ""))):
            allowed = headers.get("origin") in self._allowed_origins
            if not allowed and _is_cross_site_write(scope, headers):
                detail = t("Another website may not change anything here.")
                return await JSONResponse({"detail": detail}, 403)(scope, receive, guarded)
            try:
                with self._requests.holding(client):
                    await self._app(scope, _limited(receive, limit), guarded)
            except Busy as busy:
                reply = JSONResponse({"detail": busy.message}, 503, TRY_AGAIN)
                await reply(scope, receive, guarded)


def _most_bytes(path: str) -> int:
    """A retake is the review's upload, under its secret path."""
    if path == "/api/scans" or (path.endswith("/retake") and not path.startswith("/api/")):
        return MOST_UPLOAD_BYTES
    return MOST_CAPTURE_BYTES if path.endswith("/captures") else MOST_JSON_BYTES


def _is_cross_site_write(scope: Scope, sent: Headers) -> bool:
    """Browsers send Sec-Fetch-Site over HTTPS, and Origin always. Programs send neither."""
    if scope["method"] in ("GET", "HEAD", "OPTIONS"):
        return False
    if site := sent.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    ours = sent.get("host"), Headers(scope=scope).get("host")
    return "origin" in sent and sent["origin"].partition("://")[2] not in ours


def _as_if_at(public_url: str, scope: Scope) -> Scope:
    """Undoes what the proxy did, so that links and redirects begin with the public URL."""
    url = urlsplit(public_url)
    others = [(name, value) for name, value in scope["headers"] if name != b"host"]
    return {
        **scope,
        "scheme": url.scheme,
        "headers": [(b"host", url.netloc.encode()), *others],
        "root_path": unquote(url.path),
        "path": unquote(url.path) + scope["path"],
        "raw_path": url.path.encode() + scope["raw_path"],
    }


def _limited(receive: Receive, most_bytes: int) -> Receive:
    """Counts the bytes that really arrive, whatever the headers promise, and the time they take."""
    clock = asyncio.get_running_loop().time
    received, arriving, deadline = 0, True, clock() + BODY_SECONDS

    async def limited() -> Message:
        nonlocal received, arriving
        if not arriving:
            return await receive()
        try:
            async with asyncio.timeout_at(min(deadline, clock() + SILENT_SECONDS)):
                message = await receive()
        except TimeoutError:
            detail = t("The upload took too long. Try again.")
            raise HTTPException(408, detail, {"Connection": "close"}) from None
        arriving = message.get("more_body", False)
        received += len(message.get("body", b""))
        if received > most_bytes:
            detail = t("The request is over {megabytes} MB.", megabytes=most_bytes // 1_000_000)
            raise HTTPException(413, detail)
        return message

    return limited
