"""The settings of a scan."""

from dataclasses import dataclass
from typing import Literal

from .rules.qwinto import Scoring, check_scoring


@dataclass(frozen=True, kw_only=True)
class Options:
    qwinto_scoring: Scoring = "official"
    skip_penalty: int = 0
    max_megabytes: float = 100  # for a file of one image; a PDF, TIFF or video is read bit by bit
    max_megapixels: float = 250
    max_decoding_megabytes: float | None = None  # by default, what 250 megapixels usually take
    max_pages: int = 2000
    max_seconds: float = 300  # the length of a video
    timeout: float = 60  # seconds for a worker to read a page, and more for each 5 of a video
    pictures: Literal["plain", "annotated"] | None = None  # a JPEG of each deskewed sheet

    def __post_init__(self) -> None:
        check_scoring(self.qwinto_scoring, self.skip_penalty)


DEFAULTS = Options()
SERVED_MEGAPIXELS = 120  # takes a phone's 108-megapixel photo, within a small server's memory
