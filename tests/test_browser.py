"""The page in a real Chromium at phone size, over plain HTTP as on a home network."""

import os
import shutil

import pytest
from helpers import sample
from playwright.sync_api import expect, sync_playwright

HOST = "laptop.test"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x> & co"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    names = (
        os.environ.get("ROLLSCAN_BROWSER", ""),
        "chromium",
        "chromium-browser",
        "google-chrome",
    )
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        stop = pytest.fail if os.environ.get("ROLLSCAN_REQUIRE_BROWSER") else pytest.skip
        stop("No Chromium on PATH: install it, or set ROLLSCAN_BROWSER, to test the web page.")
    flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*flags, "--disable-quic"])


@pytest.fixture
def phone(browser, server):
    """Opens a page on a new phone. Any script error, policy breach or outside request fails."""
    home, faults, contexts = server.url.replace("127.0.0.1", HOST), [], []

    def open_page(url=home):
        contexts.append(browser.new_context(**PHONE))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith((home, "data:")) or faults.append(r.url))
        page.goto(url)
        assert not page.evaluate("isSecureContext")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name).last


def upload(page, *names):
    page.get_by_label("Choose files").set_input_files([sample(name) for name in names])


def type_total(page, player, total):
    page.locator("button.row", has_text=player).first.click()
    page.get_by_label("Total", exact=True).fill(total)
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def expect_standings(page, *totals):
    expect(page.locator(".standings b")).to_have_text(list(totals))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def start_night(page):
    page.get_by_label("Players").fill(f"First\n{MARKUP}")
    button(page, "Start the night").click()
    button(page, "Invite").click()
    link = page.get_by_label("Anyone with the link").input_value()
    button(page, "Close").click()
    return link


def test_upload_correction_and_winner(phone):
    page = phone()
    upload(page, "qwixx-table")
    expect(page.locator(".winner")).to_have_text("Sheet 2 wins with 76")
    first = page.locator(".sheet").first
    first.get_by_role("button", name="The green 4").tap()
    expect(page.locator(".winner")).to_have_text("Sheet 1 wins with 77")
    expect(first).to_contain_text("the total box says 73 where the marks give 77")
    page.keyboard.press("Space")  # the same cell still has the focus
    expect(first.locator(".total")).to_have_text("73 points")
    expect(first.locator(".badge")).to_contain_text("Read clearly")


def test_doubts_are_asked_one_by_one(phone):
    page = phone()
    upload(page, "qwixx-covered")
    expect(page.locator(".badge")).to_contain_text("Please check")
    for left in reversed(range(page.locator("button.flagged").count())):
        button(page, "Not crossed").click()
        expect(page.locator("button.flagged")).to_have_count(left)
    expect(page.locator(".badge")).to_contain_text("Read clearly")


@pytest.mark.parametrize(("kind", "key"), [("drop", "dataTransfer"), ("paste", "clipboardData")])
def test_a_dropped_or_pasted_file_that_is_no_photo_gets_advice(phone, kind, key):
    page = phone()
    page.evaluate(f"""() => {{
        const files = new DataTransfer();
        files.items.add(new File(["text"], "notes.jpg"));
        const Kind = {{ drop: DragEvent, paste: ClipboardEvent }}.{kind};
        dispatchEvent(new Kind("{kind}", {{ {key}: files }}));
    }}""")
    expect(page.locator(".finding")).to_contain_text("This is not an image. Use a JPEG")


def test_a_two_game_night_on_two_phones(phone):
    one = phone()
    two = phone(start_night(one))

    upload(one, "qwixx-73")
    one.locator(".owners").get_by_text("First").click()
    type_total(two, MARKUP, "−5")
    for page in (one, two):
        expect_standings(page, "73", "−5")

    button(two, "Next game").click()
    two.get_by_role("dialog").get_by_label("Game").select_option("qwinto")
    button(two, "Start it").click()
    expect(one.get_by_role("heading", name="Game 2 · Qwinto")).to_be_visible()
    upload(two, "qwinto-43")
    button(two, "Yellow cell 9").click()
    two.locator(".keypad").get_by_text("18").click()
    expect(two.locator(".total")).to_have_text("45 points")
    assert two.evaluate("document.documentElement.scrollWidth") <= 360
    button(two, "The marks are right").click()
    two.locator(".owners").get_by_text(MARKUP).click()
    type_total(one, "First", "-40")
    expect(one.locator(".winner")).to_have_text(f"{MARKUP} wins the night")
    expect(one.locator(".chart .name")).to_have_text(["40 <img src…", "33 First"])

    two.reload()
    expect_standings(two, "40", "33")
    button(two, "Game 1 · Qwixx").click()
    two.locator("button.row", has_text="First").first.click()
    button(two, "Penalty box 1").click()
    two.get_by_role("button", name="Save").first.click()
    expect_standings(one, "40", "38")
    button(two, "Change or delete this game").click()
    button(two, "Delete game").click()
    button(two, "Delete it").click()
    expect_standings(one, "45", "−40")

    button(one, "New night, same players").click()
    expect(one.get_by_text("No scores yet. Invite")).to_be_visible()
    expect(one.get_by_role("heading", name="Game 1 · Qwinto")).to_be_visible()
    one.get_by_role("link", name="rollscan").click()
    expect(one.locator("a.row")).to_have_count(2)


def test_two_phones_editing_one_score_are_warned(phone):
    one = phone()
    two = phone(start_night(one))
    one.locator("button.row", has_text="First").click()
    one.get_by_label("Total", exact=True).fill("10")
    type_total(two, "First", "20")
    button(one, "Save").click()
    expect(one.get_by_role("dialog")).to_contain_text("Someone else has just entered 20")
    expect_standings(two, "20", "0")
    button(one, "Save").click()
    expect_standings(two, "10", "0")
    button(two, "Delete night").click()
    button(two, "Delete it").click()
    expect(one.get_by_text("This night is gone")).to_be_visible()
