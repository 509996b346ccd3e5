from dataclasses import replace

import pytest
from helpers import codes

from models.generator.examples import QWINTO_28, QWINTO_43, QWIXX_73
from scanner.output.hints import hinted
from scanner.rules import MalformedSheet, QwintoSheet
from scanner.rules.score_line import check_score_line

HIGH = list(range(10, 19))
MAXIMUM = QwintoSheet(
    {"orange": HIGH, "yellow": HIGH, "purple": [12, 13, 14, 15, None, None, 16, 17, 18]}
)


def with_cells(**cells):
    return QwintoSheet.from_cells({name.replace("_", ":"): n for name, n in cells.items()})


@pytest.mark.parametrize(
    ("sheet", "official", "highest"), [(QWINTO_43, 43, 34), (QWINTO_28, 28, 24), (MAXIMUM, 116, 54)]
)
def test_worked_examples(sheet, official, highest):
    assert (sheet.total, sheet.other_scoring.total, sheet.findings()) == (official, highest, [])


def test_bonuses_are_the_pentagons_of_full_columns():
    assert QWINTO_43.bonuses == [0, 5, 10, 12, 0]
    assert QWINTO_43.other_scoring.bonuses == [0] * 5


def test_skipped_cells_cost_points_only_under_the_simplified_rules():
    assert replace(QWINTO_43, scoring="highest", skip_penalty=2).total == 34 - 2 * (4 + 0 + 2)
    assert replace(QWINTO_43, skip_penalty=2).total == 43


@pytest.mark.parametrize(
    ("sheet", "code", "cells"),
    [
        (with_cells(orange_9=19), "out-of-range", ("orange:9",)),
        (with_cells(purple_1=0), "out-of-range", ("purple:1",)),
        (with_cells(yellow_2=7, yellow_8=7), "row-not-rising", ("yellow:2", "yellow:8")),
        (with_cells(yellow_1=3, purple_2=3), "column-repeat", ("yellow:1", "purple:2")),
        (with_cells(orange_4=8, purple_6=8), "column-repeat", ("orange:4", "purple:6")),
    ],
)
def test_breaches_name_their_cells(sheet, code, cells):
    assert [(f.code, f.severity, f.cells) for f in sheet.findings()] == [
        (code, "impossible", cells)
    ]


def test_the_simplified_rules_allow_a_repeat_in_a_column():
    assert with_cells(yellow_1=3, purple_2=3).other_scoring.findings() == []


def test_the_game_ends_only_once():
    three = QwintoSheet({"orange": HIGH, "yellow": HIGH, "purple": range(1, 10)})
    assert codes(three.findings()) == ["too-many-full-rows"]
    assert codes(replace(MAXIMUM, penalties=4).findings()) == ["ended-twice"]


def test_a_dead_cell_and_a_negative_total_are_legal():
    sheet = replace(with_cells(orange_1=4, orange_3=5), penalties=4)
    assert (sheet.total, sheet.findings()) == (-18, [])


@pytest.mark.parametrize(
    "values", [{"numbers": {"orange": [1]}}, {"scoring": "best"}, {"skip_penalty": -1}]
)
def test_what_is_no_sheet_at_all_is_refused(values):
    with pytest.raises(MalformedSheet):
        QwintoSheet(**values)


@pytest.mark.parametrize(
    "written",
    [{}, {"penalties": 10}, {"penalties": -10}, {"bonus-1": 12, "bonus-2": 0, "bonus-3": 5}],
)
def test_every_usual_way_to_write_the_sums_is_accepted(written):
    assert check_score_line(QWINTO_43, written | {"total": 43}) == []


@pytest.mark.parametrize(
    ("sheet", "written", "figures"),
    [
        (QWIXX_73, {"total": 83}, ("83", "73")),
        (QWIXX_73, {"red": 28, "total": 73}, ("28", "21")),
        (QWINTO_43, {"bonus-1": 5, "bonus-2": 5}, ("5 and 5", "5, 10 and 12")),
    ],
)
def test_a_wrong_sum_is_reported_with_both_figures(sheet, written, figures):
    (finding,) = check_score_line(sheet, written)
    assert (finding.code, finding.severity) == ("miscounted", "review")
    assert all(figure in finding.message for figure in figures)


def test_a_total_that_fits_the_other_scoring_names_the_option():
    (finding,) = check_score_line(QWINTO_43, {"total": 34})
    assert finding.code == "other-scoring" and "--" not in finding.message
    assert "--qwinto-scoring highest" in hinted(finding)
