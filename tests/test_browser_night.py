"""A game night on two phones."""

import re
import sqlite3
from contextlib import closing

import pytest
from phones import photo_file, scans_reply
from playwright.sync_api import expect
from scanner.api.database import FILE_NAME
from test_nights import Night

from models.generator.samples import LOCKED_EARLY, QWINTO_28, QWINTO_43, QWIXX_73, QWIXX_76

pytest_plugins = ["browsing"]
MARKUP = "<img src=x> & co"


@pytest.fixture
def night(server):
    return Night(server, ["Owl", "Fox"])


def type_total(me, player, total):
    me.tap(player, within=".scores")
    me.fill("Total", total)
    me.tap("Save")


def expect_standings(me, *totals):
    expect(me(".standings b")).to_have_text(list(totals))
    assert me.fits()


def file_sheets(me, *players):
    me.tap(*players, within=".owners")
    expect(me(".whose, .unsaved")).to_have_count(0)


def stored(server, sql):
    with closing(sqlite3.connect(server.log.with_suffix("") / FILE_NAME)) as db, db:
        return db.execute(sql).fetchall()


def test_a_two_game_night_on_two_phones(phone):
    one = phone()
    one.tap("Start a game night")
    one.fill("Players, one a line", f"Owl\n{MARKUP}")
    one.tap("Start the night", "Invite")
    link = one.page.get_by_label("Anyone with the link").input_value()
    one.tap("Close")
    two = phone(link.rsplit("/", 1)[1])

    one.plant(QWIXX_73)
    file_sheets(one, "Owl")
    expect(two(".night .missing")).to_have_text(f"Provisional. Game 1 – No score yet: {MARKUP}.")
    type_total(two, MARKUP, "−5")
    for me in (one, two):
        expect_standings(me, "73", "−5")

    two.tap("Next game")
    two.plant(QWINTO_28, QWINTO_43)
    expect(two(".game .final .winner")).to_have_text("Sheet 2 wins with 43")
    file_sheets(two, "Owl", MARKUP)
    expect(one("h1")).to_have_text("Game 2 · Qwinto")
    expect(one(".night .winner")).to_have_text("Owl wins the night")
    expect_standings(one, "101", "38")

    two.tap("Game 2", "Game 1")
    two.tap("Owl", "Penalties", "Penalty box 1")
    expect(two(".whole img")).to_be_visible()
    expect_standings(one, "106", "38")
    two.tap("Done", "Change or delete this game", "Delete this game")
    expect_standings(one, "43", "28")
    two.tap("Undo")
    expect_standings(one, "106", "38")

    one.tap("New night, same players")
    for me in (one, two):
        expect(me("h1")).to_have_text("Game 1 · Qwinto")
    one.tap(one.page.get_by_role("link", name="rollscan"))
    summary = r"\d:\d\d.*2 games · Won by Owl"
    expect(one(".nights .row")).to_have_count(2)
    expect(one(".nights")).to_contain_text(re.compile(summary))
    two.tap("Delete night", "Delete it")
    one.tap(one(".nights .row", has_text="No scores yet"))
    expect(one("h1")).to_have_text("This night is gone")


def test_neither_a_double_tap_nor_a_lost_reply_starts_two_nights(phone, server):
    me = phone()
    me.tap("Start a game night")
    me.fill("Players, one a line", "\n".join("abcdefghijklm"))
    me.tap("Start the night")
    expect(me(".problem")).to_have_text("A night has at most 12 players.")

    me.fill("Players, one a line", "Bell\x07")
    me.tap("Start the night")
    expect(me(".problem")).to_have_text("That cannot be saved. Check what you typed.")

    def lose_the_reply(route):
        server.http.post("/api/nights", json=route.request.post_data_json)
        route.abort()

    me.fill("Players, one a line", "Only once")
    me.page.route("**/api/nights", lose_the_reply, times=1)
    me.tap("Start the night")
    expect(me(".problem")).to_contain_text("cannot be reached")
    me.double_tap("Start the night")
    expect(me("h1")).to_have_text("Game 1 · Qwixx")
    assert stored(server, "SELECT count(*) FROM players WHERE name = 'Only once'") == [(1,)]


def test_a_double_tap_files_one_sheet_which_shows_at_once_and_is_saved_in_the_end(phone, night):
    me = phone(night.id)
    me.plant(QWIXX_73, QWIXX_76)
    mend = me.cut("**/entries/*")
    me.double_tap("Owl", within=".owners")
    expect(me(".whose")).to_contain_text("Sheet 2")
    expect(me(".replace")).to_have_count(0)
    me.tap("Fox", within=".owners")
    expect(me(".game .winner")).to_have_text("Fox wins with 76")
    me.tap(me.page.get_by_role("link", name="rollscan"))
    me.page.reload()
    me.tap(me(".nights .row"))
    expect(me(".unsaved")).to_have_count(2)
    mend()
    expect_standings(me, "76", "73")
    assert night.http.get(night.get()["games"][0]["entries"][0]["picture"]).status_code == 200


def test_filing_and_deleting_are_undone_with_the_picture(phone, night):
    me = phone(night.id)
    me.plant(QWIXX_73)
    file_sheets(me, "Fox")
    me.tap("Undo")
    file_sheets(me, "Owl")
    assert night.totals() == [73, 0]

    other = phone(night.id)
    other.tap("Owl", "Delete this score")
    expect(me(".standings")).to_have_count(0)
    other.tap("Undo")
    expect_standings(me, "73")
    assert night.http.get(night.get()["games"][0]["entries"][0]["picture"]).status_code == 200


def test_a_sheet_is_swapped_between_players_and_moved_between_games(phone, night):
    me = phone(night.id)
    me.plant(QWIXX_73, QWIXX_76)
    file_sheets(me, "Owl", "Fox")
    me.tap("Owl", "Move", "Fox", "Done")
    expect(me(".tag")).to_have_text(["73Fox", "76Owl"])
    assert night.totals() == [76, 73]

    me.tap("Fox")
    night.put("/games/2")
    me.tap("Move")
    me.choose("Game", "Game 2")
    me.tap("Owl")
    expect_standings(me, "149")
    me.tap("Undo")
    expect_standings(me, "76", "73")


def test_a_scan_belongs_to_the_game_that_was_showing_when_it_was_taken(phone, night):
    night.enter(1, 1, total=10)
    me = phone(night.id)
    with me.page.expect_file_chooser() as camera:
        me.tap(me.page.get_by_label("Take a photo"))
    night.put("/games/2")
    expect(me("h1")).to_have_text("Game 2 · Qwixx")
    reply = scans_reply([QWIXX_73, QWIXX_76])
    me.page.route("**/api/scans", lambda route: route.fulfill(json=reply))
    camera.value.set_files(photo_file())
    me.tap(me(".owners button", has_text="Owl"))
    expect(me("h1")).to_have_text("Game 1 · Qwixx")

    me.tap("Another game")
    me.choose("Game", "Game 2")
    expect(me("h1")).to_have_text("Game 2 · Qwixx")
    file_sheets(me, "Fox")
    totals = [[entry["total"] for entry in game["entries"]] for game in night.get()["games"]]
    assert totals == [[73, 10], [76]]


def test_players_arrive_late_sit_out_and_leave(phone, night):
    night.enter(1, 0, total=-20)
    night.enter(1, 1, total=-5)
    me = phone(night.id)
    me.tap("Players", "New player")
    me.fill("Name", "Elk")
    me.tap("Add")
    expect(me("dialog")).to_have_count(1)
    me.tap("Close")
    expect(me(".night .final .winner")).to_have_text("Fox wins the night")
    expect(me(".standings .place")).to_have_text(["1", "2", "–"])

    me.tap("Next game")
    expect(me("h1")).to_have_text("Game 2 · Qwixx")
    type_total(me, "Elk", "30")
    expect(me(".night .missing")).to_contain_text("Game 2 – No score yet: Owl and Fox.")
    me.tap("Owl", "Sits this game out")
    expect(me("dialog")).to_have_count(0)
    me.tap("Players", "Fox", "Has left")
    expect(me(".night .final .winner")).to_have_text("Elk wins the night")


def test_provisional_follows_a_failed_photo_a_breach_and_a_retake(phone, night):
    night.enter(1, 1, total=10)
    me = phone(night.id)
    me.plant(LOCKED_EARLY)
    file_sheets(me, "Owl")
    expect(me(".missing")).to_contain_text(["To check: Owl.", "Game 1 – To check: Owl."])
    me.tap("Owl", "Accept it as it is", "Done")
    expect(me(".final")).to_have_count(2)

    me.plant(error="no-sheet")
    expect(me(".game .missing")).to_contain_text("1 sheet was not read.")
    expect(me(".final")).to_have_count(0)
    me.plant(LOCKED_EARLY)
    expect(me(".final")).to_have_count(2)


def test_a_replace_question_refreshes_itself(phone, night):
    me = phone(night.id)
    me.tap("Owl", within=".scores")
    me.fill("Total", "10")
    version = night.enter(1, 0, total=20).json()["version"]
    me.tap("Save")
    expect(me(".replace p")).to_have_text("Owl already has 20. Replace it with 10?")
    night.enter(1, 0, total=30, version=version)
    expect(me(".replace p")).to_have_text("Owl already has 30. Replace it with 10?")
    me.tap("Replace")
    expect_standings(me, "10")
    me.tap("Undo")
    expect_standings(me, "30")


def test_a_correction_does_not_overwrite_another_phones(phone, night):
    night.enter(1, 0, sheet=QWIXX_73.to_dict())
    me = phone(night.id)
    me.tap("Owl", within=".scores")
    mend = me.cut("**/entries/*")
    me.tap("The red 3", "Done")
    night.enter(1, 0, total=5, version=night.get()["version"])
    mend()
    expect(me(".replace p")).to_have_text("Owl already has 5. Replace it with 80?")
    me.tap(me(".replace").get_by_role("button", name="No"))
    expect(me(".scores b")).to_have_text(["5"])


def test_odd_names_keep_to_themselves(phone, server):
    long = ["Wolfeschlegelsteinhausenbergerdorff Sr", "Wolfeschlegelsteinhausenbergerdorff Jr"]
    night = Night(server, [*long, "stand-in", "שרה"])
    stored(server, "UPDATE players SET name = char(8238) || 'Eve' WHERE name = 'stand-in'")
    for game in (1, 2):
        night.put(f"/games/{game}")
        for seat, total in enumerate([5, 5, 9, 9]):
            night.enter(game, seat, total=total)
    me = phone(night.id, width=320)
    expect(me(".game .winner")).to_have_text("Eve and \u2068שרה\u2069 share the win with 9")
    names = me(".standings .who > span")
    expect(names).to_contain_text(["Eve", "שרה", "…\u2060orff Sr", "…\u2060orff Jr"])
    pens = me(".swatch path").evaluate_all("paths => paths.map((path) => path.outerHTML)")
    assert me.fits() and len(set(pens)) == 4


def test_the_export_is_named_by_the_phones_date(phone, server, night):
    started = f"UPDATE nights SET started = '2026-03-01T02:30:00+00:00' WHERE id = '{night.id}'"
    stored(server, started)
    me = phone(night.id, timezone_id="America/Chicago")
    with me.page.expect_download() as download:
        me.tap(me.page.get_by_role("link", name="Export CSV"))
    assert download.value.suggested_filename == "game-night-2026-02-28.csv"


def test_a_phone_fetches_one_games_sheets_and_then_only_changes(phone, night):
    for game in (1, 2, 3):
        night.put(f"/games/{game}")
        night.enter(game, 0, sheet=QWIXX_73.to_dict())
    me = phone(night.id)
    with me.page.expect_response(lambda reply: reply.status == 304):
        pass
    with me.page.expect_response(lambda reply: night.id in reply.url and reply.ok) as changed:
        night.enter(1, 1, total=1)
    games = changed.value.json()["games"]
    assert ["sheet" in game["entries"][0] for game in games] == [False, False, True]


def test_two_phones_that_type_the_same_total_agree(phone, night):
    me = phone(night.id)
    me.tap("Owl", within=".scores")
    me.fill("Total", "20")
    night.enter(1, 0, total=20)
    expect_standings(me, "20")
    me.tap("Save")
    expect(me(".scores b")).to_have_text(["20"])
    expect(me(".unsaved, .replace")).to_have_count(0)


def test_a_proxys_error_page_loses_nothing_and_a_refused_save_is_tried_again(phone, night):
    me = phone(night.id)
    me.plant(QWIXX_73)
    me.page.route("**/api/nights/*", lambda route: route.fulfill(status=404, body="<h1>"))
    expect(me(".offline")).to_be_visible()
    me.page.unroute("**/api/nights/*")
    full = {"status": 507, "json": {"detail": "The storage is full."}}
    me.page.route("**/entries/*", lambda route: route.fulfill(**full), times=1)
    me.tap("Owl", within=".owners")
    expect(me(".unsaved")).to_have_text("The storage is full.")
    me.tap("Owl", "Try again", "Done")
    expect_standings(me, "73")
