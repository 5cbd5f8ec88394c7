"""From pixels to piles: film seeded evenings, and play them through the real reader and referee.

python -m scripts.evaluation.rounds work/assets --homes 25 --rounds 40

Pieces tumble, are scooped up, swept aside and counted off, the same faces come twice, and the light changes.
A pretend family presses keys at any moment, does what the screen asks, and answers truthfully.
The exit status is 1 if any of the FAULTS came about.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import typer

from granny_cv.game.rolls import Roll, Version, entered_reading
from granny_cv.game.rounds import Setup
from granny_cv.reading import IGNORE
from granny_cv.referee import events
from granny_cv.referee.answers import choices
from granny_cv.referee.effects import Later, Learn
from granny_cv.referee.machine import apply
from granny_cv.referee.prompts import Prompt, open_prompt
from granny_cv.referee.state import State
from granny_cv.referee.table_watch import TableWatch, new_id
from granny_cv.session.frame_clock import FrameClock
from granny_cv.storage.learner import Learner
from granny_cv.tracking.tracker import Tracker
from granny_cv.vision.calibration import CalibrationError, from_photos
from scripts.evaluation import motions
from scripts.evaluation.film_set import FilmSet, Lying, NoRoom
from scripts.evaluation.rulebook import Piles, worth
from scripts.synth.assets import Assets
from scripts.synth.games import Game
from scripts.synth.homes import any_clutter, fully_laid, home, paid, seeded
from scripts.synth.paint import Rng

FAULTS = ("wrong totals", "paid twice", "not paid", "wrong piles")
FPS = 10
# The chances, in each round.
_SAME_FACES, _STRAIGHT_FROM_THE_TABLE, _SLID, _OTHER_LIGHT, _OTHER_EXPOSURE = 0.05, 0.2, 0.2, 0.08, 0.1
_TO_REACT, _PATIENCE = 3, 25  # frames, and things tried in one round


class Evening:
    """It knows what the referee cannot: which throw each picture shows, and what its pieces are."""

    def __init__(self, rng: Rng, game: Game, learner: Learner, assets: Assets) -> None:
        self.tally = Counter[str]()
        self._rng, self._game, self._assets, self._learner = rng, game, assets, learner
        self._film, self._gain = FilmSet(rng, game), 1.0
        self._watch, self._clock, self._frames = TableWatch(Tracker(learner.reader)), FrameClock(), 0
        self._state, self._lying, self._picture = State(), list[Lying](), self._film.picture([])
        self._throws: list[list[str]] = []
        self._throw_of: dict[str, int] = {}  # by roll
        self._wrongly_shown: set[int] = set()
        self._is_at_rest = False
        players = tuple(f"Player {number + 1}" for number in range(rng.integers(3, 7)))
        self._piles = Piles([0] * len(players))
        self._send(events.NewGame(Setup(players), 0))
        self._wait(5)

    def play_a_round(self, same_faces: bool, is_quick: bool, is_slid: bool, is_relit: bool) -> None:
        rng, before = self._rng, self._lying
        sides = (
            [one.is_flat_up for one in before] if same_faces and before else (rng.random(8) < 0.5).tolist()
        )
        if before:
            self._show(motions.scooping(self._film, before, leaves=not is_quick))
        if is_relit and not is_quick:
            self._game = paid(rng, self._game.relit(rng, self._assets))
            self._film = FilmSet(rng, self._game)
        if not is_quick:
            self._show([([], None)])
            self._wait(rng.integers(2, 20))
        self._lying = self._film.thrown(sides)
        flight, is_early = list(motions.tumbling(rng, self._film, self._lying)), rng.random() < 0.15
        early = rng.integers(len(flight))
        self._show(flight[:early])
        if is_early:
            self._press(" ")
        self._throws.append(labels := [one.label for one in self._lying])
        self._show(flight[early:])
        self._rest(rng.integers(0, 8))

        racers = [
            int(seat) for seat in rng.permutation(len(self._piles.apples)) if seat != self._piles.keeper
        ]
        shouters = racers[: rng.choice([0, 1, 2], p=[0.08, 0.77, 0.15])]
        wrong = shouters[-1:] if rng.random() < 0.25 else []
        if not is_early:
            self._type(_keys(shouters, wrong) if rng.random() < 0.5 else " ")
        self._do_as_the_screen_asks(shouters, wrong)
        if is_slid and not self._state.shows_recap:
            self._slide(shouters, wrong)
        self._piles.pay(labels, [seat for seat in shouters if seat not in wrong], wrong)
        self._check_the_piles()

    def _slide(self, shouters: list[int], wrong: list[int]) -> None:
        """And half of the time somebody asks again, and the family would pay again if it were told to."""
        swept = motions.gathered(self._rng, self._film, self._lying)
        way = motions.sweeping if self._rng.random() < 0.6 else motions.counting_off
        self._show(way(self._film, self._lying, swept))
        self._lying = swept
        self._rest(self._rng.integers(4, 18))
        self.tally["slides"] += 1
        if self._rng.random() < 0.5 and not self._state.shows_recap:
            self._send(events.Ask())
            self._do_as_the_screen_asks(shouters, wrong)

    def _do_as_the_screen_asks(self, shouters: list[int], wrong: list[int]) -> None:
        for _ in range(_PATIENCE):
            self._wait(_TO_REACT)
            while self._state.press:
                self._wait(1)
            prompt, roll = open_prompt(self._state), self._state.current
            if prompt and prompt.kind in ("paid", "last-round", "recap") and self._times_paid():
                return
            if not prompt or not roll or prompt.roll != roll.id:
                self._ask_or_enter(roll)
            elif prompt.kind == "paid":
                self.tally["taken for the last roll"] += 1
                self._press("+")
            else:
                self._answer(prompt, roll, shouters, wrong)

    def _ask_or_enter(self, roll: Roll | None) -> None:
        if roll and self._state.is_ready(roll) and not self._state.was_asked(roll):
            return self._press(" ")
        self.tally["entered by hand"] += 1
        self._send(events.Seen(new_id(), Version(entered_reading(self._throws[-1], 8), "hand")))

    def _answer(self, prompt: Prompt, roll: Roll, shouters: list[int], wrong: list[int]) -> None:
        if question := self._state.open_question(roll):
            self.tally["questions about a piece"] += 1
            at, reach = (question.piece.x, question.piece.y), self._film.camera.radius
            nearest = min(self._lying, key=lambda one: np.linalg.norm(self._film.pixel(one.spot) - at))
            label = nearest.label if np.linalg.norm(self._film.pixel(nearest.spot) - at) < reach else IGNORE
            key = next(
                (one.key for one in choices(question, roll.rules) if one.label == label and one.offered), None
            )
            self._press(key) if key else self._ask_or_enter(None)
        elif double := self._state.ledger.double_of(roll):
            self.tally["asked if it is the same roll"] += 1
            self._press("n" if self._throw_of[double.id] == self._throw_of[roll.id] else "y")
        else:
            self._type("y" if prompt.kind == "said" else _keys(shouters, wrong))

    def _times_paid(self) -> int:
        assert self._state.ledger.game
        return sum(
            self._throw_of[roll] == len(self._throws) - 1 for roll in self._state.ledger.game.match.rounds
        )

    def _check_the_piles(self) -> None:
        """After a fault the family goes by the screen, so that one fault is counted once."""
        assert self._state.ledger.game
        match, times = self._state.ledger.game.match, self._times_paid()
        theirs = Piles(list(match.standing.apples), match.standing.basket, match.standing.keeper)
        faults = {"paid twice": times > 1, "not paid": not times, "wrong piles": theirs != self._piles}
        self.tally.update({"rounds": 1, **faults})
        self._piles = theirs
        if match.over:
            for _ in range(1 if self._state.shows_recap else 2):
                self._wait(_TO_REACT)
                self._press(" ")
            assert not self._state.ledger.game.match.events, "Space did not play again"
            self._piles = Piles([0] * len(theirs.apples))
            self.tally["games"] += 1

    def _check_the_total(self) -> None:
        """It must be that of its photo, and of the table too if the screen says that it lies there."""
        roll = self._state.on_show
        if not roll or not roll.revealed:
            return
        throws = {self._throw_of[roll.id]}
        if self._is_at_rest and self._state.place(roll) == "table":
            throws.add(len(self._throws) - 1)
        for outcome in filter(None, (roll.outcome(), roll.outcome(roll.nudged))):
            self._wrongly_shown |= {
                one for one in throws if (outcome.call, outcome.basket) != worth(self._throws[one])
            }
        self.tally["wrong totals"] = len(self._wrongly_shown)

    def _show(self, moments: Iterable[motions.Moment]) -> None:
        self._is_at_rest = False
        for pieces, palm in moments:
            self._picture = self._film.picture(pieces, palm)
            self._wait(1)

    def _rest(self, frames: int | np.integer) -> None:
        self._show([(self._lying, None)])
        if self._rng.random() < _OTHER_EXPOSURE:
            self._gain = self._rng.uniform(0.75, 1.1)
        self._wait(frames)
        self._is_at_rest = True

    def _wait(self, frames: int | np.integer, at_once: bool = False) -> None:
        for _ in range(frames):
            self._frames += 1
            time = self._frames / FPS
            for event in self._watch.see(self._film.frame(self._picture, self._gain), time, at_once):
                self._send(event)
            self._clock.advance(time)
            self._check_the_total()

    def _type(self, keys: str) -> None:
        for key in keys:
            self._press(key)

    def _press(self, key: str) -> None:
        """As on the page, the camera has one more look first."""
        seen = prompt.id if (prompt := open_prompt(self._state)) else ""
        self._wait(1, at_once=True)
        self._send(events.Key(key, self._frames / FPS, seen=seen))

    def _send(self, event: events.Event) -> None:
        self._state, effects = apply(self._state, event)
        for roll in self._state.ledger.rolls:
            self._throw_of.setdefault(roll.id, len(self._throws) - 1)
        for effect in effects:
            if isinstance(effect, Later):
                self._clock.call_later(effect.seconds, partial(self._send, effect.event))
            elif isinstance(effect, Learn):
                self._learner.teach(effect.withdrawn, effect.new)
                self._learner.study()
                self._watch.tracker.reader = self._learner.reader


def _keys(shouters: list[int], wrong: list[int]) -> str:
    """Only the last to shout is ever wrong."""
    return "".join(str(seat + 1) for seat in shouters) + "x" * len(wrong) or "0"


def sit_down(rng: Rng, assets: Assets) -> Evening:
    """Raises CalibrationError if the set cannot be taught in this home."""
    game = fully_laid(rng, home(rng, assets), any_clutter(rng, assets))
    faces, domes = (game.photo(rng, game.laid_out(rng, side)).image() for side in ("flat", "dome"))
    return Evening(rng, game, Learner(from_photos(faces, domes)), assets)


def one_evening(number: int, assets: Assets, rounds: int) -> Counter[str]:
    rng = seeded("rounds", number)
    try:
        evening = sit_down(rng, assets)
    except CalibrationError:
        return Counter({"homes refused": 1})
    try:
        for _ in range(rounds):
            chances = _SAME_FACES, _STRAIGHT_FROM_THE_TABLE, _SLID, _OTHER_LIGHT
            evening.play_a_round(*(rng.random(len(chances)) < chances))
    except NoRoom:
        evening.tally["evenings cut short, with no room to roll"] += 1
    return evening.tally


def main(assets: Path, homes: int = 25, rounds: int = 40, first: int = 0) -> None:
    tally = Counter(dict.fromkeys(FAULTS, 0))
    for number in range(first, first + homes):
        tally.update(result := one_evening(number, Assets(assets, "test"), rounds))
        print(f"home {number}: {json.dumps(+result)}", flush=True)
    print(json.dumps(tally))
    raise typer.Exit(any(tally[fault] for fault in FAULTS))


if __name__ == "__main__":
    typer.run(main)
