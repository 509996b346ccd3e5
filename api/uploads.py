"""Takes uploads in within their limits, and scans them off the event loop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from python_multipart.exceptions import FormParserError
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from scanner import Options, Result
from scanner.batch.pool import Pool, Task

from .shapes import ScanOptions

MOST_MEGABYTES = 30
MOST_FILES = 12
MOST_PAGES = 12
MOST_FIELDS = 8
UPLOAD_SECONDS = 180
QUEUE_PER_WORKER = 12


class _Parser(MultiPartParser):
    """Counts the bytes that really arrive, whatever the headers promise."""

    size = files = 0

    def on_part_begin(self) -> None:
        self.size = 0
        super().on_part_begin()

    def on_headers_finished(self) -> None:
        super().on_headers_finished()
        self.files += self._current_part.file is not None
        if self.files > MOST_FILES:
            raise HTTPException(413, f"Send at most {MOST_FILES} files at a time.")

    def on_part_data(self, data: bytes, start: int, end: int) -> None:
        self.size += end - start
        if self.size > MOST_MEGABYTES * 1e6:
            raise HTTPException(413, f"A file is over {MOST_MEGABYTES} MB. Send a smaller one.")
        super().on_part_data(data, start, end)


class Queue:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self.places = QUEUE_PER_WORKER * pool.jobs
        # One more than there are workers, so that none of them idles between requests.
        self._scanning = anyio.CapacityLimiter(pool.jobs + 1)

    async def scan(self, request: Request) -> list[Result]:
        if self.places <= 0:
            raise HTTPException(503, "The scanner is busy. Try again.", {"Retry-After": "2"})
        self.places -= 1
        try:
            async with _form(request) as form:
                files, options = _understood(form)
                return await anyio.to_thread.run_sync(
                    self._scan, files, options, limiter=self._scanning
                )
        finally:
            self.places += 1

    def _scan(self, files: list[UploadFile], options: Options) -> list[Result]:
        tasks = (Task(each.file.read(), each.filename or "") for each in files)
        return list(self._pool.scan(tasks, options))


@asynccontextmanager
async def _form(request: Request) -> AsyncIterator[FormData]:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise _malformed("send multipart/form-data, with the photos in the field 'files'")
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            form = await _Parser(request.headers, request.stream(), max_fields=MOST_FIELDS).parse()
    except (MultiPartException, FormParserError, ClientDisconnect, UnicodeError) as error:
        raise _malformed("the multipart body is malformed") from error
    except TimeoutError as error:
        raise HTTPException(408, "The upload took too long. Try again.") from error
    try:
        yield form
    finally:
        await form.close()


def _understood(form: FormData) -> tuple[list[UploadFile], Options]:
    files = [each for each in form.getlist("files") if isinstance(each, UploadFile)]
    if not files or len(files) < len(form.getlist("files")):
        raise _malformed("send one or more files in the field 'files'")
    try:
        asked = ScanOptions.model_validate({key: value for key, value in form.items() if value})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error
    return files, Options(
        qwinto_scoring=asked.qwinto_scoring,
        skip_penalty=asked.skip_penalty,
        max_pages=MOST_PAGES,
        pictures="plain" if asked.pictures else None,
    )


def _malformed(message: str) -> RequestValidationError:
    return RequestValidationError([{"loc": ("body", "files"), "msg": message, "type": "malformed"}])
