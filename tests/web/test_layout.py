"""A calm table that fits, with six long names, on every screen and in both languages."""

import pytest

from scripts.make_view_types import TYPES, view_types
from tests.support.browser import PHONE, button, expect, expect_accessible, tap
from tests.support.reading_the_page import until
from tests.support.table import FOUR, ON_EDGE, SEVEN, SEVEN_PIECES
from tests.support.web_site import serving

NAMES = (
    "Wolfeschlegelsteinhausen",
    "María de los Ángeles",
    "Grandma Wilhelmina",
    "Maximiliano",
    "Bartholomew Junior",
    "Oluwadamilola",
)
SIZES = [(390, 844), (1280, 800), (1920, 1080)]
# Each word that lies on two lines, is clipped, or lies outside its card, button or name.
MISFITS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const found = [], range = new Range();
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement;
    if (!parent.checkVisibility() || parent.closest(".unseen, nav button, .stage, noscript")) continue;
    const holder = parent.closest(".name, button, .card");
    const box = (holder ?? document.body).getBoundingClientRect();
    const isOutside = ({ left, right, top, bottom }) =>
      left < box.left - 1 || right > box.right + 1 || (holder && (top + bottom) / 2 > box.bottom);
    const clipping = [];
    for (let one = parent; one !== document.body; one = one.parentElement) {
      if (getComputedStyle(one).overflowX !== "visible" && !one.matches("dialog")) clipping.push(one);
    }
    const isClipped = ({ left, right, top, bottom }) => clipping.some((one) => {
      const edge = one.getBoundingClientRect();
      return left < edge.left - 1 || right > edge.right + 1 || top < edge.top - 1 || bottom > edge.bottom + 1;
    });
    for (const { 0: word, index } of node.data.matchAll(/[^\\s-]+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const lines = [...range.getClientRects()];
      if (lines.length > 1 || lines.some(isOutside) || lines.some(isClipped)) found.push(word);
    }
  }
  const { scrollWidth: width, scrollHeight: height } = document.documentElement;
  if (width > innerWidth || (innerWidth > 820 && height > innerHeight)) found.push([width, height]);
  return found;
}"""


@pytest.fixture
def site():
    with serving() as site:
        yield site


def test_the_pages_types_are_the_servers():
    assert TYPES.read_text(encoding="utf-8") == view_types(), "run: python -m scripts.make_view_types"


def test_a_round_never_shows_more_than_twelve_controls(visit, site):
    site.start_game("Ana", "Ben", "Cleo")
    page = visit(site.link)
    steps = [
        (lambda: site.see(FOUR), ".huge"),
        (lambda: site.press(" "), ".shouters"),
        (lambda: site.press("2"), ".workings"),
        (lambda: site.press("ArrowRight"), ".counting"),
        (lambda: site.see(ON_EDGE), "[data-mood=trouble]"),
        (
            lambda: [site.see(FOUR.replace("worm", "unclear"), guesses=("worm", "bird")), site.press(" ")],
            ".question",
        ),
        (lambda: site.press("w"), ".shouters"),
    ]
    for step, sign in steps:
        step()
        expect(page.locator(sign).first).to_be_visible()
        assert page.locator(":is(button, a, input, select):not(.mark):visible").count() <= 12, sign
    expect_accessible(page)
    tap(page, "Menu")
    expect_accessible(page)
    tap(page, "How to play")
    expect_accessible(page)


def expect_fit(site, screens, sign):
    version = site.state["version"]
    for screen in screens:
        until(screen, "server.js", f"({{ page }}) => page.state?.version >= {version}")
    expect(screens[0].locator(sign).first).to_be_visible()
    for width, height in SIZES:
        for screen in screens if width > 820 else screens[:1]:
            screen.set_viewport_size({"width": width, "height": height})
            assert screen.evaluate(MISFITS) == [], (sign, width, screen.url)


@pytest.mark.parametrize("language", ["en", "es"])
def test_six_long_names_fit_on_every_screen_of_a_game(visit, site, language):
    site.change(language=language, buzzers=True)
    site.start_game(*NAMES, goal=3, seats=[{"head_start": 19, "lead": 2}] * 6)
    screens = visit(site.link), visit(f"{site.address}/tv")

    def keys(pressed):
        return [site.press(key) for key in pressed]

    steps = [
        (lambda: site.see(SEVEN), "[data-mood=ready]"),
        (lambda: keys(" "), "[data-kind=question] .shouters"),
        (lambda: keys("23x"), ".workings"),
        (lambda: site.on_roll("counted", guess={"wholes": 7, "half": True}), ".counting"),
        (lambda: site.see(FOUR.replace("worm", "unclear"), guesses=("worm", "bird")), "[data-mood=ready]"),
        (lambda: keys("1"), ".question"),
        (lambda: [site.on_roll("repeat"), site.see(SEVEN_PIECES)], "[data-mood=trouble]"),
        (lambda: [site.see(FOUR), keys("1")], ".answers"),
        (lambda: [keys("y"), site.see(FOUR.replace("worm", "whole"), "nudge")], ".nudge"),
        (lambda: [site.see("half half half half worm bird pie granny"), keys("345")], ".answers .others"),
        (lambda: keys("y"), ".aside .go"),
        (lambda: keys(" "), ".recap"),
    ]
    for step, sign in steps:
        step()
        expect_fit(site, screens, sign)


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_table_fits_with_ten_rolls_and_with_the_keypad(visit, site, language):
    site.change(language=language)
    page = visit(site.link)
    for labels in ("half half half half worm bird pie granny", *[SEVEN, FOUR] * 4, SEVEN):
        site.enter(labels)
    expect_fit(site, [page], ".chip")
    page.keyboard.press("c")
    page.keyboard.press("g")
    expect_fit(site, [page], ".keypad")


def test_on_a_phone_the_photo_stays_in_view_and_a_warning_is_readable(visit, site):
    site.start_game(*NAMES)
    site.see(FOUR)
    site.session.loop.call(lambda: site.session.notices.add("profile-unread"))
    page = visit(site.link, PHONE)
    button(page, "Show the total").tap()
    button(page, "Oluwadamilola: right").tap()
    expect(page.locator(".change")).to_have_text("+4")
    page.locator(".stores").scroll_into_view_if_needed()
    expect(page.locator("#stage")).to_be_in_viewport(ratio=1)
    assert page.locator("#warnings p").bounding_box()["width"] > 250
