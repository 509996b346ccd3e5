"""What goes to standard error: the progress bar and the closing summary."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from scanner.result import Result

from .text import counted, page_name

MOST_NAMED = 10


class Summary:
    def __init__(self, passed_over: int) -> None:
        self.passed_over = passed_over
        self.pages = self.errors = self.unread = self.to_check = 0
        self.statuses: Counter[str] = Counter()
        self._named: list[str] = []

    def add(self, result: Result) -> None:
        self.pages += result.page is not None
        self.errors += result.error is not None
        self.unread += 0 if result.error else len(result.unread)
        self.statuses.update(sheet.status for sheet in result.sheets)
        self.to_check += result.needs_attention
        if result.needs_attention and len(self._named) < MOST_NAMED:
            findings = [f for each in (*result.sheets, result.table) if each for f in each.findings]
            codes = [finding.code for finding in findings if finding.severity != "note"]
            codes += [each.code for each in ([result.error] if result.error else result.unread)]
            self._named.append(
                f"  {page_name(result) or 'table'}: {', '.join(dict.fromkeys(codes))}"
            )

    @property
    def all_ok(self) -> bool:
        return not self.unread and self.statuses["ok"] == self.statuses.total()

    def __str__(self) -> str:
        counts = {status: self.statuses[status] for status in ("ok", "review", "impossible")}
        counts |= {"not read": self.unread, "failed": self.errors}
        tally = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        text = (
            f"{counted(self.statuses.total(), 'sheet')} on {counted(self.pages, 'page')}: {tally}."
        )
        if self.passed_over:
            text += f" Passed over {self.passed_over:,} (hidden, system or rollscan's own files)."
        if self._named and self.pages > 1:
            more = self.to_check - len(self._named)
            text = "\n".join(
                [text, "To check:", *self._named, *[f"  and {more:,} more"] * (more > 0)]
            )
        return text


@contextmanager
def progress_bar(files: int) -> Iterator[Callable[[Result], AbstractContextManager[None]]]:
    """Gives a context to write each result in, which keeps the bar out of its way."""
    if not sys.stderr.isatty():
        yield lambda _: nullcontext()
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Scoring", total=files)

        @contextmanager
        def advance(result: Result) -> Iterator[None]:
            bar.advance(task, 1 / result.pages if result.page else 0)
            if sys.stdout.isatty():
                bar.stop()
            yield
            bar.start()

        yield advance
