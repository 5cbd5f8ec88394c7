"""The page refuses what is no set, and a tap mends a piece that was missed."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pytest

from granny_cv.capture.held_photo import to_jpeg
from granny_cv.game.faces import INVENTORY, PICTURES
from granny_cv.storage.profiles import default_profile, load_profile
from tests.support.browser import Page, after_the_double_tap_guard, button, expect, start_another_way, tap
from tests.support.calibrating import blurred, overlook
from tests.support.examples import full
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.pictures import mark, photo
from tests.support.web_site import Site, serving


def upload(site: Site, image: np.ndarray) -> str | None:
    """The refusal's code, if any."""
    code: str | None = site.client.post("/api/photo", content=to_jpeg(image, quality=95)).json().get("code")
    return code


def name_the_pictures(site: Site) -> None:
    for piece, label in enumerate(PICTURES):
        site.act("name", piece=piece, label=label)


def test_tokens_and_blur_are_refused_at_either_step() -> None:
    with serving(set_up=False) as site:
        site.act("set-up", screen="pieces")
        for _ in ("faces", "domes"):
            assert upload(site, full("roll-empty")) == "calibration-tokens"
            assert site.state["setUp"]["mending"]["pieces"] == []
            assert upload(site, blurred(full("domes"))) == "calibration-blurred"
            assert site.state["setUp"]["mending"] is None  # that photo is no longer the one at fault
            if site.state["setUp"]["step"] == "faces":
                upload(site, full("faces"))
                name_the_pictures(site)
    assert default_profile() is None


def test_the_domes_can_be_mended_and_going_back_drops_the_marks(monkeypatch: pytest.MonkeyPatch) -> None:
    missed = mark("domes", "whole")
    overlook(monkeypatch, missed, "domes")
    with serving(set_up=False) as site:
        site.act("set-up", screen="pieces")
        upload(site, photo("faces"))
        name_the_pictures(site)
        assert upload(site, photo("domes")) == "calibration-count"
        assert site.act("unname", answered=4)["setUp"]["mending"] is None
        assert site.post("mark-piece", x=missed.x, y=missed.y).status_code == 409
        site.act("name", piece=3, label="granny")
        upload(site, photo("domes"))
        assert site.post("use-marks").status_code == 409  # it has only seven
        assert site.post("mark-piece", x=-1, y=5).json()["code"] == "mark-off-photo"
        assert site.post("unmark-piece", x=5, y=5).json()["code"] == "unmark-on-nothing"
        site.act("mark-piece", x=missed.x, y=missed.y)
        assert site.act("use-marks")["setUp"]["step"] == "test"
        site.act("done")
    assert load_profile().inventory == INVENTORY


def test_tapping_the_piece_that_was_missed(
    visit: Callable[[str], Page], monkeypatch: pytest.MonkeyPatch
) -> None:
    pie, bird = mark("faces", "pie"), mark("faces", "bird")
    overlook(monkeypatch, pie)
    with MjpegCamera(photo("faces"), fps=5) as camera, serving(set_up=False, source=camera.url) as site:
        page = visit(site.link)
        guide, shown = page.locator("#guide"), page.get_by_alt_text("The photo, with a ring")

        def tap_at(x: float, y: float, then: str) -> None:
            box = shown.bounding_box()
            assert box
            scale = box["width"] / photo("faces").shape[1]
            spot = box["x"] + x * scale, box["y"] + y * scale
            after_the_double_tap_guard(page, *spot)
            page.mouse.click(*spot)
            expect(guide).to_contain_text(then)

        start_another_way(page, "Teach me your set first")
        tap(page, "They’re ready")
        expect(guide).to_contain_text("I can see 7, and I need 8")
        tap_at(pie.x, pie.y - 4 * pie.radius, then="I see only the table there")
        tap_at(bird.x, bird.y, then="6 of 8 have a ring")
        tap_at(bird.x, bird.y, then="7 of 8 have a ring")
        expect(button(page, "Those are the pieces")).to_be_hidden()
        tap_at(pie.x + 5, pie.y + 5, then="8 of 8 have a ring")
        tap(page, "Those are the pieces")
        expect(page.get_by_role("heading", name="Tap the worm")).to_be_visible()
        expect(page.locator(".mark")).to_have_count(8)
