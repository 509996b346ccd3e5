"""What can go wrong. The command maps these to exit codes, and the API to statuses."""

from dataclasses import dataclass, field
from typing import Literal

from .words import say

ErrorCode = Literal[
    "no-sheet", "unsupported-sheet", "unreadable-file", "too-large", "internal-error"
]


@dataclass(frozen=True)
class PageError:
    """Why a page gave no sheet."""

    code: ErrorCode
    words: str  # a Phrase, unless it was read back from a results file
    limit: str | None = field(default=None, compare=False)  # the field of Options to raise

    @property
    def message(self) -> str:
        return say(self.words)

    def to_dict(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}


class RollscanError(Exception):
    """The message names the cause, and how to fix it. Give a Phrase if players may see it."""

    @property
    def message(self) -> str:
        return say(self.args[0])


class UsageError(RollscanError):
    """The command, or a function, was asked for something that it cannot do."""


class MalformedSheet(RollscanError, ValueError):
    """The values describe no sheet at all, as opposed to one that breaks the rules."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")
        self.field, self.problem = field, problem


class BadFile(RollscanError):
    """Raised while decoding. Callers never see it: it becomes a result's `error`."""

    def __init__(
        self, message: str, code: ErrorCode = "unreadable-file", limit: str | None = None
    ) -> None:
        super().__init__(message)
        self.error = PageError(code, message, limit)


class Fault(RollscanError):
    """A fault of rollscan's own, or of its install. No file is to blame."""

    @property
    def error(self) -> PageError:
        return PageError("internal-error", self.args[0])


class InstallError(Fault):
    """A model or a library cannot be loaded, so no page can be read."""


class Damaged(Fault):
    """The stored nights cannot be read."""


class Busy(RollscanError):
    """There is no room for this now, but there will be in a moment."""


class Full(RollscanError):
    """There is no room to store this."""


class Forbidden(RollscanError):
    """A night's watch link was used to change it."""


class NotFound(RollscanError):
    """No such night, game, player or entry."""


class Conflict(RollscanError):
    """Someone else changed this first, or it clashes with what is there."""
