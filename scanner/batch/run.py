"""One run of `rollscan score`: from paths to every output that was asked for."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO, Any

from scanner.errors import UsageError
from scanner.options import Options
from scanner.output.annotations import save_annotations
from scanner.output.console import Summary, progress_bar
from scanner.output.formats import Format, results_writer
from scanner.output.report import report_writer
from scanner.output.seats import Page, Step, Writer, line_of
from scanner.output.standings import Standings
from scanner.output.writing import only_writer, opened
from scanner.result import Result

from .files import Listing, holds_results
from .games import GamePer, folder_by_folder, in_games
from .players import named_after_files, read_players, with_players
from .pool import Pool, Task
from .sources import illustrated

FOR_EXCEL = "utf-8-sig"  # it needs the byte order mark


@dataclass(frozen=True)
class Seating:
    """Who sat where: what the options say, or else what stored results remember."""

    game_per: GamePer
    players: Sequence[str]
    name_from_file: bool
    moves: bool = False

    def steps(self, results: Iterable[Result]) -> Iterator[Step]:
        if self.name_from_file:
            results = named_after_files(results, self.players)
        return in_games(with_players(results, self.players), self.game_per, self.moves)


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
    standings: Path | None
    players: Path | None
    name_from_file: bool
    overwrite: bool
    resume: bool
    game_per: GamePer | None
    jobs: int | None

    def __call__(self) -> Summary:
        listing = Listing(self.paths, filter(None, (*self._targets.values(), self.players)))
        with ExitStack() as stack:
            self._claim_targets(stack)
            if not listing.files:
                raise UsageError(f"There are no files to score in {', '.join(self.paths)}.")
            seating, pool = self._seating(), stack.enter_context(Pool(self.jobs))
            files = listing.files
            files = folder_by_folder(files) if seating.game_per == "folder" else files
            if self.annotate:
                self.annotate.mkdir(parents=True, exist_ok=True)
            already_written, results = self._results(pool, files, seating)
            steps = seating.steps(results)
            first = list(islice(steps, 1))  # so that a broken install overwrites nothing
            standings = Standings(seating.players)
            summary = Summary(len(listing.passed_over), standings if self.standings else None)
            write = self._writer(stack)
            others: list[Writer] = [summary.add, self._annotate]
            if self.standings or self.report:
                others.append(standings.add)
            if self.report:
                others.append(stack.enter_context(report_writer(self.report, standings)))
            advance = stack.enter_context(progress_bar(len(files)))
            for step in chain(first, steps):
                for other in others:
                    other(step)
                with advance(step):
                    if already_written:
                        already_written -= isinstance(step, Page)
                    else:
                        write(step)
            if self.standings:
                with opened(self.standings, encoding=FOR_EXCEL) as file:
                    standings.write(file, self.delimiter)
        return summary

    @property
    def _targets(self) -> dict[str, Path]:
        files = {"--output": self.output, "--report": self.report, "--standings": self.standings}
        return {flag: path for flag, path in files.items() if path}

    @property
    def _continued(self) -> Path | None:
        return self.output if self.resume and self.output and self.output.is_file() else None

    def _claim_targets(self, stack: ExitStack) -> None:
        if self.resume and (self.format != "jsonl" or not self.output or self.overwrite):
            raise UsageError(
                "--resume needs --format jsonl and --output FILE, without --overwrite."
            )
        if self.resume and any(map(holds_results, self.paths)):
            raise UsageError("--resume is for images. Score stored results without it.")
        inputs = [*self.paths, *([str(self.players)] if self.players else [])]
        flags: dict[Path, str] = {}
        for flag, target in self._targets.items():
            if (other := flags.setdefault(target.resolve(), flag)) != flag:
                raise UsageError(f"{other} and {flag} name the same file.")
            if not target.parent.is_dir():
                raise UsageError(f"There is no folder {target.parent} to write {target.name} in.")
            stack.enter_context(only_writer(target))
            if not target.is_file():
                continue
            if any(os.path.isfile(path) and target.samefile(path) for path in inputs):
                raise UsageError(f"{target} is also an input. Write to another file.")
            if not (self.overwrite or self.resume):
                raise UsageError(
                    f"{target} exists. Choose another name, replace it with --overwrite, "
                    "or continue a JSON Lines run with --resume."
                )

    def _seating(self) -> Seating:
        players = read_players(self.players) if self.players else []
        seating = Seating(self.game_per or "photo", players, self.name_from_file)
        earlier = [self._continued] if self._continued else [*filter(holds_results, self.paths)]
        if not earlier:
            return seating
        from .stored import survey  # pydantic is slow to import

        found = survey(earlier)
        game_per = self.game_per or found.game_per or "photo"
        if isinstance(game_per, int) and survey(earlier[1:]).moves:
            raise UsageError(
                "Each of these results numbers its games from 1, so a moved sheet's game cannot be "
                "told. Score the files one by one."
            )
        players = players or found.players
        return replace(seating, game_per=game_per, players=players, moves=found.moves)

    def _results(
        self, pool: Pool, files: list[str], seating: Seating
    ) -> tuple[int, Iterator[Result]]:
        """Every result of the run, and how many pages are in the output already."""
        if not (output := self._continued):
            return 0, self._fresh(pool, files)
        from .resume import tried_again, trimmed
        from .stored import rescore, save

        done = trimmed(output, files, self.options)
        if done.failed:
            steps = seating.steps(tried_again(rescore(str(output)), pool, self.options))
            save(output, self._annotated_lines(steps))
            done = trimmed(output, files, self.options)
        earlier: Iterator[Result] = (each for each in rescore(str(output)) if each.page is not None)
        earlier = islice(earlier, done.results)
        if self.report:
            earlier = illustrated(earlier, output, pool, self.options)
        return done.results, chain(earlier, pool.scan(done.tasks(files), self.options))

    def _fresh(self, pool: Pool, files: list[str]) -> Iterator[Result]:
        for are_stored, group in groupby(files, holds_results):
            if not are_stored:
                yield from pool.scan((Task(file, file) for file in group), self.options)
                continue
            from .stored import rescore

            for file in group:
                results = rescore(file, self.qwinto_overrides)
                if self.options.pictures:
                    results = illustrated(results, Path(file), pool, self.options)
                yield from results

    def _annotate(self, step: Step) -> None:
        if self.annotate and isinstance(step, Page):
            save_annotations(step.result, self.annotate)

    def _annotated_lines(self, steps: Iterable[Step]) -> Iterator[str]:
        for step in steps:
            self._annotate(step)
            if line := line_of(step):
                yield line.to_json()

    def _writer(self, stack: ExitStack) -> Writer:
        file: IO[str] = sys.stdout
        if self.output:
            encoding = FOR_EXCEL if self.format == "csv" else "utf-8"
            file = stack.enter_context(opened(self.output, "a" if self.resume else "w", encoding))
        elif isinstance(file, io.TextIOWrapper) and self.format == "csv":
            file.reconfigure(encoding="utf-8", newline="")
        write = stack.enter_context(results_writer(file, self.format, self.delimiter))

        def write_through(step: Step) -> None:
            write(step)
            file.flush()

        return write_through
