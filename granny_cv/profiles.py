"""The public names for stored profiles."""

from granny_cv.storage.profiles import (
    BUILTIN,
    default_profile,
    delete_profile,
    list_profiles,
    load_profile,
    save_profile,
    set_default_profile,
)

__all__ = [
    "BUILTIN",
    "default_profile",
    "delete_profile",
    "list_profiles",
    "load_profile",
    "save_profile",
    "set_default_profile",
]
