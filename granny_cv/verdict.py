"""The public names for judging a reading."""

from granny_cv.game.verdict import Status, Verdict, judge, typed_reading
from granny_cv.language.verdict_json import as_json, error_as_json

__all__ = ["Status", "Verdict", "as_json", "error_as_json", "judge", "typed_reading"]
