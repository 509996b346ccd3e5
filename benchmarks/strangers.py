"""An ordinary scan's time while another client misbehaves: python -m benchmarks.strangers

The server is the benchmark's own, on loopback, and X-Forwarded-For tells the two clients apart.
"""

import io
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import numpy as np
from PIL import Image as Pillow

from scanner.options import SERVED_MEGAPIXELS

from .fixtures import TWELVE_MEGAPIXELS, megabytes, photo

SCANS, WORKERS = 15, 2
STRANGER = {"X-Forwarded-For": "192.0.2.1"}
Deed = Callable[[httpx.Client], httpx.Response]


@contextmanager
def stalling(url: httpx.URL, count: int, sent: bytes) -> Iterator[Counter[int]]:
    with ExitStack() as stack:
        for _ in range(count):
            stack.enter_context(socket.create_connection((url.host, url.port or 80))).sendall(sent)
        yield Counter()


@contextmanager
def repeating(url: httpx.URL, threads: int, deed: Deed, patience: float) -> Iterator[Counter[int]]:
    """Counts the replies by status; 0 where the stranger left without one."""
    replies, done = Counter[int](), threading.Event()

    def repeat() -> None:
        with httpx.Client(
            base_url=url, headers=STRANGER, timeout=patience, trust_env=False
        ) as http:
            while not done.wait(0.05):
                status = 0
                with suppress(httpx.TransportError):
                    status = deed(http).status_code
                replies[status] += 1

    with ThreadPoolExecutor(threads) as pool:
        running = [pool.submit(repeat) for _ in range(threads)]
        try:
            yield replies
        finally:
            done.set()
    for each in running:
        each.result()


def uploading(*files: bytes | Path) -> Deed:
    def upload(http: httpx.Client) -> httpx.Response:
        with ExitStack() as stack:
            opened = [
                stack.enter_context(f.open("rb")) if isinstance(f, Path) else f for f in files
            ]
            return http.post("/api/scans", files=[("files", each) for each in opened])

    return upload


def storing(url: httpx.URL, jpeg: bytes) -> Deed:
    form = {"pictures": "true"}
    scan = httpx.post(
        url.join("/api/scans"), files={"files": jpeg}, data=form, trust_env=False
    ).json()
    entry = {"sheet": scan["results"][0]["sheets"][0], "picture": scan["pictures"][0]}

    def store(http: httpx.Client) -> httpx.Response:
        night = http.post("/api/nights", json={"players": ["A"]}).json()
        path = f"/api/nights/{night['id']}/games/1/entries/{night['players'][0]['id']}"
        return http.put(path, json=entry)

    return store


def blank_png(megapixels: float, mode: str = "1") -> bytes:
    side = int(megapixels**0.5 * 1000)
    Pillow.new(mode, (side, side), "white").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def measure(url: httpx.URL, pid: int, jpeg: bytes) -> tuple[float, float, float]:
    """The median and the slowest scan in milliseconds, and the most memory in megabytes."""
    times, memory, done = [], [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            memory.append(sum(megabytes(pid)))

    threading.Thread(target=watch, daemon=True).start()
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
        for _ in range(SCANS):
            time.sleep(0.2)
            reply = http.post("/api/scans", files={"files": jpeg}).raise_for_status()
            assert reply.json()["results"][0]["sheets"]
            times.append(reply.elapsed.total_seconds() * 1e3)
    done.set()
    return float(np.median(times)), max(times), max(memory)


def compare(url: httpx.URL, pid: int, large: Path) -> None:
    jpeg = photo(0, TWELVE_MEGAPIXELS)
    head = (
        b"POST /api/scans HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: 192.0.2.1\r\n"
        b"Content-Length: 999\r\nContent-Type: multipart/form-data; boundary=b\r\n\r\n"
    )
    largest = uploading(blank_png(SERVED_MEGAPIXELS))
    strangers = {
        "nothing": stalling(url, 0, b""),
        "24 stalled uploads": stalling(url, 24, head),
        "150 idle connections": stalling(url, 150, b""),
        "6 PNGs at the pixel limit": repeating(url, 6, largest, 60),
        "the same, leaving after 1 s": repeating(url, 6, largest, 1),
        "6 such PNGs in RGBA": repeating(
            url, 6, uploading(blank_png(SERVED_MEGAPIXELS, "RGBA")), 60
        ),
        "6 PNGs of 25 megapixels": repeating(url, 6, uploading(blank_png(25)), 60),
        "4 times twelve 29 MB files": repeating(url, 4, uploading(*[large] * 12), 60),
        "storing sheets": repeating(url, 4, storing(url, jpeg), 60),
    }
    idle = 0.0
    for name, stranger in strangers.items():
        with stranger as replies:
            median, slowest, memory = measure(url, pid, jpeg)
        idle = idle or median
        print(
            f"{name:28} median {median:4.0f} ms ({median / idle:.1f}x), slowest {slowest:4.0f} ms "
            f"({slowest / idle:.1f}x), {memory:4.0f} MB; its replies: {dict(replies)}"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (large := Path(scratch, "large.jpg")).write_bytes(bytes(29_000_000))
        command = [sys.executable, "-m", "scanner", "serve", "--port", "0", "--data", scratch]
        command += ["--jobs", str(WORKERS), "--trusted-proxy", "127.0.0.1"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            assert server.stderr
            try:
                compare(httpx.URL(server.stderr.readline().split()[3]), server.pid, large)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
