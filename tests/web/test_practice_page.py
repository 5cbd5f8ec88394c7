"""Practice in Chromium, by keyboard and by touch."""

import re
from random import Random

import pytest

from granny_cv.web.http import practice_routes
from tests.support.browser import PHONE, button, expect, expect_accessible, expect_total, tap
from tests.support.web_site import serving
from tests.web.test_layout import MISFITS, SIZES

ROLL = ["whole", "whole", "half", "half", "half", "pie", "bird", "worm"]  # the rulebook's 1½
_IN_FLIGHT = (
    """() => [...document.querySelectorAll(".flyer use")].map((use) => use.href.baseVal.split("#")[1])"""
)


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(practice_routes, "generator", Random(0))
    monkeypatch.setattr(practice_routes, "seconds_to_read", lambda _: 0)
    with serving(set_up=False) as site:
        yield site


def practice(site, visit, device=None):
    page = visit(f"{site.address}/practice", device)
    expect(page.locator(".keypad")).to_be_visible()
    return page


def set_question(page, labels):
    page.locator("nav button").first.press("Enter")
    for label in labels:
        page.locator(f"dialog .face[data-key={label}]").press("Enter")
    page.locator("dialog .big").press("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()


def row(page):
    return page.locator(".result .apple").evaluate_all("all => all.map((one) => one.dataset.kind)")


def test_by_keyboard_a_right_answer_is_praised_and_its_sum_steps_both_ways(site, visit):
    page = practice(site, visit)
    expect_accessible(page)
    page.keyboard.type(str(page.locator(".mark").count()))
    page.keyboard.press("Enter")
    expect(page.locator(".banner")).to_have_text("That’s right!")
    page.keyboard.press("Enter")
    expect(page.locator(".guess")).to_have_text("?")

    set_question(page, ROLL)
    expect(page.locator(".tag, .total")).to_have_count(0)
    page.keyboard.type("-71.-")
    expect(page.locator(".guess")).to_have_text("1½")
    page.keyboard.press("Enter")
    expect_total(page, 3)
    assert sorted(page.locator(".tag").all_inner_texts()) == sorted(["1", "1", "½", "½", "½", "−2", "0", "0"])
    expect_accessible(page)
    for key, total, apples in [
        ("ArrowRight", 2, ["whole"]),
        ("ArrowRight", 4, ["whole"] * 2),
        ("ArrowRight", 6, ["whole"] * 3),
        ("ArrowLeft", 4, ["whole"] * 2),
    ]:
        page.keyboard.press(key)
        expect_total(page, total)
        assert row(page) == apples and not page.evaluate(_IN_FLIGHT)
    expect_accessible(page)


def test_by_touch_a_wrong_answer_is_counted_aloud_and_the_way_back_leads_home(site, visit):
    page = practice(site, visit, PHONE)
    with page.expect_response("**/question"):
        button(page, "Halves").tap()
    page.route("**/answer", lambda route: route.abort(), times=1)
    for name in ("And a half", "9", "Check"):
        button(page, name).tap()
    expect(page.locator("#toast")).to_contain_text("I’ve lost touch with the computer.")
    button(page, "Check").press("Enter")
    expect(page.locator(".banner")).to_have_text("Good try! You said 9½")
    expect(page.locator(".total:not(.so-far)")).to_be_visible()
    tags = page.locator(".tag").all_inner_texts()
    expect_total(page, 2 * tags.count("1") + tags.count("½"))
    heard = site.spoken()
    assert heard[heard.index("Good try. Let's count them together.") + 1] == "One whole apple."
    assert heard[-1].startswith("So that is")
    button(page, "One step on").tap()
    expect(page.locator(".counting")).to_have_text("One whole apple.")
    expect_accessible(page)
    tap(page, "By hand")
    expect_accessible(page)
    tap(page, "Close")
    tap(page, page.get_by_role("link", name="Back"))
    expect(button(page, "Other ways to start")).to_be_visible()


TYPED = {
    "3½": [
        "3.5",
        "3,5",
        "3'5",
        "3.50",
        "3 1/2",
        "31/2",
        "7/2",
        "3h",
        "3.",
        "three and a half",
        "tres y media",
    ],
    "2½": [
        "2,5",
        "2 y medio",
        "two point five",
        "dos coma cinco",
        "2 and a half apples",
        "h2",
        "Two and a half",
    ],
    "½": ["1/2", ".5", "0,5", "half", "a half", "one half", "media", "una mitad", "media manzana"],
    "1½": ["1 1/2", "one and a half", "una y media", "manzana y media"],
    "3": ["3", "3.0", "03", "6/2", "three", "tres manzanas", "3hh", "g3", "93"],
    "12": ["12", "twelve"],
    "−½": ["-1/2", "-0.5", "menos media"],
    "−1": ["-1", "minus one", "menos uno"],
    "Granny Apples!": ["g", "a", "granny apples", "manzanas de la abuela", "3g"],
    "3.25": ["3.25"],
    "1/3": ["1/3"],
}


def test_a_number_is_taken_however_it_is_typed(site, visit):
    page = practice(site, visit)
    for meant, ways in TYPED.items():
        for way in ways:
            page.keyboard.press("Backspace")
            page.keyboard.type(way)
            assert page.locator(".guess output").text_content() == meant, way
    expect(button(page, "Check")).to_be_disabled()  # a third is neither whole nor half
    set_question(page, ROLL)
    page.keyboard.type("1 1/2\n")
    expect(page.locator(".banner")).to_have_text("That’s right!")


def test_a_teacher_chooses_fewer_pieces_for_the_screen_by_hand_and_on_paper(site, visit):
    page = practice(site, visit)
    tap(page, "Everything")
    page.get_by_label("Pieces").select_option("3")
    expect(page.locator(".mark")).to_have_count(3)
    page.reload()
    expect(page.get_by_label("Pieces")).to_have_value("3")
    set_question(page, ["half", "half", "half"])
    page.keyboard.type("1,5\n")
    expect_total(page, 3)
    tap(page, "Print a sheet")
    expect(page.locator(".paper").first.locator(".roll .art")).to_have_count(12 * 3)


def test_what_flies_is_what_the_line_tells_of(site, visit):
    page = practice(site, visit)
    set_question(page, ROLL)
    page.keyboard.type("1.\n")
    expect_total(page, 3)
    page.emulate_media(reduced_motion="no-preference")
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
    halves = ["half-apple"] * 2
    for flying in (["whole"], ["whole"], halves, halves[:1], ["worm", "bird"], ["whole"] * 2, []):
        page.keyboard.press("ArrowRight")
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert page.evaluate(_IN_FLIGHT) == flying


def test_the_sheet_prints_on_two_pages_with_the_answers_on_the_second(site, visit):
    page = practice(site, visit)
    tap(page, "Everything")
    tap(page, "Print a sheet")
    questions, answers = page.locator(".paper").nth(0), page.locator(".paper").nth(1)
    expect(answers.locator(".answer")).to_have_count(12)
    expect(answers.locator(".working").first).to_contain_text("So that is")
    expect(questions.locator("li")).to_have_text(["="] * 12)
    expect(questions.locator(".roll .art")).to_have_count(12 * 8)
    expect_accessible(page)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 2


@pytest.mark.parametrize("rules", [[], ["worm-half", "bird-eats-pie", "granny-scares-bird"]])
def test_the_longest_workings_still_print_on_one_page(site, visit, monkeypatch, rules):
    monkeypatch.setattr(practice_routes, "throw", lambda *_: ["half"] * 4 + ["worm", "bird", "pie", "granny"])
    site.change(language="es", rules=rules)
    page = visit(f"{site.address}/practice/sheet#pictures")
    expect(page.locator(".working").last).to_contain_text("¡Manzanas de la abuela!")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 2


@pytest.mark.parametrize("language", ["en", "es"])
def test_everything_fits(site, visit, language):
    def expect_to_fit(sizes=SIZES):
        for width, height in sizes:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(MISFITS) == []

    site.change(language=language)
    page = practice(site, visit)
    set_question(page, ["half"] * 4 + ["worm", "bird", "pie", "granny"])
    page.keyboard.type("g")
    expect_to_fit()
    page.keyboard.type("-9.")
    page.keyboard.press("Enter")
    expect(page.locator(".total.words")).to_be_visible()
    expect_to_fit()
    page.keyboard.press("ArrowLeft")  # the longest line
    expect_to_fit()
    page.goto(f"{site.address}/practice/sheet#pictures")
    expect(page.locator(".answer")).to_have_count(12)
    expect_to_fit(SIZES[:1])  # wider screens show it at the paper's own size
