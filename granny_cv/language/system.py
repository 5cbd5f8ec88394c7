"""Which language the computer is set to."""

import locale
import os
import re
import subprocess
import sys
from functools import cache

from granny_cv.language.catalogue import LANGUAGES


def system_language() -> str:
    """The user's language if we speak it, else English."""
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    wanted = next(filter(None, names), None) or _desktop_language()
    codes = re.findall(r"(?:^|[:\s\"])([a-z]{2})(?![a-z])", wanted.lower())
    return next((code for code in codes if code in LANGUAGES), "en")


@cache
def _desktop_language() -> str:
    """Windows, and programs started from a Mac's desktop, have no LANG."""
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    if sys.platform == "darwin":
        try:
            return subprocess.check_output(["defaults", "read", "-g", "AppleLanguages"], text=True, timeout=2)
        except (OSError, subprocess.SubprocessError):
            return ""
    return ""
