"""Scores photographed Qwixx and Qwinto sheets.

The public names are those in `__all__`, here and in `scanner.rules`. All else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .options import Options
from .result import Result

if TYPE_CHECKING:
    from .batch.pool import scan_many
    from .pipeline import scan

__all__ = ["Options", "Result", "scan", "scan_many"]
_LAZY = {"scan": ".pipeline", "scan_many": ".batch.pool"}


def __getattr__(name: str) -> object:
    """Leaves OpenCV and the models unloaded until something is scanned."""
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
