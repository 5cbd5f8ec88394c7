"""The page in real Chromium, against the real server, the real reader and a loopback camera."""

from __future__ import annotations

import re
import socket

import pytest

from granny_cv.game.scoring import score
from granny_cv.language.numbers import apples_in_words
from granny_cv.storage.labels import MarkedPhoto
from granny_cv.storage.profiles import load_profile
from granny_cv.storage.settings import load_settings
from tests.support.browser import (
    Page,
    button,
    enter_by_hand,
    expect,
    expect_apples,
    expect_total,
    start_another_way,
    start_game,
    tap,
    type_an_address,
)
from tests.support.command_line import terminal
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.pictures import photo
from tests.support.table import ONE_AND_A_HALF
from tests.support.web_site import calibrate, has_total, marked_rolls, serving


@pytest.fixture
def camera():
    with MjpegCamera(empty_table(), fps=10) as camera:
        yield camera


@pytest.fixture
def site(camera):
    calibrate()
    with serving(source=camera.url) as site:
        yield site


@pytest.fixture
def bare_site():
    with serving() as site:
        yield site


def empty_table():
    return marked_rolls(lambda labels: not labels)[0].load()


def halves(roll: MarkedPhoto) -> int:
    return score(piece.label for piece in roll.pieces).halves


def throw(page: Page, camera: MjpegCamera, roll: MarkedPhoto) -> None:
    """Clear the table, and roll."""
    camera.show(empty_table())
    expect(page.get_by_text("· on the table")).to_have_count(0)
    camera.wait_for_frames(10)
    camera.show(roll.load())
    expect(page.get_by_text("· on the table").first).to_be_visible()


def test_teaching_the_set_first_and_marking_a_play_area(visit, camera):
    roll = marked_rolls(has_total)[0]
    with serving(set_up=False) as site:
        page = visit(site.link)
        camera.show(photo("faces"))
        type_an_address(page, camera.url)
        tap(page, "Connect")
        expect(page.locator("#guide").get_by_text("The view looks good.")).to_be_visible()
        expect(page.get_by_alt_text("What the camera sees now")).to_have_js_property("naturalWidth", 960)
        start_another_way(page, "Teach me your set first")
        tap(page, "They’re ready")
        for number, name in enumerate(("the worm", "the bird", "the pie", "Granny"), 1):
            expect(page.get_by_role("heading", name=f"Tap {name}")).to_be_visible()
            tap(page, f"Piece {number}: ?")

        tap(page, "They’re ready")  # but nobody has turned them over
        expect(page.locator("#guide").get_by_text("Some pieces are the wrong way up.")).to_be_visible()
        camera.show(photo("domes"))
        camera.wait_for_frames(10)
        tap(page, "They’re ready")

        expect(page.get_by_role("heading", name="Try a roll!")).to_be_visible()
        throw(page, camera, roll)
        expect_total(page, halves(roll))
        assert site.spoken()[-1].lower().startswith(apples_in_words(halves(roll), "en"))
        for name in ("Done", "Settings", "Play area"):
            tap(page, name)
        expect(page.get_by_alt_text("What the camera sees now")).to_have_js_property("naturalWidth", 960)
        page.locator(".area-overlay").hover(position={"x": 12, "y": 12})
        box = page.locator(".area-overlay").bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] - 12, box["y"] + box["height"] - 12)
        page.mouse.up()
        expect(button(page, "Use the whole picture")).to_be_visible()
        tap(page, "Done")
        expect(page.locator(".fitted .area")).to_have_text("Play area")

    assert 0 < load_settings().area.left < 0.05 and 0.95 < load_settings().area.right < 1
    with serving(set_up=False) as site:  # the next evening
        camera.show(marked_rolls(has_total)[1].load())
        assert site.until(lambda state: state["rolls"])["rolls"][0]["keptBack"]


def test_nothing_is_revealed_early_and_the_photo_outlasts_the_scooping(visit, camera, site):
    first, second = marked_rolls(has_total)[:2]
    page = visit(site.link)
    throw(page, camera, first)
    camera.wait_for_frames(20)
    expect(page.get_by_role("heading", name="Ready!")).to_be_visible()
    everything = page.locator("body").aria_snapshot() + page.locator("body").text_content()
    assert not re.search(r"apple|worm|bird|pie\b|½|\d", re.sub(r"(?i)roll 1|level=\d", "", everything), re.I)
    assert site.spoken() == []

    page.keyboard.press("Space")
    expect_total(page, halves(first))
    expect(page.locator(".mark .tag")).to_have_count(8)
    assert len(site.spoken()) == 1
    photo = page.get_by_alt_text("The photo of roll 1").get_attribute("src")

    camera.show(empty_table())
    expect(page.locator(".ribbon")).to_have_text("Last roll · picked up")
    expect(page.get_by_alt_text("The photo of roll 1")).to_have_attribute("src", photo)
    page.keyboard.press("Space")  # too soon for the next roll
    expect(page.locator("#toast")).to_contain_text("I see no new roll.")
    assert site.spoken()[1:] == ["I see no new roll. Roll the apples!"]

    throw(page, camera, second)
    expect(page.locator(".total")).to_have_count(0)
    tap(page, page.get_by_role("button", name="Roll 1"))
    expect(page.locator(".ribbon")).to_have_text("Earlier · roll 1")
    expect_total(page, halves(first))
    tap(page, "Newest roll")
    page.keyboard.press("Space")  # the big button, though another was clicked last
    expect_total(page, halves(second))


def test_a_correction_by_keyboard_changes_the_total_and_teaches_the_profile(visit):
    roll = marked_rolls(lambda labels: has_total(labels) and 0 < labels.count("half") < 4)[0]
    calibrate()
    with serving() as site:
        site.client.post("/api/photo", content=roll.path.read_bytes())
        page = visit(site.link)
        expect(page.get_by_role("heading", name="Ready!")).to_be_visible()
        page.keyboard.press("Space")
        expect_total(page, halves(roll))

        def tab_to_and_press(name: str) -> None:
            for _ in range(40):
                page.keyboard.press("Tab")
                if page.get_by_role("button", name=name).and_(page.locator(":focus")).count():
                    return page.keyboard.press("Enter")
            pytest.fail(f"Tab never reached {name}")

        tab_to_and_press(": whole apple")
        expect(page.get_by_role("dialog", name="What is this piece?")).to_be_visible()
        tab_to_and_press("Half apple")
        expect_total(page, halves(roll) - 1)

        tap(page, page.get_by_role("button", name=re.compile(": whole apple|: half")).last)
        tap(page, "Not a piece")
        expect(page.get_by_role("heading", name="I can see seven")).to_be_visible()
        tap(page, "Add the eighth")
        tap(page, "Whole apple")
        tap(page, "Undo change")
        expect(page.get_by_role("heading", name="I can see seven")).to_be_visible()
        page.get_by_alt_text("The photo of roll 1").click(position={"x": 30, "y": 90})
        tap(page, "Whole apple")
        expect(page.locator(".total")).to_be_visible()
        tap(page, "Undo change")
        expect(page.get_by_role("heading", name="I can see seven")).to_be_visible()
        tap(page, "Undo change")
        expect_total(page, halves(roll) - 1)
    assert [sample.label for sample in load_profile().corrections] == ["half"]


def test_a_game_to_its_end_with_a_reload_and_names_that_stay_text(visit, bare_site):
    site, prize = bare_site, 3
    page = visit(site.link)
    start_game(page, "Ana", "<b>x</b>", "--help", goal=2)
    site.see(ONE_AND_A_HALF)
    expect(page.get_by_role("heading", name="Ready!")).to_be_visible()
    expect(button(page, "--help: right")).to_have_count(0)
    page.keyboard.press("Space")
    expect(button(page, "--help: right")).to_be_visible()
    expect(button(page, "Ana: right")).to_have_count(0)  # the keeper does not compete
    tap(page, "--help: right")
    expect_apples(page, 0, 0, prize)

    page.reload()
    expect_apples(page, 0, 0, prize)
    expect_total(page, prize)
    tap(page, "<b>x</b>: right")  # it was a tie
    expect_apples(page, 0, prize, prize)
    tap(page, "Undo")
    expect_apples(page, 0, 0, prize)

    site.enter("granny" + " whole" * 7)  # while the paid roll still lies there
    tap(page, "Yes, thrown again")
    tap(page, "The first shout was wrong")
    tap(page, "<b>x</b>: wrong")
    expect(page.locator("#in-basket")).to_have_text("1 of 2")
    tap(page, "Piece 2: whole apple, 1")
    tap(page, "Half apple")
    expect(page.get_by_role("heading", name="Did <b>x</b> say 6½?")).to_be_visible()
    tap(page, "Yes")
    expect_apples(page, 0, 13, prize)

    site.enter("worm bird pie granny" + " half" * 4)
    tap(page, "Ana: right")
    expect_apples(page, 4 + min(4, prize), 9, max(0, prize - 4))
    expect(page.locator(".player.winner")).to_have_count(1)
    tap(page, "See who won")
    expect(page.get_by_role("button", name="Play again")).to_be_visible()
    tap(page, "Back to the last round")
    expect(button(page, "--help: right")).to_be_visible()
    assert page.locator("main b:not(.shrinks)").count() == 0
    spoken = site.spoken()
    assert f"--help takes {apples_in_words(prize, 'en')}. --help rolls next." in spoken
    assert "<b>x</b> takes six and a half apples." in " ".join(spoken) and " wins with " in spoken[-1]


def test_the_page_finds_its_way_back_after_a_crash_and_the_game_resumes(visit):
    with socket.create_server(("127.0.0.1", 0)) as free:
        play = ("play", "--no-browser", "--mute", "--port", free.getsockname()[1])
    with terminal(*play) as first:
        page = visit(first.expect("http://").split()[-1])
        enter_by_hand(page, "Bird")
        start_game(page, "Ana", "Ben")
        enter_by_hand(page, "Half apple")
        tap(page, "Yes")
        expect_apples(page, 15, 0)
    expect(page.get_by_text("I’ve lost touch")).to_be_visible()
    with terminal(*play):
        expect(page.get_by_text("I’ve lost touch")).to_be_hidden()
        expect(page.get_by_role("heading", name="Ben rolls and counts")).to_be_visible()
        enter_by_hand(page, "Pie")
        tap(page, "Yes")
        expect_apples(page, 15, 10)
