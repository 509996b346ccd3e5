"""Writes files so that a failure names its file, and no two programs write the same one."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from scanner.errors import UsageError


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """A full disk's error has no file name of its own."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


class _Named(io.FileIO):
    def write(self, data: Any) -> int:
        with blaming(Path(self.name)):
            return super().write(data)


def opened(path: Path, mode: str = "w", encoding: str = "utf-8") -> IO[str]:
    return io.TextIOWrapper(io.BufferedWriter(_Named(path, mode)), encoding, newline="")


@contextmanager
def replacing(path: Path) -> Iterator[IO[str]]:
    """Whenever the program or the machine stops, the file is the old one or the new one."""
    real = path.resolve()
    draft = real.with_name(f".{real.name}.saving")
    try:
        with blaming(path):
            with opened(draft) as file:
                shutil.copymode(real, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def only_writer(path: Path) -> Iterator[None]:
    """The system lets go of the lock when its holder dies, however it dies."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        yield
        return
    from filelock import FileLock, Timeout

    real = path.resolve()
    lock = FileLock(real.with_name(f".{real.name}.lock"), timeout=0, thread_local=False)
    with blaming(path):
        try:
            lock.acquire()
        except Timeout:
            problem = f"Another rollscan is writing or reviewing {path}."
            raise UsageError(f"{problem} Let it finish, or stop it.") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes it on release
            os.unlink(lock.lock_file)
        lock.release()
