import re
from pathlib import Path

import pytest
import typer

from granny_cv.cli import app
from granny_cv.language.catalogue import catalogue

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "models" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_api_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "python-api.md").read_text("utf-8"), re.S
    ):
        exec(example, names)
    detections = names["detections"]
    assert names["verdict"].score.basket == 1 and names["drawn"].shape == names["image"].shape
    assert sorted(detections.class_id) == [0, 0, 0, 0, 1, 1, 2, 5]
    assert abs(names["sv"].mask_to_xyxy(detections.mask) - detections.xyxy).max() <= 2


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists() and (not heading or heading in headings(target)), (file, heading)


@pytest.mark.parametrize(
    "name", ["first-game", "setting-up", "playing", "practice", "phones", "troubleshooting"]
)
def test_each_button_in_bold_is_on_the_page(name):
    bold = re.findall(r"\*\*(.*?)\*\*", (ROOT / "docs" / f"{name}.md").read_text("utf-8"))
    on_the_page = {text.partition(": ")[0] for text in catalogue("en")["page"].values()}
    assert bold and {step for way in bold for step in way.split(" > ")} - on_the_page == set()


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
