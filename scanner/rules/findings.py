"""What the rules, or the reader, have to say about a sheet."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

Severity = Literal["note", "review", "impossible"]
Status = Literal["ok", "review", "impossible"]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    cells: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {key: [*v] if isinstance(v, tuple) else v for key, v in vars(self).items()}


@dataclass(frozen=True)
class Doubt(Finding):
    """A finding about the photo, not the play. It stands until one of its cells is changed."""

    read: tuple[int | None, ...] = ()  # what each of the cells was taken to hold


UNPLAYED = Finding("unplayed", "note", "Nothing is marked on this sheet.")


def status_of(findings: Iterable[Finding]) -> Status:
    severities = {finding.severity for finding in findings}
    if "impossible" in severities:
        return "impossible"
    return "review" if "review" in severities else "ok"


def listed(words: Iterable[object], joint: str = "and") -> str:
    """Joins words as a sentence would: "red, green and blue"."""
    *most, last = map(str, words)
    return f"{', '.join(most)} {joint} {last}" if most else last
