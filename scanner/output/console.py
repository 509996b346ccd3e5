"""What goes to standard error: the progress bar and the closing summary."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field

from scanner.rules.finding_words import table_caveat
from scanner.rules.names import name_of
from scanner.words import t, tn

from .seats import Outcome, Page, Step
from .standings import Standings
from .text import printable

MOST_NAMED = 3
_GRAVITY = ("failed", "impossible", "review", "table")


@dataclass
class _Trouble:
    """All that was found with one code."""

    count: int = 0
    first: list[str] = field(default_factory=list)


class Summary:
    def __init__(self, passed_over: int, standings: Standings | None = None) -> None:
        self.passed_over, self._standings = passed_over, standings
        self.pages = self.errors = self.blank = self.unread = self.faults = 0
        self.statuses: Counter[str] = Counter()
        self._troubles: dict[tuple[str, str], _Trouble] = {}

    def add(self, step: Step) -> None:
        if isinstance(step, Outcome):
            for finding in step.table.findings if step.table else ():
                self._note("table", finding.code, step.title)
            return
        result = step.result
        self.pages += 1
        self.errors += result.failed
        self.blank += result.blank
        self.unread += 0 if result.error else len(result.unread)
        self.faults += bool(result.error and result.error.code == "internal-error")
        for seat in step.told:
            if seat.problem:
                self._note("failed", seat.problem.code, seat.where)
            if sheet := seat.sheet:
                self.statuses[
                    "settled" if sheet.settled and sheet.status != "ok" else sheet.status
                ] += 1
                found = {(f.severity, f.code) for f in sheet.findings if f.severity != "note"}
                for severity, code in () if sheet.settled else sorted(found):
                    self._note(severity, code, seat.where)

    def _note(self, gravity: str, code: str, where: str) -> None:
        trouble = self._troubles.setdefault((gravity, code), _Trouble())
        trouble.count += 1
        trouble.first += [where] * (trouble.count <= MOST_NAMED)

    @property
    def all_ok(self) -> bool:
        return not (self.unread or self.statuses["review"] or self.statuses["impossible"])

    def __str__(self) -> str:
        verdict = self._standings.verdict() if self._standings else ()
        return "\n".join(map(printable, [self._tally(), *self._to_check(), *verdict]))

    def _tally(self) -> str:
        counts = {
            name_of(status): self.statuses[status] for status in ("ok", "review", "impossible")
        }
        counts[t("settled by hand")] = self.statuses["settled"]
        counts |= {t("not read"): self.unread, t("failed"): self.errors, t("blank"): self.blank}
        text = t(
            "{sheets} on {pages}: {tally}.",
            sheets=tn("{count} sheet", "{count} sheets", self.statuses.total()),
            pages=tn("{count} page", "{count} pages", self.pages),
            tally=", ".join(f"{count} {what}" for what, count in counts.items() if count),
        )
        if self.passed_over:
            text += " " + t(
                "Passed over {count} (videos, sidecars, hidden, system or rollscan's own files).",
                count=self.passed_over,
            )
        return text

    def _to_check(self) -> Iterator[str]:
        """The gravest first and, among those, the rarest: a line for each code."""
        if self._troubles and self.pages > 1:
            yield t("To check:")
            order = sorted(
                self._troubles.items(), key=lambda i: (_GRAVITY.index(i[0][0]), i[1].count)
            )
            for (_, code), trouble in order:
                places = "; ".join(trouble.first)
                if more := trouble.count - len(trouble.first):
                    places = t("{places} and {count} more", places=places, count=more)
                yield f"  {code}: {places}"
            if any(gravity == "table" for gravity, _ in self._troubles):
                yield f"  {table_caveat()}"


@contextmanager
def progress_bar(files: int) -> Iterator[Callable[[Step], AbstractContextManager[None]]]:
    """Gives a context to write each step in, which keeps the bar out of its way."""
    if not sys.stderr.isatty():
        yield lambda _: nullcontext()
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(t("Scoring"), total=files)

        @contextmanager
        def advance(step: Step) -> Iterator[None]:
            bar.advance(task, 1 / max(1, step.result.pages) if isinstance(step, Page) else 0)
            if sys.stdout.isatty():
                bar.stop()
            yield
            bar.start()

        yield advance
