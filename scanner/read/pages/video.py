"""Decodes MP4, MOV and WebM with the FFmpeg in OpenCV, which also turns them upright."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from functools import cache
from itertools import count
from typing import IO, Any, cast

import cv2

from scanner.errors import BadFile
from scanner.geometry.arrays import Image
from scanner.geometry.photo import Photo
from scanner.options import Options
from scanner.words import Phrase

from .decoding import check_pixels
from .video_containers import survey

LIVE_SECONDS, LIVE_BYTES = 4, 10e6  # the most that a phone saves beside a photo
FASTEST = 250  # frames a second: slow motion, which bounds a file whose clock stands still
TRIMMED = 2  # seconds of frames that a trimmed file may hold and not show
DECODER_COST = 35  # bytes a pixel, for a dozen 10-bit frames: 8K is within the default limit

_CUT_OFF = Phrase("The video is cut off or damaged, so sheets may be missing. Copy it again.")

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # FFmpeg would print to the terminal


class Video:
    def __init__(self, file: IO[bytes], options: Options) -> None:
        self._file, self._options = file, options
        self._capture = cv2.VideoCapture()
        self._started: bool
        self._whole, last_time = survey(file)
        self._rewind()
        frames, rate = map(self._capture.get, (cv2.CAP_PROP_FRAME_COUNT, cv2.CAP_PROP_FPS))
        # A recorder that streams its file states no length.
        self.seconds = frames / rate if frames > 0 and rate > 0 else last_time
        self._fewest_frames = frames - TRIMMED * rate if not last_time else 0
        self._width = int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH))
        self._height = int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))

    def check_limits(self) -> None:
        check_pixels(self._width, self._height, self._options, DECODER_COST)
        self._check_length(self.seconds)

    def frames(self) -> Iterator[tuple[float, Photo]]:
        """Yields each frame's second, and its picture, which lasts until the next is asked for.

        Raises BadFile after the last frame of a file that is cut off.
        """
        if self._started:
            self._rewind()
        self._started = True
        for index in count():
            if not self._capture.grab():
                break
            at = round(self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 3)
            self._check_length(max(at, index / FASTEST))
            yield at, self._photo()
        if not self._whole or index < max(1, self._fewest_frames):
            raise BadFile(_CUT_OFF)

    def photo_at(self, second: float) -> Photo:
        """Returns the first frame from that second on. Seeking would not be exact."""
        for at, photo in self.frames():
            if at >= second:
                photo.at_least(1)
                return photo
        raise BadFile(_CUT_OFF)

    def close(self) -> None:
        self._capture.release()

    def _rewind(self) -> None:
        self._started = False
        self._capture.release()
        # Given a stream and no name, FFmpeg has no playlist or other file to follow.
        self._stream = cast(Any, _Stream(self._file))
        logging = cv2.utils.logging
        level = logging.setLogLevel(logging.LOG_LEVEL_SILENT)
        self._capture.open(self._stream, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        logging.setLogLevel(level)
        if not self._capture.isOpened():
            raise BadFile(
                Phrase("The video is cut off or damaged, or has no picture. Copy it again.")
            )

    def _photo(self) -> Photo:
        @cache
        def pixels() -> Image:
            decoded, image = self._capture.retrieve()
            if not decoded:
                raise BadFile(_CUT_OFF)
            return cv2.cvtColor(image, cv2.COLOR_BGR2RGB, image)

        return Photo(self._width, self._height, lambda _: pixels())

    def _check_length(self, seconds: float) -> None:
        if seconds > self._options.max_seconds:
            most = f"{self._options.max_seconds:g}"
            message = Phrase("The video is over {most} seconds long. Split it.", most=most)
            raise BadFile(message, "too-large", "max_seconds")


class _Stream(io.BufferedIOBase):
    """Any binary file, as OpenCV takes it. An exception in FFmpeg's callback ends the process."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        file.seek(0)

    def read(self, size: int | None = -1) -> bytes:
        with suppress(OSError, ValueError):
            return self._file.read(size or 0)
        return b""

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with suppress(OSError, ValueError, OverflowError):
            return self._file.seek(offset, whence)
        return -1


def open_video(file: IO[bytes], options: Options, stack: ExitStack) -> Video:
    video = Video(file, options)
    stack.callback(video.close)
    video.check_limits()
    return video


def is_live_photo(path: str | os.PathLike[str]) -> bool:
    """Whether this video is as short as those beside a photo, or as small if it is damaged."""
    with suppress(OSError), open(path, "rb") as file:
        try:
            with closing(Video(file, Options())) as video:
                return video.seconds <= LIVE_SECONDS
        except BadFile:
            return os.path.getsize(path) < LIVE_BYTES
    return False
