"""What is said aloud during set-up, for someone who is at the camera and cannot see the screen."""

from __future__ import annotations

from granny_cv.language.catalogue import catalogue
from granny_cv.language.phrases import remedy
from granny_cv.reading import Doubt
from granny_cv.session.set_up import SetUp


def step_words(set_up: SetUp | None, language: str) -> str:
    words = catalogue(language)["page"]
    if not set_up or set_up.step == "camera":
        return ""
    if set_up.step == "names":
        return words[f"tap.{set_up.calibration.asking}"]
    title = words[f"{set_up.step}-title"]
    return f"{title}. {words[f'{set_up.step}-hint']}" if title[-1].isalpha() else title


def advice_words(advice: list[Doubt], language: str) -> str:
    return " ".join(remedy(doubt, language) for doubt in advice) or catalogue(language)["page"]["view-good"]


def refusal_words(code: str, language: str, **blanks: object) -> str:
    return catalogue(language)["page"][f"error.{code}"].format(**blanks)
