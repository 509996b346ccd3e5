"""The worker pool under `scan_many`, the command and the server.

Decoders are C code fed with strangers' files, so pages are read in processes that may die.
The standard library's pools cannot lose one worker and go on, and they run the caller's script
again in each; these are plain subprocesses, each tended by one thread.
"""

import math
import os
import pickle
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from scanner.errors import PageError
from scanner.options import DEFAULTS, Options
from scanner.result import Result

from .processes import Process, bury, start


class Task(NamedTuple):
    source: str | bytes  # a path, or a file's contents
    name: str
    page: int = 1


def scan_many(
    paths: Iterable[str | os.PathLike[str]], options: Options = DEFAULTS, jobs: int | None = None
) -> Iterator[Result]:
    """Scores files on all cores, or `jobs` of them, giving each page's result in input order."""
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    with Pool(jobs) as pool:
        yield from pool.scan((Task(os.fspath(p), os.fspath(p)) for p in paths), options)


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = map(int, " ".join((cgroup / f).read_text() for f in files).split())
            if quota > 0:
                return min(cores or 1, math.ceil(quota / period))
    return cores or 1


class Pool:
    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = usable_cores() if jobs is None else jobs
        self._threads = ThreadPoolExecutor(self.jobs, "rollscan-worker")
        self._processes: dict[int, Process] = {}  # by the thread that tends each
        self._starting = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            bury(process)

    def warm_up(self) -> None:
        """Starts the first worker, which takes a moment to load, before there is work for it."""
        self._threads.submit(self._process).result()

    def scan(self, files: Iterable[Task], options: Options) -> Iterator[Result]:
        """Each file from its task's page to its end. Only that page tells how many follow."""
        for task, first in self._in_order(files, options):
            yield first
            rest = (task._replace(page=page + 1) for page in range(task.page, first.pages))
            for _, result in self._in_order(rest, options):
                yield replace(result, pages=first.pages)

    def _in_order(self, tasks: Iterable[Task], options: Options) -> Iterator[tuple[Task, Result]]:
        """Stays only a few tasks ahead of the reader, which keeps memory flat."""
        ahead: deque[tuple[Task, Future[Result]]] = deque()
        for task in tasks:
            ahead.append((task, self._threads.submit(self._run, task, options)))
            if len(ahead) >= 8 * self.jobs:
                done, future = ahead.popleft()
                yield done, future.result()
        for done, future in ahead:
            yield done, future.result()

    def _run(self, task: Task, options: Options) -> Result:
        process, late = self._process(), threading.Event()
        assert process.stdin and process.stdout

        def give_up() -> None:
            late.set()
            process.kill()

        alarm = threading.Timer(options.timeout, give_up)
        alarm.start()
        try:
            pickle.dump((*task, options), process.stdin)
            process.stdin.flush()
            result: Result = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            bury(process)
            cause = f"took over {options.timeout:g} seconds" if late.is_set() else "crashed"
            message = f"Decoding {cause}. The file may be damaged: save it again as a JPEG."
            result = Result(task.name, task.page, error=PageError("unreadable-file", message))
        finally:
            alarm.cancel()
        return result

    def _process(self) -> Process:
        """This thread's worker, started afresh if it has died."""
        with self._starting:
            if self._closed:
                raise RuntimeError("the pool is closed")
            process = self._processes.get(threading.get_ident())
            if process is None or process.poll() is not None:
                if process:
                    bury(process)
                process = self._processes[threading.get_ident()] = start()
            return process
