"""The public names of `tracking`."""

from granny_cv.tracking.news import Kind
from granny_cv.tracking.throws import Throw
from granny_cv.tracking.watcher import Settled, Watcher

__all__ = ["Kind", "Settled", "Throw", "Watcher"]
