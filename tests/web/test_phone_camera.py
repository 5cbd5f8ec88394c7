"""A phone, or the computer's own browser, as the camera: in Chromium, with a file as its webcam."""

import socket
from contextlib import contextmanager

import cv2
import numpy as np
import pytest

from granny_cv.bundled import demo_dir
from granny_cv.capture.held_photo import to_jpeg
from granny_cv.capture.photos import load_photo
from granny_cv.capture.sources import open_source
from granny_cv.web.http.senders import LARGEST_FRAME
from scripts.evaluation.file_webcam import FileWebcam
from tests.support.browser import (
    PHONE,
    button,
    expect,
    expect_accessible,
    expect_total,
    start_another_way,
    tap,
)
from tests.support.command_line import granny, wait_until
from tests.support.phones import at_home, browser_at, let_phones_in, origins, paired
from tests.support.pictures import photo
from tests.support.table import FOUR
from tests.support.web_site import calibrate, serving

JPEG = {"Content-Type": "image/jpeg"}
AS_IOS_15 = """
    delete AbortSignal.timeout, delete Navigator.prototype.wakeLock, delete Array.prototype.at;
    delete window.reportError, delete window.structuredClone, delete Object.hasOwn;
"""
# Safari refuses the lock until the page has been touched.
LOCK_AFTER_A_TOUCH = """
    delete AbortSignal.timeout;
    let touched = false;
    addEventListener("pointerdown", () => (touched = true));
    navigator.wakeLock.request = async () => (touched ? new EventTarget() : Promise.reject(new Error()));
"""


@pytest.fixture
def webcam(tmp_path):
    return FileWebcam(tmp_path / "webcam.y4m", load_photo(demo_dir() / "faces.jpg"))


@pytest.fixture
def device(chromium, webcam):
    with chromium(*webcam.chromium_flags) as device:
        yield device


def play_clip(webcam, page):
    """At its own speed, but lingering where nothing moves. Gives the last frame."""
    with open_source(demo_dir() / "clip.mp4") as frames:
        clip = [frame.image for frame in frames]
    for before, image in zip([clip[0], *clip], clip, strict=False):
        webcam.show(image)
        page.wait_for_timeout(70 if cv2.blur(cv2.absdiff(before, image), (15, 15)).max() > 20 else 160)
    return clip[-1]


def show_until_seen(webcam, site, image):
    def is_seen():
        seen = site.session.camera.feed.image
        return seen.shape == image.shape and cv2.blur(cv2.absdiff(seen, image), (15, 15)).max() < 30

    webcam.show(image)
    wait_until(is_seen)


def test_from_the_code_to_every_total_once_through_a_cut_a_turn_and_a_restart(visit, device, webcam):
    def wait_until_it_lies_there(site):
        rolls = site.until(lambda state: state["rolls"][0]["place"] == "table")["rolls"]
        assert len(rolls) == 3

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    phone = device.new_page(**PHONE, ignore_https_errors=True)
    phone.add_init_script(LOCK_AFTER_A_TOUCH)
    with at_home(set_up=False, port=port) as site:
        laptop = visit(site.link)
        tap(laptop, "Use a phone")
        expect(laptop.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
        code = cv2.imdecode(
            np.frombuffer(laptop.get_by_alt_text("QR code").screenshot(), np.uint8), cv2.IMREAD_COLOR
        )
        phone.goto(cv2.QRCodeDetectorAruco().detectAndDecode(code)[0])
        expect(phone.get_by_role("heading", name="Your phone will warn you")).to_be_visible()
        expect_accessible(phone)
        tap(phone, "Start the camera")
        expect(phone.get_by_text("The view looks good.")).to_be_visible()
        assert phone.url.startswith("https://")
        expect_accessible(phone)
        phone.get_by_text("I can’t keep this screen on.").tap()
        expect(phone.get_by_text("I can’t keep this screen on.")).to_be_hidden()

        start_another_way(laptop, "Teach me your set first")
        tap(laptop, "They’re ready")
        for number in range(1, 5):
            tap(laptop, f"Piece {number}: ?")
        expect(laptop.get_by_role("heading", name="Now turn them all over")).to_be_visible()
        show_until_seen(webcam, site, load_photo(demo_dir() / "domes.jpg"))
        laptop.keyboard.press("Space")
        site.until(lambda state: state["setUp"]["step"] == "test")
        tap(laptop, "Done")
        assert site.spoken()[-2].startswith("Now turn them all over. Round side up")

        site.on_game("new-game", players=["Ana", "Ben"], seats=[], goal=12, take_turns=True, penalty=False)
        site.change(mode="announce", delay=0)
        heard = len(site.spoken())
        last = play_clip(webcam, laptop)
        expect(laptop.locator(".total")).to_have_text("Granny Apples!")
        said = [line.partition(".")[0] for line in site.spoken()[heard:]]
        assert said == [
            "Four apples",
            "Reroll the piece on its edge",
            "One and a half apples",
            "Granny Apples! Two for Granny's basket",
        ]

        phone.context.set_offline(True)
        expect(laptop.get_by_text("The phone has stopped sending.")).to_be_visible()
        expect(phone.get_by_text("I can’t reach the computer.")).to_be_visible()
        phone.context.set_offline(False)
        wait_until_it_lies_there(site)

        webcam.show(np.ascontiguousarray(np.rot90(last)))
        phone.evaluate(
            "() => document.querySelector('video').srcObject.getTracks()[0].stop()"
        )  # as a lock does
        expect(phone.locator("video")).to_have_js_property("videoHeight", last.shape[1])
        show_until_seen(webcam, site, np.ascontiguousarray(np.rot90(last)))
        wait_until_it_lies_there(site)
    with at_home(set_up=False, port=port) as site:
        wait_until_it_lies_there(site)
        assert site.spoken() == []
        site.act("home-network", on=False)
        expect(phone.get_by_text("I can’t reach").or_(phone.get_by_text("is not paired"))).to_be_visible()


def test_the_computers_browser_is_offered_when_no_camera_opens(device, webcam):
    calibrate()
    webcam.show(photo("roll-01"))
    with serving(source="9") as site:
        page = device.new_page()
        page.goto(site.link)
        tap(page, "Try it through the browser")
        tap(page, "Show the total")
        expect_total(page, 8)
        page.reload()
        webcam.show(photo("roll-02"))
        tap(page, "Show the total")
        expect_total(page, 3)
        expect(button(page, "Try it through the browser")).to_be_hidden()
    assert "only on the page" in granny("watch").refusal()


@contextmanager
def as_the_camera(site):
    site.act("camera", source="page:phone")
    let_phones_in(site)
    with paired(site, "camera") as phone:
        yield phone


def test_frames_are_taken_only_from_the_paired_phone_and_within_bounds():
    frame = to_jpeg(photo("roll-empty"), 80)
    with at_home() as site, as_the_camera(site) as phone:

        def status(content=frame, sender="a", client=phone, **headers):
            return client.post(
                f"/api/frame?sender={sender}", content=content, headers=JPEG | headers
            ).status_code

        with browser_at(phone.base_url) as stranger:
            assert status(client=stranger) == 403
        assert status(Origin="https://example.test") == 403
        assert status(client=site.client) == 409
        assert status(b"x" * (LARGEST_FRAME + 1)) == 413
        assert status(b"no picture") == status(to_jpeg(np.zeros((3000, 3000, 3), np.uint8), 50)) == 400
        assert site.state["camera"]["status"] == "opening"
        assert (status(), status(sender="b")) == (200, 409)
        assert any(status(b"") == 429 for _ in range(2000))


def test_a_phone_that_falls_silent_in_mid_throw_gives_no_roll():
    calibrate()
    with at_home() as site, as_the_camera(site) as phone:
        phone.post("/api/frame", content=to_jpeg(photo("roll-01"), 90), headers=JPEG)
        assert site.until(lambda state: state["camera"]["status"] == "trouble")["rolls"] == []
        assert phone.post("/api/frame", headers=JPEG).json() == {"wantsPicture": True}
        phone.post("/api/frame", content=to_jpeg(photo("roll-01"), 90), headers=JPEG)
        wait_until(lambda: phone.post("/api/frame", headers=JPEG).raise_for_status() and site.state["rolls"])


def test_an_old_tab_changes_nothing_and_a_shut_network_offers_a_fresh_code(visit):
    with at_home() as site, as_the_camera(site) as camera:
        site.act("camera", source="")
        site.act("done")
        tab = visit(origins(site)[0] + "/camera", PHONE | {"ignore_https_errors": True})
        expect(tab.get_by_text("Scan the code on the computer again.")).to_be_visible()
        key = {"name": "granny-cv-camera", "value": camera.cookies["granny-cv-camera"]}
        tab.context.add_cookies([key | {"url": str(camera.base_url)}])
        tab.goto(str(camera.base_url.join("/camera")))
        expect(tab.get_by_text("The computer is using another camera.")).to_be_visible()
        assert (site.state["camera"]["status"], site.state["draft"]) == ("off", None)

        site.act("camera", source="page:phone")
        site.act("home-network", on=False)
        site.act("done")
        tab.goto(site.link)
        tap(tab, "Let phones in, and show a code")
        expect(tab.get_by_alt_text("QR code")).to_be_visible()
        site.until(lambda state: state["draft"] is None)


def test_a_buzzer_joins_with_no_warning_on_a_browser_like_that_of_ios_15(visit):
    with at_home() as site:
        let_phones_in(site)
        site.change(buzzers=True)
        site.start_game("Ana", "Ben", "Cleo")
        site.see(FOUR)
        phone = visit(site.link + "static/icon.svg", PHONE)
        phone.add_init_script(AS_IOS_15)
        with phone.expect_response("**/api/clock"):
            phone.goto(site.state["phones"]["links"]["buzzer"])
        tap(phone, "Ben")
        expect(phone.get_by_text("I can’t keep this screen on.")).to_be_visible()
        phone.locator(".buzzer").tap()
        expect(phone.locator(".buzzes .first")).to_contain_text("Ben")
        expect_accessible(phone)
        tap(phone, phone.locator("#top button"))
        tap(phone, "Ana")
        phone.locator(".buzzer").tap()
        expect(phone.locator("#order .note")).to_contain_text("Ana")
