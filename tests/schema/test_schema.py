"""A sheet's JSON: what survives being read back, and what a person's changes do."""

import json

import pytest
from helpers import codes
from hypothesis import given
from hypothesis import strategies as st

from models.generator.examples import QWINTO_43, QWIXX_73, QWIXX_76
from scanner.batch.lines import result_in
from scanner.night.outcome import table_of
from scanner.result import Result, Ruling, ScoredSheet
from scanner.rules import QwixxSheet
from scanner.rules.doubts import Rival, doubt
from scanner.rules.games import blank
from scanner.rules.variants import VARIANTS

HABIT = doubt(QWIXX_73, "other-ink", "red:2", "red:5", "blue:2", rivals=[Rival((1, 1, 1), 0.4)])
NUMBER = doubt(QWINTO_43, "unclear", "yellow:9", rivals=[Rival((18,), 0.3)])
LAST_TWO = QwixxSheet.from_cells({"penalty:3": 1, "penalty:4": 1})


def read(sheet):
    return result_in(json.loads(json.dumps({"source": "", "sheets": [sheet]}))).sheets[0]


def written(marks, *doubts, **changes):
    return ScoredSheet(marks, doubts=doubts).to_dict() | changes


def answered(marks, question, answer):
    sheet = written(marks, question)
    sheet["findings"][0]["answer"] = answer
    return read(sheet)


@given(st.sampled_from([("qwinto", "classic"), *(("qwixx", v) for v in VARIANTS)]), st.data())
def test_any_sheet_survives_being_written_and_read(kind, data):
    empty = blank(*kind, zigzag=data.draw(st.integers(1, 6)))
    cells = data.draw(st.dictionaries(st.sampled_from([*empty.spaces]), st.integers(1, 19)))
    marks = empty.with_cells(cells)
    sheet = ScoredSheet(
        marks, {"total": 7}, [], player="Zoë", accepted=True, ruling=Ruling(3, "Dice")
    )
    assert read(sheet.to_dict()) == sheet and read(sheet.to_dict()).to_dict() == sheet.to_dict()
    assert all(finding.worded() for finding in sheet.findings)


@pytest.mark.parametrize(("count", "boxes"), [(2, (3, 4)), (1, (3,)), (3, (1, 3, 4)), (0, ())])
def test_the_marked_boxes_are_kept_unless_the_count_says_otherwise(count, boxes):
    marks = read(written(LAST_TWO, penalties=count)).marks
    assert (marks.penalty_boxes, marks.total) == (boxes, -5 * count)
    assert [cell for cell, held in marks.cells().items() if held] == [f"penalty:{n}" for n in boxes]


def test_correcting_the_count_settles_a_doubt_about_any_box():
    sheet = written(LAST_TWO, doubt(LAST_TWO, "unclear", "penalty:3"))
    assert codes(read(sheet).findings) == ["unclear"]
    assert read(sheet | {"penalties": 1}).findings == []


@pytest.mark.parametrize(
    ("marks", "question", "answer", "held"),
    [
        (QWIXX_73, HABIT, True, [1, 1, 1]),
        (QWIXX_73, HABIT, False, [None] * 3),
        (QWIXX_73, HABIT, [1, None, 1], [1, None, 1]),
        (QWINTO_43, NUMBER, 18, [18]),
        (QWINTO_43, NUMBER, [16], [16]),
        (QWINTO_43, NUMBER, False, [None]),
        (QWIXX_73, doubt(QWIXX_73, "retake"), [], []),
    ],
)
def test_an_answer_fills_in_the_cells_and_settles_the_doubt(marks, question, answer, held):
    sheet = answered(marks, question, answer)
    assert (sheet.marks, sheet.doubts) == (
        marks.with_cells(dict(zip(question.cells, held, strict=True))),
        [],
    )


@pytest.mark.parametrize(
    ("marks", "question", "answer"),
    [(QWIXX_73, HABIT, 1), (QWIXX_73, HABIT, [1, 1, 7]), (QWINTO_43, NUMBER, True)],
)
def test_an_answer_that_does_not_fit_is_named(marks, question, answer):
    with pytest.raises(ValueError, match=r"sheets\[0\].findings\[0\].answer: "):
        answered(marks, question, answer)


def test_changing_one_cell_of_a_habit_leaves_the_question_for_the_others():
    sheet = written(QWIXX_73, HABIT)
    sheet["rows"]["red"]["crossed"].append(3)
    (left,) = read(sheet).findings
    assert (left.cells, left.rivals) == (("red:5", "blue:2"), (Rival((1, 1), 0.4),))
    assert "red 3" in HABIT.message and "red 3" not in left.message


def test_choosing_another_variant_settles_the_question_about_the_pad():
    sheet = written(QWIXX_73, doubt(QWIXX_73, "unfamiliar-sheet"))
    assert read(sheet).status == "review"
    assert read(sheet | {"variant": "connected-steps", "zigzag": 2}).status == "ok"
    with pytest.raises(ValueError, match="zigzag"):
        read(sheet | {"variant": "connected-steps"})


@pytest.mark.parametrize("changes", [{"args": None}, {"code": "newer"}, {"args": {}}])
def test_a_doubt_that_cannot_be_worded_shows_its_stored_message(changes):
    sheet = written(QWIXX_73, HABIT)
    sheet["findings"][0] |= {"message": "As stored."} | changes
    assert read(sheet).findings[0].message == "As stored."


@pytest.mark.parametrize(
    ("changes", "totals", "provisional"),
    [
        ({}, [73, 76], True),
        ({"accepted": True}, [73, 76], False),
        ({"ruling": {"total": 80, "note": "Counted twice."}}, [80, 76], False),
    ],
)
def test_a_persons_word_ends_the_wait_but_keeps_the_findings(changes, totals, provisional):
    sheet = read(written(QWIXX_73, written_total=83, **changes))
    table = table_of([Result("", sheets=[sheet, ScoredSheet(QWIXX_76)])])
    assert (table.totals, table.provisional) == (totals, provisional)
    assert codes(sheet.findings) == ["miscounted"]


def test_a_blank_sheet_wins_neither_a_photo_nor_a_night(server):
    sheets = [QwixxSheet(penalties=count).to_dict() for count in (0, 4, 1)]
    assert server.http.post("/api/table", json={"sheets": sheets}).json()["ranking"] == [2, 1]
    night = server.http.post("/api/nights", json={"players": ["A", "B", "C"]}).json()
    for player, sheet in zip(night["players"], sheets, strict=True):
        path = f"/api/nights/{night['id']}/games/1/entries/{player['id']}"
        night = server.http.put(path, json={"sheet": sheet}).json()
    assert [player["place"] for player in night["players"]] == [None, 2, 1]
    assert night["winners"] == night["games"][0]["winners"] == [night["players"][2]["id"]]
