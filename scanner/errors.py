"""Why a page gave no sheet."""

from dataclasses import dataclass
from typing import Literal

ErrorCode = Literal["no-sheet", "unsupported-sheet", "unreadable-file", "too-large"]


@dataclass(frozen=True)
class PageError:
    code: ErrorCode
    message: str


class BadFile(Exception):
    """Raised while decoding. Callers never see it: it becomes a result's `error`."""

    def __init__(self, message: str, code: ErrorCode = "unreadable-file") -> None:
        super().__init__(message)
        self.error = PageError(code, message)


class UsageError(Exception):
    """The command was asked for something that it cannot do. The message says how to fix that."""
