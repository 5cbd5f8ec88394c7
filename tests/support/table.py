"""The referee's state machine at a pretend table, with no camera, thread or disk."""

import math
import random
from dataclasses import replace
from itertools import count

from granny_cv.game.faces import INVENTORY
from granny_cv.game.ledger import Ledger
from granny_cv.game.rolls import Version, entered_reading
from granny_cv.game.rounds import Setup
from granny_cv.reading import Doubt, Evidence, Piece, Reading
from granny_cv.referee import events
from granny_cv.referee.effects import Later, Reply, Save, Say
from granny_cv.referee.machine import apply
from granny_cv.referee.state import Policy, State
from granny_cv.storage.game_format import decode_ledger, encode_ledger
from granny_cv.tracking.observations import Between
from granny_cv.web.views.prompt import prompt_view

FOUR = "whole whole whole whole half half worm granny"
ONE_AND_A_HALF = "whole whole half half half pie bird worm"
SIX = "whole whole whole whole whole half half granny"
SEVEN = "whole whole whole whole whole whole half half"
SEVEN_PIECES = "whole whole whole whole half half worm"
ON_EDGE = f"{SEVEN_PIECES} edge"
RACE = Setup(("Ana", "Ben", "Cleo"))
_IDS = count(1)


def start_counting_afresh():
    """So that a test's throws do not depend on which tests ran before it."""
    global _IDS
    _IDS = count(1)


def scattered(labels, seed=None):
    """A reading with its pieces where a throw might leave them."""
    rng, pieces = random.Random(next(_IDS) if seed is None else seed), []
    for label in labels.split():
        while True:
            x, y = rng.uniform(250, 1030), rng.uniform(150, 570)
            if all(math.dist((x, y), (piece.x, piece.y)) > 70 for piece in pieces):
                break
        pieces.append(Piece(x, y, 28, label))
    return Reading(tuple(pieces), 8, 1280, 720, inventory=tuple(INVENTORY.items()))


def doubting(reading, at, *guesses, doubt=Doubt.LOOKALIKE):
    """Each guess is a little less likely than the one before."""
    odds = [0.8**rank for rank in range(len(guesses))]
    evidence = Evidence(
        tuple((guess, each / sum(odds)) for guess, each in zip(guesses, odds, strict=True)), at, doubt
    )
    pieces = list(reading.pieces)
    pieces[at] = replace(
        pieces[at], label="unclear", confidence=0.5, doubt=doubt, guesses=guesses, evidence=evidence
    )
    return replace(reading, pieces=tuple(pieces))


def relabelled(reading, labels):
    pieces = (
        replace(piece, label=label) for piece, label in zip(reading.pieces, labels.split(), strict=False)
    )
    return replace(reading, pieces=tuple(pieces))


def swept(reading):
    """The same pieces, pushed together at the side."""
    places = [(60 + at % 5 * 62, 600 + at // 5 * 60) for at in range(10)]
    chosen = random.Random(reading.pieces[0].x).sample(places, len(reading.pieces))
    pieces = (replace(one, x=x, y=y) for one, (x, y) in zip(reading.pieces, chosen, strict=True))
    return replace(reading, pieces=tuple(pieces))


def rerolled(reading, at, label):
    pieces = list(reading.pieces)
    pieces[at] = Piece(1120, 100 + 61 * at + (pieces[at].x == 1120) * 30, 28, label)
    return replace(reading, pieces=tuple(pieces))


def viewed(reading, degrees=0, scale=1):
    """As a camera that has been turned, or gives another size, sees it."""
    turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees))) * scale

    def moved(piece):
        at = complex(piece.x - 640, piece.y - 360) * turn + complex(640, 360) * scale
        return replace(piece, x=at.real, y=at.imag, radius=piece.radius * scale)

    return replace(
        reading,
        pieces=tuple(map(moved, reading.pieces)),
        width=round(1280 * scale),
        height=round(720 * scale),
    )


class Table:
    def __init__(self, setup=None, policy=None):
        self.state = State(policy=policy or Policy())
        self.effects, self.lying, self.disk, self.disk_is_full = [], None, encode_ledger(Ledger()), False
        self.timers, self.clock = [], 0.0
        if setup:
            self.start(setup)

    @property
    def rolls(self):
        return self.state.ledger.rolls

    @property
    def roll(self):
        return self.rolls[0]

    @property
    def place(self):
        return self.state.place(self.roll)

    @property
    def prompt(self):
        return prompt_view(self.state)

    @property
    def match(self):
        return self.state.ledger.game.match

    @property
    def apples(self):
        return [halves / 2 for halves in self.match.standing.apples]

    @property
    def spoken(self):
        return [one.text for one in self.effects if isinstance(one, Say) and one.aloud]

    @property
    def replies(self):
        return [one.text for one in self.effects if isinstance(one, Reply)]

    def send(self, event):
        self.state, effects = apply(self.state, event)
        self.effects += effects
        self.timers += [effect for effect in effects if isinstance(effect, Later)]
        for effect in effects:
            if isinstance(effect, Save) and not self.disk_is_full:
                self.disk = encode_ledger(effect.ledger)
        return effects

    def wait(self, times=1):
        """Let the timers that are running go off."""
        for _ in range(times):
            timers, self.timers = self.timers, []
            for timer in timers:
                self.send(timer.event)

    def throw(self, labels, seed=None):
        self.send(events.TableIs("bare"))
        self.sight(scattered(labels, seed))
        return self.roll

    def sight(self, reading, passage="bare"):
        """The tracker tells of pieces at rest, and of what it saw since the last time."""
        self.lying = reading
        effects = self.send(events.Seen(f"roll-{next(_IDS)}", Version(reading), Between(passage)))
        return effects + self.send(events.TableIs("in-place"))

    def disturb(self, labels):
        self.sight(relabelled(self.lying, labels), "in-view")

    def clear(self):
        for now in ("cleared", "bare"):
            self.send(events.TableIs(now))

    def press(self, key, after=1.0, seen=None):
        self.clock += after
        return self.send(events.Key(key, self.clock, seen=seen))

    def type(self, keys, seen=None):
        for key in keys:
            self.press(key, seen=seen)

    def on_roll(self, kind, *values, roll=None):
        """As from a screen that is up to date."""
        roll = self.state.roll((roll or self.roll).id)
        return self.send(kind(roll.id, roll.revision, *values))

    def on_game(self, kind, *values):
        return self.send(kind(*values, self.state.ledger.revision))

    def start(self, setup):
        return self.on_game(events.NewGame, setup)

    def mark(self, player, right=True, roll=None):
        roll = self.state.roll((roll or self.roll).id)
        return self.send(events.Mark(roll.id, player, right, roll.outcome().call))

    def look_away(self):
        self.send(events.TableIs("out-of-sight"))

    def enter(self, labels):
        event = events.Seen(f"roll-{next(_IDS)}", Version(entered_reading(labels.split(), 8), "hand"))
        self.send(event)
        return event

    def photograph(self, reading):
        self.send(events.Seen(f"roll-{next(_IDS)}", Version(reading, "photo")))

    def pay(self, player, roll=None, right=True):
        self.on_roll(events.Reveal, roll=roll)
        self.mark(player, right, roll)

    def undo(self):
        self.on_game(events.Undo)

    def restart(self):
        self.timers = []
        self.state = State(decode_ledger(self.disk), self.state.rules, policy=self.state.policy)
