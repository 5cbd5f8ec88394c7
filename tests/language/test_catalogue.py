"""Both languages say everything, and the page loads nothing from elsewhere."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

import granny_cv
from granny_cv.language.catalogue import catalogue
from tests.support.command_line import granny

PACKAGE = Path(granny_cv.__file__).parent


def named(pattern, *files):
    text = "\n".join(path.read_text(encoding="utf-8") for file in files for path in PACKAGE.rglob(file))
    return set(re.findall(pattern, text))


@pytest.mark.parametrize("part", ["say", "page", "message"])
def test_spanish_has_every_english_phrase_with_the_same_blanks(part):
    def blanks(language):
        return {
            key: set(re.findall(r"\{\w+[^}]*\}", text)) for key, text in catalogue(language)[part].items()
        }

    assert blanks("es") == blanks("en") != {}


@pytest.mark.parametrize("language", ["en", "es"])
def test_no_two_topics_have_the_same_key(language):
    files = (PACKAGE / "language" / language).glob("*.toml")
    topics = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
    keys = Counter((part, key) for topic in topics for part in topic for key in topic[part])
    assert keys and not [key for key, count in keys.items() if count > 1]


@pytest.mark.parametrize(
    ("part", "prefix", "files", "calls", "fewest"),
    [
        ("page", "", "*.js", "t|title|quiet|cameraButton|say|openDialog|askFirst", 80),
        ("page", "error.", "*.py", r"Refusal|refused_as|notices\.add|_warn_of_failure", 15),
        ("say", "", "*.py", "phrase|prompt", 25),
        ("message", "", "*.py", "GrannyError|NoCameraError|Message", 150),
    ],
)
def test_every_key_in_the_code_has_words(part, prefix, files, calls, fewest):
    keys = named(rf'\b(?:{calls})\(\s*"([^"]{{2,}})"', files)
    assert len(keys) > fewest
    assert {prefix + key for key in keys} - set(catalogue("en")[part]) == set()


def test_a_fault_is_told_in_the_users_language(monkeypatch):
    assert "no existe ese archivo" in granny("read", "absent.jpg", "--language", "es").refusal()
    monkeypatch.setenv("LANGUAGE", "es")
    assert granny("profiles", "--use", "attic").refusal().startswith("No existe el perfil attic.")


def test_the_page_never_says_profile():
    assert not [text for text in catalogue("en")["page"].values() if "profile" in text.lower()]


def test_the_page_names_no_other_site_and_never_parses_text_as_markup():
    page = "*.js", "*.css", "*.html", "*.svg"
    assert named(r"https?://([a-z][\w.-]+)", *page) == {"www.w3.org"}  # SVG's namespace
    assert not named(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", *page)
