"""Asking, counting aloud, questions, scoring by keyboard and the show, in real Chromium."""

import pytest

from granny_cv.game.rounds import Seat
from granny_cv.referee import events
from tests.support.browser import (
    PHONE,
    button,
    expect,
    expect_accessible,
    expect_apples,
    expect_total,
    from_the_menu,
    start_game,
    tap,
)
from tests.support.reading_the_page import once_read, until
from tests.support.table import FOUR, SEVEN, SIX
from tests.support.web_site import serving

ALL_UP = "half half half half worm bird pie granny"
DOUBTFUL = FOUR.replace("worm", "unclear")
PLAYERS = ("Ana", "Ben", "Cleo")
COUNT_TONES = """() => {
  const start = OscillatorNode.prototype.start;
  window.tones = 0;
  OscillatorNode.prototype.start = function (when) { window.tones += 1; start.call(this, when); };
}"""

NOTE_FLYERS = """() => new MutationObserver(() => {
  window.flown ||= document.querySelectorAll(".flyer").length;
}).observe(document.body, { childList: true })"""


@pytest.fixture
def site():
    with serving() as site:
        yield site


def roll(site, page, labels, **doubt):
    site.send(events.TableIs("cleared"))
    site.see(labels, **doubt)
    expect(page.get_by_role("heading", name="Ready!")).to_be_visible()


def kinds(page):
    return page.locator(".apple").evaluate_all("all => all.map(apple => apple.dataset.kind)")


def test_the_sum_is_counted_as_apples_and_can_be_stepped_by_keyboard(visit, site):
    page = visit(site.link)
    roll(site, page, "whole half half half worm bird pie granny")
    page.keyboard.press("Space")
    expect(page.locator(".sum li")).to_have_count(4)  # the bird and Granny have no row
    expect(page.locator(".tag")).to_have_text(["1", "½", "½", "½", "0", "0", "−2", "0"])
    page.keyboard.press("Space")
    expect(page.locator(".counting")).to_contain_text("Two halves make")
    page.keyboard.press("Space")
    expect_total(page, 1)
    for key, words, lit, row in [
        ("ArrowRight", "One whole apple.", 1, ["whole"]),
        ("ArrowRight", "Two halves make", 2, ["whole", "whole"]),
        ("ArrowRight", "A half by", 1, ["whole", "whole", "half"]),
        ("ArrowLeft", "Two halves make", 2, ["whole", "whole"]),
    ]:
        page.keyboard.press(key)
        expect(page.locator(".counting")).to_contain_text(words)
        assert (page.locator(".mark.lit").count(), kinds(page)) == (lit, row)
    assert page.evaluate("() => document.getAnimations().length") == 0  # the tests ask for reduced motion
    page.emulate_media(reduced_motion="no-preference")
    page.evaluate(NOTE_FLYERS)
    page.keyboard.press("ArrowRight")
    page.wait_for_function("() => window.flown > 0")
    expect_accessible(page)


def test_less_than_zero_is_drawn_and_stepped_by_touch(visit, site):
    site.enter("whole half half half half worm pie granny")
    page = visit(site.link, PHONE)
    expect_total(page, 0)
    assert (kinds(page), page.locator(".apple-row .art").count()) == ([], 1)  # an empty plate
    site.on_roll("rename", piece=1, label="granny")
    expect_total(page, -1)
    assert kinds(page) == ["owed-half"]
    button(page, "Count it aloud").tap()
    button(page, "One step back").tap()
    expect(page.locator(".counting")).to_have_text("One whole apple.")
    button(page, "One step on").tap()
    expect_total(page, 4)


def test_a_doubt_costs_one_key_and_then_it_offers_to_be_shown_the_set(visit, site):
    page = visit(site.link)
    roll(site, page, DOUBTFUL, guesses=("worm", "bird"))
    expect(page.locator(".mark")).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.get_by_role("heading", name="Worm or bird?")).to_be_visible()
    expect(page.locator(".question .cutout img")).to_be_visible()
    for answer in ("On its edge", "No piece"):
        expect(page.locator(".question").get_by_role("button", name=answer)).to_be_visible()
    expect_accessible(page)
    expect(page.locator("#warnings")).to_be_empty()
    once_read(page, "Worm or bird?").press("w")
    expect_total(page, 8)
    tap(page, "Show me the set")
    expect(page.get_by_role("heading", name="Lay them out flat side up")).to_be_visible()


def test_a_nudged_piece_is_shown_close_up_before_and_after(visit, site):
    site.see(FOUR)
    site.on_roll("reveal")
    nudge = site.see(FOUR.replace("worm", "whole"), "nudge")["nudge"]
    assert nudge["before"]["x"] == nudge["after"]["x"] == site.roll["pieces"][6]["x"]
    expect(visit(site.link).locator(".nudge .cutout")).to_have_count(2)


def test_a_whole_game_takes_two_keys_a_round_at_most(visit, site):
    site.start_game(*PLAYERS, goal=3)
    page = visit(site.link)
    rounds = [
        (SIX, "2y", (0, 12, 0)),
        (SEVEN, " 3", (0, 12, 14)),
        (FOUR, "2x", (0, 6, 14)),
        (FOUR, "3y", (0, 6, 22)),
    ]
    for labels, keys, apples in rounds:
        roll(site, page, labels)
        if labels == SIX:
            page.keyboard.press("1")
            expect(page.locator("#toast")).to_contain_text("Ana rolled")
        page.keyboard.press(keys[0])
        expect(page.locator("#round[data-kind=question]")).to_be_visible()
        once_read(page, site.state["prompt"]["text"]).press(keys[1])
        expect_apples(page, *apples)
    expect_total(page, 8)
    once_read(page, "That was the last round").press("Space")
    expect(page.get_by_role("heading", name="Cleo wins with eleven apples!")).to_be_visible()
    expect(page.locator("#celebration .rain")).to_be_attached()
    expect(page.locator(".recap tbody td")).to_have_text(
        ["0", "0", "0", "0", "3", "1", "1", "+6", "11", "2", "0", "+7"]
    )
    expect(button(page, "Cleo: right")).to_be_hidden()
    expect_accessible(page)
    assert "Half of six is three. Ben gives back three apples." in " ".join(site.spoken())
    once_read(page, "The game is over").press("Space")
    expect_apples(page, 0, 0, 0)


def test_players_are_remembered_with_their_handicaps_and_piles_can_be_set(visit):
    with serving() as site:
        page = visit(site.link, PHONE)
        start_game(page, "Ana", "Ben")
        site.on_game("end-game")
        tap(page, "Keep score")
        tap(page, page.get_by_text("Languages and handicaps"))
        page.get_by_label("Ben’s language").select_option("Español")
        page.get_by_label("Ben’s head start").select_option("Starts with 4")
        page.get_by_label("Ben’s lead").select_option("Buzzer: 2 s lead")
        page.get_by_label("Ben: No penalty").check()
        tap(page, page.get_by_role("button", name="Picture 2"))
        expect_accessible(page)
        tap(page, "Start the game")
        expect_apples(page, 0, 8)
        site.on_game("end-game")
    with serving() as site:
        page = visit(site.link, PHONE)
        tap(page, "Keep score")
        page.get_by_label("Player 2").fill("Dev")
        page.get_by_label("Player 1").fill("ben")
        expect(page.get_by_label("ben’s head start")).to_be_visible()
        page.get_by_label("Player 1").fill("Ana")
        page.get_by_label("Player 2").fill("Ben")
        expect(page.get_by_label("Ben’s language")).to_have_value("Español")
        tap(page, "Start the game")
        expect_apples(page, 0, 8)
        assert site.session.state.ledger.game.match.setup.seats[1] == Seat("es", True, 8, 2, "sun")
        from_the_menu(page, "Set the piles")
        button(page, "Ana: more").evaluate(
            "more => [1, 2, 3].forEach(() => more.click())"
        )  # before any answer
        tap(page, "Done")
        expect_apples(page, 3, 8)
        expect(page.locator("#in-tree")).to_have_text("74½")


def test_buzzers_show_the_order_and_the_gap_from_keys_and_phones(visit, site):
    site.start_game(*PLAYERS, goal=3)
    page = visit(site.link)
    from_the_menu(page, "Settings")
    for step in ("Sounds, TV, buzzers, replay", page.get_by_text("Buzzers", exact=True), "Done"):
        tap(page, step)
    phone = visit(f"{site.address}/buzzer", PHONE)
    tap(phone, "Cleo")
    roll(site, page, FOUR)
    phone.locator("button.buzzer").tap()
    expect(page.locator(".buzzes li")).to_have_text(["Cleo first"])
    [cleo] = site.session.state.buzzes  # the key must come later than her phone's clock can be out by
    until(
        page,
        "clock.js",
        f"({{ refereeTime: at }}) => at()?.at - 2 * at()?.slack > {cleo.at + cleo.slack + 0.1}",
    )
    page.keyboard.press("l")
    for screen in (page, phone):
        expect(screen.locator(".buzzes li")).to_contain_text(["Cleo first", "Ben +"])
    assert not site.roll["revealed"]


def test_the_table_is_silent_and_calm_until_the_show_is_switched_on(visit, site):
    page = visit(site.link)
    page.evaluate(COUNT_TONES)
    roll(site, page, ALL_UP)
    page.keyboard.press("Space")
    expect(page.locator(".total")).to_have_text("Granny Apples!")
    assert page.evaluate("() => tones") == 0 and page.locator("#celebration").is_hidden()
    site.change(show=True, chime=True)
    until(page, "server.js", "({ page }) => page.state.settings.show")
    tap(page, page.locator("h1"))
    roll(site, page, ALL_UP)
    assert page.evaluate("() => tones") == 2
    page.keyboard.press("Space")
    expect(page.locator("#celebration")).to_have_text("Granny Apples!")
    assert page.evaluate("() => document.getAnimations().length") == 0  # the tests ask for reduced motion
    assert page.evaluate("() => tones") > 2


def test_the_tv_shows_everything_but_a_hidden_total_and_sends_nothing(visit, site):
    site.start_game(*PLAYERS, goal=3)
    tv, sent = visit(f"{site.address}/tv"), []
    tv.on("request", lambda request: request.method == "GET" or sent.append(request.url))
    tv.evaluate(COUNT_TONES)
    tap(tv, "Sound here")
    roll(site, tv, FOUR)
    whole = tv.locator("#stage").bounding_box()
    assert tv.locator(".picture > img").bounding_box()["height"] >= whole["height"] - 1  # it has zoomed in
    for key in ("2", "x"):
        tv.keyboard.press(key)
    expect(tv.locator(".total")).to_have_count(0)
    site.press("2")
    expect_total(tv, 8)
    expect(tv.get_by_role("heading", name="Did Ben say 4?")).to_be_visible()
    site.press("y")
    expect(tv.locator(".apple")).to_have_count(4)
    expect_accessible(tv)
    expect(tv.locator("#scores strong")).to_have_text(["0", "4", "0", "1 of 3"])
    assert tv.evaluate("() => tones") > 0 and tv.locator("button:enabled").count() == 1 and not sent
