"""Takes a multipart form apart as it arrives, and writes its files straight into a folder.

Starlette's own parser has no limit on a file's size, holds the start of each file in memory, and
gives the files no path that a worker could open.
"""

import io
from pathlib import Path
from typing import IO, NamedTuple

from fastapi import HTTPException
from python_multipart import MultipartParser
from python_multipart.multipart import parse_options_header

from scanner.words import t

MOST_MEGABYTES = 30
MOST_FILES = 12
MOST_FIELDS, MOST_FIELD_BYTES = 8, 10_000


class File(NamedTuple):
    field: str
    name: str
    path: Path


class Form:
    """Raises ValueError for a malformed body, and HTTPException for too many or large files."""

    def __init__(self, content_type: str, folder: Path) -> None:
        self.files: list[File] = []
        self.complete = False
        self._folder = folder
        self._fields: list[tuple[str, io.BytesIO]] = []
        self._headers: list[tuple[bytearray, bytearray]] = []  # of the part that is arriving
        self._file: IO[bytes] | None = None  # if that part is a file
        if not (boundary := parse_options_header(content_type)[1].get(b"boundary")):
            raise ValueError("no boundary")
        self._parser = MultipartParser(
            boundary,
            {
                "on_header_begin": lambda: self._headers.append((bytearray(), bytearray())),
                "on_header_field": lambda data, a, b: self._headers[-1][0].extend(data[a:b]),
                "on_header_value": lambda data, a, b: self._headers[-1][1].extend(data[a:b]),
                "on_headers_finished": self._begin_part,
                "on_part_data": lambda data, a, b: self._add_to_part(data[a:b]),
                "on_part_end": self.close,
                "on_end": self._end,
            },
        )

    @property
    def fields(self) -> dict[str, str]:
        return {name: value.getvalue().decode(errors="replace") for name, value in self._fields}

    def write(self, chunk: bytes) -> None:
        self._parser.write(chunk)

    def close(self) -> None:
        """Closes the file that is being written, if there is one."""
        file, self._file = self._file, None
        if file:
            file.close()

    def _begin_part(self) -> None:
        headers = {bytes(name).lower(): bytes(value) for name, value in self._headers}
        self._headers.clear()
        said = parse_options_header(headers.get(b"content-disposition"))[1]
        if b"name" not in said:
            raise ValueError("a part has no name")
        field = said[b"name"].decode(errors="replace")
        if b"filename" not in said:
            if len(self._fields) == MOST_FIELDS:
                raise ValueError("too many fields")
            self._fields.append((field, io.BytesIO()))
            return
        if len(self.files) == MOST_FILES:
            raise HTTPException(413, t("Send at most {most} files at a time.", most=MOST_FILES))
        path = self._folder / str(len(self.files))
        self.files.append(File(field, said[b"filename"].decode(errors="replace"), path))
        self._file = path.open("wb")

    def _add_to_part(self, data: bytes) -> None:
        part = self._file or self._fields[-1][1]
        size = part.tell() + len(data)
        if not self._file and size > MOST_FIELD_BYTES:
            raise ValueError("a field is too long")
        if size > MOST_MEGABYTES * 1e6:
            detail = t(
                "A file is over {megabytes} MB. Send a smaller one.", megabytes=MOST_MEGABYTES
            )
            raise HTTPException(413, detail)
        part.write(data)

    def _end(self) -> None:
        self.complete = True
