"""Takes uploads in within their limits, keeps them on disk, and has them scanned."""

import asyncio
import errno
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from python_multipart.exceptions import FormParserError
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from scanner import Options, Result
from scanner.batch.pool import Task
from scanner.errors import Full
from scanner.options import SERVED_MEGAPIXELS
from scanner.words import Phrase, t

from .clients import Shares, asking
from .shapes import ScanOptions
from .turns import Readers

MOST_MEGABYTES = 30
MOST_FILES = 12
MOST_PAGES = 12
MOST_FIELDS, MOST_FIELD_BYTES = 8, 10_000
PAGE_SECONDS = 30
UPLOADS_EACH, UPLOADS_TOGETHER = 32, 256
# On the disk at once. The start of each upload is not counted, so that one photo always gets in.
BYTES_EACH, BYTES_TOGETHER, UNCOUNTED_BYTES = 400_000_000, 2_000_000_000, 8_000_000

T = TypeVar("T")


class Queue:
    """An upload that is still arriving holds no worker, and no place in the line for one."""

    def __init__(self, readers: Readers, max_megapixels: float = SERVED_MEGAPIXELS) -> None:
        self._readers = readers
        self._uploads = Shares(UPLOADS_EACH, UPLOADS_TOGETHER)
        self._bytes = Shares(BYTES_EACH, BYTES_TOGETHER)
        self._limits = Options(
            max_pages=MOST_PAGES,
            max_megapixels=max_megapixels,
            max_decoding_megabytes=5 * max(max_megapixels, SERVED_MEGAPIXELS),
            timeout=PAGE_SECONDS,
        )

    async def scan(self, request: Request) -> list[Result]:
        client, size, counted = asking.get(), 0, 0

        def count(more: int) -> None:
            nonlocal size, counted
            if (size := size + more) > UNCOUNTED_BYTES:
                self._bytes.take(client, more)
                counted += more

        with self._uploads.holding(client), ExitStack() as stack:
            stack.callback(lambda: self._bytes.give_back(client, counted))
            tasks, asked = _understood(await _form(request, stack, count))
            options = replace(
                self._limits,
                qwinto_scoring=asked.qwinto_scoring,
                skip_penalty=asked.skip_penalty,
                pictures="plain" if asked.pictures else None,
            )
            return await while_wanted(request, self._read(client, tasks, options))

    async def _read(self, client: str, tasks: list[Task], options: Options) -> list[Result]:
        return [page for task in tasks for page in await self._readers.read(client, task, options)]


class _Parser(MultiPartParser):
    """Writes each file straight into a folder, where a worker can open it."""

    def __init__(self, request: Request, folder: Path, count: Callable[[int], None]) -> None:
        super().__init__(
            request.headers,
            request.stream(),
            max_fields=MOST_FIELDS,
            max_part_size=MOST_FIELD_BYTES,
        )
        self._folder, self._count, self._size, self._files = folder, count, 0, 0
        self.opened = ExitStack()

    def on_headers_finished(self) -> None:
        super().on_headers_finished()
        self._size = 0
        if upload := self._current_part.file:
            self._files += 1
            if self._files > MOST_FILES:
                raise HTTPException(413, t("Send at most {most} files at a time.", most=MOST_FILES))
            upload.file.close()
            upload.file = self.opened.enter_context((self._folder / str(self._files)).open("wb"))

    def on_part_data(self, data: bytes, start: int, end: int) -> None:
        self._size += end - start
        if self._size > MOST_MEGABYTES * 1e6:
            detail = t(
                "A file is over {megabytes} MB. Send a smaller one.", megabytes=MOST_MEGABYTES
            )
            raise HTTPException(413, detail)
        self._count(end - start)
        super().on_part_data(data, start, end)


async def _form(request: Request, stack: ExitStack, count: Callable[[int], None]) -> FormData:
    """Its files are deleted with the stack."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise _malformed("send multipart/form-data, with the photos in the field 'files'")
    try:
        folder = TemporaryDirectory(prefix="rollscan-", ignore_cleanup_errors=True)
        parser = _Parser(request, Path(stack.enter_context(folder)), count)
        with parser.opened:
            return await parser.parse()
    except (MultiPartException, FormParserError, ClientDisconnect, UnicodeError) as error:
        raise _malformed("the multipart body is malformed") from error
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise Full(Phrase("The server's disk is full. Tell whoever runs it.")) from error


def _understood(form: FormData) -> tuple[list[Task], ScanOptions]:
    files = [each for each in form.getlist("files") if isinstance(each, UploadFile)]
    if not files or len(files) < len(form.getlist("files")):
        raise _malformed("send one or more files in the field 'files'")
    try:
        asked = ScanOptions.model_validate({key: value for key, value in form.items() if value})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error
    return [Task(each.file.name, each.filename or "") for each in files], asked


async def while_wanted(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """Once the body is in, the only message left to receive is that the client has gone."""
    working, gone = asyncio.create_task(work), asyncio.ensure_future(request.receive())
    gone.add_done_callback(lambda _: working.cancel())
    try:
        return await working
    except asyncio.CancelledError:
        if gone.done():
            raise HTTPException(408, "The client has gone.") from None
        raise
    finally:
        gone.cancel()


def _malformed(message: str) -> RequestValidationError:
    return RequestValidationError([{"loc": ("body", "files"), "msg": message, "type": "malformed"}])
