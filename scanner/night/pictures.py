"""The picture of a deskewed sheet, as a night keeps it."""

import base64
import json
from hashlib import sha256
from typing import Any, NamedTuple, Self

_JPEG_URL = "data:image/jpeg;base64,"


class StoredPicture(NamedTuple):
    jpeg: bytes
    cells: str  # as JSON

    @classmethod
    def from_dict(cls, picture: dict[str, Any]) -> Self:
        return cls(jpeg_in(picture["image"]), json.dumps(picture["cells"], separators=(",", ":")))

    @property
    def id(self) -> str:
        return sha256(self.jpeg + self.cells.encode()).hexdigest()[:32]

    def to_dict(self) -> dict[str, Any]:
        return {"image": data_url(self.jpeg), "cells": json.loads(self.cells)}


def data_url(jpeg: bytes) -> str:
    return _JPEG_URL + base64.b64encode(jpeg).decode()


def jpeg_in(url: str) -> bytes:
    return base64.b64decode(url.removeprefix(_JPEG_URL), validate=True)
