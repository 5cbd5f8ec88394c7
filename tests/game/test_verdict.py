import math
from dataclasses import replace

import pytest

from granny_cv.game.scoring import Rules, score
from granny_cv.game.verdict import judge, typed_reading
from granny_cv.language.catalogue import phrase
from granny_cv.language.numbers import apples_in_figures, apples_in_words
from granny_cv.language.phrases import announce, explain, place
from granny_cv.language.system import system_language
from granny_cv.language.verdict_json import as_json
from granny_cv.reading import Doubt, Piece, Reading


def in_a_row(*labels, doubt=None):
    """The labels given, from the left, then domes up to eight."""
    labels = [*labels, *["whole"] * (8 - len(labels))]
    pieces = (
        Piece(100 + 80 * at, 300, 30, label, doubt=doubt if label == "unclear" else None)
        for at, label in enumerate(labels)
    )
    return Reading(tuple(pieces), 8, 1280, 720)


@pytest.mark.parametrize(
    ("reading", "status", "in_english", "in_spanish"),
    [
        (
            in_a_row("half", "granny"),
            "total",
            "Six and a half apples. One for Granny's basket.",
            "Seis manzanas y media. Una para la cesta de la abuela.",
        ),
        (
            in_a_row(*["half"] * 4, "worm", "bird", "pie", "granny"),
            "total",
            "Granny Apples! Two for Granny's basket.",
            "¡Manzanas de la abuela! Dos para la cesta de la abuela.",
        ),
        (
            typed_reading(["edge", "unclear", *["whole"] * 5]),
            "incomplete",
            "I can see seven of the eight pieces.",
            "Veo siete de las ocho piezas.",
        ),
        (typed_reading([]), "incomplete", "I can't see any pieces.", "No veo ninguna pieza."),
        (
            in_a_row("unclear", "edge"),
            "reroll",
            "Reroll the piece on its edge.",
            "Vuelve a tirar la pieza que está de canto.",
        ),
        (
            in_a_row("unclear"),
            "unsure",
            "I can't make out the piece on the left: name it, or else reroll it.",
            "No distingo la pieza que está a la izquierda: dime cuál es o, si no, vuelve a tirarla.",
        ),
    ],
)
def test_what_is_said(reading, status, in_english, in_spanish):
    verdict = judge(reading)
    assert (verdict.status, announce(verdict, "en"), announce(verdict, "es")) == (
        status,
        in_english,
        in_spanish,
    )
    assert (as_json(verdict)["total"] is not None) == (status == "total")


def test_a_ninth_piece_gives_no_total():
    assert judge(typed_reading(["whole"] * 9)).status == "incomplete"


def test_a_taught_name_counts_only_once_the_rules_value_it():
    verdict = judge(in_a_row("{acorn}"))
    assert verdict.status == "unsure"
    assert "{acorn} no value" in announce(verdict)
    assert judge(in_a_row("{acorn}"), Rules(values={"{acorn}": 4})).score.total == 9


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_doubt_has_its_own_remedy(language):
    said = {announce(judge(in_a_row("unclear", doubt=doubt)), language) for doubt in Doubt}
    assert len(said) == len(Doubt)
    assert all(phrase("left", language) in sentence for sentence in said)


def test_several_new_pictures_point_to_another_set_even_among_other_doubts():
    reading = in_a_row(*["unclear"] * 3, doubt=Doubt.SMALL)
    new = [replace(piece, label="unclear", doubt=Doubt.NEW_PICTURE) for piece in reading.pieces[6:]]
    verdict = judge(replace(reading, pieces=(*reading.pieces[:6], *new)))
    assert announce(verdict, "en") == (
        "I can't make out five pieces. One is on the right. "
        "Several pictures are new to me. If this is another set, teach me its pieces."
    )
    assert announce(verdict, "es").endswith("enséñame sus piezas.")
    assert announce(judge(in_a_row("unclear", doubt=Doubt.NEW_PICTURE))).endswith("tell me which it is.")


def test_json_holds_the_promised_fields():
    record = as_json(judge(in_a_row("unclear", doubt=Doubt.DARK)))
    assert record.keys() >= {"status", "total", "granny_apples", "basket", "message", "pieces"}
    first = {"x": 100, "y": 300, "radius": 30, "label": "unclear", "confidence": 1, "doubt": "dark"}
    outline = record["pieces"][0].pop("outline")
    assert record["pieces"][0] == first | {"chances": {"unclear": 1}}
    assert len(outline) > 8 and {round(math.dist(corner, (100, 300))) for corner in outline} == {30}


def test_places_are_among_the_pieces_not_in_the_whole_picture():
    grid = [Piece(900 + 100 * x, 100 + 100 * y, 30, "whole") for y in range(3) for x in range(3)]
    places = [place(grid[at], Reading(tuple(grid), 9, 1280, 720)) for at in (0, 1, 3, 4, 8)]
    assert places == ["at the top left", "at the top", "on the left", "in the middle", "at the bottom right"]


@pytest.mark.parametrize(
    ("halves", "figures", "in_english", "in_spanish"),
    [
        (0, "0", "zero apples", "cero manzanas"),
        (1, "½", "half an apple", "media manzana"),
        (2, "1", "one apple", "una manzana"),
        (3, "1½", "one and a half apples", "una manzana y media"),
        (7, "3½", "three and a half apples", "tres manzanas y media"),
        (-1, "-½", "minus half an apple", "menos media manzana"),
        (42, "21", "twenty-one apples", "veintiuna manzanas"),
        (63, "31½", "thirty-one and a half apples", "treinta y una manzanas y media"),
        (160, "80", "eighty apples", "ochenta manzanas"),
    ],
)
def test_numbers_as_people_say_them(halves, figures, in_english, in_spanish):
    assert apples_in_figures(halves) == figures
    assert (apples_in_words(halves, "en"), apples_in_words(halves, "es")) == (in_english, in_spanish)


def test_the_sum_step_by_step():
    result = score(["whole", "whole", "half", "half", "half", "pie", "bird", "worm"])
    assert explain(result) == [
        "2 whole apples: +2",
        "3 half apples: +1½",
        "Worm, eaten by the bird: 0",
        "Pie: -2",
        "Total: 1½",
    ]


@pytest.mark.parametrize(
    ("name", "value", "language"),
    [("LANG", "es_MX.UTF-8", "es"), ("LANG", "C.UTF-8", "en"), ("LANGUAGE", "ca:es:en", "es")],
)
def test_the_systems_language(monkeypatch, name, value, language):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv(name, value)
    assert system_language() == language
