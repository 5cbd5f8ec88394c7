"""The apples that are drawn while counting are true to the words and to the scorer."""

import csv
from pathlib import Path
from random import Random

from granny_cv.game.faces import FACES
from granny_cv.game.scoring import ADVANCED_RULES, Rules
from granny_cv.game.verdict import judge, typed_reading
from granny_cv.language.narration import narrate

RULES_TABLE = Path(__file__).parents[1] / "fixtures" / "rules-table.csv"
HALVES = {"whole": 2, "half": 1, "owed-whole": -2, "owed-half": -1}


def amount(row):
    return sum(HALVES[apple] for apple in row)


def counted(labels, rules):
    """The lines, each of which has been checked against the one before it."""
    verdict = judge(typed_reading(labels, len(labels)), rules)
    steps = {step.label: step for step in verdict.score.steps}
    lines, before, eaten = narrate(verdict, "en"), (), set()
    for line in lines:
        row, change, faces = line.row, line.running - amount(before), [labels[at] for at in line.pieces]
        assert line.before == before and amount(row) == line.running
        assert len(row) == (abs(line.running) + 1) // 2 and not any("half" in apple for apple in row[:-1])
        assert row[: line.kept] == before[: line.kept]
        assert line.kept == min(len(row), len(before)) or row[line.kept] != before[line.kept]
        assert amount(line.gained) == max(change, 0)
        assert (
            amount(line.lost) == max(amount(before), 0) - max(line.running, 0)
            if change < 0
            else not line.lost
        )
        assert set(line.gained + line.lost) <= {"whole", "half"}
        assert line.joins == ((before + line.gained).count("half") >= 2)
        if change:
            movers = [face for face in faces if face == faces[0]]
            assert change == len(movers) * steps[faces[0]].halves // steps[faces[0]].count
        if line.prey:
            assert not change and faces == [line.prey] * labels.count(line.prey) + [line.hunter]
            assert (steps[line.prey].effect, steps[line.prey].by) == ("cancelled", line.hunter)
            eaten.add(line.prey)
        before = row
    assert amount(before) == verdict.score.halves
    assert eaten >= {face for face, step in steps.items() if step.effect == "cancelled" and step.usual}
    return lines


def test_every_row_of_the_rules_table_is_drawn_as_it_is_told_and_ends_on_its_total():
    rows = list(csv.DictReader(RULES_TABLE.read_text(encoding="utf-8").splitlines()))
    assert len(rows) == 640
    for row in rows:
        flat = ["half"] * int(row["halves"]) + [face for face in FACES if row.get(face) == "1"]
        rules = Rules(frozenset(rule for rule in ADVANCED_RULES if row[rule.replace("-", "_")] == "1"))
        lines = counted(flat + ["whole"] * (8 - len(flat)), rules)
        assert amount(lines[-1].row) == 2 * float(row["total"])


def test_so_is_any_roll_under_house_rules():
    random, faces, lines = Random(0), [*FACES, "acorn"], []
    for _ in range(400):
        values = {face: random.randint(-5, 5) for face in (*random.sample(FACES, 2), "acorn")}
        cancels = {"acorn": tuple(random.sample(FACES, random.randint(0, 2)))}
        rules = Rules(frozenset(random.sample(ADVANCED_RULES, random.randint(0, 3))), values, cancels)
        lines += counted(random.choices(faces, k=8), rules)
    assert any(line.gained and amount(line.before) < 0 for line in lines)
    assert any(line.prey == "worm" and len(line.pieces) > 2 for line in lines)


def test_the_pie_takes_only_what_is_there_and_the_rest_is_owed():
    pie = counted(["half", "pie"], Rules())[1]
    assert (pie.before, pie.lost, pie.row) == (("half",), ("half",), ("owed-whole", "owed-half"))


def test_each_helped_worm_brings_its_own_half():
    _, first, second, _ = counted(["whole", "worm", "worm", "bird"], Rules(frozenset({"worm-half"})))
    assert (first.pieces, first.gained, first.joins) == ((1, 3), ("half",), False)
    assert (second.pieces, second.gained, second.joins) == ((2, 3), ("half",), True)
