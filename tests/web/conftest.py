import pytest

from granny_cv.capture import cameras
from tests.support.command_line import PATIENCE


@pytest.fixture(scope="package")
def chromium():
    from tests.support.browser import CHROMIUM  # it skips the test if there is no browser
    from playwright.sync_api import expect, sync_playwright  # isort: skip

    assert CHROMIUM, "Chromium is not installed"
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--no-proxy-server", *flags]
        )


@pytest.fixture(scope="package")
def browser(chromium):
    return chromium()


@pytest.fixture(autouse=True)
def no_real_webcam(monkeypatch):
    """The first screen would switch it on."""
    monkeypatch.setattr(cameras, "_devices", lambda _: [])


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if a page throws, or asks for anything beyond this computer."""
    pages, faults = [], []

    def visit(link: str, device: dict | None = None):
        page = browser.new_page(
            **device or {"viewport": {"width": 1366, "height": 768}}, reduced_motion="reduce"
        )
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        pages.append(page)
        page.goto(link)
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []
