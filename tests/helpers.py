import io
import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import numpy as np
from PIL import Image

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_sheets"
ROLLSCAN = [sys.executable, "-m", "scanner"]


def sample(name):
    return SAMPLES / f"simulated-{name}.jpg"


def encoded(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def pdf_of(*names):
    first, *rest = (Image.open(sample(name)).convert("RGB") for name in names)
    return encoded(first, "PDF", save_all=True, append_images=rest, resolution=200, quality=90)


def filled(sheet, written=None, seed=0, ink_saver=False):
    """The sheet, neatly filled in on the page that `rollscan print` makes."""
    # These load OpenCV, which the rules' tests must do without.
    from models.generator import photos
    from models.generator.material import Material
    from models.generator.samples import own_design
    from scanner.geometry.layouts import layout_of

    layout = layout_of(sheet.game, sheet.variant, getattr(sheet, "zigzag", None))
    blank = own_design(layout, ink_saver)
    rng = np.random.default_rng(seed)
    return photos.filled_in(rng, Material(), sheet, written, "blue", blank, tidy=True)


def on_table(page):
    return np.pad(page.image, ((90, 90), (90, 90), (0, 0)), constant_values=170)


def rollscan(*arguments, cwd=None):
    command = [*ROLLSCAN, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, timeout=120)


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def assert_kept(old, new, path=""):
    """Keys may be added, and empty ones left out. Everything else stays."""
    if isinstance(old, dict):
        for key in old:
            if key in new or old[key] not in (None, [], {}):
                assert_kept(old[key], new[key], f"{path}.{key}")
    elif isinstance(old, list):
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{path}[{index}]")
    else:
        assert new == old, path


def codes(findings):
    return sorted(finding.code for finding in findings)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


@contextmanager
def serving(data, program=("-m", "scanner"), options=()):
    """A real server on a free loopback port."""
    command = [sys.executable, *program, "serve", "--port", "0", "--data", str(data), "--jobs", "1"]
    command += options
    log = data.with_name(f"{data.name}.log")
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as process:
        try:
            wait_until(lambda: "\n" in log.read_text())
            url = log.read_text().split()[3]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                http.get("/healthz")
                yield SimpleNamespace(url=url, http=http, process=process, log=log)
        finally:
            process.terminate()
