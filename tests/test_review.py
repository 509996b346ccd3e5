"""`rollscan review`: its file, its server, and a whole tournament in a real browser."""

import csv
import re
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import replace

import httpx
import numpy as np
import pytest
from helpers import ROLLSCAN, encoded, filled, lines_of, on_table, rollscan, sample
from PIL import Image, ImageOps
from playwright.sync_api import expect

from models.generator import games
from scanner.batch import stored
from scanner.batch.measure import measure
from scanner.batch.review import Review
from scanner.errors import Conflict, PageError, UsageError
from scanner.result import Result, Ruling, ScoredSheet, Unread
from scanner.rules import QwixxSheet
from scanner.rules.doubts import doubt
from scanner.rules.variants import COLOURS

pytest_plugins = ["browsing"]
CORNERS = [[0, 0], [9, 0], [9, 9], [0, 9]]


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


def change(review, number, **what):
    review.change(number, review.entry(number).version, **what)
    return lines_of(review.path.read_text())


@contextmanager
def reviewing(path):
    with subprocess.Popen(
        [*ROLLSCAN, "review", path], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield re.search(r"http\S+", process.stderr.readline())[0]
        finally:
            process.kill()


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
    added = review.add(3, review.entry(3).version, crosses(2))
    failed = lines_of(results.read_text())[1]
    assert (failed["error"], failed["table"]["totals"]) == (None, [1, 3])
    assert review.seats()[added].where == "b.jpg, sheet 2"


def test_a_moved_sheet_is_ranked_in_its_new_game(results):
    lines = change(Review(results), 4, game="a.jpg")
    tables = {line["source"]: line["table"] for line in lines if line["page"] is None}
    assert tables["a.jpg"]["totals"] == [1, 3, 6] and "c.jpg" not in tables
    assert lines_of(rollscan("score", results, "--format", "jsonl").stdout) == lines


def test_neither_an_editors_change_nor_another_tabs_is_overwritten(results):
    review = Review(results)
    seen = review.entry(0).version
    change(review, 0, sheet=crosses(4))
    with pytest.raises(Conflict):
        review.change(0, seen, crosses(5))
    results.write_text(results.read_text().replace("late", "very late"))
    with pytest.raises(Conflict):
        change(review, 1, sheet=crosses(5))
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
    stored.save(results, [Result("a.jpg", sheets=[crosses(1)] * 4 + [asked] * 2).to_json()])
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
    review.add(0, review.entry(0).version, crosses(1))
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


def tournament(folder):
    """Two games of three: photos named after the players, one ruined, and a duplex stack."""
    rng = np.random.default_rng(15)
    first, second = (games.play(rng, "qwixx", "classic", 3) for _ in range(2))
    (folder / "round 1").mkdir(parents=True)
    for name, sheet in zip(("anna", "Ben"), first, strict=False):
        Image.fromarray(on_table(filled(sheet))).save(folder / f"round 1/{name}.jpg", quality=90)
    Image.new("RGB", (600, 400), "tan").save(folder / "round 1/Cem.jpg")
    pages = []
    for sheet in second:
        front = Image.fromarray(filled(sheet).image)
        pages += [
            front,
            Image.blend(Image.new("RGB", front.size, "white"), ImageOps.mirror(front), 0.1),
        ]
    pdf = encoded(
        pages[0], "PDF", save_all=True, append_images=pages[1:], resolution=150, quality=90
    )
    (folder / "round 2").mkdir()
    (folder / "round 2/stack.pdf").write_bytes(pdf)
    (folder / "players.txt").write_text("Anna\nBen\nCem\n")
    return [sheet.total for sheet in first], second


def spare_cross(marks):
    """A cross without which the sheet is still legal."""
    crossed = (cell for cell, held in marks.cells().items() if held)
    return next(cell for cell in crossed if not marks.with_cells({cell: None}).findings())


def misread(path):
    """Takes a cross from each of the stack's first two sheets. Only the first is in doubt."""
    results = stored.load(path)
    for i, result in enumerate(results):
        if result.pages > 1 and result.page in (1, 3):
            (sheet,) = result.sheets
            marks = sheet.marks.with_cells({(cell := spare_cross(sheet.marks)): None})
            doubts = [doubt(marks, "covered", cell)] * (result.page == 1)
            results[i] = replace(result, sheets=[replace(sheet, marks=marks, doubts=doubts)])
        else:  # the queue must not depend on where a model hesitates
            results[i] = replace(result, sheets=[replace(s, doubts=[]) for s in result.sheets])
    stored.save(path, [each.to_json() for each in results])


def test_a_tournament_goes_from_photos_to_standings_by_keyboard(browser, tmp_path):
    first, second = tournament(tmp_path / "evening")
    options = "--game-per 3 --name-from file --players players.txt --output results.jsonl"
    rollscan("score", ".", *options.split(), cwd=tmp_path / "evening")
    results = shutil.move(tmp_path / "evening", tmp_path / "moved") / "results.jsonl"
    misread(results)
    with reviewing(results) as link, browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        keys, player = page.keyboard, page.get_by_label("Player")

        def press(*each):
            for key in each:
                keys.press(key)

        def at(where, focus):
            expect(page.locator("h2").first).to_contain_text(where)
            expect(page.locator(focus).first).to_be_focused()

        page.goto(link)
        at("stack.pdf, page 1", ".question")
        expect(page.locator(".question img")).to_be_visible()
        expect(page.get_by_alt_text("The sheet with its margins")).to_be_visible()
        press("1")
        expect(player).to_be_focused()
        press("c")
        expect(player).to_have_value("cem")
        press("Enter")

        at("Cem.jpg", ".entry")
        press("e", "Tab", "Tab", "Enter")
        expect(page.get_by_label("Total", exact=True)).to_be_focused()
        keys.type(f"{first[2]}")
        press("Tab", "Tab")
        keys.type("From the paper")
        press("Enter")
        expect(player).to_be_focused()
        press("C", "Enter")

        at("stack.pdf, page 3", "[name=player]")
        expect(page.locator(".whole img")).to_be_visible()
        missed = spare_cross(second[1])
        down, right = COLOURS.index(missed.row), missed.place - 1
        press("A", "Escape", "c", *["ArrowDown"] * down, *["ArrowRight"] * right, "Space")
        expect(page.locator(".total").first).to_have_text(str(second[1].total).replace("-", "−"))
        press("d")

        at("stack.pdf, page 5", "[name=player]")
        press("b", "Escape", "g")
        keys.type("game 1")
        press("Enter")
        expect(page.get_by_text("Another sheet in this game has the same name.")).to_be_visible()
        press("g")
        keys.type("game 2")
        press("Enter", "d")
        expect(page.locator(".verdict")).to_contain_text("First place")
        assert faults == []

    run = rollscan("score", results, "--standings", tmp_path / "standings.csv", "--strict")
    with (tmp_path / "standings.csv").open(encoding="utf-8-sig") as file:
        rows = [
            (row["player"], int(row["total"]), row["games"], row["attention"])
            for row in csv.DictReader(file)
        ]
    totals = {
        "Anna": first[0] + second[1].total,
        "Ben": first[1] + second[2].total,
        "Cem": first[2] + second[0].total,
    }
    assert run.returncode == 0 and "From the paper" in run.stdout
    assert rows == [
        (name, totals[name], "2", "") for name in sorted(totals, key=totals.get, reverse=True)
    ]
