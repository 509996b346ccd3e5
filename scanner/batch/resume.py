"""Continues an earlier run from its JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from scanner.errors import UsageError
from scanner.options import Options
from scanner.output.writing import blaming
from scanner.result import Result
from scanner.rules import QwintoSheet
from scanner.schema.read import stored_result

from .pool import Pool, Task


@dataclass(frozen=True)
class Progress:
    """How far an earlier run got."""

    results: int = 0
    files: int = 0
    next_page: int = 1
    failed: int = 0
    length: int = 0  # in bytes, up to the end of its last page's line

    def tasks(self, files: Sequence[str]) -> Iterator[Task]:
        """What is left to do."""
        rest = enumerate(files[self.files :])
        return (Task(file, file, 1 if i else self.next_page) for i, file in rest)


def trimmed(output: Path, files: Sequence[str], options: Options) -> Progress:
    """Checks that the output is the start of this very run, and cuts off what must be redone."""
    progress, position = Progress(), 0
    with blaming(output), output.open("rb+") as lines:
        for number, line in enumerate(lines, 1):
            position += len(line)
            try:
                result = stored_result(json.loads(line))
                if result.page is not None:  # a closing table is redone: its game may have grown
                    progress = replace(_after(progress, result, files, options), length=position)
            except (ValueError, RecursionError) as problem:
                torn = isinstance(problem, json.JSONDecodeError) and not line.endswith(b"\n")
                if torn and b'{"source"'.startswith(line[:9]):  # by the kill
                    break
                cause = "not valid JSON" if isinstance(problem, json.JSONDecodeError) else problem
                raise UsageError(
                    f"Cannot resume from {output}: line {number}, {cause}. "
                    "Run the same command as before, or choose another --output."
                ) from problem
        lines.truncate(progress.length)
        lines.seek(max(0, progress.length - 1))
        if lines.read(1) not in (b"", b"\n"):  # an editor may leave the last line unended
            lines.write(b"\n")
    return progress


def _after(progress: Progress, result: Result, files: Sequence[str], options: Options) -> Progress:
    expected = files[progress.files] if progress.files < len(files) else None
    if (result.source, result.page) != (expected, progress.next_page):
        raise ValueError(f"{result.source} is not what comes next in these inputs")
    asked = options.qwinto_scoring, options.skip_penalty
    for marks in (sheet.marks for sheet in result.sheets):
        if isinstance(marks, QwintoSheet) and (marks.scoring, marks.skip_penalty) != asked:
            raise ValueError("it was scored with other Qwinto options")
    failed = progress.failed + result.failed
    if progress.next_page < result.pages:
        return Progress(progress.results + 1, progress.files, progress.next_page + 1, failed)
    return Progress(progress.results + 1, progress.files + 1, 1, failed)


def tried_again(results: Iterable[Result], pool: Pool, options: Options) -> Iterator[Result]:
    """The results, with each failed page read afresh. A file that never opened may have more."""
    for (failed, whole), group in groupby(results, lambda each: (each.failed, each.pages == 1)):
        if not failed:
            yield from group
            continue
        earlier = list(group)
        by_page = {(each.source, each.page): each for each in earlier}
        tasks = (Task(each.source, each.source, each.page or 1) for each in earlier)
        for fresh in (pool.scan if whole else pool.pages)(tasks, options):
            old = by_page.get((fresh.source, fresh.page), fresh)
            yield replace(fresh, pages=fresh.pages if whole else old.pages, own=old.own)
