"""In Chromium: Esc is Cancel, and a wrong file or camera gets its cause and a way on."""

import pytest

from granny_cv.storage.profile_format import encode_profile
from granny_cv.storage.profiles import load_profile
from granny_cv.storage.settings import house_rules_path, load_settings
from tests.storage.test_profiles import altered
from tests.support.browser import (
    button,
    expect,
    expect_total,
    from_the_menu,
    start_another_way,
    tap,
    type_an_address,
)
from tests.support.command_line import granny
from tests.support.fake_cameras import FakeSystem
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.phones import at_home, let_phones_in
from tests.support.pictures import known_set, path, photo
from tests.support.web_site import calibrate, serving


def choose_file(page, name, data):
    with page.expect_file_chooser() as chooser:
        tap(page, name)
    chooser.value.set_files({"name": "a-file", "mimeType": "application/octet-stream", "buffer": data})


def test_esc_drops_the_draft_wherever_it_is_pressed(visit):
    ways = [(), ("House rules",), ("House rules", "Advanced: edit the file"), ("My pieces",), ("Camera",)]
    with serving() as site:
        page = visit(site.link)
        for way in ways:
            tap(page, "Settings")
            expect(page.get_by_role("dialog")).to_be_visible()
            site.act("face-value", label="pie", by=1)
            for name in way:
                tap(page, name)
            if way == ("Camera",):
                expect(page.get_by_role("dialog")).to_be_hidden()
            page.evaluate("document.activeElement.blur()")  # as when the button that had the focus is gone
            page.keyboard.press("Escape")
            state = site.until(lambda state: not state["draft"])
            assert (state["settings"]["houseRules"], state["setUp"]) == ("", None)
            expect(page.get_by_role("dialog")).to_be_hidden()
    assert not house_rules_path().exists()


def test_esc_leaves_the_piles_as_they_were_and_done_sets_them(visit):
    with serving() as site:
        site.start_game("Ana", "Ben", "Cleo")
        page = visit(site.link)
        for leave in ("Escape", "Done"):
            from_the_menu(page, "Set the piles")
            for name in ("Ana: more", "Ana: more", "Ben: more", "Ben: less"):
                button(page, name).press("Enter")
            expect(page.get_by_role("status", name="Ana")).to_have_text("1")
            assert site.apples == [0, 0, 0]
            tap(page, leave) if leave == "Done" else page.keyboard.press(leave)
            expect(page.get_by_role("dialog")).to_be_hidden()
        assert site.apples == [1, 0, 0]


def test_an_unknown_network_is_opened_with_one_tap(visit):
    networks = {"127.0.0.1": "our router"}
    with at_home(networks) as site:
        let_phones_in(site)
        networks["127.0.0.1"] = ""
        page = visit(site.link)
        tap(page, "It is ours: let them in")
        site.until(lambda state: state["phones"]["origin"] and not state["draft"])
        expect(page.locator("#warnings")).to_be_empty()


def test_the_first_screens_language_outlasts_the_demo_and_esc(visit):
    with serving(set_up=False) as site:
        page = visit(site.link)
        tap(page, "Español")
        start_another_way(page, "Ver la demo", "Otras formas de empezar")
        expect(button(page, "Salir de la demo")).to_be_visible()
        page.keyboard.press("Escape")
        expect(button(page, "English")).to_be_visible()
        with page.expect_response("**/api/cancel"):
            page.keyboard.press("Escape")
        assert site.state["language"] == "es"
    with serving(set_up=False) as site:
        assert (site.state["language"], site.state["setUp"]["isFirst"]) == ("es", True)


def test_a_file_that_is_no_set_gets_its_cause(visit):
    calibrate()
    with serving() as site:
        page = visit(site.link)
        tap(page, "Settings")
        tap(page, "My pieces")
        for data, cause in [
            (path("roll-01").read_bytes(), "That file is not a saved set"),
            (altered(version=2), "That file comes from a newer release"),
            (b"", "That file is not a saved set"),
        ]:
            with page.expect_response("**/api/set"):
                choose_file(page, "Open a file", data)
            expect(button(page, "Open a file")).to_be_enabled()
            expect(page.locator("dialog .refusal")).to_contain_text(cause)
        choose_file(page, "Open a file", encode_profile(known_set()))
        expect(page.get_by_text("This set takes the place of yours")).to_be_visible()
        expect(page.locator("dialog .refusal")).to_be_hidden()


_REDRAW = """async () => {
  const { page } = await import("/static/js/server.js");
  return () => {
    page.state.camera.advice = [String(Math.random())];
    page.render();
  };
}"""


@pytest.mark.parametrize("moment", ["mousedown", "click"])
def test_a_redraw_in_the_middle_of_a_tap_does_not_undo_it(visit, moment):
    with serving(set_up=False) as site:
        page = visit(site.link)
        tap(page, "Choose a camera")
        page.evaluate(
            "([moment, redraw]) => addEventListener(moment, () => queueMicrotask(redraw), {once: true})",
            [moment, page.evaluate_handle(_REDRAW)],
        )
        tap(page, page.get_by_text("Use a camera app"))
        expect(page.get_by_label("The camera’s address")).to_be_visible()


def test_a_new_computer_opens_a_saved_set_and_refuses_a_wrong_address(visit):
    with MjpegCamera(photo("roll-01"), fps=5) as camera, serving(set_up=False) as site:
        page = visit(site.link)
        choose_file(page, "Open a saved set", b"a shopping list")
        expect(page.get_by_text("That file is not a saved set")).to_be_visible()
        choose_file(page, "Open a saved set", encode_profile(known_set()))
        expect(page.get_by_text("I know your 8 pieces now.")).to_be_visible()

        camera.fault = "refuse"
        type_an_address(page, camera.url)
        tap(page, "Count this roll")
        expect(page.locator("#guide")).to_contain_text("gives no video")
        expect(page.get_by_label("The camera’s address")).to_have_value(camera.url)
        assert site.state["setUp"]["isFirst"] and load_settings().camera is None
        camera.fault = None
        tap(page, "Count this roll")
        expect_total(page, 8)
    assert (load_settings().camera, len(load_profile("default").samples)) == (
        camera.url,
        len(known_set().samples),
    )


@pytest.mark.parametrize("fault", ["shut", "no-frames"])
def test_a_webcam_that_gives_no_picture_is_not_saved_and_the_browser_is_offered(visit, monkeypatch, fault):
    system = FakeSystem(monkeypatch)
    system.plug(name="Good Cam", path="usb-1")
    system.plug(name="Bad Cam", path="usb-2", fault=fault)
    assert "Bad Cam" in granny("cameras", "--use", "1").refusal()
    with serving(set_up=False) as site:
        page = visit(site.link)
        expect(page.get_by_alt_text("What the camera sees now")).to_be_visible()
        tap(page, "Choose a camera")
        page.get_by_label("Bad Cam").click()
        expect(page.locator(".refused")).to_contain_text("Bad Cam")
        expect(page.get_by_label("Bad Cam")).not_to_be_checked()
        expect(page.get_by_label("through the browser")).to_be_visible()
        site.act("done")
    assert load_settings().camera == "Good Cam <usb-1>"
