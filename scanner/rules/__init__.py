"""The rules of Qwixx and Qwinto. Plain Python: nothing here loads NumPy, OpenCV or a model."""

from scanner.errors import MalformedSheet

from .findings import Finding
from .qwinto import QwintoSheet
from .qwixx import QwixxSheet

__all__ = ["Finding", "MalformedSheet", "QwintoSheet", "QwixxSheet"]
