"""From an empty data folder to the total of the roll that lies there, and on to a report."""

import io
import zipfile

import pytest

from granny_cv.game.scoring import score
from granny_cv.storage.labels import load_labels
from granny_cv.storage.profiles import save_profile
from granny_cv.storage.settings import load_settings
from granny_cv.vision.profile import Profile
from tests.support.browser import (
    PHONE,
    button,
    expect,
    expect_accessible,
    expect_total,
    from_the_menu,
    tap,
    type_an_address,
)
from tests.support.fake_cameras import FakeSystem
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.pictures import FIXTURES, path, photo
from tests.support.web_site import calibrate, serving

FULL_TABLE = next(
    one for one in load_labels(FIXTURES / "full-table/labels.json") if one.path.stem == "roll-01"
)


@pytest.fixture
def pictures_unknown():
    """The fixtures have the printable faces, which it would know."""
    save_profile(Profile())


def answer_truly(page, site, roll):
    """One tap a question."""
    while True:
        expect(page.locator(".question, .total")).to_be_visible()
        if not (question := site.roll["question"]):
            return expect_total(page, score(piece.label for piece in roll.pieces).halves)
        at, revision = question["piece"], site.roll["revision"]
        near = (one.label for one in roll.pieces if abs(one.x - at["x"]) + abs(one.y - at["y"]) < one.radius)
        asked = page.locator(".question").element_handle()
        tap(page, page.locator(f'.question [data-key="{next(near, "ignore")}"]'))
        site.until(lambda state, revision=revision: state["rolls"][0]["revision"] > revision)
        asked.wait_for_element_state("hidden")


@pytest.mark.parametrize("device", [{"viewport": {"width": 1280, "height": 800}}, PHONE])
def test_a_webcam_is_live_unasked_and_one_button_counts_its_roll(visit, monkeypatch, device):
    calibrate()
    FakeSystem(monkeypatch).plug(name="Cam", path="usb-1", picture=photo("roll-01"))
    with serving(set_up=False) as site:
        page = visit(site.link, device)
        expect(page.get_by_alt_text("What the camera sees now")).to_have_js_property("naturalWidth", 960)
        expect(page.locator("#guide :is(button, input, a, summary)")).to_have_text(["Count this roll"])
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        assert load_settings().camera is None
        expect_accessible(page)
        tap(page, "Count this roll")
        expect_total(page, 8)
    assert load_settings().camera == "Cam <usb-1>"


def test_a_webcam_that_will_not_open_is_tried_once_and_a_phone_is_offered(visit, monkeypatch):
    FakeSystem(monkeypatch).plug(name="Cam", path="usb-1", fault="shut")
    with serving(set_up=False) as site:
        page, tries = visit(site.link), []
        expect(page.locator("#guide .refused")).to_contain_text("Cam would not open")
        page.on("request", lambda request: request.url.endswith("/api/camera") and tries.append(request))
        expect(button(page, "Use a phone")).to_be_enabled()
        tap(page, "Choose a camera")
        expect(page.get_by_label("through the browser")).to_be_visible()
        assert not tries


def test_by_a_cameras_address_and_one_action_for_each_question(visit, pictures_unknown):
    with MjpegCamera(FULL_TABLE.load(), fps=5) as camera, serving(set_up=False) as site:
        page = visit(site.link)
        type_an_address(page, camera.url)
        expect_accessible(page)
        tap(page, "Count this roll")
        answer_truly(page, site, FULL_TABLE)


def test_by_photo_on_a_phone_and_then_my_pieces_and_a_report(visit, pictures_unknown):
    with serving(set_up=False) as site:
        page = visit(site.link, PHONE)
        expect(page.locator("#guide")).to_contain_text("I can’t find a camera")
        expect(page.locator("#guide button")).to_have_text(
            ["Use a phone", "From a photo", "Open a saved set"]
        )
        expect_accessible(page)
        with page.expect_file_chooser() as chooser:
            button(page, "From a photo").tap()
        chooser.value.set_files(FULL_TABLE.path)
        answer_truly(page, site, FULL_TABLE)

        from_the_menu(page, "Save it for a report")
        expect(page.get_by_alt_text("roll-01.jpg")).not_to_have_js_property("naturalWidth", 0)
        expect_accessible(page)
        listed = [text.split()[0] for text in page.locator("dialog .rows .grow").all_inner_texts()]
        with page.expect_download() as download:
            page.get_by_role("link", name="Save the report").click()
        assert zipfile.ZipFile(download.value.path()).namelist() == listed
        page.keyboard.press("Escape")

        from_the_menu(page, "Settings")
        expect(page.get_by_text("Rolls read at once: 0. Asked about: 1. Corrected: 0.")).to_be_visible()
        expect_accessible(page)
        tap(page, "My pieces")
        answers = page.get_by_role("button", name="Your answer")
        expect(answers.first).to_be_visible()
        expect_accessible(page)
        taught = answers.count()
        tap(page, answers.first)
        tap(page, "Remove this sample")
        expect(page.get_by_role("heading", name="My pieces")).to_be_visible()
        expect(answers).to_have_count(taught - 1)
        tap(page, page.get_by_role("dialog").get_by_role("button", name="Undo"))
        expect(answers).to_have_count(taught)


def test_a_report_leaves_out_a_total_that_is_kept_back_and_names_no_player():
    calibrate()
    with serving() as site:
        site.start_game("Wilhelmina", "Ben", "Cleo")
        for name in ("roll-01", "roll-02"):
            site.press(" ")
            site.client.post("/api/photo", content=path(name).read_bytes())
        assert site.post("report", roll=site.roll["id"]).json()["code"] == "report"
        report = zipfile.ZipFile(
            io.BytesIO(site.client.get(site.post("report", roll=None).json()["zip"]).content)
        )
    assert [name for name in report.namelist() if name.endswith(".jpg")] == ["roll-01.jpg"]
    assert not any(b"Wilhelmina" in report.read(name) for name in report.namelist())
