"""From pixels as a file stores them to the picture as it is meant to be seen."""

from contextlib import suppress
from math import ceil
from typing import NamedTuple

import cv2
from PIL import Image as Pillow
from PIL.ExifTags import Base as Tag

from scanner.geometry.arrays import Image

# By EXIF orientation: whether to transpose, and then which way to flip. Pillow's `exif_transpose`
# takes four to eight times as long, since it needs the pixels copied in and out.
_TRANSPOSED, _FLIPS = (5, 6, 7, 8), {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}
_RESOLUTIONS = ("dpi", "resolution", "aspect", "jfif_density")  # as Pillow's formats name them
MOST_STRETCH = 4.5  # a fax goes up to 408 by 98 dpi; beyond that, the file is mistaken


class Pose(NamedTuple):
    orientation: int = 1
    stretch: float = 1  # a stored pixel's height over its width

    def size(self, width: int, height: int) -> tuple[int, int]:
        width, height = self._stretched(width, height)
        return (height, width) if self.orientation in _TRANSPOSED else (width, height)

    def applied(self, image: Image) -> Image:
        if self.stretch != 1:
            image = cv2.resize(image, self._stretched(image.shape[1], image.shape[0]))
        if self.orientation in _TRANSPOSED:
            image = cv2.transpose(image)
        return cv2.flip(image, _FLIPS[self.orientation]) if self.orientation in _FLIPS else image

    def _stretched(self, width: int, height: int) -> tuple[int, int]:
        return ceil(width / min(self.stretch, 1)), ceil(height * max(self.stretch, 1))


def pose_of(image: Pillow.Image) -> Pose:
    """Returns how the image is stored. Damaged metadata is ignored: a sheet reads any way up."""
    orientation, stretch = 1, 1.0
    with suppress(Exception):
        orientation = int(image.getexif().get(Tag.Orientation, 1))
    with suppress(Exception):
        across, down = next(image.info[key] for key in _RESOLUTIONS if key in image.info)
        stretch = round(float(across) / float(down), 2)
    return Pose(orientation, stretch if 1 / MOST_STRETCH < stretch < MOST_STRETCH else 1)
