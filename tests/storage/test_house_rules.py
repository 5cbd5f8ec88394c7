import pytest

from granny_cv.errors import GrannyError
from granny_cv.game.scoring import Rules, score
from granny_cv.storage.house_rules import load_house_rules, parse_house_rules

TEXT = """# Las reglas de Begoña
advanced = ["worm-half"]

[values]
pie = -3
"piña" = 1.5

[cancels]
"piña" = ["pie"]
"""
RULES = Rules(frozenset({"worm-half"}), {"pie": -6, "piña": 3}, {"piña": ("pie",)})


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace('"worm-half"', "“Worm-Half”").replace("-3", "−3").encode(),
        TEXT.replace("[values]\npie", "[Values]\nPIE").replace("ñ", "n\u0303").encode(),
        TEXT.replace('["pie"]', '"pie"').encode(),
    ],
)
def test_a_file_means_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "rules.toml").write_bytes(data)
    assert load_house_rules(tmp_path / "rules.toml") == RULES


@pytest.mark.parametrize(
    ("written", "halves"),
    [("2", 4), ("-0.5", -1), ('"1,5"', 3), ('"-1½"', -3), ('"1 1/2"', 3), ('"1/2"', 1), ('"+12"', 24)],
)
def test_values_as_people_write_them(written, halves):
    assert parse_house_rules(f"[values]\npie = {written}").value("pie") == halves


@pytest.mark.parametrize("taught", ["Piña Roja", "pin\u0303a roja"])
def test_house_rules_reach_a_piece_however_its_taught_name_is_spelt(taught):
    text = '[values]\n"Piña Roja" = 3\n[cancels]\n"Piña Roja" = ["pie"]\nbird = ["Piña Roja"]'
    rules = parse_house_rules(text)
    assert score(["whole", taught, "pie"], rules).total == 4
    assert score(["whole", taught, "pie", "bird"], rules).total == -1
    assert rules.faces([taught])[6:] == [taught]


def test_house_rules_change_the_total():
    assert score(["whole"] * 7 + ["pie"], RULES).total == 4
    assert score(["whole"] * 6 + ["pie", "piña"], RULES).total == 7.5
    assert score(["whole"] * 6 + ["bird", "worm"], parse_house_rules("[cancels]\nbird = []")).total == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[values]\npie = 1,5", "line 2"),
        ("[values]\npie = 0.3", "wholes or halves"),
        ("[values]\npie = true", "no number"),
        ("[values]\npie = nan", "no number"),
        ('[values]\npie = "11/2"', "no number"),
        ("[values]\npie = 1e9", "no number"),
        ("[values]\nedge = 1", "cannot have a value"),
        ("[values]\npie = 1\nPie = 2", "twice"),
        ("[value]\npie = 1", "Did you mean 'values'"),
        ("[values]\npei = 1", "Write pie"),
        ("[values]\nworms = 1", "Write worm"),
        ("[values]\nabuela = 1", "Write granny"),
        ("pie = 1", r"under \[values\]"),
        ("values = 3", "heading"),
        ('[values]\nadvanced = ["worm-half"]', "top of the file"),
        ('[cancels]\nbird = ["wrom"]', "Did you mean 'worm'"),
        ("[cancels]\nbird = 1", "names in quotes"),
        ('[cancels]\nworm = ["bird"]', "circle"),
        ('[cancels]\npie = ["pie"]', "circle"),
        ('advanced = ["fast"]', "no rule 'fast'"),
        ("```toml\n[values]\npie = 1\n```", "Remove the ``` lines"),
        ("version = 2", "Update"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(GrannyError, match=cause):
        parse_house_rules(text)


@pytest.mark.parametrize(
    "line",
    ["pie = " + "[" * 5000, "pie = " + "{a = " * 5000, "pie" + ".a" * 3000 + " = 1", "pie = " + "9" * 5000],
    ids=["lists", "tables", "dots", "digits"],
)
def test_rules_beyond_pythons_limits_get_the_cause_and_not_pythons_words(line):
    with pytest.raises(GrannyError, match=r"^Something in the rules is nested too deeply"):
        parse_house_rules(f"[values]\n{line}")
