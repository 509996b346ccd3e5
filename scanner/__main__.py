"""The `rollscan` program."""

import sys
from contextlib import nullcontext

from .batch.processes import head_start


def main() -> None:
    will_scan = sys.argv[1:2] == ["score"] and "--help" not in sys.argv
    with head_start() if will_scan else nullcontext():
        from . import cli

        cli.main()


if __name__ == "__main__":
    main()
