"""What `watch` says for each order of rolls and keys, with the watcher's findings scripted."""

from dataclasses import replace

import pytest
from pictures import MARKED, known_set, photo

from granny_cv.capture.frames import Frame
from granny_cv.cli.announcer import Announcer
from granny_cv.cli.session import Session
from granny_cv.errors import GrannyError
from granny_cv.game.scoring import Rules
from granny_cv.reading import Reading
from granny_cv.vision.reader import Reader
from granny_cv.watcher import Settled

ENTER = ""
FOUR = "Four apples. One for Granny's basket."
READY = "Ready. Press Enter for the total."


class Script:
    """Stands in for the camera, the watcher and the keyboard. Each step is a Settled or a typed line."""

    live, current, closed = True, True, False

    def __init__(self, steps):
        self.reader, self._steps, self._step = Reader(known_set()), steps, None

    def __iter__(self):
        for step in self._steps:
            self._step = step
            yield Frame(None, 0)

    def feed(self, *_):
        return self._step if isinstance(self._step, Settled) else None

    def line(self, wait):
        step, self._step = self._step, None
        return step if isinstance(step, str) else None


def settled(kind, worm_as="worm"):
    pieces = (replace(p, label=worm_as) if p.label == "worm" else p for p in MARKED["roll-01"].pieces)
    return Settled(Reading(tuple(pieces), 8, 1280, 720), photo("roll-01"), 0, kind)


@pytest.fixture
def said(capsys):
    def said(*steps, hold=False, json=False, save=None):
        script = Script(steps)
        Session(script, Rules(), Announcer("en", None, json=json, hold=hold), script, save).run(script)
        return [line for line in capsys.readouterr().out.splitlines() if not line.startswith(" ")]

    return said


def test_hold_calls_an_edge_at_once_and_reveals_only_the_newest_total(said):
    steps = ENTER, settled("roll", "pie"), settled("roll", "edge"), settled("reroll"), ENTER
    assert said(*steps, hold=True) == [
        "There is no total yet.",
        READY,
        "Reroll the piece on its edge.",
        READY,
        FOUR,
    ]


def test_a_nudge_is_not_passed_off_as_a_new_roll(said):
    assert said(settled("roll", "pie"), settled("nudge"))[1] == f"A piece moved. {FOUR}"


def test_saying_it_again_prints_no_second_object(said):
    assert said(settled("roll"), ENTER) == [FOUR, FOUR]
    assert len(said(settled("roll"), ENTER, json=True)) == 1


def test_a_named_piece_gives_its_total_once_though_the_watcher_then_reads_it_too(said):
    learned = []
    steps = settled("roll", "unclear"), "worm", settled("reroll"), settled("roll")
    assert said(*steps, save=learned.append)[1:] == [
        "Type what it is (whole apple, worm, bird, pie, half apple) and press Enter.",
        FOUR,
        FOUR,  # the next roll
    ]
    assert [sample.label for sample in learned[0].corrections] == ["worm"]


def test_a_full_disk_does_not_cost_the_total(said):
    def full(_):
        raise GrannyError("The disk is full.")

    assert said(settled("roll", "unclear"), "worm", settled("roll"), save=full)[-2:] == [FOUR, FOUR]
