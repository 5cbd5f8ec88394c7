"""Every stored format has a version."""

import re

from granny_cv.errors import GrannyError


def check_version(found: object, newest: int, what: object) -> None:
    """Refuse stored data that a later release wrote, rather than misread or overwrite it."""
    match = re.fullmatch(r"([1-9]\d{0,8})(\.0)?", str(found))
    if not match:
        raise GrannyError("version-invalid", what=what, newest=newest)
    if int(match[1]) > newest:
        raise GrannyError("version-newer", what=what, found=found)
