"""Sixteen clients post 12-megapixel photos to a server on loopback: python -m benchmarks.server"""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np

from .batch import measure
from .fixtures import TWELVE_MEGAPIXELS, folder_of, megabytes, photo

CLIENTS, POSTS_EACH, WORKERS = 16, 50, 2


def load(url: str, pid: int, jpegs: list[bytes], batch_rate: float) -> None:
    def client(first: int) -> list[int]:
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
            files = ({"files": jpegs[(first + i) % len(jpegs)]} for i in range(POSTS_EACH))
            return [http.post("/api/scans", files=each).status_code for each in files]

    waits, memory = [], []
    with ThreadPoolExecutor(CLIENTS) as threads, httpx.Client(trust_env=False, timeout=60) as http:
        http.get(f"{url}/healthz")  # waits for the server to be up
        start = time.perf_counter()
        clients = [threads.submit(client, i) for i in range(CLIENTS)]
        while not all(each.done() for each in clients):
            waits.append(http.get(f"{url}/healthz").raise_for_status().elapsed.total_seconds())
            memory.append(sum(megabytes(pid)))
            time.sleep(0.1)
    replies = Counter(code for each in clients for code in each.result())
    rate = replies[200] / (time.perf_counter() - start)
    print(f"replies {dict(replies)}: {rate:.1f} a second, {rate / batch_rate:.0%} of the command's")
    print(f"/healthz at the 95th percentile: {np.percentile(waits, 95) * 1e3:.0f} ms")
    print("peak MB in each quarter:", *(round(part.max()) for part in np.array_split(memory, 4)))


def main() -> None:
    jpegs = [photo(seed, TWELVE_MEGAPIXELS) for seed in range(10)]
    with tempfile.TemporaryDirectory() as scratch:
        batch = measure(folder_of(Path(scratch, "photos"), jpegs, CLIENTS * POSTS_EACH), WORKERS)
        print(f"the command: {batch}")
        command = [
            "-m",
            "scanner",
            "serve",
            "--port",
            "0",
            "--data",
            scratch,
            "--jobs",
            str(WORKERS),
        ]
        with subprocess.Popen(
            [sys.executable, *command], stderr=subprocess.PIPE, text=True
        ) as server:
            assert server.stderr
            try:
                load(server.stderr.readline().split()[3], server.pid, jpegs, batch.per_second)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
