"""Learn a family's set from photos of it. Nothing here touches the disk."""

from granny_cv.vision.calibration.checks import Caution, cautions
from granny_cv.vision.calibration.marks import Marks, mended
from granny_cv.vision.calibration.photos import (
    check_names,
    find_laid_out,
    from_marked,
    from_named,
    from_photos,
    with_ignored,
)
from granny_cv.vision.calibration.refusal import CalibrationError

__all__ = [
    "CalibrationError",
    "Caution",
    "Marks",
    "cautions",
    "check_names",
    "find_laid_out",
    "from_marked",
    "from_named",
    "from_photos",
    "mended",
    "with_ignored",
]
