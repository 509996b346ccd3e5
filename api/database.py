"""The SQLite file: its transactions, its health, and who may fill it."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from scanner.errors import Damaged, Full, UsageError
from scanner.words import Phrase

from .clients import asking
from .migrations import MIGRATIONS
from .room import Allowances, Reserve

__all__ = ["FILE_NAME", "MIGRATIONS", "Database"]

FILE_NAME = "nights.sqlite3"
MOST_BYTES = 500_000_000
PAGE_BYTES = 4096
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

log = logging.getLogger(__name__)


class Database:
    def __init__(
        self, folder: Path, most_bytes: int = MOST_BYTES, migrations: Sequence[str] = MIGRATIONS
    ) -> None:
        self._path, self._most_bytes = folder.absolute() / FILE_NAME, most_bytes
        self._allowances, self._reserve = Allowances(), Reserve(self._path)
        self._writer = threading.Lock()
        self._damaged, self._next_check = False, 0.0
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(self._connect()) as db:
                if not self._is_whole(db):
                    raise UsageError(self._damage())
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > len(migrations):
                    raise UsageError(f"{self._path} is from a newer rollscan. Upgrade to open it.")
                for reached, script in enumerate(migrations[version:], version + 1):
                    db.executescript(f"BEGIN; {script}; PRAGMA user_version = {reached}; COMMIT")
        except (sqlite3.Error, OSError) as error:
            if _code(error) in _DAMAGE:
                raise UsageError(self._damage()) from error
            raise UsageError(f"Cannot open {self._path}: {error}. Try another --data.") from error
        self._reserve.refill()

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """Whatever is written is on the disk when this ends, or not at all."""
        try:
            with self._turn(writing), closing(self._connect()) as db, db:
                db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                if not db.execute("PRAGMA user_version").fetchone()[0]:  # emptied or deleted
                    raise self._found_damaged()
                if writing:
                    with self._within_the_room(db):
                        yield db
                else:
                    yield db
        except sqlite3.Error as error:
            if _code(error) in _DAMAGE:
                raise self._found_damaged() from error
            if _code(error) == sqlite3.SQLITE_FULL:
                raise _full() from error
            raise

    def check(self) -> None:
        """Raises Damaged. A large file is read through for only a hundredth of the time."""
        with self.transaction(writing=False) as db:
            if time.monotonic() >= self._next_check and self._is_whole(db):
                self._damaged = False
            elif self._damaged or time.monotonic() >= self._next_check:
                raise self._found_damaged()

    def forget(self, days: float) -> None:
        """Deletes the nights that nobody has changed for so long."""
        with self.transaction() as db:
            age = "julianday('now') - julianday(coalesce(changed, started))"
            db.execute(f"DELETE FROM nights WHERE {age} > ?", (days,))

    @contextmanager
    def _turn(self, writing: bool) -> Iterator[None]:
        """Writers queue here, so that none refills the reserve while another needs its room."""
        with self._writer if writing else nullcontext():
            try:
                yield
            finally:
                if writing:  # before whatever filled the disk takes this room too
                    self._reserve.refill()

    @contextmanager
    def _within_the_room(self, db: sqlite3.Connection) -> Iterator[None]:
        """A change that adds nothing, such as a deletion, is never refused."""
        before = _used(db)
        if self._reserve.make_room():
            db.execute(
                "PRAGMA secure_delete = FAST"
            )  # overwriting needs a journal of all it erases
        yield
        added = _used(db) - before
        if added > 0 and not self._reserve.refill():
            raise _full()
        self._allowances.charge(asking.get(), added, free=self._most_bytes - before)

    def _is_whole(self, db: sqlite3.Connection) -> bool:
        start = time.monotonic()
        if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            return False
        took = time.monotonic() - start
        self._next_check = start + 100 * took if took > 0.05 else 0
        return True

    def _found_damaged(self) -> Damaged:
        if not self._damaged:
            log.error("%s", self._damage())
        self._damaged = True
        return Damaged(Phrase("The stored game nights are damaged. Tell whoever runs this server."))

    def _damage(self) -> str:
        return f"{self._path} is damaged. Restore a backup, or move it away to start afresh."

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=30, isolation_level=None)
        db.row_factory = sqlite3.Row
        try:
            # EXTRA also syncs the journal's deletion, which is the commit; fullfsync is for macOS.
            db.executescript(
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                f"PRAGMA max_page_count = {self._most_bytes // PAGE_BYTES}"
            )
        except sqlite3.Error:
            db.close()
            raise
        return db


def _used(db: sqlite3.Connection) -> int:
    query = "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count"
    return int(db.execute(query).fetchone()[0]) * PAGE_BYTES


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _full() -> Full:
    return Full(Phrase("The storage is full. Delete an old night to make room."))
