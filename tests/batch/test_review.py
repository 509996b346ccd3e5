"""`rollscan review`: its file and its server."""

import base64
import re
from dataclasses import replace

import httpx
import pytest
from clubs import CORNERS, reviewing
from helpers import lines_of, rollscan, sample

import scanner
from scanner.batch.measure import measure
from scanner.batch.results_file import save
from scanner.batch.review import Review
from scanner.errors import Conflict, PageError, UsageError
from scanner.result import Result, Ruling, ScoredSheet, Unread
from scanner.rules import QwixxSheet
from scanner.rules.doubts import doubt


def crosses(count, **more):
    return ScoredSheet(QwixxSheet({"red": list(range(2, 2 + count))}), **more)


@pytest.fixture
def results(tmp_path):
    """A photo with two sheets and a third cut off, a failed photo, and a photo of one sheet."""
    cut_off = Unread(CORNERS, "cut-off", "It is cut off.")
    lines = [
        Result("a.jpg", sheets=[crosses(1, own={"note": "late"}), crosses(2)], unread=[cut_off]),
        Result("b.jpg", error=PageError("no-sheet", "No sheet was found.")),
        Result("c.jpg", sheets=[crosses(3)]),
    ]
    (path := tmp_path / "results.jsonl").write_text("\n".join(each.to_json() for each in lines))
    return path


def change(review, number, sheet=None, left_out=False, **keys):
    item = review.corrected(review.item(number), sheet) if sheet else review.item(number)
    review.commit({number: replace(item.with_keys(**keys), left_out=left_out)})
    return lines_of(review.path.read_text())


def test_a_change_is_saved_with_the_first_reading_and_the_users_notes(results):
    review = Review(results)
    change(review, 0, sheet=crosses(4))
    photo, *_ = change(review, 0, sheet=crosses(5, player="Al"))
    sheet = photo["sheets"][0]
    assert (sheet["total"], sheet["player"], sheet["note"]) == (15, "Al", "late")
    assert sheet["original"]["total"] == 1 and "original" not in photo["sheets"][1]
    assert photo["table"]["winners"] == [0]


def test_what_was_not_read_can_be_entered_added_or_left_out_and_put_back(results):
    review = Review(results)
    photo, failed, _ = change(review, 3, left_out=True)
    assert failed["blank"] and photo["table"]["provisional"]
    assert not change(review, 2, left_out=True)[0]["table"]["provisional"]
    review = Review(results)
    assert change(review, 3, left_out=False)[1]["error"]["message"] == "No sheet was found."
    photo, *_ = change(review, 2, sheet=crosses(4), left_out=False)
    assert (photo["unread"], photo["sheets"][2]["corners"], photo["table"]["winners"]) == (
        [],
        CORNERS,
        [2],
    )
    change(review, 3, sheet=crosses(1))
    review.commit(added := review.added(3, crosses(2)))
    failed = lines_of(results.read_text())[1]
    assert (failed["error"], failed["table"]["totals"]) == (None, [1, 3])
    assert review.edition.seats()[max(added)].where == "b.jpg, sheet 2"


def test_a_moved_sheet_is_ranked_in_its_new_game(results):
    lines = change(Review(results), 4, moved_to="a.jpg")
    tables = {line["source"]: line["table"] for line in lines if line["page"] is None}
    assert tables["a.jpg"]["totals"] == [1, 3, 6] and "c.jpg" not in tables
    assert lines_of(rollscan("score", results, "--format", "jsonl").stdout) == lines


def test_neither_an_editors_change_nor_another_tabs_is_overwritten(results):
    review = Review(results)
    seen = review.version(0)
    change(review, 0, sheet=crosses(4))
    with pytest.raises(Conflict):
        review.check_version(0, seen)
    results.write_text(results.read_text().replace("late", "very late"))
    with pytest.raises(Conflict):
        review.check_version(1, review.version(1))
    assert change(review, 1, sheet=crosses(5))[0]["sheets"][0]["note"] == "very late"


def test_a_save_that_fails_changes_nothing(results, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    review, before = Review(results), results.read_text()
    with monkeypatch.context() as patch, pytest.raises(OSError, match="results.jsonl"):
        patch.setattr("os.fsync", full)
        change(review, 0, sheet=crosses(4))
    assert results.read_text() == before and list(results.parent.iterdir()) == [results]
    assert change(review, 1, sheet=crosses(5))[0]["table"]["totals"] == [1, 15]


def test_a_file_with_a_mistake_is_refused_by_its_line(results):
    results.write_text(results.read_text().replace('"b.jpg"', "b.jpg"))
    with pytest.raises(UsageError, match="line 2"):
        Review(results)


def test_the_first_readings_are_measured_against_the_settled_ones(results):
    with pytest.raises(UsageError, match="checked"):
        measure(results)
    asked = crosses(2, doubts=[doubt(crosses(2).marks, "covered", "red:3")])
    save(results, [Result("a.jpg", sheets=[crosses(1)] * 4 + [asked] * 2).to_json()])
    review = Review(results)
    ruled = crosses(1, ruling=Ruling(9))
    for number, sheet in {
        0: crosses(1),
        1: crosses(2),
        2: ruled,
        4: crosses(2),
        5: crosses(3),
    }.items():
        change(review, number, sheet=sheet)
    review.commit(review.added(0, crosses(1)))
    *counts, left_out = (
        line.split()[:3] for line in rollscan("measure", results).stdout.splitlines()
    )
    assert {name: int(count) for name, count, *_ in counts} == {
        "sheets": 5,
        "exact": 2,
        "silent": 1,
        "asked": 2,
        "missed": 1,
    }
    assert left_out == ["Left", "out:", "2"]


def test_the_server_is_secret_the_only_writer_and_loses_nothing_when_killed(results):
    with (
        reviewing(results) as link,
        httpx.Client(base_url=link, trust_env=False, timeout=60) as http,
    ):
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{22}/", link)
        for path in ("/", "/api/review", "/guess/api/review", "/static/icon.svg"):
            assert http.get(httpx.URL(link).join(path)).status_code == 404
        for second in (
            ["review", results],
            ["score", sample("qwixx-73"), "--output", results, "--overwrite"],
        ):
            assert "Another rollscan" in rollscan(*second).stderr
        assert http.get("api/entries/0/pictures").json() == {"picture": None, "margins": None}
        entry = http.get("api/entries/0").json()
        saved = {"version": entry["version"], "sheet": entry["sheet"] | {"player": "Al"}}
        assert [http.put("api/entries/0", json=saved).status_code for _ in range(2)] == [200, 409]
    with reviewing(results) as link:
        assert httpx.get(f"{link}api/review", trust_env=False, timeout=60).json()["names"] == ["Al"]


def test_an_undo_takes_back_the_last_change_whatever_it_was(results):
    review = Review(results)
    states = [change(review, 0, sheet=crosses(4)), change(review, 4, moved_to="a.jpg")]
    review.commit(review.added(4, crosses(2)))
    for number in (5, 4):
        assert review.undo() == number and lines_of(results.read_text()) == states.pop()
    assert review.undo() == 0 and not review.can_undo


def test_a_cut_off_video_keeps_its_error_until_that_is_dealt_with(tmp_path):
    video = Result("v.mp4", error=PageError("unreadable-file", "Cut."), sheets=[crosses(1, at=2.5)])
    save(path := tmp_path / "r.jsonl", [video.to_json()])
    [line] = change(Review(path), 0, sheet=crosses(2))
    assert (line["error"]["message"], line["sheets"][0]["at"]) == ("Cut.", 2.5)
    assert change(Review(path), 1, left_out=True)[0]["error"] is None


def test_a_retake_settles_a_sheet_and_keeps_its_name_and_its_photo(tmp_path):
    [photo] = scanner.scan(sample("qwixx-73"))
    [clear] = photo.sheets
    covered = replace(clear, player="Al", doubts=[doubt(clear.marks, "covered", "red:3")])
    save(path := tmp_path / "r.jsonl", [Result("gone.jpg", sheets=[covered]).to_json()])
    with reviewing(path) as link, httpx.Client(base_url=link, trust_env=False, timeout=60) as http:

        def retake(name):
            photo = base64.b64encode(sample(name).read_bytes()).decode()
            version = http.get("api/entries/0").json()["version"]
            asked = {"version": version, "media_type": "image/jpeg", "photo": photo}
            return http.post("api/entries/0/retake", json=asked)

        assert "several sheets" in retake("qwinto-table").json()["detail"]
        sheet = retake("qwixx-table").json()["sheet"]
        assert (sheet["status"], sheet["total"], sheet["player"]) == ("ok", 73, "Al")
        assert http.get("api/entries/0/pictures").json()["picture"]
        assert http.post("api/undo").json()["sheet"]["status"] == "review"
