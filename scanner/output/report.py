"""One self-contained HTML page of annotated sheets, those that need attention first."""

import base64
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

from scanner.result import Result
from scanner.rules import Finding

from . import SIGNATURE
from .hints import hinted
from .text import counted, outcome, page_name, printable, sheet_name

_HEAD = f"""<!doctype html><!-- {SIGNATURE} -->
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Score sheets</title>
<style>
body {{ font: 16px/1.45 system-ui, sans-serif; margin: 1.5rem; background: #f6f4ef }}
section {{ display: grid; gap: 1rem; align-items: start;
  grid-template-columns: repeat(auto-fill, minmax(min(100%, 28rem), 1fr)) }}
article {{ background: white; border-radius: .6rem; padding: .2rem 1rem; break-inside: avoid }}
h3 {{ overflow-wrap: anywhere; margin-bottom: 0 }} img {{ width: 100%; border-radius: .3rem }}
.ok {{ color: #00693a }} .review {{ color: #9a4d00 }} .impossible, .error {{ color: #b80028 }}
</style>
<h1>Score sheets</h1>
"""


@contextmanager
def report_writer(path: Path) -> Iterator[Callable[[Result], None]]:
    """Cards wait on disk, not in memory. An interrupted run still gets a report of its part."""
    with (
        path.open("wb") as page,
        tempfile.TemporaryFile() as attention,
        tempfile.TemporaryFile() as fine,
    ):
        names: list[str] = []  # a game's sheets are the last so many

        def add(result: Result) -> None:
            names.extend(sheet_name(result, i) for i in range(len(result.sheets)))
            for needs_attention, card in _cards(result, names):
                (attention if needs_attention else fine).write(card.encode())

        try:
            yield add
        finally:
            page.write(_HEAD.encode())
            for title, cards in (("Need attention", attention), ("Fine", fine)):
                if cards.tell():
                    cards.seek(0)
                    page.write(f"<h2>{title}</h2><section>".encode())
                    shutil.copyfileobj(cards, page)
                    page.write(b"</section>\n")


def _cards(result: Result, names: list[str]) -> Iterator[tuple[bool, str]]:
    problems = [result.error] if result.error else result.unread
    for problem in problems:
        yield True, _card(page_name(result), _line("error", problem.code, hinted(problem)))
    table = result.table
    if table or result.overview:
        text = ""
        if table:
            text = f"<p>{escape(outcome(table, names[-len(table.totals) :].__getitem__))}</p>"
        findings = table.findings if table else []
        card = _card(page_name(result) or "All sheets", text + _findings(findings), result.overview)
        yield bool(findings or result.unread), card
    for index, sheet in enumerate(result.sheets):
        score = f"{sheet.marks.game.title()}, {counted(sheet.total, 'point')}"
        text = _line(sheet.status, sheet.status, score) + _findings(sheet.findings)
        jpeg = sheet.picture.jpeg if sheet.picture else None
        yield sheet.status != "ok", _card(sheet_name(result, index), text, jpeg)


def _card(title: str, body: str, jpeg: bytes | None = None) -> str:
    if jpeg:
        data = base64.b64encode(jpeg).decode()
        body += f'<img alt="{escape(title)}, as read" src="data:image/jpeg;base64,{data}">'
    return f"<article><h3>{escape(title)}</h3>{body}</article>\n"


def _findings(findings: Iterable[Finding]) -> str:
    return "".join(_line(each.severity, each.severity, hinted(each)) for each in findings)


def _line(style: str, label: str, text: str) -> str:
    return f'<p><b class="{style}">{escape(printable(label))}</b>: {escape(printable(text))}</p>'
