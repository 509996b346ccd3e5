"""The SQLite file: its schema, its migrations and its transactions."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from scanner.errors import UsageError

from .migrations import MIGRATIONS

__all__ = ["FILE_NAME", "MIGRATIONS", "Database"]

FILE_NAME = "nights.sqlite3"
MOST_BYTES = 500_000_000


class Database:
    def __init__(
        self, folder: Path, most_bytes: int = MOST_BYTES, migrations: Sequence[str] = MIGRATIONS
    ) -> None:
        self._path, self._most_bytes = folder / FILE_NAME, most_bytes
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with closing(self._connect()) as db:
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > len(migrations):
                    raise UsageError(f"{self._path} is from a newer rollscan. Upgrade to open it.")
                for reached, script in enumerate(migrations[version:], version + 1):
                    db.executescript(f"BEGIN; {script}; PRAGMA user_version = {reached}; COMMIT")
        except sqlite3.Error as error:
            raise UsageError(f"Cannot open {self._path}: {error}. Try another --data.") from error

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """Whatever is written is on the disk when this ends, or not at all."""
        with closing(self._connect()) as db, db:
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield db

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=30, isolation_level=None)
        db.row_factory = sqlite3.Row
        db.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
            f"PRAGMA max_page_count = {self._most_bytes // 4096}"
        )
        return db
