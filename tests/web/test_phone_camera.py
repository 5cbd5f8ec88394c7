"""A phone, or the computer's own browser, as the camera: in Chromium, with a file as its webcam."""

import socket
import time
from contextlib import contextmanager

import cv2
import httpx
import numpy as np
import pytest

from granny_cv.bundled import demo_dir
from granny_cv.capture.held_photo import to_jpeg
from granny_cv.capture.photos import load_photo
from granny_cv.capture.sources import open_source
from granny_cv.web.http.senders import LARGEST_FRAME
from scripts.evaluation.file_webcam import FileWebcam
from tests.support.browser import CHROMIUM, PHONE, button, expect, expect_total, tap
from tests.support.command_line import PATIENCE, granny
from tests.support.pictures import photo
from tests.support.web_site import calibrate, serving

JPEG = {"Content-Type": "image/jpeg"}


@pytest.fixture
def webcam(tmp_path):
    return FileWebcam(tmp_path / "webcam.y4m", load_photo(demo_dir() / "faces.jpg"))


@pytest.fixture
def device(browser, webcam):
    with browser.browser_type.launch(executable_path=CHROMIUM, args=webcam.chromium_flags) as device:
        yield device


def play_clip(webcam, page):
    """At its own speed, but lingering where nothing moves. Gives the last frame."""
    with open_source(demo_dir() / "clip.mp4") as frames:
        clip = [frame.image for frame in frames]
    for before, image in zip([clip[0], *clip], clip, strict=False):
        webcam.show(image)
        page.wait_for_timeout(70 if cv2.blur(cv2.absdiff(before, image), (15, 15)).max() > 20 else 160)
    return clip[-1]


def test_from_the_code_to_every_total_once_through_a_cut_a_turn_and_a_restart(visit, device, webcam):
    def wait_until_it_lies_there(site):
        rolls = site.until(lambda state: state["rolls"][0]["place"] == "table")["rolls"]
        assert len(rolls) == 3

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    phone = device.new_page(**PHONE, ignore_https_errors=True)
    with serving(set_up=False, port=port) as site:
        laptop = visit(site.link)
        laptop.get_by_label("A phone").check()
        expect(laptop.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
        code = cv2.imdecode(
            np.frombuffer(laptop.get_by_alt_text("QR code").screenshot(), np.uint8), cv2.IMREAD_COLOR
        )
        phone.goto(cv2.QRCodeDetectorAruco().detectAndDecode(code)[0])
        tap(phone, "Start the camera")
        expect(phone.get_by_text("The view looks good.")).to_be_visible()
        assert phone.url.startswith("https://")

        tap(laptop, "Next")
        tap(laptop, "They’re ready")
        for number in range(1, 5):
            tap(laptop, f"Piece {number}: ?")
        expect(laptop.get_by_role("heading", name="Now turn them all over")).to_be_visible()
        webcam.show(load_photo(demo_dir() / "domes.jpg"))
        laptop.wait_for_timeout(1500)
        laptop.keyboard.press("Space")
        tap(laptop, "Use the whole picture")
        tap(laptop, "Skip set-up")
        assert site.spoken()[-3].startswith("Now turn them all over. Round side up")

        site.act("new-game", players=["Ana", "Ben"], goal=12, take_turns=True, penalty=False)
        site.act("settings", changes={"mode": "announce", "delay": 0})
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
        phone.wait_for_timeout(2000)
        wait_until_it_lies_there(site)
    with serving(set_up=False, port=port) as site:
        wait_until_it_lies_there(site)
        assert site.spoken() == []
        site.act("home-network", on=False)
        expect(phone.get_by_text("I can’t reach").or_(phone.get_by_text("has been unpaired"))).to_be_visible()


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
def paired(site):
    link = httpx.URL(site.act("home-network", on=True)["phoneCamera"])
    with httpx.Client(base_url=link.join("/"), verify=False, trust_env=False, timeout=PATIENCE) as phone:
        phone.get(link).raise_for_status()
        phone.post("/api/camera", json={"source": "page:phone"}).raise_for_status()
        yield phone


def test_frames_are_taken_only_from_the_paired_phone_and_within_bounds():
    frame = to_jpeg(photo("roll-empty"), 80)
    with serving() as site, paired(site) as phone:

        def status(content=frame, sender="a", client=phone, **headers):
            return client.post(
                f"/api/frame?sender={sender}", content=content, headers=JPEG | headers
            ).status_code

        with httpx.Client(base_url=phone.base_url, verify=False, trust_env=False) as stranger:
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
    with serving() as site, paired(site) as phone:
        phone.post("/api/frame", content=to_jpeg(photo("roll-01"), 90), headers=JPEG)
        assert site.until(lambda state: state["camera"]["status"] == "trouble")["rolls"] == []
        assert phone.post("/api/frame", headers=JPEG).json() == {"wantsPicture": True}
        phone.post("/api/frame", content=to_jpeg(photo("roll-01"), 90), headers=JPEG)
        while not site.state["rolls"]:
            time.sleep(0.1)
            phone.post("/api/frame", headers=JPEG).raise_for_status()


def test_the_pairing_and_the_certificate_last_until_it_is_unpaired_and_stay_shut_elsewhere(data_home):
    with serving() as site:
        link = site.act("home-network", on=True)["phoneCamera"]
    certificate = (data_home / "certificate.pem").read_bytes()
    with serving(address="127.0.1.1") as site:  # another network
        assert site.state["phone"] is None
    with serving() as site:
        assert (site.state["phoneCamera"], (data_home / "certificate.pem").read_bytes()) == (
            link,
            certificate,
        )
        site.act("home-network", on=False)
    with serving() as site:
        assert site.state["phone"] is None
