"""What `watch` says for each order of rolls and keys, with the tracker's findings scripted."""

import errno
import json
import os
from dataclasses import replace

import pytest

from granny_cv.capture.frames import Frame
from granny_cv.cli.announcer import Announcer
from granny_cv.cli.terminal import Terminal
from granny_cv.game.faces import INVENTORY
from granny_cv.reading import Reading
from granny_cv.referee.state import Policy, State
from granny_cv.storage.learner import Learner
from granny_cv.storage.profiles import load_profile, profile_path, save_profile, sheet_path
from granny_cv.tracking.observations import Between
from granny_cv.tracking.tracker import Sighting
from tests.support.pictures import MARKED, known_set, photo
from tests.support.table import doubting

ENTER = ""
FOUR, SECOND_FOUR = (f"Roll {number}: Four apples. One for Granny's basket." for number in (1, 2))
THREE = "Roll 1: Three apples. One for Granny's basket."
READY = "Ready. Press Enter for the total."


class TypedAhead(str):
    pass


class Script:
    """Stands in for the camera, the tracker and the keyboard. Each step is a Sighting or a typed line."""

    live, closed = True, False
    table, settling, hindered, blurred, shaky, rested_for = "in-place", False, False, False, False, 0.0

    def __init__(self, steps):
        self._steps, self._step, self.prompt = steps, None, ""
        self.after_each = lambda: None

    def __iter__(self):
        for step in self._steps:
            self._step = step
            yield Frame(None, 0)
            self.after_each()
            yield Frame(None, 0)

    def feed(self, *_):
        return self._take(Sighting)

    def line(self, wait):
        line = self._take(str)
        self.seen = "" if isinstance(line, TypedAhead) else self.prompt
        return line

    def _take(self, kind):
        step = self._step if isinstance(self._step, kind) else None
        self._step = None if step is not None else self._step
        return step


def settled(kind, worm_as="worm", name="roll-01"):
    pieces = (replace(p, label=worm_as) if p.label == "worm" else p for p in MARKED[name].pieces)
    reading = Reading(tuple(pieces), 8, 1280, 720, inventory=tuple(INVENTORY.items()))
    return Sighting(reading, photo(name), 0, Between("bare" if kind == "roll" else "in-view"))


@pytest.fixture
def said(capsys):
    def said(*steps, hold=False, json=False):
        script, state = Script(steps), State(policy=Policy(None if hold else 0, speaks_doubts=True))
        terminal = Terminal(state, Learner.open(None), Announcer("en", None, json=json))
        terminal.watch.tracker, script.after_each = script, terminal.learner.wait
        terminal.run(script, script)
        return [line for line in capsys.readouterr().out.splitlines() if not line.startswith(" ")]

    save_profile(known_set())
    return said


def test_hold_calls_an_edge_at_once_and_reveals_only_the_newest_total(said):
    steps = settled("roll", name="roll-02"), settled("roll", "edge"), settled("reroll"), ENTER
    assert said(*steps, hold=True) == [
        READY,
        "Roll 2: Reroll the piece on its edge.",
        READY,
        SECOND_FOUR,
    ]


def test_enter_as_the_pieces_land_is_answered_when_they_rest_and_another_counts_aloud(said):
    waiting, total, why = said(ENTER, settled("roll"), ENTER, hold=True)
    assert waiting.startswith("One moment") and total == FOUR
    assert why.startswith("One whole apple. Two.") and why.endswith("So that is four apples.")


def test_a_question_is_answered_by_its_number_and_hold_keeps_the_total_back(said):
    roll = settled("roll")
    worm = [piece.label for piece in roll.reading.pieces].index("worm")
    doubtful = replace(roll, reading=doubting(roll.reading, worm, "bird", "worm"))
    question, which, prompt, *rest = said(doubtful, "3", ENTER, hold=True)
    assert question.endswith("Bird or worm?") and "3 worm, 4 bird" in prompt and rest == [READY, FOUR]
    piece = roll.reading.pieces[worm]
    assert which.startswith("Question 1 of 1 is about") and f"(x {piece.x:.0f}, y {piece.y:.0f} " in which


def test_a_line_that_was_typed_before_its_question_answers_nothing(said):
    lines = said(settled("roll", "unclear"), TypedAhead("worm"))
    assert FOUR not in lines and any(line.startswith("That was too quick") for line in lines)


def test_after_a_nudge_the_first_total_stands_until_the_players_take_the_other(said):
    assert said(settled("roll", "pie"), settled("nudge"), "+") == [
        THREE,
        "A piece moved. It was three apples, and now it shows four apples. The first stands.",
        "To count it as it lies now, type + and press Enter.",
        FOUR,
    ]


def test_a_script_still_gets_the_nudged_reading(said):
    records = map(json.loads, said(settled("roll", "pie"), settled("nudge"), ENTER, json=True))
    assert [(one["roll"], one["kind"], one["total"]) for one in records] == [(1, "roll", 3), (1, "nudge", 4)]


def test_saying_it_again_prints_no_second_object(said):
    assert said(settled("roll"), ENTER)[1].endswith("four apples.")
    assert len(said(settled("roll"), ENTER, json=True)) == 1


def test_a_named_piece_gives_its_total_once_though_the_watcher_then_reads_it_too(said):
    steps = settled("roll", "unclear"), "worm", settled("reroll"), settled("roll", name="roll-edge-mended")
    assert said(*steps)[2:] == [
        "Type what it is (1 whole apple, 2 half apple, 3 worm, 4 bird, 5 pie, 7 on its edge, 8 no piece) "
        "and press Enter.",
        FOUR,
        SECOND_FOUR,
    ]
    assert [sample.label for sample in load_profile().corrections] == ["worm"]
    assert sheet_path(profile_path("default")).exists()


def test_names_that_were_taught_the_wrong_way_round_can_be_swapped(said):
    save_profile(known_set().with_names_swapped("worm", "bird"))
    *_, offer, thanks = said(settled("roll", "unclear"), "worm", "+")
    assert "To swap bird and worm for good" in offer and "swapped" in thanks
    assert [one.label for one in load_profile().samples[:4]] == [one.label for one in known_set().samples[:4]]


def test_a_full_disk_does_not_cost_the_total(said, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr(os, "fsync", full)
    steps = settled("roll", "unclear"), "worm", settled("roll", name="roll-edge-mended")
    assert said(*steps)[-2:] == [
        FOUR,
        SECOND_FOUR,
    ]
