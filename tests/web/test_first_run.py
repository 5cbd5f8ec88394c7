"""Setting up through the page's server, with the real reader."""

from __future__ import annotations

import numpy as np
import pytest

from granny_cv.capture.held_photo import to_jpeg
from granny_cv.game.faces import PICTURES
from granny_cv.game.scoring import score
from granny_cv.reading import Area
from granny_cv.storage.profiles import default_profile, load_profile
from granny_cv.storage.settings import load_settings, update_settings
from granny_cv.vision.calibration import find_laid_out
from tests.support.command_line import wait_until
from tests.support.fake_cameras import FakeSystem
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.pictures import IMAGES, photo
from tests.support.web_site import calibrate, has_total, marked_rolls, serving

LEFT_HALF = {"left": 0, "top": 0, "right": 0.5, "bottom": 1}


@pytest.fixture
def two_cameras(monkeypatch):
    """The first is remembered, mirrored and has a play area."""
    system = FakeSystem(monkeypatch)
    system.plug(name="Kitchen Cam", path="usb-1")
    system.plug(name="Other", path="usb-2")
    update_settings({"camera": "Kitchen Cam <usb-1>", "mirror": True, "area": LEFT_HALF})


def mirror_and_area(site):
    settings = site.state["settings"]
    return settings["mirror"], settings["area"]


def upload(site, name):
    return site.client.post("/api/photo", content=(IMAGES / name).read_bytes())


def test_with_photos_alone_from_first_run_to_a_total_that_is_kept_back():
    roll = marked_rolls(has_total)[0]
    with serving(set_up=False) as site:
        assert site.state["setUp"]["step"] == "camera"
        site.act("set-up", screen="pieces")
        assert len(upload(site, "faces.jpg").json()["setUp"]["pieces"]) == 8
        site.act("name", piece=5, label="worm")
        site.act("unname", answered=1)
        for index, label in enumerate(PICTURES):
            site.act("name", piece=index, label=label)
            site.act("name", piece=index, label=label)  # a double tap names nothing more
        assert upload(site, "faces.jpg").status_code == 400 and default_profile() is None
        assert upload(site, "domes.jpg").json()["setUp"]["step"] == "test"
        site.act("done")
    with serving(set_up=False) as site:
        state = upload(site, roll.path.name).json()
        assert (state["setUp"], state["rolls"][0]["place"], state["rolls"][0]["call"]) == (
            None,
            "photo",
            None,
        )
        assert (
            site.on_roll("reveal")["rolls"][0]["call"] == score(piece.label for piece in roll.pieces).halves
        )


def test_two_photos_that_contradict_the_user_are_refused():
    with serving(set_up=False) as site:
        site.act("set-up", screen="pieces")
        assert upload(site, "domes.jpg").json().get("code") == "calibration-swapped"
        upload(site, "faces.jpg")
        for piece, label in enumerate(("worm", "bird", "pie")):
            site.act("name", piece=piece, label=label)
        assert (
            site.post("name", piece=6, label="granny").json()["code"] == "calibration-names"
        )  # a plain half
        site.act("name", piece=3, label="granny")
        assert upload(site, "faces.jpg").json().get("code") == "calibration-swapped"
        assert site.state["setUp"]["step"] == "domes"


def test_a_set_that_has_lost_its_granny():
    def without_fourth_piece(side):
        image = photo(side)
        gone = find_laid_out(image, side)[3]
        corner = np.s_[: round(gone.y + 1.8 * gone.radius), round(gone.x - 1.4 * gone.radius) :]
        image[corner] = photo("roll-empty")[corner]
        return to_jpeg(image, quality=95)

    faces, domes = map(without_fourth_piece, ("faces", "domes"))
    with serving(set_up=False) as site:
        site.act("set-up", screen="pieces")
        refusal = site.client.post("/api/photo", content=faces).json()
        assert (refusal["code"], refusal["found"]) == ("calibration-count", 7)
        site.act("piece-count", count=7)
        pieces = site.client.post("/api/photo", content=faces).json()["setUp"]["pieces"]
        top_row = sorted(sorted(range(7), key=lambda at: pieces[at]["y"])[:3], key=lambda at: pieces[at]["x"])
        site.act("name", label="worm", piece=None)
        assert site.post("name", label="bird", piece=None).status_code == 409  # only one is missing
        site.act("unname", answered=1)
        for index, label in zip(top_row, PICTURES, strict=False):
            site.act("name", piece=index, label=label)
        assert list(map(len, site.act("name", label="granny", piece=None)["setUp"]["rows"])) == [3, 4]
        assert site.client.post("/api/photo", content=domes).json()["pieceCount"] == 7
        site.act("done")
        assert site.act("set-up", screen="pieces")["setUp"]["rows"][0] == ["worm", "bird", "pie"]
    assert load_profile().inventory == {"half": 4, "worm": 1, "bird": 1, "pie": 1}
    with serving() as site:  # and she is found again
        assert [one["code"] for one in upload(site, "roll-02.jpg").json()["warnings"]] == ["found-piece"]
        set_up = site.act("set-up", screen="pieces")["setUp"]
        assert (set_up["count"], set_up["rows"][0]) == (8, list(PICTURES))


def test_the_test_roll_is_still_no_roll_after_a_restart():
    calibrate()
    with MjpegCamera(photo("roll-01"), fps=10) as camera:
        with serving(source=camera.url) as site:
            site.act("set-up", screen="test")
            site.until(lambda state: state["rolls"])
            assert site.act("done")["rolls"] == []
        with serving(source=camera.url) as site:
            wait_until(lambda: site.session.state.watched)
            assert site.state["rolls"] == []
            camera.show(photo("roll-02"))
            assert len(site.until(lambda state: state["rolls"])["rolls"]) == 1


def test_a_camera_is_chosen_by_name_advised_on_and_remembered(monkeypatch):
    system = FakeSystem(monkeypatch)
    system.plug(name="Front Door", path="usb-1")
    system.plug(name="Kitchen Cam", path="usb-2", picture=photo("faces") // 8)
    with serving(set_up=False) as site:
        cameras = site.client.get("/api/cameras").json()
        assert [camera["name"] for camera in cameras] == ["Front Door", "Kitchen Cam"]
        site.act("camera", source=cameras[1]["source"])
        camera = site.until(lambda state: state["camera"]["advice"])["camera"]
        assert (camera["name"], camera["advice"]) == ("Kitchen Cam", ["It is too dark: turn on a light."])
        opens = system.plugged[1].opens
        site.act("count-this-roll")
    assert load_settings().camera == cameras[1]["source"]
    assert [webcam.opens for webcam in system.plugged] == [0, opens]


@pytest.mark.parametrize("remembered", ["Kitchen Cam <usb-1>", None])
@pytest.mark.parametrize(("source", "wanted"), [("0", (True, LEFT_HALF)), ("1", (False, None))])
def test_mirror_and_area_go_with_the_camera_however_it_is_named(two_cameras, remembered, source, wanted):
    update_settings({"camera": remembered})
    with serving(source=source) as site:
        assert mirror_and_area(site) == wanted


def test_a_camera_for_one_run_leaves_the_remembered_ones_area_alone_until_it_is_chosen(two_cameras):
    with serving(source="1") as site:
        site.change(area=LEFT_HALF | {"right": 0.9}, delay=5)
        assert (load_settings().area, load_settings().delay) == (Area(right=0.5), 5)
        site.act("camera", source="Other <usb-2>")
        site.act("done")
        assert (load_settings().area, load_settings().mirror) == (Area(right=0.9), False)
        site.change(area=None)
    assert (load_settings().camera, load_settings().area) == ("Other <usb-2>", None)


def test_choosing_another_camera_clears_mirror_and_area(two_cameras):
    with serving() as site:
        site.act("camera", source="Other <usb-2>")
        assert mirror_and_area(site) == (False, None)
        site.act("done")
    assert (load_settings().mirror, load_settings().area) == (False, None)


def test_a_mistyped_address_does_not_put_its_password_on_the_page(two_cameras):
    with serving(source="granny:hunter2@127.0.0.1/video") as site:
        state = site.until(lambda state: state["warnings"])
    assert "a stream starts with http" in state["warnings"][0]["detail"]
    assert "hunter2" not in str(state)


def test_a_lost_camera_is_reported_without_its_password_and_its_roll_is_not_announced_twice():
    calibrate()
    with (
        MjpegCamera(marked_rolls(has_total)[0].load()) as camera,
        serving(source=camera.url.replace("//", "//granny:hunter2@")) as site,
    ):
        site.until(lambda state: state["rolls"])
        camera.fault = "refuse"
        state = site.until(lambda state: state["camera"]["status"] == "trouble")
        assert state["rolls"][0]["place"] == "unseen"
        assert state["warnings"][0]["code"] == "camera" and "hunter2" not in str(state)
        camera.fault = None
        state = site.until(lambda state: state["rolls"][0]["place"] == "table")
        assert (len(state["rolls"]), state["warnings"]) == (1, [])


def test_a_webcam_that_vanishes_in_a_game_is_waited_for_and_its_roll_is_paid_once(monkeypatch):
    system = FakeSystem(monkeypatch)
    webcam = system.plug(picture=photo("roll-01"))
    other = system.plug(name="Built-in", path="usb-0", picture=photo("roll-02"))
    update_settings({"camera": "Kitchen Cam <usb-1>"})
    calibrate()
    with serving() as site:
        site.start_game("Ana", "Ben", "Cleo")
        site.until(lambda state: state["rolls"])
        site.on_roll("reveal")
        site.on_roll("shout", player=1, right=True)
        system.plugged.pop(0)  # the other camera takes its number
        state = site.until(lambda state: "Plug it in" in str(state["warnings"]))
        assert (state["camera"]["status"], state["rolls"][0]["place"]) == ("trouble", "unseen")
        system.plugged.append(webcam)
        state = site.until(lambda state: state["rolls"][0]["place"] == "table")
        assert (len(state["rolls"]), state["rolls"][0]["unscored"], state["warnings"]) == (1, False, [])
        assert (site.apples, other.opens) == ([0, 4, 0], 0)
    wait_until(lambda: webcam.handles == 0)


def test_the_demo_waits_at_each_roll_and_teaches_the_family_nothing():
    with serving(set_up=False) as site:
        site.act("demo", on=True)
        state = site.until(lambda state: state["camera"]["paused"])
        assert (state["setUp"], state["rolls"][0]["status"]) == (None, "total")
        site.on_roll("rename", piece=0, label="pie")
        while not site.until(lambda now: now["camera"]["paused"] or now["camera"]["ended"])["camera"][
            "ended"
        ]:
            site.act("demo-next")
        assert len(site.state["rolls"]) == 3
        state = site.act("demo", on=False)
        assert (state["setUp"]["step"], state["rolls"], state["camera"]["status"]) == ("camera", [], "off")
    assert default_profile() is None
