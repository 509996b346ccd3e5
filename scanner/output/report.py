"""One self-contained HTML page: the standings, each game's sheets, and what needs attention."""

import base64
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from html import escape
from pathlib import Path
from typing import IO

from scanner import SIGNATURE
from scanner.result import ScoredSheet
from scanner.rules import Finding
from scanner.rules.finding_words import table_caveat
from scanner.rules.names import game_name, name_of
from scanner.words import listed, spoken, t, tn

from .hints import hinted
from .seats import Outcome, Page, Seat, Step, Writer
from .standings import Standings
from .text import outcome, printable
from .writing import blaming

_STYLE = """
body { font: 16px/1.4 system-ui, sans-serif; max-width: 80rem; margin: 1.5rem auto; padding: 0 1rem;
  background: #f6f4ef; color: #1d1d1b; overflow-wrap: anywhere }
h2, h3 { break-after: avoid; margin-bottom: .3em } h4, p { margin: .2em 0 } small { color: #555 }
h4 { display: flex; justify-content: space-between; gap: 1em } h4 span { white-space: nowrap }
table { border-collapse: collapse; background: white } th { white-space: nowrap }
td, th { padding: .25em .8em; border-bottom: 1px solid #ccc; text-align: right }
:is(td, th):is(:nth-child(2), :nth-child(6)) { text-align: left }
td:nth-child(5) { font-weight: bold }
.cards { display: grid; gap: .7rem; grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)) }
article { background: white; border-radius: .5rem; padding: .4em .7em; font-size: .9em }
article:has(.games) { grid-column: 1 / -1 }
article, section, tr { break-inside: avoid }
img { display: block; width: 100%; max-height: 20rem; object-fit: contain }
.ok { color: #00693a } .review { color: #9a4d00 } .impossible, .error { color: #b80028 }
@page { margin: 14mm }
@media print { body { font-size: 9pt; margin: 0; padding: 0; background: none }
  .cards { grid-template-columns: repeat(4, 1fr); gap: 2mm } article { padding: 0 }
  img { max-height: 45mm } }
"""


@contextmanager
def report_writer(path: Path, standings: Standings) -> Iterator[Writer]:
    """An interrupted run still gets a report of its part."""
    with ExitStack() as stack:
        with blaming(path):
            file = path.open("wb")
            stack.callback(file.close)
            report = _Report(*(stack.enter_context(tempfile.TemporaryFile()) for _ in range(4)))

        def add(step: Step) -> None:
            with blaming(Path(tempfile.gettempdir())):
                report.add_page(step) if isinstance(step, Page) else report.add_game(step)

        try:
            yield add
        finally:
            with blaming(path), file:
                report.write(file, standings)


class _Report:
    """Pictures and finished parts wait on disk, not in memory."""

    def __init__(self, *spools: IO[bytes]) -> None:
        self._pictures, self._games, self._single, self._failed = spools
        self._waiting: dict[Seat, tuple[int, int]] = {}  # each picture's start and length
        self._attention: list[str] = []
        self._breaches: dict[str, list[str]] = {}  # the games that each was found in

    def add_page(self, page: Page) -> None:
        result = page.result
        for seat, sheet in zip(page.seats, result.sheets, strict=False):
            jpeg = sheet.picture.jpeg if sheet.picture else None
            jpeg = jpeg or result.overview  # for one that was entered by hand
            self._waiting[seat] = self._pictures.seek(0, 2), self._pictures.write(jpeg or b"")
            if not sheet.settled:
                self._attention.append(f"<h4>{_text(seat.name)}</h4>{_about(seat, sheet)}")
        if problems := [seat.problem for seat in page.told if seat.problem]:
            where = page.seats[-1].where
            lines = "".join(_line("error", each.code, hinted(each)) for each in problems)
            body = f"<h4>{_text(where)}</h4>{_image(result.overview, where)}{lines}"
            self._failed.write(f"<article>{body}</article>\n".encode())

    def add_game(self, game: Outcome) -> None:
        seats, places = game.with_sheets, game.places
        cards = "".join(
            self._card(seat, places.get(seat))
            for seat in [*places, *(s for s in seats if s not in places)]
        )
        if len(game.seats) < 2:
            self._single.write(cards.encode())
            return
        text = f"<h3>{_text(game.title)}</h3>"
        if game.table:
            text += f"<p>{_text(outcome(game.table, lambda index: seats[index].name))}</p>"
        for breach in game.breaches:
            self._breaches.setdefault(breach, []).append(game.title)
        for where in game.unread:
            text += f'<p class="error">{_text(t("Not read: {sheet}.", sheet=where))}</p>'
        self._games.write(f'<section>{text}<div class="cards">{cards}</div></section>\n'.encode())

    def _card(self, seat: Seat, place: int | None = None) -> str:
        assert seat.sheet
        start, length = self._waiting.pop(seat)
        self._pictures.seek(start)
        image = _image(self._pictures.read(length), seat.name)
        title = f"{place}. {seat.name}" if place else seat.name
        points = tn("{count} point", "{count} points", seat.sheet.total)
        heading = f"<h4>{_text(title)} <span>{points}</span></h4>"
        return f"<article>{heading}{image}{_about(seat, seat.sheet, briefly=True)}</article>\n"

    def write(self, file: IO[bytes], standings: Standings) -> None:
        def part(before: str, spool: IO[bytes], after: str) -> None:
            if spool.tell():
                file.write(before.encode())
                spool.seek(0)
                shutil.copyfileobj(spool, file)
                file.write(after.encode())

        self._single.writelines(self._card(seat).encode() for seat in list(self._waiting))
        file.write((_head() + _standings(standings)).encode())
        part(f"<h2>{t('Games')}</h2>", self._games, "")
        part(f'<h2>{t("Single sheets")}</h2><div class="cards">', self._single, "</div>")
        if standings.places and standings.unnamed:
            names = "".join(f"<p>{_text(seat.where)}</p>" for seat, _ in standings.unnamed)
            self._attention.append(f"<h4>{t('Without a name')}</h4>{names}")
        if self._breaches:
            lines = (_line("review", listed(games), text) for text, games in self._breaches.items())
            self._attention.append(
                f"<h4 class=games>{t('Games')}</h4>{''.join(lines)}<p>{table_caveat()}</p>"
            )
        self._failed.writelines(f"<article>{each}</article>\n".encode() for each in self._attention)
        part(f'<h2>{t("Needs attention")}</h2><div class="cards">', self._failed, "</div>\n")


def _head() -> str:
    return f"""<!doctype html><!-- {SIGNATURE} -->
<html lang="{spoken()}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{t("Results")}</title><style>{_STYLE}</style>
<h1>{t("Results")}</h1>
"""


def _standings(standings: Standings) -> str:
    if not standings.places:
        return ""
    headings = t("Place"), t("Player"), t("Games"), t("Wins"), t("Total"), ""
    rows = ["".join(f"<th>{heading}</th>" for heading in headings)]
    for place, player in standings.players():
        cells = place or "", player.name, player.games, player.wins, player.total
        rows.append("".join(f"<td>{_text(c)}</td>" for c in (*cells, standings.attention(player))))
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    lines = "".join(f"<p>{_text(line)}</p>" for line in standings.verdict())
    return f"<h2>{t('Standings')}</h2>{lines}<table>{table}</table>\n"


def _about(seat: Seat, sheet: ScoredSheet, briefly: bool = False) -> str:
    facts = [game_name(sheet.marks.game, sheet.marks.variant), *[seat.where] * bool(seat.player)]
    text = f"<p><small>{_text(' · '.join(facts))}</small></p>"
    if sheet.ruling:
        return text + _line("ok", t("Ruled"), sheet.ruling.note or str(sheet.total))
    if sheet.accepted and sheet.status != "ok":
        text += f'<p class="ok">{t("Accepted as it is.")}</p>'
    elif briefly and not sheet.settled:
        return text + _line(sheet.status, name_of(sheet.status), t("see the end of this report"))
    return text + _findings(each for each in sheet.findings if each.severity != "note")


def _image(jpeg: bytes | None, name: str) -> str:
    data = base64.b64encode(jpeg or b"").decode()
    return data and f'<img alt="{_text(name)}" src="data:image/jpeg;base64,{data}">'


def _findings(findings: Iterable[Finding]) -> str:
    return "".join(_line(each.severity, name_of(each.severity), hinted(each)) for each in findings)


def _line(style: str, label: str, text: str) -> str:
    return f'<p><b class="{style}">{_text(label)}</b>: {_text(text)}</p>'


def _text(text: object) -> str:
    return escape(printable(str(text)))
