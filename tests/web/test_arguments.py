"""Asking, counting aloud, questions, scoring by keyboard and the show, in real Chromium."""

import pytest

from granny_cv.referee import events
from granny_cv.storage.settings import house_rules_path
from tests.support.browser import PHONE, button, expect, expect_apples, expect_total, start_game, tap
from tests.support.table import FOUR, ONE_AND_A_HALF, SEVEN, SIX
from tests.support.web_site import serving

ALL_UP = "half half half half worm bird pie granny"
DOUBTFUL = FOUR.replace("worm", "unclear")
GAME = {"players": ["Ana", "Ben", "Cleo"], "goal": 3, "take_turns": False, "penalty": True}
COUNT_TONES = """() => {
  const start = OscillatorNode.prototype.start;
  window.tones = 0;
  OscillatorNode.prototype.start = function (when) { window.tones += 1; start.call(this, when); };
}"""


@pytest.fixture
def site():
    with serving() as site:
        yield site


def roll(site, page, labels, **doubt):
    site.send(events.TableIs("cleared"))
    site.see(labels, **doubt)
    expect(page.get_by_role("heading", name="Ready!")).to_be_visible()
    page.wait_for_timeout(400)  # two numbers in less than that are one


def test_a_press_with_a_hand_in_the_way_says_so_and_is_then_answered(visit, site):
    site.see(SIX)
    site.send(events.TableIs("cleared"))
    site.send(events.Stirring("hand"))
    page = visit(site.link)
    expect(button(page, "Show that roll")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.locator("#call")).to_contain_text("Take your hands off the table")
    site.see(FOUR)
    expect_total(page, 8)
    assert site.spoken()[1:] == ["Four apples. One for Granny's basket."]


def test_a_second_press_counts_aloud_and_lights_each_piece(visit, site):
    page = visit(site.link)
    roll(site, page, "whole half half half worm bird pie granny")
    page.keyboard.press("Space")
    expect(page.locator(".sum li")).to_have_count(4)  # the bird and Granny have no row
    page.keyboard.press("Space")
    for words, lit, running in [("One whole apple.", 1, 2), ("Two halves make", 2, 4), ("A half by", 1, 5)]:
        expect(page.locator(".counting")).to_contain_text(words)
        expect(page.locator(".mark.lit")).to_have_count(lit)
        expect_total(page, running)
    page.keyboard.press("Space")
    expect(page.locator(".counting")).to_be_hidden()
    expect_total(page, 1)


@pytest.mark.parametrize(
    ("answer", "said"), [("On its edge", "Reroll the piece"), ("No piece", "seven of the")]
)
def test_a_doubtful_thing_can_always_be_on_its_edge_or_no_piece(visit, site, answer, said):
    page = visit(site.link)
    roll(site, page, DOUBTFUL, guesses=("worm", "bird"))
    page.keyboard.press("Space")
    page.locator(".question").get_by_role("button", name=answer).click()
    expect(page.get_by_role("heading", name=said)).to_be_visible()


def test_a_doubt_costs_one_key_and_after_three_it_offers_a_fix(visit, site):
    page = visit(site.link)
    for _ in range(3):
        expect(page.locator("#warnings")).to_be_empty()
        roll(site, page, DOUBTFUL, guesses=("worm", "bird"))
        expect(page.locator(".mark")).to_have_count(0)
        page.keyboard.press("Space")
        expect(page.get_by_role("heading", name="Worm or bird?")).to_be_visible()
        expect(page.locator(".question .cutout img")).to_be_visible()
        page.keyboard.press("1")
        expect_total(page, 8)
    tap(page, "Teach the pieces again")
    expect(page.get_by_role("heading", name="Lay them out flat side up")).to_be_visible()


def test_a_nudged_piece_is_shown_close_up_before_and_after(visit, site):
    site.see(FOUR)
    site.on_roll("reveal")
    nudge = site.see(FOUR.replace("worm", "whole"), "nudge")["nudge"]
    assert nudge["before"]["x"] == nudge["after"]["x"] == 80 + 60 * 6
    expect(visit(site.link).locator(".nudge .cutout")).to_have_count(2)


def test_a_whole_game_takes_two_keys_a_round_at_most(visit, site):
    site.act("new-game", **GAME)
    site.act("settings", changes={"show": True})
    page = visit(site.link)
    rounds = [
        (SIX, "2", (0, 12, 0)),
        (SEVEN, "3", (0, 12, 14)),
        (FOUR, "2x", (0, 6, 14)),
        (FOUR, "3", (0, 6, 22)),
    ]
    for labels, keys, apples in rounds:
        roll(site, page, labels)
        for key in keys:
            page.keyboard.press(key)
            expect(page.locator(".total")).to_be_visible()
        expect_apples(page, *apples)
    expect(page.locator("#celebration")).to_contain_text("Cleo wins with eleven apples!")
    assert "Ben gives back three apples. Ana rolls next." in site.spoken()


def test_the_keepers_number_reveals_nothing_and_a_round_that_nobody_scored_is_flagged(visit, site):
    site.act("new-game", **GAME)
    page = visit(site.link)
    roll(site, page, SIX)
    page.keyboard.press("1")
    expect(page.locator("#toast")).to_contain_text("Ana rolled")
    assert not site.roll["revealed"]
    site.on_roll("reveal")
    roll(site, page, SEVEN)
    tap(page, "Roll 1 has not been scored")
    page.keyboard.press("3")
    expect_apples(page, 0, 0, 12)


def test_players_are_remembered_with_their_handicaps_and_piles_can_be_set(visit):
    with serving() as site:
        page = visit(site.link, PHONE)
        start_game(page, "Ana", "Ben")
        site.act("end-game")
        tap(page, "Keep score")
        tap(page, page.get_by_text("Languages and handicaps"))
        page.get_by_label("Ben’s language").select_option("Español")
        page.get_by_label("Ben’s handicap").select_option("Starts with 4")
        tap(page, "Start the game")
        expect_apples(page, 0, 8)
        site.act("end-game")
    with serving() as site:
        page = visit(site.link, PHONE)
        tap(page, "Keep score")
        expect(page.get_by_label("Ben’s language")).to_have_value("Español")
        tap(page, "Start the game")
        expect_apples(page, 0, 8)
        tap(page, "Set the piles")
        tap(page, "Ana: more")
        expect_apples(page, 1, 8)
        expect(page.locator("#in-tree")).to_have_text("75½")


def test_house_rules_are_steppers_that_keep_the_files_comments(visit, site):
    site.act("house-rules", text="# Grandpa’s\n[values]\nPie = -3  # he bakes\n")
    site.see(ONE_AND_A_HALF)
    site.on_roll("reveal")
    page = visit(site.link)
    for name in ("Settings", "House rules", "Pie: more"):
        tap(page, name)
    expect_total(page, 2)
    assert house_rules_path().read_text(encoding="utf-8").endswith("[values]\nPie = -2.5  # he bakes\n")


def test_buzzers_show_the_order_and_the_gap_from_keys_and_phones(visit, site):
    site.act("new-game", **GAME)
    page = visit(site.link)
    for step in ("Settings", "Sounds, TV, buzzers, replay", page.get_by_text("Buzzers", exact=True), "Close"):
        tap(page, step)
    phone = visit(f"{site.address}/buzzer", PHONE)
    tap(phone, "Cleo")
    roll(site, page, FOUR)
    phone.locator("button.buzzer").tap()
    expect(page.locator(".buzzes li")).to_have_text(["Cleo first"])
    page.wait_for_timeout(1500)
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
    site.act("settings", changes={"show": True, "chime": True})
    expect(page.locator(".total")).to_be_visible()
    page.wait_for_timeout(500)
    tap(page, page.locator("h1"))
    roll(site, page, ALL_UP)
    assert page.evaluate("() => tones") == 2
    page.keyboard.press("Space")
    expect(page.locator("#celebration")).to_have_text("Granny Apples!")
    assert page.evaluate("() => document.getAnimations().length") == 0  # the tests ask for reduced motion
    assert page.evaluate("() => tones") > 2


def test_the_tv_shows_everything_but_a_hidden_total_and_sends_nothing(visit, site):
    site.act("new-game", **GAME)
    tv, sent = visit(f"{site.address}/tv"), []
    tv.on("request", lambda request: request.method == "GET" or sent.append(request.url))
    tv.evaluate(COUNT_TONES)
    tap(tv, "Sound here")
    roll(site, tv, FOUR)
    for key in ("2", "x"):
        tv.keyboard.press(key)
    expect(tv.locator(".total")).to_have_count(0)
    site.act("ask", player=1)
    expect_total(tv, 8)
    expect(tv.locator("#scores strong")).to_have_text(["0", "4", "0", "1 of 3"])
    assert tv.evaluate("() => tones") > 0 and tv.locator("button:enabled").count() == 1 and not sent
