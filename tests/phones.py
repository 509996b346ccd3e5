"""A phone in a test's hands, and made-up replies to its photos."""

import base64
import functools
import io
import math
import time

from helpers import encoded, sample
from PIL import Image
from playwright.sync_api import expect

from scanner import SIGNATURE
from scanner.result import ScoredSheet

DOUBLE_TAP_SECONDS, FINGER_PIXELS = 0.5, 35  # a little over the page's own


class Phone:
    def __init__(self, page):
        self.page, self._last_tap = page, ((0, 0), 0)

    def __call__(self, selector, **filters):
        return self.page.locator(selector, **filters)

    def button(self, name, within="body"):
        """In the dialog, if one is open. `name` may be part of the button's."""
        scope = self(f"dialog:last-of-type, html:not(:has(dialog)) {within}")
        return scope.get_by_role("button", name=name).first

    def tap(self, *targets, within="body"):
        """As a person who means each tap: not twice in one place at the pace of a double tap."""
        for each in targets:
            target = self.button(each, within) if isinstance(each, str) else each
            place = target.evaluate(_CENTRE_IN_VIEW)
            if math.dist(place, self._last_tap[0]) < FINGER_PIXELS:
                time.sleep(max(0, self._last_tap[1] + DOUBLE_TAP_SECONDS - time.monotonic()))
            target.click()
            self._last_tap = place, time.monotonic()

    def double_tap(self, name, within="body"):
        """The second tap lands on whatever is there by then, however slow this machine is."""
        time.sleep(max(0, self._last_tap[1] + DOUBLE_TAP_SECONDS - time.monotonic()))
        self.button(name, within).evaluate(_DOUBLE_TAP)
        time.sleep(DOUBLE_TAP_SECONDS)

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.select_option(label=option)

    def upload(self, *files):
        """Sample sheets by name, or Playwright's descriptions of files."""
        files = [sample(each) if isinstance(each, str) else each for each in files]
        self.page.get_by_label("Choose files").set_input_files(files)

    def plant(self, *sheets, unread=(), error=None):
        """Takes a photo for which the server's reply is made up, so no model has a say."""
        reply = scans_reply(sheets, unread, error)
        self.page.route("**/api/scans", lambda route: route.fulfill(json=reply), times=1)
        with self.page.expect_response("**/api/scans"):
            self.upload(photo_file())
        expect(self(".sending")).to_have_count(0)

    def hold(self, pattern):
        """Keeps these requests waiting, until the function that it returns is called."""
        held = []
        self.page.route(pattern, lambda route: held.append(route))

        def release():
            for route in held:
                route.continue_()
            self.page.unroute(pattern)

        return release

    def cut(self, pattern):
        """Fails these requests, until the function that it returns is called."""
        self.page.route(pattern, lambda route: route.abort())
        return lambda: self.page.unroute(pattern)

    def fits(self):
        """Whether nothing sticks out sideways."""
        width = self.page.evaluate("document.documentElement.scrollWidth")
        return width <= self.page.viewport_size["width"]


_CENTRE_IN_VIEW = """element => {
    element.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""
_DOUBLE_TAP = f"""async element => {{
    const [clientX, clientY] = ({_CENTRE_IN_VIEW})(element);
    const options = {{ clientX, clientY, detail: 1, bubbles: true, cancelable: true }};
    for (const tap of [new MouseEvent("click", options), new MouseEvent("click", options)]) {{
        document.elementFromPoint(clientX, clientY).dispatchEvent(tap);
        await new Promise((wake) => setTimeout(wake, 100));
    }}
}}"""


def photo_file(size=(1200, 600), **options):
    jpeg = encoded(Image.new("RGB", size, "tan"), "JPEG", **options)
    return {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": jpeg}


def scans_reply(sheets, unread=(), error=None):
    """`sheets` are marks or scored sheets, and `unread` codes. They lie in a row in the photo."""
    scored = [each if isinstance(each, ScoredSheet) else ScoredSheet(each) for each in sheets]
    places = [_corners(i) for i in range(len(sheets) + len(unread))]
    result = {
        "sheets": [each.to_dict() | {"corners": places.pop(0)} for each in scored],
        "unread": [{"code": c, "message": f"({c})", "corners": places.pop(0)} for c in unread],
        "error": error and {"code": error, "message": f"({error})"},
    }
    return {"results": [result], "pictures": [_picture(each.marks) for each in scored]}


def _corners(index):
    left = 20 + 390 * index
    return [[left, 150], [left + 360, 150], [left + 360, 420], [left, 420]]


def _picture(marks):
    rows = [*dict.fromkeys(cell.row for cell in marks.spaces), "sums"]
    columns = 1 + max(space.column for space in marks.spaces.values())
    places = {cell: (space.column, cell.row) for cell, space in marks.spaces.items()}
    places |= {box: (i, "sums") for i, box in enumerate([*marks.sums, "total"], 1)}
    cells = {
        name: {"label": name, "box": [x / columns, 0.25 + rows.index(row) / 9, 0.9 / columns, 0.09]}
        for name, (x, row) in places.items()
    }
    return {"image": _blank_image(), "cells": cells}


@functools.cache
def _blank_image():
    file = io.BytesIO()
    Image.new("RGB", (600, 460), "white").save(file, "JPEG", comment=SIGNATURE)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
