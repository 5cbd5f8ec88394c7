"""Help and remedies name commands that work."""

import os
import re
import shlex
import subprocess
import sys

import pytest
import typer

from granny_cv.cli import app
from granny_cv.language.catalogue import LANGUAGES, catalogue
from tests.support.command_line import ROOT, granny

COMMANDS = typer.main.get_command(app).commands


@pytest.mark.parametrize("name", [None, *COMMANDS])
def test_help_is_in_plain_words_and_its_examples_are_right_calls(name):
    text, _, examples = granny(*[name] * bool(name), "--help").out.partition("Examples:")
    assert not re.search(r"[<{]", text)
    calls = [shlex.split(line) for line in re.findall(r"^ +granny-cv (.*)", examples, re.M)]
    assert calls
    for command, *arguments in calls:
        assert name in (None, command)
        if "--help" not in arguments:
            COMMANDS[command].make_context(command, arguments)  # which raises at a wrong call


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_message_assumes_that_the_command_is_on_the_path(language):
    calls = rf"granny-cv ({'|'.join(COMMANDS)})\b"
    texts = [text for part in catalogue(language).values() for text in part.values()]
    assert [text for text in texts if re.search(calls, text)] == []


@pytest.mark.skipif(os.name == "nt", reason="it needs a shell that parts words as sh does")
@pytest.mark.parametrize("start", ["scripts/run.py", "-m granny_cv"])
def test_a_remedy_can_be_typed_as_it_stands(start, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(  # run.py finds this very environment installed already
        f"import sys, pathlib; sys.path.append({str(ROOT / 'scripts')!r}); import environment\n"
        "environment.prepare, environment.PYTHON = lambda: None, pathlib.Path(sys.executable)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("GRANNY_CV_COMMAND")
    said = subprocess.check_output([sys.executable, *start.split(), "profiles"], cwd=ROOT, text=True)
    remedy = said.partition("with: ")[2].strip()
    assert remedy.endswith(f"{start} calibrate")
    assert b"your own pieces" in subprocess.check_output(f"{remedy} --help", shell=True, cwd=ROOT)
