"""The built site, a static host for it, and a Chromium that keeps its storage between runs.

A test module takes these fixtures with `pytest_plugins = ["sites"]`.
"""

import os
import shutil

import pytest
from filelock import FileLock

from benchmarks.static_host import StaticHost
from scanner.site.build import build_site


def require(program):
    if not shutil.which(program):
        stop = pytest.fail if os.environ.get("ROLLSCAN_REQUIRE_BROWSER") else pytest.skip
        stop(f"No {program} on PATH: install it to test the site.")


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The site's folder, built once for all of pytest's processes."""
    require("npm")
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "built-site"
    with FileLock(f"{folder}.lock"):
        if not (folder / "release.json").exists():
            build_site(folder)
    return folder


@pytest.fixture
def host(site):
    with StaticHost(site) as serving:
        yield serving
