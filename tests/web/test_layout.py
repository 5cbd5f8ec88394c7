"""A calm table that fits, with six long names, on every screen and in both languages."""

import pytest

from scripts.make_view_types import TYPES, view_types
from tests.support.browser import PHONE, button, expect, expect_accessible, tap
from tests.support.table import FOUR, ON_EDGE, SEVEN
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
# Each word that lies on two lines, or outside the card, button or name that holds it.
MISFITS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const found = [], range = new Range();
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement;
    if (!parent.checkVisibility() || parent.closest(".unseen, nav button, .stage, noscript")) continue;
    const box = (parent.closest(".name, button, .card") ?? document.body).getBoundingClientRect();
    const isOutside = ({ left, right }) => left < box.left - 1 || right > box.right + 1;
    for (const { 0: word, index } of node.data.matchAll(/[^\\s-]+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const lines = [...range.getClientRects()];
      if (lines.length > 1 || lines.some(isOutside)) found.push(word);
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
        (lambda: site.press(" "), ".marks .right"),
        (lambda: site.press("2"), ".workings"),
        (lambda: site.press("ArrowRight"), ".counting"),
        (lambda: site.see(ON_EDGE), "[data-mood=trouble]"),
        (
            lambda: [site.see(FOUR.replace("worm", "unclear"), guesses=("worm", "bird")), site.press(" ")],
            ".question",
        ),
        (lambda: site.press("1"), ".marks .right"),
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


@pytest.mark.parametrize("language", ["en", "es"])
def test_six_long_names_fit(visit, site, language):
    site.change(language=language, buzzers=True)
    site.start_game(*NAMES, goal=2, seats=[{"head_start": 19, "lead": 2}] * 6)
    page, tv = visit(site.link), visit(f"{site.address}/tv")
    steps = [
        (lambda: site.see(SEVEN), "[data-mood=ready]"),
        (lambda: [site.press(key) for key in "23x"], ".workings"),
        (
            lambda: [
                site.see("half half half half worm bird pie granny"),
                site.press("1"),
                site.press("0"),
                site.on_roll("shout", player=3, right=True),
            ],
            ".recap",
        ),
    ]
    for step, sign in steps:
        step()
        expect(page.locator(sign)).to_be_visible()
        for width, height in SIZES:
            for screen in (page, tv) if width > 820 else (page,):
                screen.set_viewport_size({"width": width, "height": height})
                assert screen.evaluate(MISFITS) == [], (sign, width, screen.url)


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
