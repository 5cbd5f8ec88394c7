"""No word is clipped or broken in any dialog or screen of setting up, in either language."""

import pytest

from granny_cv.game.faces import PICTURES
from granny_cv.language.catalogue import catalogue
from tests.support.browser import expect
from tests.support.fake_cameras import FakeSystem
from tests.support.phones import at_home, let_phones_in, paired
from tests.support.pictures import path, photo
from tests.support.web_site import calibrate
from tests.web.test_layout import MISFITS, NAMES, SIZES

# Text in a field or a menu is no text node, so it is measured against the room there.
CLIPPED_FIELDS = """() => [...document.querySelectorAll("select, input[type=text]")].flatMap((field) => {
  const { font, paddingLeft, paddingRight } = getComputedStyle(field), arrow = field.options ? 20 : 0;
  const room = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) - arrow;
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font });
  const texts = field.options ? [...field.options].map(({ text }) => text) : [field.value];
  return field.checkVisibility() ? texts.filter((text) => ruler.measureText(text).width > room + 1) : [];
})"""
SCROLLS_SIDEWAYS = (
    """() => [...document.querySelectorAll("dialog")].some((it) => it.scrollWidth > it.clientWidth)"""
)
# A phone shows only the current step's name. The others are there for screen readers.
MARK_UNSEEN = """() => document.querySelectorAll("#progress li:not([aria-current]) span")
  .forEach((name) => name.classList.toggle("unseen", innerWidth <= 820))"""
DIALOGS = [
    ["new-game"],
    ["piles"],
    ["end-game"],
    ["by-hand"],
    ["how-to-play"],
    ["report-roll"],
    ["settings", "house-rules", "rules-file"],
    ["settings", "extras-button", "own-voice"],
    ["settings", "my-pieces"],
]
pytestmark = pytest.mark.parametrize("language", ["en", "es"])


def misfits(page, where):
    found = []
    for width, height in SIZES[:2]:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(MARK_UNSEEN)
        words = page.evaluate(MISFITS) + page.evaluate(CLIPPED_FIELDS)
        found += [(where, width, one) for one in words if "/join#" not in one]  # a link may break anywhere
        found += [(where, width, "it scrolls sideways")] * page.evaluate(SCROLLS_SIDEWAYS)
    return found


def upload(site, name):
    site.client.post("/api/photo", content=path(name).read_bytes()).raise_for_status()


def test_every_dialog_with_six_players(visit, language):
    def open_and_measure(control, where):
        before = page.locator("dialog").evaluate_handle("(it) => it.open && it.firstChild")
        control.press("Enter")
        page.wait_for_function(
            "(before) => document.querySelector('dialog[open] > *') !== before", arg=before
        )
        expect(page.get_by_role("dialog")).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        return misfits(page, where)

    calibrate()
    words, found = catalogue(language)["page"], []
    with at_home() as site:
        site.change(language=language, buzzers=True, mode="announce", delay=60)
        let_phones_in(site)
        with paired(site, "page"):
            site.start_game(*NAMES)
        upload(site, "roll-01")
        site.on_roll("reveal")
        page = visit(site.link)
        for way in DIALOGS:
            for key in ("menu", *way):
                inside = page.get_by_role("dialog") if key != "menu" else page
                found += open_and_measure(inside.get_by_role("button", name=words[key], exact=True), key)
            if key == "my-pieces":
                found += open_and_measure(page.locator(".sample").first, "a sample")
            page.keyboard.press("Escape")
            expect(page.get_by_role("dialog")).to_be_hidden()
        found += open_and_measure(page.locator("button.mark").first, "a piece")
    assert not found, str(found)


def test_the_first_screen_and_setting_up(visit, language, monkeypatch):
    def once(sign):
        expect(page.locator(sign).first).to_be_visible()
        return misfits(page, sign)

    system, words = FakeSystem(monkeypatch), catalogue(language)["page"]
    system.plug(name="Integrated Camera", picture=photo("roll-01") // 8)
    system.plug(name="Logitech HD Pro Webcam C920", path="usb-2", fault="shut")
    with at_home(set_up=False, language=language) as site:
        page = visit(site.link)
        found = once("#guide .stands")
        page.get_by_role("button", name=words["other-ways"]).press("Enter")
        found += once("dialog .menu")
        page.keyboard.press("Escape")
        page.get_by_role("button", name=words["choose-a-camera"]).press("Enter")
        found += once("[data-key^=Logitech]")
        page.get_by_label("Logitech").click()
        found += once(".refused")
        page.get_by_label("Integrated").click()
        found += once("#guide .advice")
        site.act("camera", source="")
        site.act("set-up", screen="pieces")
        found += once(".layout")
        upload(site, "faces")
        found += once(".saying")
        for piece, label in enumerate(PICTURES):
            site.act("name", piece=piece, label=label)
        found += once(".learned")
    assert not found, str(found)
