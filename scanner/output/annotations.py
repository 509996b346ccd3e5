"""Saves a result's pictures for --annotate."""

import hashlib
import os
import re
from pathlib import Path

from scanner.result import Result

from .writing import naming_errors


def save_annotations(result: Result, folder: Path) -> None:
    """Saves the pictures. Names hold a hash of the path, so two IMG_0001.jpg never collide."""
    pictures = {f"-sheet{i}": s.picture.jpeg for i, s in enumerate(result.sheets, 1) if s.picture}
    if result.overview and len(result.sheets) + len(result.unread) > 1:
        pictures["-table"] = result.overview
    for suffix, jpeg in pictures.items():
        source = Path(result.source)
        stem = re.sub(r"[^\w -]", "_", source.stem)[:48]
        digest = hashlib.sha256(os.fsencode(source.absolute())).hexdigest()[:8]
        page = f"-page{result.page}" if result.pages > 1 else ""
        path = folder / f"{stem}-{digest}{page}{suffix * (len(pictures) > 1)}.jpg"
        with naming_errors(path):
            path.write_bytes(jpeg)
