"""Using the page in Chromium as a player does."""

import os
import shutil
from pathlib import Path

import pytest

from granny_cv.language.numbers import apples_in_figures

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
AXE = Path(__file__).parents[2] / ".ci/js/node_modules/axe-core/axe.min.js"
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)

if not os.environ.get("CI"):  # in CI, a missing browser is a failure
    pytest.importorskip("playwright", reason="the browser tests need Playwright")
    if not CHROMIUM:
        pytest.skip("the browser tests need Chromium on the PATH", allow_module_level=True)

from playwright.sync_api import Page, expect  # noqa: E402

__all__ = ["Page", "expect"]


# Asks the page's own guard whether a tap there would be taken for half of a double tap.
_UNTIL_A_TAP_COUNTS = """async ([clientX, clientY]) => {
  const { isSecondTap } = await import("/static/js/taps.js");
  while (isSecondTap({ timeStamp: performance.now(), clientX, clientY }))
    await new Promise((go) => setTimeout(go, 20));
}"""


def button(page: Page, name: str):
    return page.get_by_role("button", name=name, exact=True)


def middle(locator):
    while not (box := locator.bounding_box()):  # it may just have been drawn anew
        expect(locator).to_be_visible()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def after_the_double_tap_guard(page: Page, x: float, y: float) -> None:
    page.evaluate(_UNTIL_A_TAP_COUNTS, [x, y])


def tap(page, target) -> None:
    """`target` is a locator, or a button's name."""
    locator = button(page, target) if isinstance(target, str) else target
    locator.hover()  # which scrolls to it
    after_the_double_tap_guard(page, *middle(locator))
    locator.click()


def from_the_menu(page: Page, name: str) -> None:
    tap(page, "Menu")
    tap(page, page.get_by_role("dialog").get_by_role("button", name=name, exact=True))


def start_another_way(page: Page, name: str, ways: str = "Other ways to start") -> None:
    tap(page, ways)
    tap(page, page.get_by_role("dialog").get_by_role("button", name=name, exact=True))


def type_an_address(page: Page, address: str) -> None:
    """On the first screen."""
    tap(page, "Choose a camera")
    tap(page, page.get_by_text("Use a camera app"))
    page.get_by_label("The camera’s address").fill(address)


def expect_accessible(page: Page) -> None:
    """No serious finding by axe-core, which `.ci/js/check` installs."""
    if not AXE.exists() and not os.environ.get("CI"):
        pytest.skip("this needs axe-core: run .ci/js/check")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    findings = [(one["id"], node["html"], node["failureSummary"]) for one in serious for node in one["nodes"]]
    assert not findings, findings


def expect_total(page: Page, total: int) -> None:
    expect(page.locator(".total:visible")).to_have_text(apples_in_figures(total).replace("-", "−"))


def expect_apples(page: Page, *held: int) -> None:
    expect(page.locator(".apples strong")).to_have_text([apples_in_figures(some) for some in held])


def start_game(page: Page, *names: str, goal: int = 12) -> None:
    tap(page, "Keep score")
    for seat, name in enumerate(names, 1):
        page.get_by_label(f"Player {seat}").fill(name)
    page.get_by_label("Apples in the basket").fill(str(goal))
    tap(page, "Start the game")
    expect(page.locator(".player h3")).to_have_text(list(names))


def enter_by_hand(page: Page, *faces: str) -> None:
    expect(page.locator("#top button").first).to_be_visible()
    first_screen, menu = button(page, "Other ways to start"), button(page, "Menu")
    first_screen.or_(menu).or_(button(page, "By hand")).first.wait_for()
    if first_screen.is_visible():
        start_another_way(page, "By hand")
    elif button(page, "By hand").is_visible():
        tap(page, "By hand")
    else:
        from_the_menu(page, "By hand")
    for face in (*faces, *["Whole apple"] * (8 - len(faces))):
        tap(page, face)
    tap(page, "Count it")
    expect(page.get_by_role("dialog")).to_be_hidden()
