"""A worker process: reads pickled tasks from standard input until it closes."""

import os
import pickle
import sys
from contextlib import suppress

import cv2

from scanner.errors import PageError
from scanner.pipeline import scan_page
from scanner.result import Result


def main() -> None:
    # Whatever a decoder prints must not get into the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    cv2.setNumThreads(1)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            source, name, page, options = pickle.load(sys.stdin.buffer)
            try:
                result = scan_page(source, name, page, options)
            except Exception as fault:
                message = f"Reading this page failed ({type(fault).__name__}). Please report it."
                result = Result(name, page, error=PageError("unreadable-file", message))
            pickle.dump(result, replies)
            replies.flush()
    os._exit(0)  # the parent has gone, so there is nothing to flush to


if __name__ == "__main__":
    main()
