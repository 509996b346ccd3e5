"""Results that wait on disk, so that a run can go through them again in little memory."""

import pickle
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scanner.output.writing import naming_errors
from scanner.result import Result

IN_MEMORY = 1_000_000  # bytes


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 (see `close`)
        self._starts: list[int] = []

    def add(self, result: Result) -> Result:
        """Keeps the result, and returns it."""
        result.settled  # noqa: B018 (works out its findings once, to be kept with it)
        with naming_errors(Path(tempfile.gettempdir())):
            start = self._file.seek(0, 2)
            pickle.dump(result, self._file)
        self._starts.append(start)
        return result

    def __iter__(self) -> Iterator[Result]:
        for start in self._starts:
            self._file.seek(start)
            yield pickle.load(self._file)

    def __len__(self) -> int:
        return len(self._starts)

    def close(self) -> None:
        self._file.close()
