"""Drives WebKitGTK, the nearest thing to Safari that runs on Linux, over the WebDriver protocol."""

import base64
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest
from helpers import wait_until

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the protocol's key for an element's id


class WebKit:
    """One window. Its storage is that of a private tab: it lasts until the window closes."""

    def __init__(self, http):
        self._http = http

    def command(self, method, path, **body):
        reply = self._http.request(method, path, json=body if method == "POST" else None)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def go(self, url):
        self.command("POST", "url", url=url)

    def reload(self):
        self.command("POST", "refresh")

    def run(self, script, *arguments):
        """Runs the body of an async function, and returns its value."""
        wrapped = f"return (async function () {{ {script} }})(...arguments)"
        return self.command("POST", "execute/sync", script=wrapped, args=arguments)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)

    def find(self, selector, text=""):
        """Waits for an element that holds this text, and returns its id."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((each) => each.textContent.includes(arguments[1]))"""
        found = []
        wait_until(lambda: found.append(self.run(script, selector, text)) or found[-1])
        return found[-1][ELEMENT]

    def click(self, selector, text=""):
        element = self.find(selector, text)
        self.run("arguments[0].scrollIntoView({block: 'center'})", {ELEMENT: element})
        self.command("POST", f"element/{element}/click")

    def type(self, selector, text):
        """Types into a field, or gives a file input the file at this path."""
        self.command("POST", f"element/{self.find(selector)}/value", text=str(text))

    def screenshot(self):
        return base64.b64decode(self.command("GET", "screenshot"))


@contextmanager
def webkit():
    """Opens a window on a virtual screen. Skips the test if there is no WebKit."""
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        stop = pytest.fail if os.environ.get("ROLLSCAN_REQUIRE_BROWSER") else pytest.skip
        stop("No WebKit: install webkit2gtk-driver and xvfb to test the page in it.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "no_proxy": "*"}
    with (
        subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as driver,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as http,
    ):
        try:
            wait_until(lambda: _answers(http))
            wishes = {"alwaysMatch": {"timeouts": {"script": 280_000}}}
            session = WebKit(http).command("POST", "session", capabilities=wishes)
            http.base_url = http.base_url.join(f"session/{session['sessionId']}/")
            yield WebKit(http)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)  # the driver, its browser and its screen


def _answers(http):
    with suppress(httpx.TransportError):
        return http.get("status").is_success
