from itertools import product

import pytest
from helpers import codes
from hypothesis import given
from hypothesis import strategies as st

from models.generator.examples import QWIXX_73, QWIXX_76
from scanner.rules import MalformedSheet, QwixxSheet
from scanner.rules.qwixx import VARIANTS

POINTS = [0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 78]
CLOSED_UP, CLOSED_DOWN = [2, 3, 4, 5, 6, 12], [12, 11, 10, 9, 8, 2]
RULE_BOOK = QwixxSheet(
    {
        "red": [2, 3, 6, 8],
        "yellow": [3, 5, 8],
        "green": [11, 10, 8, 7, 6, 3, 2],
        "blue": [12, 10, 9, 8, 7, 5, 3],
    },
    locks=["green"],
    penalties=2,
)


@pytest.mark.parametrize(("sheet", "total"), [(QWIXX_73, 73), (QWIXX_76, 76), (RULE_BOOK, 70)])
def test_worked_examples(sheet, total):
    assert (sheet.total, sheet.findings()) == (total, [])


@pytest.mark.parametrize(("variant", "row"), [("classic", "red"), ("mixed-numbers", "blue")])
def test_all_4096_patterns_of_a_row(variant, row):
    for *before, last, lock in product((0, 1), repeat=12):
        cells = {f"{row}:{i}": mark for i, mark in enumerate([*before, last, lock], 1)}
        sheet = QwixxSheet.from_cells(cells | {"penalty:1": 1}, variant)
        if not last:
            count, found = sum(before), [("lock-only", "note", (f"{row}:12",))] * lock
        elif sum(before) < 5:
            count, found = (
                sum(before) + 1 + lock,
                [("lock-too-early", "impossible", (f"{row}:11",))],
            )
        else:
            count = sum(before) + 2
            found = [("lock-not-crossed", "review", (f"{row}:12",))] * (not lock)
        assert sheet.points(row) == POINTS[count]
        assert [(f.code, f.severity, f.cells) for f in sheet.findings()] == found


def test_every_finding_is_reported_at_once():
    crossed = {"red": CLOSED_UP, "yellow": [12], "green": CLOSED_DOWN}
    sheet = QwixxSheet(crossed, ["red", "yellow", "blue"], penalties=4)
    expected = ["ended-twice", "lock-not-crossed", "lock-only", "lock-too-early", "too-many-locks"]
    assert codes(sheet.findings()) == expected
    assert all(finding.cells for finding in sheet.findings())


def test_two_locks_or_four_penalties_alone_are_legal():
    two = QwixxSheet({"red": CLOSED_UP, "blue": CLOSED_DOWN}, ["red", "blue"], penalties=3)
    assert two.findings() == QwixxSheet({"red": CLOSED_UP}, ["red"], penalties=4).findings() == []


def test_a_blank_sheet_is_unplayed():
    assert (QwixxSheet().total, codes(QwixxSheet().findings())) == (0, ["unplayed"])


def test_a_bonus_circle_counts_for_both_neighbours():
    sheet = QwixxSheet({"red": [3, 7], "red-yellow": [3, 7]}, variant="big-points")
    assert (sheet.points("red"), sheet.points("yellow"), sheet.findings()) == (10, 3, [])
    assert sheet.to_dict()["bonus_rows"] == {"red-yellow": [3, 7], "green-blue": []}


def test_bonus_circles_do_not_help_to_lock():
    crossed = {"red": [2, 3, 4, 12], "red-yellow": [2, 3, 4]}
    assert codes(QwixxSheet(crossed, ["red"], variant="big-points").findings()) == [
        "lock-too-early"
    ]


def test_a_colour_counts_at_most_fifteen():
    crossed = {"red": range(2, 13), "red-yellow": range(2, 13)}
    assert QwixxSheet(crossed, ["red"], variant="big-points").points("red") == 120


def test_a_bonus_circle_needs_its_number():
    sheet = QwixxSheet({"green": [9], "green-blue": [8]}, variant="big-points")
    assert [(f.code, f.cells) for f in sheet.findings()] == [
        ("bonus-without-number", ("green-blue:5",))
    ]
    assert sheet.total == 3 + 1


@pytest.mark.parametrize(
    "values",
    [
        {"crossed": {"red": [13]}},
        {"crossed": {"red": [2, 2]}},
        {"crossed": {"red-yellow": [2]}},
        {"locks": ["pink"]},
        {"penalties": 5},
        {"variant": "double-a"},
        {"variant": "connected-steps", "zigzag": 7},
        {"penalty_boxes": [5]},
    ],
)
def test_what_is_no_sheet_at_all_is_refused(values):
    with pytest.raises(MalformedSheet):
        QwixxSheet(**values)


@given(st.sampled_from(list(VARIANTS)), st.data())
def test_a_sheet_survives_being_taken_apart_into_cells(variant, data):
    names = list(QwixxSheet(variant=variant).cells())
    marked = data.draw(st.sets(st.sampled_from(names)))
    sheet = QwixxSheet.from_cells(dict.fromkeys(marked, 1), variant)
    assert QwixxSheet.from_cells(sheet.cells(), variant) == sheet
    assert all(cell in names for finding in sheet.findings() for cell in finding.cells)
