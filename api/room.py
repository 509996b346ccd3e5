"""Room in the store: some is left for other clients, and some for deleting on a full disk."""

import os
import shutil
import time
from pathlib import Path

from scanner.errors import Full
from scanner.words import Phrase

SHARE = 0.25  # of the room that other clients leave
LEAST_SHARE = 1_000_000  # bytes
REMEMBERED_SECONDS = 30 * 24 * 3600


class Allowances:
    """What each client has added. It is only in memory, so that no address is ever stored."""

    def __init__(self) -> None:
        self._added: dict[str, tuple[int, float]] = {}  # and when last; the oldest first

    def charge(self, client: str, size: int, free: int) -> None:
        """A negative size is given back."""
        now = time.monotonic()
        while self._added and next(iter(self._added.values()))[1] < now - REMEMBERED_SECONDS:
            del self._added[next(iter(self._added))]
        added, _ = self._added.get(client, (0, now))
        if client and size > 0 and added + size > max(LEAST_SHARE, SHARE * (free + added)):
            raise Full(
                Phrase("Your share of the storage is used up. Delete an old night to make room.")
            )
        self._added.pop(client, None)
        self._added[client] = max(0, added + size), now


class Reserve:
    """A file of ballast. Deleting a night first writes a journal, which can take its place."""

    def __init__(self, database: Path) -> None:
        self._database, self._path = database, database.with_suffix(".reserve")

    def make_room(self) -> bool:
        """Whether the disk is too full for a journal of the whole database."""
        free = shutil.disk_usage(self._path.parent).free
        if free < self._wanted():
            self._path.unlink(missing_ok=True)
        return free < self._database.stat().st_size + self._wanted()

    def refill(self) -> bool:
        """Whether there was room for it."""
        try:
            with self._path.open("ab") as file:
                if (missing := self._wanted() - file.tell()) > 0:
                    file.write(os.urandom(missing))  # zeros would take no room on a compressed disk
        except OSError:
            return False
        return True

    def _wanted(self) -> int:
        """A night's rows take under an eighth of the room of their pictures."""
        return 500_000 + self._database.stat().st_size // 8
