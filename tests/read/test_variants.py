"""Longo, Connected's steps and Bonus B, and what every variant gets from its record."""

from itertools import product

import pypdfium2
import pytest
from helpers import codes, rollscan

from scanner.geometry.layouts import LAYOUTS
from scanner.output.printable import printable_pdf
from scanner.result import Result, ScoredSheet
from scanner.rules import QwixxSheet
from scanner.rules.games import blank
from scanner.rules.score_line import check_score_line
from scanner.rules.variants import COLOURS, VARIANTS, triangle

ALL_PAIRS = {"red": [6, 8], "yellow": [3, 7, 11], "green": [9, 5, 4], "blue": [10, 7, 4]}


@pytest.mark.parametrize("row", ["red", "blue"])
def test_every_way_to_end_a_longo_row(row):
    for before, fifteen, sixteen, lock in product(range(14), (0, 1), (0, 1), (0, 1)):
        marks = [*[1] * before, *[0] * (13 - before), fifteen, sixteen, lock]
        cells = {f"{row}:{place}": mark for place, mark in enumerate(marks, 1)}
        sheet = QwixxSheet.from_cells(cells | {"penalty:1": 1}, "longo")
        closed = fifteen or sixteen
        expected = {
            "closed-twice": fifteen and sixteen,
            "lock-not-crossed": closed and before >= 6 and not lock,
            "lock-only": lock and not closed,
            "lock-too-early": closed and before < 6,
        }
        crosses = before + fifteen + sixteen + (closed and (lock or before >= 6))
        assert codes(sheet.findings()) == [code for code, fires in expected.items() if fires]
        assert sheet.points(row) == triangle(min(crosses, 15))
    assert sheet.describe(f"{row}:16") == f"the {row} lock"


def test_the_six_zigzags():
    zigzags = VARIANTS["connected-steps"].zigzags
    assert ["".join(cell.row[0] for cell in frames) for frames in zigzags.values()] == [
        *("rygbgyrygbg", "ygbgyrygbgy", "gbgyrygbgyr"),
        *("bgyrygbgyry", "gyrygbgyryg", "yrygbgyrygb"),
    ]
    assert all([cell.place for cell in frames] == [*range(1, 12)] for frames in zigzags.values())


@pytest.mark.parametrize(("zigzag", "steps"), [(1, 6), (2, 0), (6, 1)])
def test_steps_score_like_a_fifth_row(zigzag, steps):
    crossed = {"red": [2, 3], "yellow": [3], "green": [10]}
    sheet = QwixxSheet(crossed, variant="connected-steps", zigzag=zigzag)
    assert (sheet.extras, sheet.total) == ({"steps": steps}, 3 + 1 + 1 + steps)


@pytest.mark.parametrize(
    ("crossed", "extras", "total"),
    [
        ({"red": [6, 8], "yellow": [3]}, {}, 4 - 10),
        ({"red": [6], "blue": [4]}, {"octagon": 13}, 2 + 13 - 10),
        ({"yellow": [3], "green": [5]}, {"star": 10}, 2),
        ({"red": [8], "blue": [10]}, {"square": 0}, 2 - 10),
        (ALL_PAIRS, {"square": 3, "octagon": 13, "star": 10}, 21 + 3 + 13),
    ],
)
def test_a_bonus_b_pair_counts_once_both_are_crossed(crossed, extras, total):
    sheet = QwixxSheet(crossed, penalties=2, variant="bonus-b")
    assert (sheet.extras, sheet.total, sheet.findings()) == (extras, total, [])


def test_free_crosses_may_close_a_third_row():
    crossed = {colour: VARIANTS["bonus-b"].rows[colour][-6:] for colour in COLOURS[:3]}
    (finding,) = QwixxSheet(crossed, crossed, variant="bonus-b").findings()
    assert (finding.code, finding.severity) == ("too-many-locks", "review")


def test_a_bonus_may_be_written_in_the_box_that_it_changes():
    sheet = QwixxSheet(ALL_PAIRS, penalties=2, variant="bonus-b")
    assert check_score_line(sheet, {"red": 3, "extras": 26, "penalties": 10, "total": 37}) == []
    assert check_score_line(sheet, {"red": 6, "extras": 13, "penalties": 0, "total": 37}) == []
    assert codes(check_score_line(sheet, {"yellow": 12})) == ["miscounted"]


def test_mixed_colours_give_each_colour_every_number_once():
    variant = VARIANTS["mixed-colours"]
    spaces = variant.spaces[None]
    inked = sorted((ink, spaces[cell].printed) for cell, ink in variant.inks.items())
    assert inked == sorted(product(COLOURS, range(2, 13)))


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda each: f"{each.variant}{each.zigzag or ''}")
def test_a_layout_and_its_print_have_the_cells_of_the_rules(layout):
    spaces = blank(layout.game, layout.variant, layout.zigzag).spaces
    assert [(c.name, c.kind.name.lower(), c.column + 1, c.frame) for c in layout.cells] == [
        (cell, space.kind, space.column, space.frame)
        for cell, space in spaces.items()
        if space.kind != "penalty"
    ]
    numbers = [cell.printed for cell in layout.cells if cell.printed.isdigit()]
    assert " ".join(numbers) in text_of(printable_pdf(layout, per_page=1))


def test_the_scorecard_shows_what_the_extras_add(tmp_path):
    sheet = ScoredSheet(QwixxSheet(ALL_PAIRS, penalties=2, variant="bonus-b"))
    (path := tmp_path / "results.jsonl").write_text(Result("a.jpg", sheets=[sheet]).to_json())
    shown = " ".join(rollscan("score", path).stdout.split())
    assert "Qwixx (Bonus B)" in shown and "octagons the red 6 and the blue 4 13" in shown


def test_the_printable_route_prints_the_variant_asked_for(server):
    def get(game, variant):
        return server.http.get(f"/api/printable/{game}.pdf", params={"variant": variant})

    assert "Lucky numbers: 5 and 11" in text_of(get("qwixx", "longo").content)
    assert get("qwixx", "double").status_code == get("qwinto", "longo").status_code == 422


def text_of(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return " ".join(document[0].get_textpage().get_text_bounded().split())
