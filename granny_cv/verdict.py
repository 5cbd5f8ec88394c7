"""The public names for judging a reading."""

from granny_cv.game.verdict import Verdict, judge
from granny_cv.language.verdict_json import as_json

__all__ = ["Verdict", "as_json", "judge"]
