"""Writes files so that a failure names its file, harms no old one, and no two programs clash."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from scanner.errors import UsageError


@contextmanager
def naming_errors(path: Path) -> Iterator[None]:
    """Gives any OSError this file's name. A full disk's error has none of its own."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


class _NamedFile(io.FileIO):
    def write(self, data: Any) -> int:
        with naming_errors(Path(self.name)):
            return super().write(data)


def opened(path: Path, mode: str = "w", encoding: str = "utf-8") -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedWriter(_NamedFile(path, mode)), encoding, newline="")


def is_device(path: Path) -> bool:
    """Returns whether it can be written to, but not replaced, as /dev/stdout and pipes."""
    stream = str(path).startswith(("/dev/std", "/dev/fd/"))  # which may lead to a plain file
    return stream or (path.exists() and not path.is_file())


def beside(path: Path, ending: str) -> Path:
    """Returns the name of a hidden file that belongs to this one."""
    real = path.resolve()
    return real.with_name(f".{real.name}.{ending}")


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[io.TextIOWrapper]:
    """Opens a file that takes the place of `path` once it is whole. Its `buffer` takes bytes.

    Whenever the program or the machine stops, the file is the old one or the new one.
    """
    if is_device(path):
        with opened(path, "w", encoding) as file:
            yield file
        return
    real, draft = path.resolve(), beside(path, "saving")
    try:
        with naming_errors(path):
            with opened(draft, "w", encoding) as file:
                if real.exists():
                    shutil.copymode(real, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def only_writer(path: Path) -> Iterator[None]:
    """Keeps every other rollscan from writing the file. The lock ends if its holder dies."""
    if is_device(path):
        yield
        return
    from filelock import FileLock, Timeout

    lock = FileLock(beside(path, "lock"), timeout=0, thread_local=False)
    with naming_errors(path):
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
