"""The page's two languages, and its promise to load nothing from elsewhere."""

from __future__ import annotations

import re
from pathlib import Path

import granny_cv.web

WEB = Path(granny_cv.web.__file__).parent


def words(language: str) -> dict[str, str]:
    text = (WEB / "static/js" / f"{language}.js").read_text(encoding="utf-8")
    return dict(re.findall(r'^  "([^"]+)": ["\'](.*)["\'],$', text, re.MULTILINE))


def sources(*patterns: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for pattern in patterns for path in WEB.rglob(pattern))


def test_spanish_has_every_english_phrase_with_the_same_blanks():
    def blanks(language: str) -> dict[str, set[str]]:
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in words(language).items()}

    assert blanks("spanish") == blanks("english") != {}


def test_every_phrase_that_the_page_names_exists():
    named = set(re.findall(r'\b(?:t|title|quiet|cameraButton|say|openDialog)\(\s*"([^"]+)"', sources("*.js")))
    assert len(named) > 80
    assert named - set(words("english")) == set()


def test_every_fault_that_the_server_names_has_words():
    codes = set(re.findall(r'\b(?:Refusal|refused_as|warn)\("([^"]+)"', sources("*.py")))
    assert len(codes) > 15
    assert {f"error.{code}" for code in codes} - set(words("english")) == set()


def test_the_page_names_no_other_site_and_never_parses_text_as_markup():
    page = sources("*.js", "*.css", "*.html", "*.svg")
    assert set(re.findall(r"https?://([a-z][\w.-]+)", page)) == {"www.w3.org"}  # SVG's namespace
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", page)
