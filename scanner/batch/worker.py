"""A worker process: reads pickled tasks from standard input until it closes."""

import os
import pickle
import sys
from contextlib import ExitStack, suppress

import cv2

from scanner.errors import BadFile, PageError
from scanner.options import Options
from scanner.pages import Document, open_document
from scanner.pipeline import read_page
from scanner.result import Result


class Reader:
    """Keeps a file open between its pages: opening a long TIFF means walking all of it."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._open: dict[tuple[str | bytes, Options], Document] = {}

    def read(self, source: str | bytes, name: str, page: int, options: Options) -> Result:
        key = source, options
        try:
            if page == 1 or key not in self._open:
                self._close()
                self._open[key] = self._stack.enter_context(open_document(source, options))
            result = read_page(self._open[key], name, page, options)
        except BadFile as bad:
            result = Result(name, page, error=bad.error)
        except Exception as fault:
            message = f"Reading this page failed ({type(fault).__name__}). Please report it."
            result = Result(name, page, error=PageError("unreadable-file", message))
        if page >= result.pages:
            self._close()
        return result

    def _close(self) -> None:
        self._open.clear()
        self._stack.close()


def main() -> None:
    # Whatever a decoder prints must not get into the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    cv2.setNumThreads(1)
    reader = Reader()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            pickle.dump(reader.read(*pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
    os._exit(0)  # the parent has gone, so there is nothing to flush to


if __name__ == "__main__":
    main()
