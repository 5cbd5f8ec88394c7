"""Practice over HTTP: it hides the answer, follows the table's rules, and changes nothing."""

from random import Random

import pytest

from granny_cv.game.faces import INVENTORY
from granny_cv.game.practice import Guess
from granny_cv.game.scoring import Rules
from granny_cv.storage.folder import data_dir
from granny_cv.web.http import practice_routes
from granny_cv.web.views.practice import InForce, answer_view
from tests.support.web_site import serving

ROLL = ["whole", "whole", "half", "half", "half", "pie", "bird", "worm"]  # the rulebook's 1½
ALL_UP = ["half"] * 4 + ["worm", "bird", "pie", "granny"]


@pytest.fixture(autouse=True)
def seeded_and_quick(monkeypatch):
    monkeypatch.setattr(practice_routes, "generator", Random(0))
    monkeypatch.setattr(practice_routes, "seconds_to_read", lambda _: 0)


@pytest.fixture
def site():
    with serving() as site:
        yield site


def practise(site, what, **values):
    return site.post(f"practice/{what}", **values).raise_for_status().json()


def outcome(labels, guess):
    return answer_view(labels, guess and Guess(**guess), InForce(Rules(), "en", INVENTORY)).outcome


def test_a_question_tells_nothing_but_its_pieces(site):
    one, other = (practise(site, "question", level="wholes", labels=labels) for labels in (ROLL, ALL_UP))
    pieces = one.pop("roll")["pieces"]
    assert sorted(piece["label"] for piece in pieces) == sorted(ROLL)
    assert {piece["worth"] for piece in pieces} == {None}
    assert set(other.pop("roll")) == {"photo", "width", "height", "pieces"}
    assert one == other and one["keypad"]["grannyApples"]


def test_an_answer_is_judged_as_a_shout_is():
    assert outcome(ROLL, {"wholes": 1, "half": True}) == "right"
    for guess in ({"wholes": 1}, {"wholes": 1, "half": True, "minus": True}, {"granny_apples": True}):
        assert outcome(ROLL, guess) == "wrong"
    assert outcome(ROLL, None) == "asked"
    assert outcome(["whole", "worm"], {"wholes": 0}) == "right"
    assert outcome(["whole", "half", "pie"], {"half": True, "minus": True}) == "right"
    assert [outcome(ALL_UP, one) for one in ({"wholes": 0}, {"granny_apples": True})] == [
        "wrong",
        "right",
    ]


def test_it_follows_the_rules_and_the_language_in_force(site):
    site.change(language="es", rules=["bird-eats-pie"])
    answer = practise(site, "answer", labels=ROLL, guess={"wholes": 3, "half": True})
    assert (answer["language"], answer["text"]) == ("es", "¡Sí, muy bien! Tres manzanas y media.")
    assert answer["worths"]["pie"] == "0" and answer["lines"][-1]["row"] == answer["sum"]["row"]


def test_the_sheets_answers_are_those_of_its_rolls(site):
    rolls = practise(site, "sheet", level="halves")["rolls"]
    assert len(rolls) == 12
    for one in rolls:
        assert one["sum"]["call"] == sum({"whole": 2, "half": 1}[p["label"]] for p in one["roll"]["pieces"])


def test_the_sheet_has_the_screens_working_and_the_rules_that_it_needs(site):
    sheet = practise(site, "sheet", level="pictures")
    assert ["eats the worm" in sheet["rules"][0], "Granny Apples!" in sheet["rules"][1]] == [True, True]
    for one in sheet["rolls"]:
        on_screen = practise(site, "answer", labels=[p["label"] for p in one["roll"]["pieces"]], guess=None)
        assert one["working"] == [line["text"] for line in on_screen["lines"][1:]]
    assert any("The bird eats the worm" in str(one["working"]) for one in sheet["rolls"])
    assert practise(site, "sheet", level="halves")["rules"] == []
    site.change(rules=["worm-half", "granny-scares-bird"])
    assert practise(site, "sheet", level="pictures", pieces=4)["rules"] == [
        "When Granny is up, the bird does not count.",
        "With the bird up, the worm is worth +½.",
    ]


def test_a_common_slip_is_named_and_can_be_spoken(site):
    asked = {"labels": ["half", "half", "worm", "granny", *["whole"] * 4], "guess": {"wholes": 5}}
    [_, slip] = practise(site, "answer", **asked)["lines"]
    assert slip["text"] == "You get five if you forget the worm. So it is four apples."
    practise(site, "say", **asked, text=slip["text"])
    assert site.spoken()[-1] == slip["text"]


def test_a_few_flat_sides_are_only_added_up():
    assert outcome(["half", "half", "granny"], {"wholes": 1}) == "right"
    assert outcome(["half", "half", "granny"], {"granny_apples": True}) == "wrong"


@pytest.mark.parametrize("is_first_run", [True, False])
def test_it_speaks_at_the_voices_pace_and_changes_nothing(is_first_run):
    def everything():
        files = {path: path.is_file() and path.read_bytes() for path in data_dir().rglob("*")}
        session = site.session
        return {**site.state, "version": 0}, files, session.state, list(session.events), id(session.profile)

    with serving(set_up=not is_first_run) as site:
        if not is_first_run:
            site.start_game("Ana", "Ben", "Cy")
            site.enter(" ".join(ROLL))
        heard, before = site.spoken(), everything()
        assert site.client.get("/practice").status_code == 200
        practise(site, "sheet", level="pictures")
        practise(site, "question", level="pictures")
        practise(site, "question", level="pictures", labels=ROLL)
        lines = [line["text"] for line in practise(site, "answer", labels=ROLL, guess={})["lines"]]
        for text in lines:
            practise(site, "say", labels=ROLL, guess={}, text=text)
            assert not site.session.is_speaking
        assert site.spoken() == heard + lines
        assert everything() == before


def test_bad_requests_are_refused_in_words(site):
    heard = site.spoken()
    for what, values, code in [
        ("question", {"level": "hard"}, "bad-request"),
        ("question", {"level": "wholes", "labels": []}, "practice-roll"),
        ("answer", {"labels": ["edge"], "guess": None}, "practice-roll"),
        ("answer", {"labels": ["whole"] * 9, "guess": None}, "practice-roll"),
        ("answer", {"labels": ROLL, "guess": {"wholes": "two"}}, "bad-request"),
        ("say", {"labels": ROLL, "text": "Words of another roll."}, "stale"),
    ]:
        response = site.post(f"practice/{what}", **values)
        assert response.is_client_error and response.json()["code"] == code
    assert site.spoken() == heard
