"""The rolls of the evening: what is kept back, what is said and when, and what a correction changes."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from granny_cv.game.match import Match
from granny_cv.game.rounds import Outcome, Setup
from granny_cv.verdict import Status
from granny_cv.voice.game_lines import ending_line, payout_line
from granny_cv.voice.phrases import announce, phrase
from granny_cv.web.changes import Changes
from granny_cv.web.preferences import Preferences
from granny_cv.web.refusal import Refusal, refused_as
from granny_cv.web.roll import Lesson, Origin, Roll, Version
from granny_cv.web.scorekeeper import Scorekeeper
from granny_cv.web.voice import Voice

KEPT_ROLLS = 10


class Referee:
    """Call it with the lock held."""

    def __init__(
        self,
        preferences: Preferences,
        changes: Changes,
        voice: Voice,
        revise: Callable[[tuple[Lesson, ...], tuple[Lesson, ...]], None],
    ) -> None:
        self.rolls: deque[Roll] = deque(maxlen=KEPT_ROLLS)  # newest first
        self.scores = Scorekeeper(changes)
        self._preferences = preferences
        self._changes = changes
        self._voice = voice
        self._revise = revise
        self._count = 0
        self._watched: Roll | None = None  # the camera's last
        self._countdown: threading.Timer | None = None

    def find(self, roll_id: str) -> Roll | None:
        return next((roll for roll in self.rolls if roll.id == roll_id), None)

    def place(self, roll: Roll) -> str:
        if roll is not self.rolls[0]:
            return "earlier"
        return roll.origin if roll.origin != "camera" else "table" if roll.on_table else "gone"

    def new_roll(self, origin: Origin, seen: Version, *, reveal: bool = False) -> None:
        self._count += 1
        roll = Roll(self._count, origin, self._preferences.rules, seen)
        self.rolls.appendleft(roll)
        if origin == "camera":
            self._watched = roll
        roll.revealed = reveal
        self._call(roll)

    def settled(self, seen: Version, kind: str, *, reveal: bool = False) -> None:
        """The camera saw the pieces at rest. `kind` is the watcher's: roll, reroll or nudge."""
        roll = self._watched
        if kind == "roll" or roll is None or roll not in self.rolls or roll.now.repeated:
            self.new_roll("camera", seen, reveal=reveal)
        elif roll.outcome():  # the total stands until the players choose
            # A piece that the players named for the camera is no news when it still cannot be read.
            is_news = roll.outcome(seen) != roll.outcome() and (kind == "nudge" or roll.outcome(seen))
            roll.nudged = seen if is_news else None
            if roll.nudged and roll.revealed:
                self._voice.say(phrase("nudged", self._preferences.language), aloud=False)
        elif roll is self.rolls[0]:
            if self.scores.has_scored(roll):  # it was paid, and then found to need a reroll
                self.scores.keep(self.scores.playing.repeat(roll.id))
            roll.start_over(seen)
            roll.revealed = reveal
            self._call(roll)
        else:
            self.new_roll("camera", seen, reveal=reveal)

    def set_on_table(self, on_table: bool) -> None:
        if self._watched:
            self._watched.on_table = on_table

    def forget_rolls(self) -> None:
        self._stop_countdown()
        self.rolls.clear()
        self._watched = None

    def reveal(self, roll: Roll) -> None:
        """Show and say it, or say it again. With a piece on edge the race is still to come."""
        if roll.now.repeated:
            return
        roll.revealed = roll.revealed or roll.verdict.status != Status.REROLL
        self._say(roll)

    def change(self, roll: Roll, how: Callable[[], None]) -> None:
        """Change a roll, and bring the profile, the game and the voice along."""
        lessons = roll.now.lessons
        how()
        self._revise(lessons, roll.now.lessons)
        self.scores.follow(roll)
        if roll.nudged and roll.outcome(roll.nudged) == roll.outcome():
            roll.nudged = None
        if roll.now.repeated:
            self._voice.say(phrase("repeat", self._preferences.language))
        elif roll.outcome():
            self._call(roll)

    def settle_nudge(self, roll: Roll, keep: str) -> None:
        after, roll.nudged = roll.nudged, None
        if after and keep == "after":
            self.change(roll, partial(roll.change, replace(after, lessons=roll.now.lessons)))
        elif after and keep == "both":
            on_table = roll.on_table
            self.new_roll("camera", after)
            self.set_on_table(on_table)

    def follow_settings(self) -> None:
        """New rules reach the roll on show, unless it has been paid. A new mode takes effect at once."""
        self._stop_countdown()
        if self.rolls:
            roll = self.rolls[0]
            if not self.scores.has_scored(roll):
                roll.rules = self._preferences.rules
            self._start_countdown(roll)

    def new_game(self, setup: Setup) -> None:
        still_to_call = bool(self.rolls) and not self.rolls[0].revealed
        self.scores.first_roll = self._count + (not still_to_call)
        self.scores.keep(Match(setup))

    def shout(self, roll_id: str, player: int, right: bool) -> None:
        with refused_as("stale"):
            match = self.scores.playing.shout(roll_id, self._outcome(roll_id), player, right=right)
        self.scores.keep(match)
        language = self._preferences.language
        self._voice.say(payout_line(match, roll_id, player, language), ending_line(match, language))

    def nobody(self, roll_id: str) -> None:
        with refused_as("stale"):
            match = self.scores.playing.nobody(roll_id, self._outcome(roll_id))
        self.scores.keep(match)
        self._voice.say(ending_line(match, self._preferences.language))

    def undo(self) -> None:
        """Take back the game's last step. If that was a correction, the roll on show goes back with it."""
        roll = self.find(self.scores.last_changed() or "")
        self.scores.keep(self.scores.playing.undo())
        if roll:
            lessons = roll.now.lessons
            roll.return_to(self.scores.playing.rounds[roll.id].outcome)
            self._revise(lessons, roll.now.lessons)

    def _outcome(self, roll_id: str) -> Outcome:
        if played := self.scores.playing.rounds.get(roll_id):  # it may be from before a restart
            return played.outcome
        roll = self.find(roll_id)
        if roll and self.scores.can_score(roll) and (outcome := roll.outcome()):
            return outcome
        raise Refusal("stale")

    def _call(self, roll: Roll) -> None:
        """Say as much of a roll as may be said yet."""
        status = roll.verdict.status
        if roll.revealed or status == Status.REROLL:
            self._say(roll)
        elif status == Status.TOTAL:
            self._voice.say(phrase("ready", self._preferences.language), aloud=False)
        else:
            self._voice.say(announce(roll.verdict, self._preferences.language), aloud=False)
        if roll is self.rolls[0]:
            self._stop_countdown()
            self._start_countdown(roll)

    def _say(self, roll: Roll) -> None:
        language, place = self._preferences.language, self.place(roll)
        self._voice.say(
            phrase(place, language) if place in ("gone", "earlier") else "",
            announce(roll.verdict, language),
            phrase("nudged", language) if roll.nudged else "",
        )

    def _start_countdown(self, roll: Roll) -> None:
        settings = self._preferences.settings
        if settings.mode != "announce" or roll.revealed or roll.verdict.status == Status.REROLL:
            return

        def speak() -> None:
            with self._changes.making():
                if self._countdown is countdown and not roll.revealed:
                    self.reveal(roll)

        countdown = self._countdown = threading.Timer(settings.delay, speak)
        countdown.daemon = True
        countdown.start()

    def _stop_countdown(self) -> None:
        if self._countdown:
            self._countdown.cancel()
        self._countdown = None
