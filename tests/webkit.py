"""WebKitGTK for a test. `benchmarks/webkit.py` has the driver."""

import os
import shutil

import pytest

from benchmarks import webkit as driver

ELEMENT = driver.ELEMENT


def webkit():
    """Opens a window on a virtual screen. Skips the test if there is no WebKit."""
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        stop = pytest.fail if os.environ.get("ROLLSCAN_REQUIRE_BROWSER") else pytest.skip
        stop("No WebKit: install webkit2gtk-driver and xvfb to test the page in it.")
    return driver.webkit()
