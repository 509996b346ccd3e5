"""The parent's side of one worker: its start, its log, its time limit and its death."""

import logging
import math
import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from scanner.errors import InstallError
from scanner.options import Options
from scanner.result import Result

from .processes import bury, start

TICK = 0.25  # seconds
SLOWEST_START = 300  # seconds

log = logging.getLogger(__name__)


class Task(NamedTuple):
    source: str | bytes  # a path, or a file's contents
    name: str
    page: int = 1
    shown: Result | None = None  # a stored result: draw its pictures, and read nothing
    margins: bool = False


class Died(Exception):
    def __init__(self, late: bool, pages: int) -> None:
        self.late, self.pages = late, pages


class Worker:
    def __init__(self) -> None:
        self._process = start()
        self._ready = False
        self._last_words = "it ended without a word"
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_ready(self) -> None:
        """Raises InstallError if the libraries or the models cannot be loaded."""
        if self._ready:
            return
        try:
            with self._within(SLOWEST_START):
                self._receive()
        except Died:
            cause = self._last_words.rstrip(".")
            raise InstallError(f"The reader cannot start ({cause}). Install it again.") from None
        self._ready = True

    def read(self, task: Task, options: Options) -> Result:
        """Raises Died, with the file's number of pages if the worker got as far as that."""
        assert self._process.stdin
        self.wait_until_ready()
        log.debug("worker %d reads %r, page %d", self._process.pid, task.name, task.page)
        pages = task.page
        try:
            with self._within(options.timeout):
                pickle.dump((task, options), self._process.stdin)
                self._process.stdin.flush()
                while not isinstance(reply := self._receive(), Result):
                    if isinstance(reply, int):
                        pages = reply
                    else:
                        log.error("Reading %r, page %d, failed:\n%s", task.name, task.page, reply)
                return reply
        except Died as death:
            raise Died(death.late, pages) from None

    def kill(self) -> None:
        self._process.kill()

    def bury(self) -> None:
        self.kill()
        self._listener.join()
        bury(self._process)

    def _receive(self) -> object:
        assert self._process.stdout
        return pickle.load(self._process.stdout)

    def _listen(self) -> None:
        """What decoders print, and what Python says as it dies, goes to the log."""
        assert self._process.stderr
        for line in self._process.stderr:
            if words := line.decode(errors="replace").rstrip():
                self._last_words = words
                log.debug("worker %d: %s", self._process.pid, words)

    @contextmanager
    def _within(self, seconds: float) -> Iterator[None]:
        done, late = threading.Event(), threading.Event()

        def watch() -> None:
            # Counted in ticks, so that an hour under a closed lid or Ctrl-Z is one of them.
            ticks = math.ceil(min(seconds, 1e6) / TICK)
            if not any(done.wait(min(seconds / ticks, TICK)) for _ in range(ticks)):
                late.set()
                self.kill()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        except (OSError, EOFError, pickle.UnpicklingError):
            self.bury()
            log.debug("worker %d ended with %s", self._process.pid, self._process.returncode)
            raise Died(late.is_set(), 1) from None
        finally:
            done.set()
