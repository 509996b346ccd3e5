"""One run of `rollscan score`: from paths to every output that was asked for."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any, Literal

from scanner.errors import UsageError
from scanner.options import Options
from scanner.output.annotations import save_annotations
from scanner.output.console import Summary, progress_bar
from scanner.output.report import report_writer
from scanner.output.spreadsheet import sheet_writer
from scanner.result import Result

from .files import Listing, holds_results
from .games import GamePer, folder_by_folder, with_tables
from .pool import Pool, Task

Format = Literal["table", "jsonl", "csv"]


def usual_grouping(paths: Sequence[str]) -> GamePer:
    """Each photo is a game, unless these are stored results that were grouped otherwise."""
    if not holds_results(paths[0]):
        return "photo"
    from .stored import grouping

    return grouping(paths[0])


@dataclass(frozen=True, kw_only=True)
class Run:
    paths: Sequence[str]
    options: Options
    qwinto_overrides: Mapping[str, Any]  # for stored sheets, which otherwise keep their scoring
    format: Format
    delimiter: str
    output: Path | None
    annotate: Path | None
    report: Path | None
    overwrite: bool
    resume: bool
    game_per: GamePer
    jobs: int | None

    def __call__(self) -> Summary:
        self._check()
        listing = Listing(self.paths, filter(None, (self.output, self.annotate, self.report)))
        if not listing.files:
            raise UsageError(f"There are no files to score in {', '.join(self.paths)}.")
        files = folder_by_folder(listing.files) if self.game_per == "folder" else listing.files
        summary = Summary(listing.passed_over)
        with ExitStack() as stack:
            pool = stack.enter_context(Pool(self.jobs))
            already_written, results = self._results(pool, files)
            if self.annotate:
                self.annotate.mkdir(parents=True, exist_ok=True)
            write = self._writer(stack)
            add_to_report = stack.enter_context(report_writer(self.report)) if self.report else None
            advance = stack.enter_context(progress_bar(len(files)))
            for result in with_tables(results, self.game_per):
                if self.annotate:
                    save_annotations(result, self.annotate)
                with advance(result):
                    if already_written:
                        already_written -= result.page is not None
                    else:
                        write(result)
                if add_to_report:
                    add_to_report(result)
                summary.add(result)
        return summary

    def _check(self) -> None:
        if self.resume and (self.format != "jsonl" or not self.output or self.overwrite):
            raise UsageError(
                "--resume needs --format jsonl and --output FILE, without --overwrite."
            )
        if self.resume and any(map(holds_results, self.paths)):
            raise UsageError("--resume is for images. Score stored results without it.")
        if self.output and self.report and self.output.resolve() == self.report.resolve():
            raise UsageError("--output and --report name the same file.")
        for target in filter(None, (self.output, self.report)):
            if not target.parent.is_dir():
                raise UsageError(f"There is no folder {target.parent} to write {target.name} in.")
            if not target.is_file():
                continue
            if any(Path(path).is_file() and target.samefile(path) for path in self.paths):
                raise UsageError(f"{target} is also an input. Write to another file.")
            if not (self.overwrite or self.resume):
                raise UsageError(
                    f"{target} exists. Choose another name, replace it with --overwrite, "
                    "or continue a JSON Lines run with --resume."
                )

    def _results(self, pool: Pool, files: list[str]) -> tuple[int, Iterator[Result]]:
        """Every result of the run, and how many of them are in the output already."""
        if not (self.resume and self.output and self.output.exists()):
            return 0, self._fresh(pool, files)
        from . import stored  # pydantic is slow to import

        done, output = stored.resume(self.output, files, self.options), str(self.output)
        if self.report:  # it needs every picture, and those are not stored
            return done.results, self._fresh(pool, files)

        def resumed() -> Iterator[Result]:
            earlier = (result for result in stored.rescore(output) if result.page is not None)
            yield from islice(earlier, done.results)
            rest = enumerate(files[done.files :])
            tasks = (Task(file, file, 1 if i else done.next_page) for i, file in rest)
            yield from pool.scan(tasks, self.options)

        return done.results, resumed()

    def _fresh(self, pool: Pool, files: list[str]) -> Iterator[Result]:
        for are_stored, group in groupby(files, holds_results):
            if are_stored:
                from .stored import rescore

                for file in group:
                    yield from rescore(file, self.qwinto_overrides)
            else:
                yield from pool.scan((Task(file, file) for file in group), self.options)

    def _writer(self, stack: ExitStack) -> Callable[[Result], None]:
        file: IO[str] = sys.stdout
        if self.output:
            encoding = "utf-8-sig" if self.format == "csv" else "utf-8"  # Excel needs the mark
            mode = "a" if self.resume else "w"
            file = stack.enter_context(self.output.open(mode, encoding=encoding, newline=""))
        elif isinstance(file, io.TextIOWrapper) and self.format == "csv":
            file.reconfigure(encoding="utf-8", newline="")
        write: Callable[[Result], object]
        if self.format == "csv":
            per_photo = self.game_per == "photo"
            write = stack.enter_context(sheet_writer(file, self.delimiter, per_photo))
        elif self.format == "table":
            from scanner.output.scorecard import Scorecards  # Rich is slow to import

            write = Scorecards(file, per_photo=self.game_per == "photo").show
        else:
            write = lambda result: file.write(result.to_json() + "\n")  # noqa: E731

        def write_through(result: Result) -> None:
            write(result)
            file.flush()

        return write_through
