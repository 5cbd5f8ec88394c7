"""A round on the page, by touch and by keyboard, in real Chromium."""

from dataclasses import replace

import numpy as np
import pytest

from granny_cv.capture.held_photo import Photo
from granny_cv.game.rolls import Version
from granny_cv.referee import events
from granny_cv.storage.games import load_game
from granny_cv.tracking.observations import Between
from tests.support.browser import PHONE, button, expect, expect_accessible, expect_apples, expect_total, tap
from tests.support.pictures import photo
from tests.support.reading_the_page import once_read
from tests.support.table import FOUR, SIX, doubting, scattered
from tests.support.web_site import serving

PLAYERS = ("Ana", "Ben", "Cleo")
LARGEST_TEXT = """() => [...document.querySelectorAll("main :is(h2, h3, p, b, strong, button)")]
  .filter((one) => one.checkVisibility())
  .sort((a, b) => parseFloat(getComputedStyle(b).fontSize) - parseFloat(getComputedStyle(a).fontSize))
  .slice(0, 2).map((one) => one.textContent)"""
# Like Safari's: every voice is marked as the default.
VOICES = """() => {
  const voice = (name) => ({ name, lang: "en-US", localService: true, default: true });
  speechSynthesis.getVoices = () => ["Albert", "Bad News", "Samantha"].map(voice);
  window.SpeechSynthesisUtterance = Object;
  speechSynthesis.speak = ({ voice }) => { document.body.dataset.voice = voice.name; };
}"""


@pytest.fixture
def site():
    with serving() as site:
        yield site


def sight(site, reading, passage="bare"):
    site.send(events.Seen(f"roll{len(site.state['rolls'])}", Version(reading), Between(passage)))
    site.send(events.TableIs("in-place"))


@pytest.mark.parametrize("device", [PHONE, None])
def test_after_the_total_each_kind_of_shout_takes_two_taps_at_most(visit, site, device):
    site.start_game(*PLAYERS)
    page = visit(site.link, device)
    for taps, apples in [
        (["Ben: right"], (0, 8, 0)),
        (["Ana: right", "Cleo: right"], (8, 8, 8)),
        (["The first shout was wrong", "Ana: wrong"], (4, 8, 8)),
        (["Nobody shouted"], (4, 8, 8)),
    ]:
        site.see(FOUR)
        tap(page, "Show the total")
        expect(page.get_by_role("heading", name="Who said 4 first?")).to_be_in_viewport(ratio=1)
        assert page.evaluate(LARGEST_TEXT) == ["4", "Who said 4 first?"]
        for name in taps:
            tap(page, name)
        expect(page.get_by_role("heading", name="rolls next")).to_be_visible()
        expect_apples(page, *apples)
    drawn = [page.locator(".player").nth(seat).locator(".pile span").count() for seat in range(3)]
    assert drawn == [2, 4, 4]
    assert [page.locator(f".stores .pile span{kind}").count() for kind in (":not(.room)", ".room")] == [4, 8]
    expect_accessible(page)


def test_a_key_that_is_typed_ahead_answers_no_question(visit, site):
    site.start_game(*PLAYERS)
    page = visit(site.link)
    sight(site, doubting(doubting(scattered(FOUR), 4, "half", "whole"), 5, "half", "whole"))
    expect(page.get_by_role("heading", name="Ready!")).to_be_visible()
    page.clock.install()
    page.clock.pause_at("2100-01-01")  # so no time passes in which to read
    page.keyboard.press("2")
    expect(page.get_by_text("Question 1 of 2")).to_be_visible()
    page.keyboard.press("d")
    expect(page.locator("#toast")).to_contain_text("That was too quick")
    page.clock.resume()
    for asked in ("Question 1 of 2", "Question 2 of 2"):
        once_read(page, asked).press("h")
    once_read(page, "Did Ben say 4?").press("y")
    expect_apples(page, 0, 8, 0)


def test_the_page_and_the_tv_ask_whether_it_is_a_new_roll_under_its_own_total(visit, site):
    site.start_game(*PLAYERS)
    page, tv = visit(site.link), visit(f"{site.address}/tv")
    sight(site, scattered(FOUR))
    for key in " 2":
        site.press(key)
    sight(site, scattered(FOUR.replace("worm", "whole")), "handled")
    site.press("3")
    for screen in (page, tv):
        expect(screen.get_by_role("heading", name="Is this a new roll?")).to_be_visible()
        expect_total(screen, 12)
    expect_apples(page, 0, 8, 0)
    tap(page, "Yes, thrown again")
    tap(page, "Yes")
    expect_apples(page, 0, 8, 12)


def test_but_i_got_five_points_at_the_worm_and_its_digits_are_no_players(visit, site):
    site.start_game(*PLAYERS, "Dev", "Eli")
    site.see(FOUR)
    site.press(" ")
    page = visit(site.link)
    expect_total(page, 8)
    for key in ("c", "5", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".counting")).to_have_text(
        "You get five if you forget the worm. So it is four apples."
    )
    expect(page.locator(".mark.lit")).to_have_accessible_name("Piece 7: worm, −1")
    expect(page.get_by_role("heading", name="Who said 4 first?")).to_be_visible()


def test_taking_turns_by_the_keypad_to_the_last_total_and_the_recap(visit, site):
    site.start_game("Ana", "Ben", goal=2)
    page = visit(site.link, PHONE)
    for labels, digit, apples in ((SIX, "6", (12, 0)), (FOUR, "5", (12, 0))):
        site.see(labels)
        tap(page, "Enter your count")
        tap(page, digit)
        expect_accessible(page)
        tap(page, "Check")
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect_apples(page, *apples)
    expect(page.locator(".counting")).to_contain_text("forget the worm")
    assert "tie" not in page.locator("main").inner_text()
    tap(page, "See who won")
    site.see(SIX)
    expect(page.get_by_role("heading", name="Ana wins with six apples!")).to_be_visible()
    tap(page, "Play again")
    expect(button(page, "Enter your count")).to_be_visible()


def test_a_piece_is_drawn_by_its_outline_if_it_has_one_and_the_saved_game_keeps_none(visit, site):
    reading = scattered(FOUR)
    x, y = reading.pieces[0].x, reading.pieces[0].y
    shaped = replace(reading.pieces[0], outline=((x - 40, y - 20), (x + 20, y - 20), (x + 20, y + 30)))
    seen = Version(replace(reading, pieces=(shaped, *reading.pieces[1:])), photo=Photo(photo("roll-empty")))
    site.send(events.Seen("shaped", seen))
    site.press(" ")
    page = visit(site.link)
    expect(page.locator(".mark")).to_have_count(8)
    expect(page.locator(".outline[viewBox]")).to_have_count(1)
    corners = page.locator(".outline polygon").last.evaluate(
        """(line) => [...line.points].map((at) => at.matrixTransform(line.getScreenCTM()))
            .flatMap((at) => [at.x, at.y])"""
    )
    picture = page.locator(".picture > img").bounding_box()
    on_screen = np.array(shaped.outline) * picture["width"] / 1280 + (picture["x"], picture["y"])
    assert corners == pytest.approx(on_screen.ravel().tolist(), abs=1)
    [told] = [one for one in site.client.get("/v1/events").json()["events"] if one["event"] == "total"]
    assert np.allclose(told["pieces"][0]["outline"], shaped.outline, atol=0.1)
    assert told["pieces"][0]["chances"] == {"whole": 1}
    assert load_game().rolls[0].now.reading.pieces[0].outline == ()


def test_the_server_says_what_is_wrong_with_a_new_game(visit, site):
    page = visit(site.link)
    tap(page, "Keep score")
    for second, fault in (("", "A game needs 2 to 6 players."), ("ana", "Two players have the same name")):
        page.get_by_label("Player 1").fill("Ana")
        page.get_by_label("Player 2").fill(second)
        tap(page, "Start the game")
        expect(page.locator(".refusal")).to_contain_text(fault)


def test_the_tv_takes_no_joke_voice_where_every_voice_is_the_default(visit, site):
    tv = visit(f"{site.address}/tv")
    tv.evaluate(VOICES)
    tap(tv, "Sound here")
    site.enter(FOUR)
    expect(tv.locator("body")).to_have_attribute("data-voice", "Samantha")
