"""Double taps, stale screens, the keyboard and small screens, in real Chromium."""

import threading
from functools import partial

import pytest

from granny_cv.capture.held_photo import to_jpeg
from granny_cv.game.rolls import Version
from granny_cv.reading import Piece, Reading
from granny_cv.referee.events import Seen
from granny_cv.session.camera_loop import CameraLoop
from granny_cv.storage.settings import update_settings
from tests.support.browser import (
    PHONE,
    after_the_double_tap_guard,
    button,
    enter_by_hand,
    expect,
    expect_apples,
    expect_total,
    from_the_menu,
    middle,
    start_game,
    tap,
    type_an_address,
)
from tests.support.command_line import PATIENCE
from tests.support.fake_cameras import FakeSystem
from tests.support.pictures import path, photo, without
from tests.support.reading_the_page import until
from tests.support.table import FOUR, SIX
from tests.support.web_site import calibrate, serving

PLAYERS = ("Ana", "Ben", "Cleo")
COUNT_REQUESTS = """() => {
  if (window.unanswered !== undefined) return;
  const plain = fetch;
  window.unanswered = 0;
  window.fetch = async (url, options) => {
    if (options?.method !== "POST") return plain(url, options);
    window.unanswered += 1;
    const response = await plain(url, options), state = await response.json();
    setTimeout(() => { window.unanswered -= 1; });  // once the page has drawn it
    return Object.assign(response, { json: async () => state });
  };
}"""


@pytest.fixture
def site():
    with serving() as site:
        yield site


def double_tap(page, target):
    """The second tap is sent once the page has answered the first, but is timed as a finger's would be."""
    x, y = middle(button(page, target) if isinstance(target, str) else target)
    after_the_double_tap_guard(page, x, y)
    page.evaluate(COUNT_REQUESTS)
    mouse, began = page.context.new_cdp_session(page), page.evaluate("() => Date.now() / 1000")
    for delay in (0, 0.15):
        for kind in ("mousePressed", "mouseReleased"):
            press = {
                "type": kind,
                "x": x,
                "y": y,
                "button": "left",
                "clickCount": 1,
                "timestamp": began + delay,
            }
            mouse.send("Input.dispatchMouseEvent", press)
        until(page, "server.js", "() => !window.unanswered")


def upload(site, name):
    site.client.post("/api/photo", content=path(name).read_bytes()).raise_for_status()


def test_a_double_tap_on_any_piece_only_asks_what_it_is(visit, site):
    site.enter(FOUR)
    page = visit(site.link)
    for piece in (0, 2, 6):
        double_tap(page, page.locator(".mark").nth(piece))
        expect(page.get_by_role("dialog", name="What is this piece?")).to_be_visible()
        page.keyboard.press("Escape")
    assert not site.roll["changed"]


def test_a_double_tap_does_one_thing(visit, site):
    site.start_game(*PLAYERS)
    site.see(FOUR)
    page = visit(site.link, PHONE)
    double_tap(page, "Show the total")
    assert (site.roll["revealed"], site.roll["changed"]) == (True, False)
    double_tap(page, "Nobody shouted")
    expect(page.locator("#toast")).to_be_empty()
    site.on_roll("rename", piece=0, label="half")
    site.on_roll("rename", piece=1, label="half")
    expect_total(page, 6)
    double_tap(page, "Undo change")
    expect_total(page, 7)

    site.see(SIX)
    site.on_roll("reveal")
    for player in (0, 2):
        site.on_roll("shout", player=player, right=False)
    site.on_roll("rename", piece=0, label="half")
    double_tap(page, "Yes")
    expect(page.get_by_role("heading", name="Did Cleo say")).to_be_visible()


def test_one_face_can_be_entered_quickly_but_count_it_counts_once(visit, site):
    page = visit(site.link)
    tap(page, "By hand")
    for _ in range(4):
        double_tap(page, "Whole apple")
    double_tap(page, "Count it")
    assert [roll["call"] for roll in site.state["rolls"]] == [16]


def test_where_rings_overlap_a_tap_belongs_to_the_nearest_piece(visit, site):
    pieces = [Piece(300, 180, 24, "bird"), Piece(322, 180, 24, "worm")]
    pieces += [Piece(80 + 90 * at, 300, 24, "whole") for at in range(6)]
    site.send(Seen("close", Version(Reading(tuple(pieces), 8, 640, 360), "hand")))
    page = visit(site.link)
    expect_total(page, 12)
    page.mouse.click(*middle(button(page, "Piece 1: bird, 0")))
    expect(button(page, "Bird")).to_have_attribute("aria-current", "true")


def test_nothing_destructive_is_one_tap_away(visit, site):
    page = visit(site.link)
    tap(page, "Keep score")
    expect(page.get_by_role("dialog")).to_be_visible()
    site.start_game(*PLAYERS, goal=5)  # on another screen
    expect(page.get_by_role("dialog")).to_be_hidden()
    site.enter("granny" + " whole" * 7)
    tap(page, "Cleo: right")
    expect_apples(page, 0, 0, 14)
    tap(page, "Cleo: right")  # marked by mistake
    expect_apples(page, 0, 0, 0)
    tap(page, "Ben: right")
    expect_apples(page, 0, 14, 0)
    from_the_menu(page, "Don’t count this roll")
    tap(page, "Yes, leave it out")
    expect_apples(page, 0, 0, 0)
    tap(page, "Undo change")
    expect_apples(page, 0, 14, 0)
    from_the_menu(page, "End game")
    tap(page, "Yes, end it")
    from_the_menu(page, "Bring back the last game")
    expect_apples(page, 0, 14, 0)
    tap(page, "Undo")
    expect(page.locator("#toast")).to_contain_text("I took back the round of seven apples.")
    toast, history = (page.locator(part).bounding_box() for part in ("#toast p", "#game"))
    assert toast["y"] + toast["height"] < history["y"]
    site.enter(SIX)
    tap(page, "Roll 1 has not been scored")
    expect_total(page, 14)
    from_the_menu(page, "How to play")
    expect(page.get_by_text("basket holds 5 apples")).to_be_visible()


def test_the_keyboard_keeps_its_place_and_typed_rules_are_not_thrown_away(visit, site):
    page = visit(site.link)
    for step in (partial(start_game, page, "Ana", "Ben"), partial(enter_by_hand, page)):
        step()
        expect(page.locator("body :focus")).to_have_count(1)
    from_the_menu(page, "Settings")
    tap(page, "House rules")
    tap(page, "Advanced: edit the file")
    page.get_by_role("textbox").fill("[values]\npie = -9")
    page.mouse.click(5, 400)
    expect(page.get_by_role("textbox")).to_have_value("[values]\npie = -9")
    tap(page, "Back")
    expect(page.get_by_role("status", name="Pie")).to_have_text("−9")
    tap(page, "Pie: more")
    expect(page.get_by_role("status", name="Pie")).to_have_text("−8½")


def test_set_up_follows_the_count_shows_the_last_tap_and_goes_back_one_step(visit):
    with serving(set_up=False) as site:
        site.act("set-up", screen="pieces")
        page = visit(site.link, PHONE | {"viewport": {"width": 360, "height": 560}})
        expect(button(page, "Take or choose a photo")).to_be_in_viewport(ratio=1)
        page.set_viewport_size({"width": 1366, "height": 768})
        with page.expect_file_chooser() as chooser:
            tap(page, "Take or choose a photo")
        chooser.value.set_files(
            {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": to_jpeg(without("faces", "half"), 95)}
        )
        expect(page.get_by_text("I can see 7, and I need 8")).to_be_visible()
        page.get_by_label("Pieces in your set").select_option("7")
        expect(page.locator(".layout span")).to_have_count(7)
        expect(page.get_by_text("I can see 7")).to_be_hidden()

        site.act("piece-count", count=8)
        upload(site, "faces")
        for piece, label in enumerate(("worm", "bird", "pie", "granny")):
            site.act("name", piece=piece, label=label)
        expect(page.locator(".learned li")).to_have_text(["Worm", "Bird", "Pie", "Granny"])
        double_tap(page, "Back")
        expect(page.get_by_role("heading", name="Tap Granny")).to_be_visible()

        site.act("name", piece=3, label="granny")
        upload(site, "domes")
        upload(site, "roll-seven")
        expect(page.locator("#guide").get_by_text("I can see seven")).to_be_visible()
        expect(button(page, "Cancel")).to_be_visible()
        site.see(FOUR.replace("worm", "unclear"), guesses=("worm", "bird"))
        page.locator(".question").get_by_role("button", name="Worm").click()
        expect_total(page, 8)


def test_the_play_area_is_drawn_when_pieces_are_missing_and_a_small_box_is_explained(visit, monkeypatch):
    FakeSystem(monkeypatch).plug(name="Cam", path="usb-1", picture=photo("roll-01"))
    update_settings({"camera": "Cam <usb-1>", "area": {"left": 0.33, "top": 0, "right": 1, "bottom": 1}})
    calibrate()
    with serving() as site:
        page = visit(site.link)
        expect(page.get_by_text("I only look inside the play area.")).to_be_visible()
        expect(page.locator(".picture .area")).to_be_visible()
        site.act("set-up", screen="area")
        expect(page.get_by_alt_text("What the camera sees now")).not_to_have_js_property("naturalWidth", 0)
        page.locator(".area-overlay").click()
        expect(page.get_by_text("That box is too small")).to_be_visible()


def test_a_mistyped_address_can_be_edited_and_a_blank_view_is_not_called_good(visit, monkeypatch):
    FakeSystem(monkeypatch).plug(name="Cam", path="usb-1", picture=photo("roll-01") * 0 + 128)
    has_advised, take_advice = threading.Event(), CameraLoop._take_advice
    monkeypatch.setattr(CameraLoop, "_take_advice", lambda *given: [take_advice(*given), has_advised.set()])
    with serving(set_up=False) as site:
        page = visit(site.link)
        type_an_address(page, "htp:/camera")
        tap(page, "Connect")
        expect(page.get_by_text("That is not a camera’s address.")).to_be_visible()
        expect(page.get_by_label("The camera’s address")).to_have_value("htp:/camera")
        page.get_by_label("Cam", exact=True).check()
        expect(page.get_by_alt_text("What the camera sees now")).to_be_visible()
        assert has_advised.wait(PATIENCE) and site.state["camera"]["advice"] is None
        expect(page.get_by_text("The view looks good.")).to_be_hidden()
        page.get_by_label("Cam", exact=True).press(
            "Space"
        )  # the big button, though the choice has the keyboard
        expect(button(page, "Keep score")).to_be_visible()
