"""Tells whether a video file is whole. The decoder ends a cut-off one as it ends any other."""

import io
import struct
from typing import IO

_WEBM = b"\x1aE\xdf\xa3"
_SEGMENT, _CLUSTER, _TIMESTAMP = b"\x18S\x80g", b"\x1fC\xb6u", b"\xe7"
_NEEDED_BOXES = (b"mdat", b"moov", b"moof")  # phones append data of their own, which is in no box


def survey(file: IO[bytes]) -> tuple[bool, float]:
    """Returns whether every part ends within the file, and a WebM's last timestamp in seconds."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return _survey_webm(file, size) if file.read(4) == _WEBM else (_mp4_is_whole(file, size), 0)


def _mp4_is_whole(file: IO[bytes], size: int) -> bool:
    start = 0
    while start + 8 <= size:
        file.seek(start)
        length, name, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\xff"))
        length = long_length if length == 1 else length
        if length < 8:  # 0 stands for the rest of the file
            break
        start += length
        if start > size:
            return name not in _NEEDED_BOXES
    return True


def _survey_webm(file: IO[bytes], size: int) -> tuple[bool, float]:
    whole, seconds = True, 0.0
    file.seek(0)
    while name := _variable_integer(file):
        coded = _variable_integer(file)
        unknown = 2 ** (7 * len(coded)) - 1  # all ones: the length of what is still being recorded
        length = int.from_bytes(coded) & unknown
        if not coded or (length != unknown and file.tell() + length > size):
            whole = False
        if name == _TIMESTAMP and length <= 8:
            seconds = int.from_bytes(file.read(length)) / 1000
        elif name not in (_SEGMENT, _CLUSTER):
            file.seek(min(size, file.tell() + length))
    return whole, seconds


def _variable_integer(file: IO[bytes]) -> bytes:
    """Its first byte has a leading zero for each byte that follows."""
    first = file.read(1)
    return first + file.read(8 - first[0].bit_length()) if first.strip(b"\0") else b""
