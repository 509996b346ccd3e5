"""Installs the wheel with the lowest declared version of every dependency, and uses it."""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parent.parent.absolute()
SAMPLES = ROOT / "sample_sheets"


def install(venv: Path) -> None:
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    lowest = [each.replace(">=", "==") for each in declared]
    subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", venv])
    pip = [sys.executable, "-m", "pip", "--python", str(venv), "install", "--quiet", "--no-compile"]
    subprocess.check_call(
        [*pip, "--disable-pip-version-check", "--only-binary=:all:", ROOT, *lowest]
    )


def totals(lines: str) -> dict[str, list[int]]:
    return {
        Path(result["source"]).name: [sheet["total"] for sheet in result["sheets"]]
        for result in map(json.loads, lines.splitlines())
        if "covered" not in result["source"]
    }


def use_the_command(rollscan: Path) -> None:
    heic = ROOT / "tests/fixtures/simulated-qwixx-73.heic"
    subprocess.check_call([rollscan, "score", SAMPLES, heic, "--output", "results.jsonl"])
    expected = totals((SAMPLES / "answers.jsonl").read_text()) | {heic.name: [73]}
    assert totals(Path("results.jsonl").read_text()) == expected
    subprocess.check_call([rollscan, "print", "qwixx", "--language", "de", "--output", "a.pdf"])
    shown = subprocess.check_output([rollscan, "score", "results.jsonl", "a.pdf"], text=True)
    assert shown.count("Nothing is marked") == 4


def use_the_server(rollscan: Path) -> None:
    command = [str(rollscan), "serve", "--port", "0", "--data", "data", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        url, direct = server.stderr.readline().split()[3], urllib.request.ProxyHandler({})

        def ask(path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
            request = urllib.request.Request(url + path, body, {"Content-Type": kind})
            return bytes(urllib.request.build_opener(direct).open(request, timeout=60).read())

        try:
            for path in ("/", "/static/app.js", "/openapi.json", "/api/words/nl.json", "/healthz"):
                ask(path)
            ask("/api/nights", b'{"players": ["A"]}')
            part = b'--cut\r\nContent-Disposition: form-data; name="files"; filename="a"\r\n\r\n'
            part += (SAMPLES / "simulated-qwixx-73.jpg").read_bytes() + b"\r\n--cut--"
            reply = json.loads(ask("/api/scans", part, "multipart/form-data; boundary=cut"))
            assert reply["results"][0]["sheets"][0]["total"] == 73
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # away from the sources, so that only the wheel can be imported
        install(venv := Path(scratch, "venv"))
        use_the_command(venv / "bin/rollscan")
        use_the_server(venv / "bin/rollscan")
    print("The lowest declared versions work.")
