"""What the rules, or the reader, have to say about a sheet."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from .cells import Cell
from .finding_words import worded

Severity = Literal["note", "review", "impossible"]
Status = Literal["ok", "review", "impossible"]


@dataclass(frozen=True)
class Finding:
    """A code with its `args`, which give `message` in the language being spoken."""

    code: str
    severity: Severity
    # The message of a stored finding, for when it cannot be worded afresh.
    words: str = field(default="", compare=False)
    cells: tuple[Cell, ...] = ()
    args: Mapping[str, Any] | None = field(default=None, hash=False, kw_only=True)

    @property
    def message(self) -> str:
        if self.args is not None:
            # Stored findings may be edited by hand, or come from a newer version.
            with suppress(AttributeError, LookupError, TypeError, ValueError):
                return self.worded()
        return self.words or self.code

    def worded(self) -> str:
        return worded(self.code, **(self.args or {}))

    def to_dict(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "message": self.message,
            "cells": [str(cell) for cell in self.cells],
            **({} if self.args is None else {"args": dict(self.args)}),
        }


def found(code: str, severity: Severity, *cells: Cell, **args: object) -> Finding:
    return Finding(code, severity, cells=cells, args=args)


UNPLAYED = found("unplayed", "note")


def status_of(findings: Iterable[Finding]) -> Status:
    severities = {finding.severity for finding in findings}
    if "impossible" in severities:
        return "impossible"
    return "review" if "review" in severities else "ok"
