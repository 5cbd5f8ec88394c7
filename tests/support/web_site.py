"""The page's real server on loopback, with a voice that writes down what it would say."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import pytest

from granny_cv.capture.held_photo import Photo
from granny_cv.game.rolls import Version
from granny_cv.reading import Doubt
from granny_cv.referee.events import Seen, TableIs
from granny_cv.referee.table_watch import new_id
from granny_cv.session import voice
from granny_cv.session.options import Options
from granny_cv.speech.speaker import Speaker
from granny_cv.storage.folder import data_dir
from granny_cv.storage.labels import MarkedPhoto
from granny_cv.storage.log import logging_to_file
from granny_cv.storage.profiles import save_profile
from granny_cv.tracking.observations import Between
from granny_cv.web.http import listeners
from granny_cv.web.http.server import running
from tests.support.command_line import PATIENCE
from tests.support.pictures import MARKED, known_set
from tests.support.table import relabelled, scattered, viewed

_WRITE_DOWN = (  # the words, or the path of a recording
    "import sys; open(sys.argv[1], 'ab').write((sys.stdin.buffer.read() or sys.argv[-1].encode()) + b'\\n')"
)


def marked_rolls(wanted: Callable[[list[str]], bool]) -> list[MarkedPhoto]:
    """The fixture rolls whose true labels are `wanted`."""
    rolls = [photo for name, photo in MARKED.items() if name.startswith("roll")]
    return [photo for photo in rolls if wanted([piece.label for piece in photo.pieces])]


def has_total(labels: list[str]) -> bool:
    return len(labels) == 8 and "edge" not in labels and "whole" in labels


def calibrate() -> None:
    save_profile(known_set())


class Site:
    def __init__(self, site, transcript: Path) -> None:
        self.session, self.listeners = site.session, site.listeners
        self.link = site.listeners.local_link
        self.address = self.link.partition("/?")[0].rstrip("/")
        self.client = httpx.Client(base_url=self.address, timeout=PATIENCE, trust_env=False)
        self.client.get(self.link)
        self._transcript = transcript
        self._lying = None

    @property
    def state(self) -> dict:
        return self.client.get("/api/state").raise_for_status().json()

    @property
    def roll(self) -> dict:
        return self.state["rolls"][0]

    @property
    def apples(self) -> list[float]:
        return [player["apples"] / 2 for player in self.state["game"]["players"]]

    def post(self, action: str, **values: object) -> httpx.Response:
        return self.client.post(f"/api/{action}", json=values)

    def act(self, action: str, **values: object) -> dict:
        """Do something that must work, and let the voice finish with it."""
        response = self.post(action, **values)
        assert response.status_code == 200, response.text
        self.spoken()
        return response.json()

    def on_roll(self, action: str, **values: object) -> dict:
        roll = self.roll
        return self.act(
            action, **{"roll": roll["id"], "revision": roll["revision"], "call": roll["call"], **values}
        )

    def on_game(self, action: str, **values: object) -> dict:
        return self.act(action, revision=self.state["gameRevision"], **values)

    def start_game(self, *players: str, goal: int = 12, seats: tuple = (), take_turns: bool = False) -> dict:
        return self.on_game(
            "new-game", players=players, seats=seats, goal=goal, take_turns=take_turns, penalty=True
        )

    def enter(self, labels: str) -> dict:
        return self.act("enter", id=new_id(), labels=labels.split())

    def press(self, key: str) -> dict:
        return self.act("key", key=key, ago=0, device="test", clock=None)

    def change(self, **changes: object) -> dict:
        self.act("settings", changes=changes)
        return self.act("done")

    def until(self, condition: Callable[[dict], object]) -> dict:
        """Follow the state as the page does."""
        state, unchanged = self.state, 0
        while not condition(state):
            following = self.client.get(f"/api/state?run={state['run']}&after={state['version']}").json()
            unchanged += following["version"] == state["version"]
            assert unchanged < 5, f"it stayed at {state}"
            state = following
        return state

    def spoken(self) -> list[str]:
        self.session.voice.speaker.wait()
        return self._transcript.read_text(encoding="utf-8").splitlines()

    def send(self, event) -> None:
        self.session.loop.call(partial(self.session.send, event))

    def see(self, labels: str, kind: str = "roll", guesses: tuple[str, ...] = ()) -> dict:
        """Hand the referee a reading as the tracker would, for cases that no fixture shows."""
        is_new = kind == "roll"
        self._lying = viewed(scattered(labels), scale=0.5) if is_new else relabelled(self._lying, labels)
        doubt = {"doubt": Doubt.LOOKALIKE, "guesses": guesses} if guesses else {}
        pieces = tuple(replace(one, **doubt) if one.label == "unclear" else one for one in self._lying.pieces)
        noise = np.random.default_rng(0).integers(0, 255, (360, 640, 3), dtype=np.uint8)
        seen = Version(replace(self._lying, pieces=pieces), photo=Photo(noise))
        self.send(Seen(new_id(), seen, Between("bare" if is_new else "in-view")))
        self.send(TableIs("in-place"))
        self.spoken()
        return self.roll


@contextmanager
def serving(
    *,
    set_up: bool = True,
    port: int = 0,
    address: str = "127.0.0.1",
    routers: Callable = dict,
    **options: object,
) -> Iterator[Site]:
    transcript = data_dir().with_name(f"{data_dir().name}-spoken.txt")
    transcript.write_bytes(b"")
    write_down = [sys.executable, "-I", "-S", "-c", _WRITE_DOWN, str(transcript)]
    writer = partial(Speaker, command=lambda _: write_down, player=lambda: write_down)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(voice, "Speaker", writer)
        patch.setattr(listeners, "home_address", lambda: address)  # tests never open a real network
        patch.setattr(listeners, "routers", routers)
        with logging_to_file(), running(Options(port=port, **options)) as running_site:
            site = Site(running_site, transcript)
            with closing(site.client):
                if set_up:
                    site.act("done")
                yield site
