"""Which doubts are questions, and what they mean for a breach."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from scanner.rules import QwintoSheet, QwixxSheet
from scanner.rules.doubts import RISK, Rival, answered, doubt, judge, what_stands

SHEET = QwintoSheet.from_cells({f"orange:{place}": 2 * place for place in (1, 2, 3, 4, 6, 7, 8, 9)})


def unclear(sheet, cell, rival, chance, severity="note"):
    return doubt(sheet, "unclear", cell, severity=severity, rivals=[Rival((rival,), chance)])


def severities(sheet, *doubts):
    return [(finding.code, finding.severity) for finding in judge(sheet, doubts)]


def test_a_note_becomes_a_question_when_a_correction_makes_it_matter():
    last = unclear(SHEET, "orange:9", 17, 0.3)
    assert severities(SHEET, last) == [("unclear", "note")]
    assert severities(SHEET.with_cells({"orange:5": 10}), last) == [("unclear", "review")]


def test_a_note_becomes_a_question_under_another_scoring():
    last = unclear(SHEET, "orange:9", 17, 0.3)
    assert severities(replace(SHEET, scoring="highest"), last) == [("unclear", "review")]


def test_a_question_that_can_no_longer_matter_becomes_a_note():
    assert severities(SHEET, unclear(SHEET, "orange:9", 17, 0.3, "review")) == [("unclear", "note")]


@given(st.lists(st.floats(0.0001, 0.5), max_size=10))
def test_what_is_left_unasked_is_safe_and_no_likelier_than_what_is_asked(chances):
    sheet = QwixxSheet({"blue": [12]})
    doubts = [unclear(sheet, f"red:{i}", 1, chance) for i, chance in enumerate(chances, 1)]
    judged = judge(sheet, doubts)
    asked, left = (
        [each.rivals[0].chance for each in judged if each.severity == severity]
        for severity in ("review", "note")
    )
    assert sum(left) <= RISK + 1e-9 and min(asked, default=1) >= max(left, default=0)
    assert not asked or sum(chances) > RISK - 1e-9


def test_only_a_doubt_that_could_undo_a_breach_softens_it():
    sheet = SHEET.with_cells({"orange:2": 7})
    undoing, idle = unclear(sheet, "orange:2", 5, 0.2), unclear(sheet, "orange:8", None, 0.2)
    assert ("row-not-rising", "review") in severities(sheet, undoing)
    assert severities(sheet, idle) == [("unclear", "review"), ("row-not-rising", "impossible")]


def test_two_covered_cells_may_undo_a_breach_together():
    sheet = QwixxSheet({"red": [2, 3, 4, 12]}, ["red"])
    first, second = (doubt(sheet, "covered", cell) for cell in ("red:5", "red:6"))
    assert ("lock-too-early", "impossible") in severities(sheet, first)
    assert ("lock-too-early", "review") in severities(sheet, first, second)


def test_one_answer_settles_a_habit_and_a_sheet_in_question_is_not_called_unplayed():
    blank = QwixxSheet()
    lines = doubt(blank, "lines", "red:1", "red:2", "blue:1", rivals=[Rival((1, 1, 1), 0.4)])
    assert severities(blank, lines) == [("lines", "review")]
    counted = answered(blank, lines, True)
    assert (counted.total, what_stands(counted, lines)) == (4, None)


def test_a_rival_that_would_only_make_a_breach_is_no_question():
    assert severities(SHEET, unclear(SHEET, "orange:4", 5, 0.4)) == [("unclear", "note")]
