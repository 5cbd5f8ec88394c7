"""Waiting for the page, as a player who reads it does."""

from tests.support.browser import Page, expect
from tests.support.command_line import PATIENCE

_UNTIL = """async ([module, patience]) => {
  const exports = await import(`/static/js/${module}`), holds = %s;
  for (let tries = 0; !holds(exports); tries++) {
    if (tries > 50 * patience) throw new Error(`It never came true: ${holds}`);
    await new Promise((go) => setTimeout(go, 20));
  }
}"""


def until(page: Page, module: str, condition: str) -> None:
    """`condition` is a JavaScript function of what that module of the page exports."""
    page.evaluate(_UNTIL % condition, [module, PATIENCE])


def once_read(page: Page, text: str):
    """The keyboard, once this question has been on the page for long enough to be answered."""
    expect(page.get_by_text(text, exact=True).first).to_be_visible()
    until(page, "server.js", "({ page }) => document.body.dataset.seen === page.state.prompt.id")
    return page.keyboard
