"""Drives WebKitGTK, the nearest thing to Safari that runs on Linux, over the WebDriver protocol."""

import base64
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the protocol's key for an element's id
PATIENCE_SECONDS = 280


class WebKit:
    """One window. Its storage is that of a private tab: it lasts until the window closes."""

    def __init__(self, http: httpx.Client) -> None:
        self._http = http

    def command(self, method: str, path: str, **body: object) -> Any:
        reply = self._http.request(method, path, json=body if method == "POST" else None)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def go(self, url: str) -> None:
        self.command("POST", "url", url=url)

    def reload(self) -> None:
        self.command("POST", "refresh")

    def run(self, script: str, *arguments: object) -> Any:
        """Runs the body of an async function, and returns its value."""
        wrapped = f"return (async function () {{ {script} }})(...arguments)"
        return self.command("POST", "execute/sync", script=wrapped, args=arguments)

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return list(self.run(script, selector))

    def find(self, selector: str, text: str = "") -> str:
        """Waits for an element that holds this text, and returns its id."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((each) => each.textContent.includes(arguments[1]))"""
        return str(_awaited(lambda: self.run(script, selector, text), selector, text)[ELEMENT])

    def click(self, selector: str, text: str = "") -> None:
        element = self.find(selector, text)
        self.run("arguments[0].scrollIntoView({block: 'center'})", {ELEMENT: element})
        self.command("POST", f"element/{element}/click")

    def type(self, selector: str, text: object) -> None:
        """Types into a field, or gives a file input the file at this path."""
        self.command("POST", f"element/{self.find(selector)}/value", text=str(text))

    def screenshot(self) -> bytes:
        return base64.b64decode(self.command("GET", "screenshot"))


@contextmanager
def webkit() -> Iterator[WebKit]:
    """Opens a window on a virtual screen. Needs Debian's webkit2gtk-driver and xvfb."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    environment = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "no_proxy": "*"}
    url, nowhere = f"http://127.0.0.1:{port}", subprocess.DEVNULL
    with (
        subprocess.Popen(
            command, env=environment, start_new_session=True, stdout=nowhere, stderr=nowhere
        ) as driver,
        httpx.Client(base_url=url, timeout=PATIENCE_SECONDS + 20, trust_env=False) as http,
    ):
        try:
            _awaited(lambda: _answers(http), "the driver")
            browser = WebKit(http)
            wishes = {"alwaysMatch": {"timeouts": {"script": PATIENCE_SECONDS * 1000}}}
            session = browser.command("POST", "session", capabilities=wishes)
            http.base_url = http.base_url.join(f"session/{session['sessionId']}/")
            yield browser
        finally:
            os.killpg(driver.pid, signal.SIGTERM)  # the driver, its browser and its screen


def _awaited(look: Callable[[], Any], *what: str) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


def _answers(http: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return http.get("status").is_success
    return False
