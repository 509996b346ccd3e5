"""What the rules, or the reader, have to say about a sheet."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from .cells import Cell
from .finding_words import worded

Severity = Literal["note", "review", "impossible"]
Status = Literal["ok", "review", "impossible"]


class _Message:
    """Worded each time it is read. The one that was given serves where that cannot be done."""

    def __get__(self, finding: "Finding | None", _: type) -> str:
        if finding is None:
            return ""  # the field's default
        if finding.args is not None:
            # Stored findings may be edited by hand, or come from a newer version.
            with suppress(AttributeError, LookupError, TypeError, ValueError):
                return finding.worded()
        return str(vars(finding)["message"] or finding.code)

    def __set__(self, finding: "Finding", message: str) -> None:
        vars(finding)["message"] = message


@dataclass(frozen=True)
class Finding:
    """A code with its `args`, which give `message` in the language being spoken."""

    code: str
    severity: Severity
    message: _Message = _Message()
    cells: tuple[Cell, ...] = ()
    args: Mapping[str, Any] | None = field(default=None, hash=False, kw_only=True)

    def worded(self) -> str:
        return worded(self.code, **(self.args or {}))

    def to_dict(self) -> dict[str, Any]:
        from scanner.schema import write

        return write.finding(self)


def found(code: str, severity: Severity, *cells: Cell, **args: object) -> Finding:
    return Finding(code, severity, cells=cells, args=args)


UNPLAYED = found("unplayed", "note")


def status_of(findings: Iterable[Finding]) -> Status:
    severities = {finding.severity for finding in findings}
    if "impossible" in severities:
        return "impossible"
    return "review" if "review" in severities else "ok"
