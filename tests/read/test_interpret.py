"""The step from probabilities to a sheet, on made-up probabilities."""

from itertools import pairwise, product

import numpy as np
import pytest
from helpers import codes

from models.generator.examples import QWINTO_43, QWIXX_73
from scanner import Options
from scanner.geometry.layouts import layout_of
from scanner.read.interpret.reading import interpret
from scanner.read.interpret.weigh import weigh
from scanner.read.vision.boxes import Boxes
from scanner.read.vision.classify import TEXTS, MarkReading, text_chances
from scanner.read.vision.sighting import Sighting
from scanner.read.vision.verify import Verdict
from scanner.read.vision.vocabulary import COVERED, ILLEGIBLE, SYMBOLS, Decor, Mark
from scanner.rules import QwintoSheet, QwixxSheet
from scanner.rules.doubts import RISK


def read(sheet, seen=None, sums=None, penalties_sure=True, framed=()):
    """Reads a sheet that is seen perfectly, but for the chances in `seen`."""
    layout, marks, numbers = layout_of(sheet.game, sheet.variant), {}, dict(sums or {})
    for name, value in sheet.cells().items():
        chances = (seen or {}).get(name)
        if sheet.game == "qwinto" and not name.startswith("penalty"):
            numbers[name] = chances or {"" if value is None else str(value): 1.0}
        else:
            chances = chances or {Mark.CROSS if value else Mark.EMPTY: 1.0}
            decor = np.eye(len(Decor))[Decor.FRAMED if name in framed else Decor.PLAIN]
            mark = np.array([chances.get(m, 0.0) for m in Mark])
            marks[name] = MarkReading(mark, None, decor, None)
    cells = dict.fromkeys(cell.name for cell in layout.cells)
    boxes = Boxes(cells, None, 0, {}, penalties_sure, dict.fromkeys(sums or ()))
    sighting = Sighting(layout, Verdict.SHEET, *[None] * 4, boxes, frozenset(), marks, numbers)
    return interpret(sighting, Options())


FAINT = {"red:1": {Mark.CROSS: 0.4, Mark.EMPTY: 0.6}}


def test_a_doubtful_cell_is_named():
    sheet = read(QWIXX_73, FAINT)
    assert (sheet.status, [f.cells for f in sheet.findings]) == ("review", [("red:1",)])
    assert sheet.confidence["red:1"] == pytest.approx(0.6)


def questions(sheet):
    return {finding.cells for finding in sheet.findings if finding.severity == "review"}


def test_a_doubtful_number_is_asked_about_only_where_it_scores():
    scoring = read(QWINTO_43, {"yellow:9": {"16": 0.8, "18": 0.2}})
    idle = read(QWINTO_43, {"orange:8": {"17": 0.8, "16": 0.2}})
    assert (scoring.status, idle.status) == ("review", "ok")
    assert [(f.severity, f.read) for f in idle.findings] == [("note", (17,))]


def test_the_rules_do_not_settle_a_number_that_may_be_written_over():
    sheet = QwintoSheet.from_cells(
        {"orange:1": 1, "orange:2": 3, "orange:3": 5, "yellow:3": 6, "purple:4": 8, "purple:5": 9}
    )
    scoring = read(sheet, {"orange:2": {"3": 0.8, ILLEGIBLE: 0.2}})
    idle = read(sheet, {"purple:5": {"9": 0.8, ILLEGIBLE: 0.2}})
    assert (questions(scoring), idle.status) == ({("orange:2",)}, "ok")


def test_a_right_total_settles_a_number_that_may_be_written_over():
    messy = {"orange:2": {"5": 0.9, ILLEGIBLE: 0.1}}
    assert questions(read(QWINTO_43, messy)) == {("orange:2",)}
    assert read(QWINTO_43, messy, {"total": {"43": 1.0}}).status == "ok"


def test_many_faint_doubts_add_up_to_a_question():
    faint = {Mark.CROSS: 0.6 * RISK, Mark.EMPTY: 1 - 0.6 * RISK}
    assert read(QWIXX_73, {"green:1": faint}).findings == []
    assert read(QWIXX_73, dict.fromkeys(("green:1", "green:3", "red:2"), faint)).status == "review"


def test_written_sums_that_agree_clear_a_doubt():
    sheet = read(QWIXX_73, FAINT, {"red": {"21": 1.0}, "total": {"73": 1.0}})
    assert (sheet.marks, sheet.status, sheet.written["total"]) == (QWIXX_73, "ok", 73)


def test_a_wrong_total_does_not_change_clear_marks():
    sheet = read(QWIXX_73, sums={"total": {"67": 1.0}})
    assert (sheet.total, codes(sheet.findings)) == (73, ["miscounted"])


@pytest.mark.parametrize("texts", [{"?": 1.0}, {"": 1.0}, {"10": 0.4, "18": 0.3, "16": 0.3}])
def test_an_illegible_sum_raises_no_finding(texts):
    sheet = read(QWIXX_73, sums={"total": texts})
    assert (sheet.findings, sheet.written) == ([], {})


def test_a_written_sum_is_never_bent_to_fit_the_marks():
    assert read(QWIXX_73, sums={"total": {"78": 0.9, "73": 0.1}}).written == {}
    assert read(QWIXX_73, sums={"total": {"78": 0.999, "73": 0.001}}).written == {"total": 78}


def test_the_rules_settle_an_ambiguous_digit():
    sheet = read(QWINTO_43, {"yellow:3": {"1": 0.6, "7": 0.4}})
    assert (sheet.marks, sheet.status) == (QWINTO_43, "ok")


def test_two_legal_readings_are_both_offered():
    (finding,) = read(QWINTO_43, {"yellow:9": {"16": 0.6, "18": 0.4}}).findings
    assert (finding.severity, finding.cells) == ("review", ("yellow:9",))
    assert "16 or 18" in finding.message


def test_a_clearly_written_breach_is_not_mended():
    sheet = read(QWINTO_43, {"yellow:9": {"19": 0.99995, "18": 0.00005}})
    assert (sheet.status, codes(sheet.findings)) == ("impossible", ["out-of-range"])


@pytest.mark.parametrize("chance", [0.003, 0.01, 0.03, 0.07])
def test_a_nearly_clear_breach_is_never_ok_even_if_the_sums_fit(chance):
    sums = {"yellow": {"16": 1.0}, "total": {"43": 1.0}}
    assert read(QWINTO_43, {"yellow:9": {"19": 1 - chance, "16": chance}}, sums).status == "review"


def test_a_clear_breach_is_asked_about_only_if_the_written_sums_disagree():
    marks = QwintoSheet.from_cells({"orange:2": 4, "orange:4": 2, "orange:5": 9, "yellow:1": 1})
    assert read(marks, sums={"total": {"4": 1.0}}).status == "impossible"
    disputed = read(marks, sums={"total": {"7": 1.0}})
    assert (disputed.marks, disputed.status) == (marks, "review")
    assert {("orange:2",), ("orange:4",)} <= questions(disputed)


def test_a_crossed_out_cell_is_asked_about_if_its_row_is_summed_otherwise():
    dead = {"orange:3": {"-": 1.0}}
    assert read(QWINTO_43, dead, {"orange": {"4": 1.0}}).status == "ok"
    assert ("orange:3",) in questions(read(QWINTO_43, dead, {"orange": {"5": 1.0}}))
    assert ("orange:3",) not in questions(read(QWINTO_43, dead, {"purple": {"8": 1.0}}))


def test_a_number_that_suits_its_place_beats_one_that_does_not():
    sheet = read(QwintoSheet.from_cells({"orange:8": 14}), {"orange:8": {"4": 0.6, "14": 0.4}})
    assert sheet.marks.cells()["orange:8"] == 14


def test_a_breach_far_from_its_usual_place_is_not_mended_for_that():
    sheet = read(QWINTO_43, {"orange:1": {"10": 0.999, "90": 0.001}})
    assert (sheet.status, codes(sheet.findings)) == ("impossible", ["row-not-rising"])


def test_a_faint_number_is_believed_on_a_full_sheet_and_not_on_a_bare_one():
    faint = {"yellow:3": {"7": 0.45, "": 0.55}}
    assert read(QWINTO_43, faint).marks == QWINTO_43
    assert read(QwintoSheet(), faint).marks == QwintoSheet()


def test_a_breach_that_either_of_two_cells_would_mend_is_asked_about():
    sheet = QwintoSheet.from_cells({"orange:4": 8, "orange:5": 8})
    seen = {"orange:4": {"8": 0.7, "6": 0.3}, "orange:5": {"8": 0.7, "9": 0.3}}
    assert {f.cells for f in read(sheet, seen).findings} == {("orange:4",), ("orange:5",)}


def test_nobody_is_accused_while_a_cell_of_the_row_is_covered():
    early = QwixxSheet({"red": [2, 3, 4, 5, 12]}, ["red"])
    assert read(early).status == "impossible"
    assert read(early, {"red:5": {Mark.HIDDEN: 1.0}}).status == "review"
    assert read(early, {"blue:5": {Mark.HIDDEN: 1.0}}).status == "impossible"


@pytest.mark.parametrize(
    ("mark", "found"),
    [(Mark.STRUCK, []), (Mark.SCRIBBLED, ["scribbled"]), (Mark.OTHER, ["other-ink"])],
)
def test_other_marks_among_crosses_are_not_counted(mark, found):
    sheet = read(QWIXX_73, {"red:2": {mark: 1.0}})
    assert (sheet.marks, codes(sheet.findings)) == (QWIXX_73, found)


def marked_with(mark):
    return {name: {mark: 1.0} for name, value in QWIXX_73.cells().items() if value}


@pytest.mark.parametrize("mark", [Mark.OTHER, Mark.SCRIBBLED])
def test_rings_or_colouring_count_when_the_whole_sheet_is_marked_so(mark):
    sheet = read(QWIXX_73, marked_with(mark))
    assert (sheet.marks, sheet.status) == (QWIXX_73, "ok")


def test_a_ring_in_a_framed_cell_is_print_unless_the_player_draws_rings():
    crosses = read(QWIXX_73, {"red:2": {Mark.OTHER: 1.0}}, framed=["red:2"])
    assert (crosses.marks, crosses.status) == (QWIXX_73, "ok")
    ringed = marked_with(Mark.OTHER)
    first = next(iter(ringed))
    rings = read(QWIXX_73, ringed, framed=[first])
    assert (rings.marks, questions(rings)) == (QWIXX_73, {(first,)})


def test_a_sheet_of_lines_is_one_question():
    sheet = read(QWIXX_73, marked_with(Mark.STRUCK))
    (question,) = sheet.findings
    assert (sheet.status, question.code) == ("review", "lines")
    assert set(question.cells) == set(marked_with(Mark.STRUCK))


@pytest.mark.parametrize(
    ("mark", "code"), [(Mark.OTHER, "other-marks"), (Mark.SCRIBBLED, "scribbles")]
)
def test_many_odd_marks_beside_crosses_are_one_question(mark, code):
    cells = ("green:8", "green:9", "green:10", "red:10")
    sheet = read(QWIXX_73, {cell: {mark: 1.0} for cell in cells})
    assert (sheet.marks, codes(sheet.findings)) == (QWIXX_73, [code])
    assert set(sheet.findings[0].cells) == set(cells)


@pytest.mark.parametrize(
    ("sheet", "cover"), [(QWIXX_73, {Mark.HIDDEN: 1.0}), (QWINTO_43, {COVERED: 1.0})]
)
def test_the_neighbours_of_a_covered_cell_are_asked_about(sheet, cover):
    asked = questions(read(sheet, {"yellow:3": cover}))
    assert asked == {("yellow:2",), ("yellow:3",), ("yellow:4",)}


def test_a_photo_too_poor_to_settle_gets_one_question():
    blurred = {Mark.CROSS: 0.3, Mark.EMPTY: 0.7}
    sheet = read(QWIXX_73, {f"{row}:{i}": blurred for row in ("red", "blue") for i in range(1, 9)})
    assert codes(sheet.findings) == ["retake"]


def test_a_doubt_about_a_lock_does_not_contradict_the_rules():
    sheet = read(QWIXX_73, {"yellow:12": {Mark.CROSS: 0.02, Mark.EMPTY: 0.98}})
    assert [(f.code, f.severity) for f in sheet.findings] == [
        ("unclear", "note"),
        ("lock-not-crossed", "review"),
    ]
    assert "not counted" not in sheet.findings[0].message


def test_blacking_out_every_skipped_number_is_only_a_note():
    marks = QwixxSheet({"red": [4, 7]})
    sheet = read(marks, {f"red:{place}": {Mark.SCRIBBLED: 1.0} for place in (1, 2, 4, 5)})
    assert (sheet.marks, sheet.status, codes(sheet.findings)) == (marks, "ok", ["blacked-out"])


def test_doubtful_penalty_boxes_are_asked_about():
    assert codes(read(QWIXX_73, penalties_sure=False).findings) == ["penalties-not-found"]
    last_only = {"penalty:1": {Mark.EMPTY: 1.0}, "penalty:4": {Mark.CROSS: 1.0}}
    assert codes(read(QWIXX_73, last_only).findings) == ["lone-last-penalty"]


def test_penalty_boxes_are_expected_to_be_crossed_in_order():
    marks = QWIXX_73.with_cells({"penalty:2": 1, "penalty:3": 1})
    faint = {Mark.CROSS: 0.9, Mark.EMPTY: 0.1}
    assert read(marks, {"penalty:2": faint}).status == "ok"
    assert questions(read(marks, {"penalty:3": faint})) == {("penalty:3",)}
    skipped = read(marks, {"penalty:2": {Mark.EMPTY: 1.0}})
    assert skipped.marks.penalties == 2


@pytest.mark.parametrize("mark", [Mark.OTHER, Mark.STRUCK])
def test_odd_ink_in_a_penalty_box_counts_and_is_asked_about(mark):
    sheet = read(QWIXX_73, {"penalty:1": {mark: 1.0}})
    assert (sheet.marks, codes(sheet.findings)) == (QWIXX_73, ["other-ink"])


@pytest.mark.parametrize("seed", range(10))
def test_the_search_agrees_with_trying_every_sheet(seed):
    rng = np.random.default_rng(seed)
    ink = {
        name: dict(zip(rng.permutation(6)[:3].tolist(), rng.dirichlet([4, 0.3, 0.3]), strict=True))
        for name in "abcd"
    }

    def plausibility(cells):
        return 0.1 ** sum(cells[left] >= cells[right] for left, right in pairwise("abcd"))

    sheets = [dict(zip(ink, values, strict=True)) for values in product(*ink.values())]
    weights = [plausibility(s) * np.prod([ink[name][s[name]] for name in ink]) for s in sheets]
    cells, chances = weigh(ink, plausibility)
    assert cells == sheets[np.argmax(weights)]
    for name, value in cells.items():
        exact = np.average([sheet[name] == value for sheet in sheets], weights=weights)
        assert chances[name][value] == pytest.approx(exact, abs=0.03)


def test_text_chances_equal_the_sum_over_every_path():
    columns = np.random.default_rng(0).dirichlet(np.ones(len(SYMBOLS) + 1), 4)
    expected = dict.fromkeys(TEXTS, 0.0)
    for path in product(range(len(SYMBOLS) + 1), repeat=4):
        text = "".join(SYMBOLS[s - 1] for i, s in enumerate(path) if s and path[i - 1 : i] != (s,))
        if text in expected:
            expected[text] += columns[range(4), path].prod()
    assert text_chances(columns[None])[0] == pytest.approx(list(expected.values()))
