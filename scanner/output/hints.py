"""What the command adds to a message: the option that would help."""

from scanner.errors import PageError
from scanner.result import ScoredSheet, Unread
from scanner.rules import Finding
from scanner.words import t


def worth_telling(sheet: ScoredSheet) -> list[Finding]:
    """Its findings, less the many slight doubts that cannot change the total."""
    return [each for each in sheet.findings if (each.code, each.severity) != ("unclear", "note")]


def hinted(problem: Finding | PageError | Unread) -> str:
    """The message, and after it any hint."""
    if isinstance(problem, PageError) and problem.limit:
        hint = t("The option {option} raises the limit.", option=_flag(problem.limit))
    elif isinstance(problem, Finding) and problem.code in ("column-repeat", "other-scoring"):
        scoring = (problem.args or {}).get("fits", "highest")
        hint = t("If that is how you play, use {option}.", option=f"--qwinto-scoring {scoring}")
    else:
        return problem.message
    return f"{problem.message} {hint}"


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")
