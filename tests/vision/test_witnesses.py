"""Each witness has less say where it is known to be misled."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from granny_cv.game.questions import thing_at
from granny_cv.game.verdict import judge
from granny_cv.reading import Piece
from granny_cv.vision import combination, witnesses
from granny_cv.vision.calibration import from_marked
from granny_cv.vision.combination import Combination
from granny_cv.vision.context import context_features
from granny_cv.vision.gallery import References, references
from granny_cv.vision.overlay import Face
from granny_cv.vision.reader import Reader, findings
from granny_cv.vision.scene import Arrival
from tests.support.examples import corrected, noisy, reader
from tests.support.pictures import known_set, mark, photo

RED, GREEN, BLUE, YELLOW = (40, 40, 200), (50, 160, 50), (190, 90, 30), (40, 200, 230)


def caps(kinds):
    """Each is a name and a paint. A hollow one shows the shadow of its wall."""
    image, marks = np.full((480, 720, 3), 205, np.uint8), []
    for at, (name, paint) in enumerate(kinds):
        x, y = 130 * (1 + at % 4) + 9 * (at % 3), 150 * (1 + at // 4)
        cv2.circle(image, (x + 3, y + 5), 33, (140, 140, 140), -1, cv2.LINE_AA)
        cv2.circle(image, (x, y), 32, paint, -1, cv2.LINE_AA)
        if name == "hollow":
            cv2.circle(image, (x, y), 24, [0.8 * each for each in paint], 3, cv2.LINE_AA)
        marks.append(Piece(x, y, 32, name))
    return noisy(cv2.GaussianBlur(image, (0, 0), 1), np.random.default_rng(0)), marks


def test_where_a_face_comes_in_many_paints_its_paint_does_not_name_it():
    hollow = [("hollow", paint) for paint in (GREEN, BLUE, YELLOW, GREEN)]
    plain = [("plain", paint) for paint in (RED, BLUE, YELLOW, RED)]
    mixed = Reader(from_marked([caps(hollow + plain)]))
    image, marks = caps([("hollow", RED), *hollow[1:], ("plain", GREEN), *plain[1:]])
    found = mixed.examine(mixed.inspect(image))
    for true, other in ((marks[0], "plain"), (marks[4], "hollow")):
        piece = thing_at(found.reading, true.x, true.y)
        said = found.witnesses(piece)["context"]
        assert said[other] - said[true.label] < 2.5 and piece.label != other
    assert mixed.gallery.one_paint < 0.3 and reader().gallery.one_paint > 0.8


def test_a_stand_in_of_a_paint_that_no_face_has_is_doubted():
    ours = [("hollow", RED), ("plain", GREEN)] * 4
    two_paints = Reader(from_marked([caps(ours)]))
    image, marks = caps([("plain", BLUE), *ours[1:]])
    scene = two_paints.examine(two_paints.inspect(image)).testimony.scene
    said = Combination(scene.models.weights)(scene).said["paint"][:, 0]
    stranger, own = (np.hypot(*(scene.centres - [one.x, one.y]).T).argmin() for one in marks[:2])
    assert said[stranger] < -2 and said[own] > -0.3


def washed_out(thing):
    return replace(thing, face=Face(np.full_like(thing.face.pixels, 255), thing.face.axes))


def edge_on(thing):
    return replace(
        thing, estimate=replace(thing.estimate, face_axes=thing.estimate.face_axes * [[1], [0.15]])
    )


def hidden(thing):
    return replace(thing, estimate=replace(thing.estimate, legible=0.5))


def in_every_way(thing):
    return washed_out(edge_on(hidden(thing)))


@pytest.mark.parametrize("spoil", [washed_out, edge_on, hidden, in_every_way])
def test_a_face_that_could_hide_its_picture_is_less_surely_a_plain_half_and_no_surer_a_picture(
    spoil, monkeypatch
):
    scene = reader().examine(reader().inspect(photo("roll-01"))).testimony.scene
    half, worm = scene.outcomes.index("half"), scene.outcomes.index("worm")
    at = scene.similarity[:, half].argmax()
    monkeypatch.setattr(witnesses, "context_features", lambda _: context_features(scene))
    clear, spoiled = (
        Combination(scene.models.weights)(replace(scene, things=things)).said["context"][at]
        for things in (scene.things, list(map(spoil, scene.things)))
    )
    assert scene.say_in_picture[at] == scene.say_in_face[at] == 1
    assert (clear[half] - clear[worm]) - (spoiled[half] - spoiled[worm]) > 1
    assert 0 < spoiled[half] - spoiled[worm] < 0.6 * (clear[half] - clear[worm])
    whole = scene.outcomes.index("whole")
    is_side_in_doubt = spoiled[half] - spoiled[whole] < 0.6 * (clear[half] - clear[whole])
    assert is_side_in_doubt == (spoil in (washed_out, in_every_way))


def test_the_head_does_not_call_a_face_that_is_washed_out_a_plain_half():
    scene = reader().examine(reader().inspect(photo("roll-01"))).testimony.scene
    at = scene.similarity[:, scene.outcomes.index("half")].argmax()
    spoiled = replace(scene, things=list(map(washed_out, scene.things)))
    assert witnesses.head(scene)["margin"][at].min() < -1 and not witnesses.head(spoiled)["margin"][at].any()


def total_if_a_half_has(chance, scene):
    """With the first eight things as they are, but for one plain half's chance of being a piece."""
    said = np.log(Combination(scene.models.weights)(scene).chances + 1e-12)
    at = scene.similarity[:8, scene.outcomes.index("half")].argmax()
    said[at, -1], said[8:, -1] = np.log(1 / chance - 1), 50
    score = judge(findings(combination.Testimony(scene, {"all": said})).reading).score
    return score and score.total


def test_counting_does_not_make_a_half_of_a_thing_that_tokens_copy():
    scene = reader().examine(reader().inspect(photo("roll-01"))).testimony.scene
    token = corrected(known_set(), photo("roll-02"), mark("roll-02", "half"), "ignore").corrections
    taught = replace(scene, gallery=replace(scene.gallery, ignored=references(scene.models, token)))
    half = scene.things[scene.similarity[:, scene.outcomes.index("half")].argmax()]
    lying = replace(half, estimate=replace(half.estimate, centre=half.estimate.centre + 300))
    seen = replace(scene, things=[*scene.things, lying], arrivals=[*scene.arrivals, Arrival.EARLIER])
    assert total_if_a_half_has(0.92, scene) == 4
    for copied in (taught, seen):
        assert total_if_a_half_has(0.92, copied) is None and total_if_a_half_has(0.96, copied) is None
        assert total_if_a_half_has(0.981, copied) == 4


def test_a_thing_that_is_more_like_a_token_than_like_any_face_is_asked_about_however_thick():
    scene = reader().examine(reader().inspect(photo("roll-01"))).testimony.scene
    token = corrected(known_set(), photo("roll-01"), mark("roll-01", "half"), "ignore").corrections
    ignored = references(scene.models, token)
    pictures = References(one for one in scene.gallery.taught if one.label != "half")
    halves = References(
        replace(one, embeddings=0.85 * one.embeddings) for one in scene.gallery.taught if one.label == "half"
    )
    gallery = replace(scene.gallery, taught=References([*pictures, *halves]), ignored=ignored)
    assert total_if_a_half_has(0.999, replace(scene, gallery=replace(gallery, ignored=References()))) == 4
    assert total_if_a_half_has(0.999, replace(scene, gallery=gallery)) is None


def with_another_peel(thing):
    return replace(
        thing, face=Face(cv2.circle(thing.face.pixels.copy(), (24, 24), 21, BLUE, 5), thing.face.axes)
    )


def test_a_copy_of_a_half_with_another_peel_is_less_surely_a_piece_unless_the_pictures_have_it_too():
    scene = reader().examine(reader().inspect(photo("roll-01"))).testimony.scene
    half = scene.outcomes.index("half")
    at = scene.similarity[:, half].argmax()
    one_other = [with_another_peel(one) if one is scene.things[at] else one for one in scene.things]
    own, copy, in_another_light = (
        Combination(scene.models.weights)(replace(scene, things=things)).about(at)["peel"]
        for things in (scene.things, one_other, list(map(with_another_peel, scene.things)))
    )
    assert copy["half"] < own["half"] - 1.5 and copy["whole"] == own["whole"] == 0
    assert in_another_light["half"] > -0.5


def test_what_plainly_lay_there_counts_for_far_less_than_what_may_have():
    scene = reader().examine(reader().inspect(photo("roll-01"))).testimony.scene
    combine = Combination(scene.models.weights)
    thrown, perhaps, plainly = (
        combine(replace(scene, arrivals=[came, *scene.arrivals[1:]])).chances[0, -1]
        for came in (Arrival.WITH_THROW, Arrival.PERHAPS_EARLIER, Arrival.EARLIER)
    )
    assert perhaps < 5 * thrown and plainly > 100 * thrown
