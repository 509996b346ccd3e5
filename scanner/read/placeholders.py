"""Knows the placeholders that cloud programs leave for a file that they have not downloaded."""

import os
from pathlib import Path

# What goes before and after the file's name: iCloud, Syncthing, Nextcloud, ownCloud and Resilio.
_AFFIXES = (
    (".", ".icloud"),
    (".syncthing.", ".tmp"),
    ("~syncthing~", ".tmp"),
    ("", ".nextcloud"),
    ("", ".owncloud"),
    ("", ".rsls"),
)


def awaited_name(name: str) -> str | None:
    """Returns the name of the file that `name` is a placeholder for, if it is one."""
    for before, after in _AFFIXES:
        if name.startswith(before) and name.endswith(after):
            return name[len(before) : -len(after)] or None
    return None


def is_not_downloaded(path: Path) -> bool:
    """Returns whether `path` is a placeholder, or is missing and has one in its place."""
    if os.path.exists(path):
        return awaited_name(path.name) is not None
    return any(os.path.exists(path.parent / f"{a}{path.name}{b}") for a, b in _AFFIXES)
