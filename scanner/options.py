"""The settings of a scan."""

from dataclasses import dataclass
from typing import Literal

from .rules.qwinto import Scoring, check_scoring


@dataclass(frozen=True, kw_only=True)
class Options:
    qwinto_scoring: Scoring = "official"
    skip_penalty: int = 0
    max_megabytes: float = 100  # for a file of one image; a PDF or TIFF is read page by page
    max_megapixels: float = 250
    max_decoding_megabytes: float | None = None  # by default, what 250 megapixels usually take
    max_pages: int = 2000
    timeout: float = 60  # seconds for one page, where a worker process reads it
    pictures: Literal["plain", "annotated"] | None = None  # a JPEG of each deskewed sheet

    def __post_init__(self) -> None:
        check_scoring(self.qwinto_scoring, self.skip_penalty)


DEFAULTS = Options()
SERVED_MEGAPIXELS = 120  # takes a phone's 108-megapixel photo, within a small server's memory
