"""The rules of Qwixx and Qwinto. Plain Python: nothing here loads NumPy, OpenCV or a model."""

from .findings import Finding
from .qwinto import QwintoSheet
from .qwixx import QwixxSheet
from .sheet import MalformedSheet

__all__ = ["Finding", "MalformedSheet", "QwintoSheet", "QwixxSheet"]
