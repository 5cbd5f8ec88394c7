"""Whatever a family does, in whatever order, the referee's promises hold after every step."""

from contextlib import suppress
from dataclasses import replace

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from granny_cv.game.faces import INVENTORY
from granny_cv.game.rounds import ORCHARD, Setup
from granny_cv.game.scoring import Rules
from granny_cv.language.phrases import announce
from granny_cv.referee import events
from granny_cv.referee.effects import Later, Report, Say
from granny_cv.referee.state import Policy, Stale
from granny_cv.storage.game_format import decode_ledger, encode_ledger
from granny_cv.web.views.table import game_view, roll_view
from tests.support.table import (
    FOUR,
    ON_EDGE,
    ONE_AND_A_HALF,
    RACE,
    SEVEN_PIECES,
    SIX,
    Table,
    relabelled,
    scattered,
    viewed,
)

ALL_UP = "half half half half worm bird pie granny"
THROWS = [FOUR, SIX, ONE_AND_A_HALF, ALL_UP, ON_EDGE, SEVEN_PIECES, f"{SEVEN_PIECES} unclear"]
SETUPS = [RACE, Setup(RACE.players, goal=4), Setup(("Ana", "Ben"), take_turns=True)]
recent, seats, twice = st.integers(0, 2), st.integers(0, 1), st.booleans()
with_rolls = precondition(lambda self: self.table.rolls)
with_game = precondition(lambda self: self.table.state.ledger.game)


class Evening(RuleBasedStateMachine):
    """It knows what the referee cannot: which physical throw each roll came from."""

    @initialize(setup=st.sampled_from(SETUPS))
    def sit_down(self, setup):
        self.table = Table(setup)
        self.throws, self.throw_of, self.asked = 0, {}, set()
        self.lying, self.blind, self.heard = None, False, 0

    def tap(self, event, again=False):
        with suppress(Stale):
            self.table.send(event)
        if again:
            once = self.table.state.ledger
            with suppress(Stale):
                self.table.send(event)
            assert self.table.state.ledger == once

    def pick(self, back):
        return self.table.rolls[min(back, len(self.table.rolls) - 1)]

    def look(self, reading, cause="roll"):
        if not self.blind:
            self.table.sight(reading, cause)
            self.throw_of.setdefault(self.table.roll.id, self.throws)

    @rule(labels=st.sampled_from(THROWS))
    def throw(self, labels):
        self.scoop()
        self.throws += 1
        self.lying = scattered(labels, seed=self.throws)
        self.look(self.lying)

    @rule()
    def scoop(self):
        self.lying = None
        if not self.blind:
            self.table.send(events.TableIs("cleared"))

    @precondition(lambda self: self.lying and len(self.lying.pieces) == 8 and not self.blind)
    @rule(label=st.sampled_from(["whole", "granny", "edge"]))
    def turn_a_piece_over(self, label):
        labels = [piece.label for piece in self.lying.pieces]
        self.lying = relabelled(self.lying, " ".join([*labels[:7], label]))
        self.look(self.lying, "reroll" if labels[7] in ("edge", "unclear") else "nudge")

    @rule()
    def camera_drops(self):
        self.blind = True
        self.table.look_away()

    @rule(degrees=st.sampled_from([0, 12]))
    def camera_returns_or_settings_close(self, degrees):
        self.blind = False
        self.table.look_away()
        if self.lying:
            self.lying = viewed(self.lying, degrees)
            self.look(self.lying)
        else:
            self.table.send(events.TableIs("bare"))

    @rule(labels=st.sampled_from(THROWS))
    def watch_the_demo(self, labels):
        before, heard = self.table.state.ledger, len(self.table.effects)
        self.table.send(events.Practise(True))
        self.table.send(events.NewGame(RACE))
        self.table.throw(labels, seed=-1000)
        self.table.send(events.Practise(False))
        del self.table.effects[heard:]
        assert self.table.state.ledger == before
        self.camera_returns_or_settings_close(0)

    @rule(advanced=st.sampled_from([(), ("bird-eats-pie",)]), delay=st.sampled_from([None, 3]))
    def change_settings(self, advanced, delay):
        self.tap(events.Configure(Rules(frozenset(advanced)), "en", Policy(delay), INVENTORY), again=True)

    @rule()
    def time_passes(self):
        if self.table.state.policy.reveal_after and self.table.rolls:
            self.asked.add(self.table.roll.id)
        due = [one.event for one in self.table.effects if isinstance(one, Later)]
        for time_up in [event for event in due if isinstance(event, events.TimeUp)][-2:]:
            self.tap(time_up, again=True)

    @with_rolls
    @rule(back=recent, again=twice)
    def ask(self, back, again):
        roll = self.pick(back)
        if roll.outcome():
            self.asked.add(roll.id)
        self.tap(events.Reveal(roll.id, roll.revision), again)

    @precondition(lambda self: self.table.state.current)
    @rule(player=st.none() | seats, again=twice)
    def press_a_key(self, player, again):
        self.asked.add(self.table.roll.id)
        self.tap(events.Ask(player), again)

    @with_rolls
    @rule(back=recent, times=st.integers(0, 3))
    def count_aloud(self, back, times):
        self.tap(events.CountAloud(self.pick(back).id))
        if times and self.table.state.policy.reveal_after:  # its countdown runs meanwhile
            self.asked.add(self.table.roll.id)
        self.table.wait(times)

    @rule(player=st.none() | seats, halves=st.integers(0, 9), again=twice)
    def set_a_pile(self, player, halves, again):
        self.tap(events.Recount(player, halves, self.table.state.ledger.revision), again)

    @with_rolls
    @rule(back=recent, player=seats, right=st.booleans(), again=twice)
    def shout(self, back, player, right, again):
        self.ask(back, False)
        self.tap(events.Mark(self.pick(back).id, player, right), again)

    @with_rolls
    @rule(back=recent, player=st.none() | seats, again=twice)
    def nobody_or_unmark(self, back, player, again):
        roll = self.pick(back).id
        self.tap(events.Nobody(roll) if player is None else events.Unmark(roll, player), again)

    @with_rolls
    @rule(back=recent, which=st.integers(0, 5), again=twice)
    def correct(self, back, which, again):
        roll = self.pick(back)
        changes = [
            events.Rename(roll.id, 0, "half"),
            events.Rename(roll.id, 1, "edge"),
            events.Remove(roll.id, 2),
            events.Add(roll.id, "whole"),
            events.Repeat(roll.id),
            events.UndoChange(roll.id),
        ]
        self.tap(replace(changes[which], revision=roll.revision), again)

    @with_rolls
    @rule(keep=st.sampled_from(["before", "after"]), again=twice)
    def settle_a_nudge(self, keep, again):
        self.tap(events.Choose(self.table.roll.id, keep), again)

    @rule(again=twice)
    def undo(self, again):
        ledger = self.table.state.ledger
        self.tap(events.Undo(len(ledger.game.match.events) if ledger.game else 0, ledger.revision), again)

    @rule(setup=st.none() | st.sampled_from(SETUPS), again=twice)
    def end_or_start(self, setup, again):
        revision = self.table.state.ledger.revision
        self.tap(events.NewGame(setup, revision) if setup else events.EndGame(revision), again)

    @rule()
    def disk_fills(self):
        self.table.disk_is_full = True

    @rule()
    def restart(self):
        if self.table.disk_is_full:  # room is made, and what waited is written at exit
            self.table.disk_is_full, self.table.disk = False, encode_ledger(self.table.state.ledger)
        before = self.table.state.ledger
        self.table.restart()
        assert self.table.state.ledger == before
        self.table.effects, self.heard = [], 0
        self.camera_returns_or_settings_close(0)

    @invariant()
    def no_throw_is_paid_twice(self):
        ledger = self.table.state.ledger
        paid = [
            self.throw_of[roll] for game in (ledger.game, ledger.ended) if game for roll in game.match.rounds
        ]
        assert len(paid) == len(set(paid))

    @with_game
    @invariant()
    def the_apples_are_conserved_and_each_round_pays_what_its_roll_shows(self):
        standing = self.table.match.standing
        assert sum(standing.apples) + standing.basket + standing.orchard == ORCHARD
        assert min(*standing.apples, standing.basket, standing.orchard) >= 0
        for roll in self.table.rolls:
            if played := self.table.match.rounds.get(roll.id):
                assert played.outcome == roll.outcome()
        assert game_view(self.table.match, "en")["orchard"] == standing.orchard

    @with_rolls
    @invariant()
    def a_stale_total_is_never_current(self):
        if self.table.place == "table":
            assert self.lying and not self.blind and self.throw_of[self.table.roll.id] == self.throws

    @invariant()
    def nothing_is_revealed_unasked_and_voice_and_screen_agree(self):
        state = self.table.state
        for roll in self.table.rolls:
            shown = roll_view(state, roll)
            assert roll.id in self.asked or (shown["call"] is None and not shown["steps"])
        new, self.heard = self.table.effects[self.heard :], len(self.table.effects)
        for effect in new:
            if isinstance(effect, Say | Report) and effect.roll and effect.roll.outcome():
                assert effect.roll.id in self.asked
        if said := next((one for one in new[::-1] if isinstance(one, Say) and one.roll), None):
            shown = roll_view(state, state.roll(said.roll.id))
            assert shown["message"] in said.text or announce(said.roll.verdict) in shown["message"]

    @invariant()
    def the_saved_state_replays_to_the_same(self):
        ledger = self.table.state.ledger
        assert decode_ledger(encode_ledger(ledger)) == ledger


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=120,
    stateful_step_count=60,
    derandomize=True,
    phases=[Phase.generate],  # shrinking a failure takes five minutes
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
