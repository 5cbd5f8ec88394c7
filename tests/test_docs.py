import re
from pathlib import Path

import pytest
import typer

from granny_cv.cli import app

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "models" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_api_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python-api.md").read_text("utf-8"), re.S)
    names = {}
    exec(example, names)
    assert names["verdict"].score.basket == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_each_shared_option_lists_just_the_commands_that_take_it():
    commands = typer.main.get_command(app).commands
    table = (
        (ROOT / "docs" / "commands.md").read_text("utf-8").partition("## Shared options")[2].split("\n\n")[1]
    )
    rows = re.findall(r"^\| `(--[\w-]+).*\| (.*) \|$", table, re.M)
    assert len(rows) == 7
    for option, listed in rows:
        takers = {name for name, one in commands.items() if any(option in its.opts for its in one.params)}
        assert set(re.findall(r"\w+", listed)) == takers, option
