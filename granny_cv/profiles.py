"""The public names for stored profiles."""

from granny_cv.storage.profiles import load_profile, save_profile

__all__ = ["load_profile", "save_profile"]
