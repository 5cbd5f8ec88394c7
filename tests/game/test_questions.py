import random

from granny_cv.game.questions import answered, question_about, thing_at
from granny_cv.game.scoring import Rules, score
from granny_cv.game.verdict import judge
from tests.support.evidence import decoded, thing

RULES = Rules()


def settled(reading, truth):
    """The verdict after true answers, and how many it took. `truth` has the label of each thing's x."""
    for answers in range(20):
        if not (question := question_about(reading, RULES)):
            return judge(reading, RULES), answers
        reading = answered(reading, question.piece, truth.get(question.piece.x, "whole"), RULES)
    raise AssertionError("The questions go on for ever.")


def test_it_asks_about_the_thing_that_would_settle_most():
    slight, great = thing(half=0.95, whole=0.05), thing(worm=0.55, pie=0.45)
    question = question_about(decoded(slight, great, domes=6), RULES)
    assert (question.piece.x, question.guesses) == (great.x, ("worm", "pie"))


def test_on_its_edge_and_no_piece_are_always_on_offer_and_a_face_that_is_up_is_not():
    question = question_about(decoded(thing(worm=1), thing(half=0.5, whole=0.5), domes=6), RULES)
    assert set(question.answers) == {"half", "whole", "bird", "pie", "granny", "edge", "ignore"}


def test_one_answer_settles_another_piece_too():
    one, other = thing(worm=0.55, pie=0.45), thing(worm=0.5, half=0.5)
    reading = decoded(one, other, domes=6)
    assert [piece.label for piece in reading.pieces[:2]] == ["unclear"] * 2
    assert judge(answered(reading, reading.pieces[0], "worm", RULES)).score.total == 5.5


def test_one_answer_about_a_token_settles_all_of_its_look():
    tokens = [thing(0.1, look=1, whole=1) for _ in range(12)]
    verdict, answers = settled(decoded(*tokens, thing(half=1), domes=7), {one.x: "ignore" for one in tokens})
    assert (verdict.score.total, answers) == (7.5, 1)


def test_a_true_answer_about_a_token_leaves_a_roll_of_seven():
    token = thing(0.5, half=1)
    verdict, answers = settled(decoded(token, domes=7), {token.x: "ignore"})
    assert (verdict.status, len(verdict.reading.pieces), answers) == ("incomplete", 7, 1)


def test_it_never_asks_about_the_side_of_a_piece_that_it_has_counted():
    reading = decoded(thing(half=1, at=10), thing(0.5, half=1, at=25), domes=6)
    assert question_about(reading, RULES) is None


def test_answering_one_doubt_does_not_wave_through_a_piece_that_may_be_on_edge():
    face, leaning = thing(worm=0.5, bird=0.5), thing(half=0.8, edge=0.2)
    verdict, answers = settled(decoded(face, leaning, domes=6), {face.x: "worm", leaning.x: "edge"})
    assert (verdict.status, answers) == ("reroll", 2)


def test_a_place_with_nothing_seen_there_is_a_piece_that_was_missed():
    reading = decoded(domes=7)
    assert thing_at(reading, reading.pieces[0].x + 15, 50) == reading.pieces[0]
    assert judge(answered(reading, thing_at(reading, 5, 600), "half", RULES)).score.total == 7.5


def test_true_answers_end_on_the_true_total_however_many_doubts_there_are():
    rng = random.Random(0)
    for _ in range(25):
        labels = [rng.choice([face, "whole"]) for face in ("worm", "bird", "pie", "granny", *["half"] * 4)]
        rivals = [rng.choice([one for one in ("whole", "half", "pie") if one != label]) for label in labels]
        pieces = [
            thing(0.05, **{label: 0.7, rival: 0.3}) for label, rival in zip(labels, rivals, strict=True)
        ]
        tokens = [thing(0.7, half=1) for _ in range(2)]
        truth = {
            one.x: label for one, label in zip(pieces + tokens, [*labels, "ignore", "ignore"], strict=True)
        }
        verdict, _ = settled(decoded(*pieces, *tokens), truth)
        assert verdict.score == score(labels, RULES)


def test_it_never_asks_about_the_shadow_of_a_piece():
    assert question_about(decoded(thing(bird=1, at=10), thing(0.9, whole=1, at=35), domes=6), RULES) is None
    assert question_about(decoded(thing(bird=1, at=10), thing(0.9, whole=1, at=55), domes=6), RULES)


def test_it_asks_nothing_about_tokens_on_a_bare_table():
    assert question_about(decoded(*(thing(0.9, half=1) for _ in range(12))), RULES) is None
    assert question_about(decoded(thing(0.9, half=1), thing(0.9, whole=1), domes=6), RULES)
