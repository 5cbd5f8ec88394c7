import cv2
import numpy as np
import pytest

from granny_cv.game.questions import thing_at
from granny_cv.reading import Piece
from granny_cv.storage.head_cache import cached_reader
from granny_cv.storage.profiles import delete_profile, load_profile, save_profile
from granny_cv.vision import gallery
from granny_cv.vision.calibration import from_marked
from granny_cv.vision.reader import Reader
from tests.support.examples import noisy, relit
from tests.support.pictures import known_set, photo

WOODS = {"dark": (70, 100, 135), "light": (125, 165, 200)}


def draughts(names, seed):
    """Plain discs, which differ in tone alone."""
    rng, image = np.random.default_rng(seed), np.full((480, 720, 3), (90, 120, 60), np.uint8)
    places = 140 * np.array([(1 + at % 4, 1 + at // 4) for at in range(8)]) + rng.integers(-20, 20, (8, 2))
    for name, (x, y) in zip(names, places, strict=True):
        cv2.circle(image, (x + 3, y + 5), 30, (50, 68, 35), -1, cv2.LINE_AA)
        cv2.circle(image, (x, y), 30, WOODS[name], -1, cv2.LINE_AA)
    marks = [Piece(float(x), float(y), 30, name) for name, (x, y) in zip(names, places, strict=True)]
    return noisy(cv2.GaussianBlur(image, (0, 0), 1), rng), marks


def test_plain_dark_wood_is_told_from_plain_light_wood_in_another_light():
    reader = Reader(from_marked([draughts(["dark", "light"] * 4, 0)]))
    image, marks = draughts(["dark"] * 3 + ["light"] * 5, 1)
    found = reader.examine(reader.inspect(relit(image, 0.8, 0.85, 0.9)))
    for true in marks:
        piece = thing_at(found.reading, true.x, true.y)
        far, other = found.explanation(piece)["head to mean"], {"dark": "light", "light": "dark"}[true.label]
        assert piece.evidence.chance(true.label) > 0.95 and far[true.label] < far[other]


def test_a_lamp_that_glares_on_dark_wood_does_not_make_it_light_wood():
    reader = Reader(from_marked([draughts(["dark", "light"] * 4, 0)]))
    image, marks = draughts(["dark"] * 3 + ["light"] * 5, 1)
    rows, columns = np.indices(image.shape[:2])
    glare = sum(np.exp(-((columns - one.x - 8) ** 2 + (rows - one.y) ** 2) / 18**2) for one in marks)
    reading = reader.read((image + (255 - image) * 0.4 * glare[..., None]).astype(np.uint8))
    assert min(thing_at(reading, one.x, one.y).evidence.chance(one.label) for one in marks) > 0.95


def with_one_on_edge(seed):
    image, marks = draughts(["dark", "light"] * 4, seed)
    for paint, centre in (((50, 68, 35), (365, 417)), (WOODS["light"], (360, 410))):
        cv2.ellipse(image, centre, (30, 16), 70 * seed, 0, 360, paint, -1, cv2.LINE_AA)
    return cv2.GaussianBlur(image, (0, 0), 0.7), [*marks, Piece(360, 410, 30, "edge")]


def test_a_stand_in_that_is_marked_on_edge_teaches_that_and_is_no_face():
    save_profile(from_marked([with_one_on_edge(0), with_one_on_edge(1)]))
    profile = load_profile()
    reader, (image, marks) = Reader(profile), with_one_on_edge(2)
    found = reader.examine(reader.inspect(image))
    *flat, on_edge = [thing_at(found.reading, one.x, one.y) for one in marks]
    assert profile.labels == reader.gallery.labels == ["dark", "light"]
    assert [one.label for one in flat] == [one.label for one in marks[:-1]]
    assert on_edge.evidence.chance("edge") > 0.5
    assert (
        found.explanation(on_edge)["head to mean"]["edge"]
        < found.explanation(flat[0])["head to mean"]["edge"]
    )


@pytest.fixture
def runs(monkeypatch):
    """The samples whose altered copies were made. Clearing it also forgets them, as a new run would."""

    class Runs(list):
        def clear(self):
            gallery._seen.cache_clear()
            super().clear()

    calls, alter = Runs(), gallery.altered_copies
    calls.clear()
    monkeypatch.setattr(gallery, "altered_copies", lambda *given: calls.append(given) or alter(*given))
    return calls


def test_the_head_is_cached_and_made_again_when_the_cache_is_lost_or_damaged(data_home, runs):
    save_profile(known_set(), "ours")
    first = cached_reader(load_profile("ours")).read(photo("roll-01"))
    runs.clear()
    again = cached_reader(load_profile("ours"))
    assert runs == [] and again.read(photo("roll-01")) == first
    lost, damaged, *_ = (data_home / "cache").iterdir()
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:200])
    runs.clear()
    remade = cached_reader(load_profile("ours"))
    assert len(runs) == 2 and remade.read(photo("roll-01")) == first
    delete_profile("ours")
    assert not (data_home / "cache").exists()


def test_another_model_does_not_take_this_ones_cache(runs, monkeypatch):
    save_profile(known_set())
    models = cached_reader(load_profile()).models
    runs.clear()
    monkeypatch.setitem(models.__dict__, "version", "another")
    cached_reader(load_profile())
    assert len(runs) == 16
