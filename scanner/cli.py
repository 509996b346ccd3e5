"""The `rollscan` command. Each subcommand imports what it needs, so that --help is instant."""

import io
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from . import __version__, commands
from .errors import RollscanError, UsageError
from .options import DEFAULTS, Options
from .output.text import printable
from .rules.qwinto import MOST_SKIP_PENALTY, Scoring

app = typer.Typer(
    help="Scores photographed Qwixx and Qwinto sheets, offline.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
Jobs = Annotated[int | None, Option(min=1, help="Worker processes.", show_default="all cores")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an existing file.")]


def _limit(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(min=0, help=help, rich_help_panel="Limits")
    return option


def _show_version(asked: bool) -> None:
    if asked:
        print(f"rollscan {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


@app.command()
def score(
    paths: Annotated[list[str], Argument(help="Photos, scans, PDFs, folders, or edited results.")],
    format: Annotated[
        Literal["table", "jsonl", "csv"] | None,
        Option(help="How to write the results.", show_default="table, or by --output's ending"),
    ] = None,
    output: Annotated[Path | None, Option(help="Write the results here.", dir_okay=False)] = None,
    annotate: Annotated[
        Path | None,
        Option(help="Save each sheet with its reading in this folder.", file_okay=False),
    ] = None,
    report: Annotated[Path | None, Option(help="Write one HTML page.", dir_okay=False)] = None,
    delimiter: Annotated[str, Option(help="For CSV: ';' where Excel expects that.")] = ",",
    overwrite: Overwrite = False,
    resume: Annotated[bool, Option("--resume", help="Continue a JSON Lines --output.")] = False,
    game_per: Annotated[
        Literal["photo", "folder", "run"] | None,
        Option(help="Which sheets belong to one game.", show_default="photo"),
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Exit 1 unless every sheet is ok.")] = False,
    qwinto_scoring: Annotated[
        Scoring | None, Option(help="'highest' is the simplified rules.", show_default="official")
    ] = None,
    skip_penalty: Annotated[
        int | None,
        Option(min=0, max=MOST_SKIP_PENALTY, help="With 'highest': points off for a skipped cell."),
    ] = None,
    jobs: Jobs = None,
    max_megabytes: Annotated[float, _limit("For an image file.")] = DEFAULTS.max_megabytes,
    max_megapixels: Annotated[float, _limit("For an image.")] = DEFAULTS.max_megapixels,
    max_pages: Annotated[int, _limit("For a PDF or TIFF.")] = DEFAULTS.max_pages,
    timeout: Annotated[float, _limit("Seconds for one page.")] = DEFAULTS.timeout,
) -> None:
    """Score sheets in photos, scans or folders."""
    from .batch.run import Format, Run, usual_grouping

    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    if delimiter not in (",", ";", "\t", "|"):
        raise UsageError("--delimiter must be ',', ';', '|' or 'tab'.")
    by_ending: dict[str, Format] = {".jsonl": "jsonl", ".csv": "csv"}
    overrides = {"scoring": qwinto_scoring, "skip_penalty": skip_penalty}
    summary = Run(
        paths=paths,
        options=Options(
            qwinto_scoring=qwinto_scoring or "official",
            skip_penalty=skip_penalty or 0,
            max_megabytes=max_megabytes,
            max_megapixels=max_megapixels,
            max_pages=max_pages,
            timeout=min(timeout, 1e6),
            pictures="annotated" if annotate or report else None,
        ),
        qwinto_overrides={name: value for name, value in overrides.items() if value is not None},
        format=format or by_ending.get(output.suffix.lower() if output else "", "table"),
        delimiter=delimiter,
        output=output,
        annotate=annotate,
        report=report,
        overwrite=overwrite,
        resume=resume,
        game_per=game_per or usual_grouping(paths),
        jobs=jobs,
    )()
    if summary.pages > 1 or summary.passed_over or output:
        print(summary, file=sys.stderr)
    raise typer.Exit(1 if summary.errors or (strict and not summary.all_ok) else 0)


app.command()(commands.serve)
app.command("print")(commands.print_sheets)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name the console cannot spell
    try:
        app()
    except RollscanError as error:
        print(printable(f"rollscan: {error}"), file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        cause = f"cannot write {error.filename or 'the results'}: {error.strerror}."
        print(printable(f"rollscan: {cause}"), file=sys.stderr)
        sys.exit(2)
