"""The first screen: from the photo to the winner, with nothing lost on the way."""

import io
import re

import pytest
from helpers import encoded, sample
from phones import photo_file, scans_reply
from PIL import Image
from playwright.sync_api import expect

from models.generator.samples import LOCKED_EARLY, QWINTO_28, QWINTO_43, QWIXX_73, QWIXX_76
from scanner.rules import QwixxSheet

pytest_plugins = ["browsing"]
QWIXX_33 = QwixxSheet(
    {"red": [3, 6, 11], "yellow": [7, 10, 11], "green": [10, 7, 3], "blue": [11, 9, 6, 5, 3]}
)


def test_a_table_photo_shows_each_score_where_its_sheet_lies_and_becomes_a_night(phone):
    me = phone()
    me.upload("qwixx-table")
    expect(me(".winner")).to_contain_text("Sheet 2")
    expect(me(".photo .tag b")).to_contain_text(["73", "76"])
    left, right = (tag.bounding_box()["x"] for tag in me(".tag").all())
    assert left < 120 and right > 200 and me.fits()

    me.tap("Sheet 2", within=".photo")
    me.page.get_by_label("Name").fill("Fox")
    me.tap("Done")
    expect(me(".winner")).to_contain_text("Fox")
    me.tap("Keep as game 1")
    me.fill("Sheet 1", "Owl")
    me.tap("Start the night")
    expect(me(".standings .row")).to_have_text([re.compile("Fox.*76"), re.compile("Owl.*73")])
    me.tap(me.page.get_by_role("link", name="rollscan"))
    expect(me(".welcome")).to_be_visible()


def test_the_ranking_stays_in_view(phone):
    me = phone(height=480)
    me.plant(QWIXX_73, QWIXX_76, LOCKED_EARLY)
    me(".scores .row").last.scroll_into_view_if_needed()
    assert me.page.evaluate("scrollY") > 0
    expect(me(".runners-up")).to_be_in_viewport()


def test_a_retake_replaces_what_it_repeats_and_keeps_names_and_corrections(phone):
    me = phone()
    me.plant(QWIXX_73, QWIXX_76, unread=["cut-off"])
    expect(me(".tag.unread")).to_have_count(1)
    expect(me(".missing")).to_have_text("Provisional. 1 sheet was not read.")
    me.tap("Sheet 1")
    me.page.get_by_label("Name").fill("Owl")
    me.tap("The red 3", "Done")

    me.plant(QWIXX_76.with_cells({"blue:9": 1}), QWIXX_73, QWIXX_33)
    expect(me(".scores b")).to_have_text(["80", "79", "33"])
    expect(me(".final .winner")).to_have_text("Owl wins with 80")
    expect(me(".photo")).to_have_count(1)
    me.tap("Keep both")
    expect(me(".scores .row")).to_have_count(6)


def test_the_next_games_photo_does_not_join_the_last(phone):
    me = phone()
    me.plant(QWIXX_73, QWIXX_76)
    me.plant(QWINTO_43, QWINTO_28)
    expect(me(".winner")).to_have_text("Sheet 1 wins with 43")
    me.tap("Same game")
    expect(me(".scores b")).to_have_text(["73", "76", "43", "28"])
    me.tap("New game")
    expect(me(".winner")).to_have_count(0)
    me.page.reload()
    me.tap("Bring back the last game")
    expect(me(".winner")).to_have_text("Sheet 2 wins with 76")


def test_a_failed_photo_keeps_the_winner_provisional_until_it_is_dealt_with(phone):
    me = phone()
    me.plant(QWIXX_73, QWIXX_76)
    me.plant(error="no-sheet")
    expect(me(".winner")).to_have_text("Sheet 2 leads with 76")
    me.tap("Remove")
    expect(me(".winner")).to_have_text("Sheet 2 wins with 76")
    me.tap("Undo")
    me.plant(QWIXX_33)
    expect(me(".final .runners-up li")).to_have_text(["Sheet 1: 73", "Sheet 3: 33"])


def test_sheets_corrections_and_the_scoring_survive_back_a_reload_and_a_lost_tab(phone):
    me = phone()
    me.tap("Qwinto scoring")
    me.choose("Qwinto scoring", "Simplified: highest number")
    me.tap("Close")
    me.plant(QWINTO_43, QWINTO_28)
    expect(me(".scores b")).to_have_text(["34", "24"])
    me.tap("Sheet 2", "Misthrows")
    me.cut("**/api/score")
    me.tap("Misthrow box 1")
    me.page.go_back()
    expect(me(".verdict")).to_contain_text("Waiting for the server")

    context, address = me.page.context, me.page.url
    me.page.close()
    me.page = context.new_page()
    me.page.goto(address)
    expect(me(".scores b")).to_have_text(["34", "29"])
    expect(me(".photo img")).to_be_visible()
    me.tap("Sheet 2")
    me.page.reload()
    expect(me(".about")).to_contain_text("Qwinto · simplified scoring")
    expect(me(".whole .changed")).to_have_count(1)
    me.tap("Undo")
    expect(me("p.total")).to_have_text("24")


def test_two_tabs_do_not_overwrite_each_other(phone):
    me = phone()
    first, second = me.page, me.page.context.new_page()
    second.goto(first.url)
    second.locator(".dock").wait_for()
    me.plant(QWIXX_73)
    me.page = second
    expect(me("p.total")).to_have_text("73")
    me.plant(QWIXX_76)
    expect(first.locator(".winner")).to_have_text("Sheet 2 wins with 76")


def test_the_winner_is_withheld_while_it_cannot_be_worked_out(phone):
    me = phone()
    me.plant(QWIXX_73, QWIXX_76)
    expect(me(".winner")).to_have_text("Sheet 2 wins with 76")
    mend = me.cut("**/api/table")
    me.tap("Sheet 1", "The red 3", "Done")
    expect(me(".verdict")).to_have_text("Adding up…Waiting for the server.")
    expect(me(".best")).to_have_count(0)
    mend()
    expect(me(".winner")).to_have_text("Sheet 1 wins with 80")


def test_what_cannot_be_read_is_given_a_total_or_tapped_in(phone):
    me = phone(width=320)
    me.plant(unread=["unsupported-sheet", "unclear-sheet"], error="unsupported-sheet")
    me.tap("Enter it by hand")
    me.fill("Total", "many")
    me.tap("Save")
    expect(me(".problem")).to_have_text("Type a whole number from −999 to 999.")
    me.fill("Total", "4")
    me.tap("Change the sign", "Save")
    me.tap("Enter it by hand")
    me.choose("Sheet", "Qwixx (Longo)")
    me.tap("Tap in the marks", "The red 2", "The red 14")
    expect(me(".points b")).to_have_text(["3", "+0", "+0", "+0", "−0", "=3"])
    assert me(".tiles .cell").count() == 16 and me.fits()
    me.tap("Done")
    expect(me(".final .winner")).to_have_text("Sheet 2 wins with 3")
    expect(me(".runners-up")).to_have_text("Sheet 1: −4")


def test_a_photo_is_shrunk_turned_upright_and_sent_without_its_exif(phone):
    exif = Image.Exif()
    exif[0x010F], exif[0x0112] = "Secret Camera", 6
    me = phone()
    me.page.evaluate("""() => {
        XMLHttpRequest.prototype.send = (form) => { window.sent = form.get("files"); };
    }""")
    me.upload(photo_file((4000, 3000), exif=exif))
    me.page.wait_for_function("() => window.sent")
    sent = bytes(me.page.evaluate("async () => [...new Uint8Array(await sent.arrayBuffer())]"))
    width, height = Image.open(io.BytesIO(sent)).size
    assert b"Secret" not in sent and height / width == pytest.approx(4 / 3, abs=0.01)
    assert 4e6 < width * height < 9e6


def test_what_the_browser_cannot_draw_is_sent_as_it_is(phone):
    with Image.open(sample("qwixx-73")) as photo:
        file = {"name": "a.pdf", "mimeType": "application/pdf", "buffer": encoded(photo, "PDF")}
    me = phone()
    me.upload(file)
    expect(me("p.total")).to_have_text("73")


def test_an_upload_can_be_cancelled_and_each_failed_one_tried_again(phone):
    me = phone()
    me.page.route("**/api/scans", lambda _: None)
    with me.page.expect_request("**/api/scans"):
        me.upload(photo_file())
    with me.page.expect_event("requestfailed"):
        me.tap("Cancel")
    expect(me(".sending, .upload")).to_have_count(0)

    me.cut("**/api/scans")
    me.upload(photo_file(), photo_file())
    expect(me(".upload")).to_have_count(2)
    me.page.reload()
    replies = [scans_reply([QWIXX_76]), scans_reply([QWIXX_73])]
    me.page.route("**/api/scans", lambda route: route.fulfill(json=replies.pop()))
    me.tap("Try again")
    expect(me("p.total")).to_have_text("73")
    me.tap("Try again")
    expect(me(".final .winner")).to_have_text("Sheet 2 wins with 76")


@pytest.mark.parametrize(("kind", "key"), [("drop", "dataTransfer"), ("paste", "clipboardData")])
def test_a_dropped_or_pasted_file_that_is_no_photo_gets_advice(phone, kind, key):
    me = phone()
    me.page.evaluate(f"""() => {{
        const files = new DataTransfer();
        files.items.add(new File(["text"], "notes.jpg", {{ type: "image/jpeg" }}));
        const Kind = {{ drop: DragEvent, paste: ClipboardEvent }}.{kind};
        dispatchEvent(new Kind("{kind}", {{ {key}: files }}));
    }}""")
    expect(me(".unread")).to_contain_text("This is not an image. Use a JPEG")


def test_the_printable_link_names_the_variant(phone, server):
    me = phone()
    me.tap("Print sheets")
    me.choose("Sheet", "Qwixx (Longo)")
    link = me.page.get_by_role("link", name="Open the PDF").get_attribute("href")
    assert link.startswith("api/printable/qwixx.pdf?variant=longo&")
    assert server.http.get(link).content.startswith(b"%PDF")


def test_the_page_follows_the_browsers_language_until_it_is_switched(phone):
    me = phone(locale="de-AT")
    me.page.route("**/words/nl.json", lambda route: route.fulfill(json={"Who won?": "(nl)"}))
    expect(me("html")).to_have_attribute("lang", "de")
    me("header select").select_option("nl")
    expect(me("h1")).to_have_text("(nl)")
    with me.page.expect_request("**/api/pads") as asked:
        me.page.reload()
    assert asked.value.headers["accept-language"] == "nl"
    expect(me("h1")).to_have_text("(nl)")
