"""Whatever a family does, in whatever order, the referee's promises hold after every step."""

import re
from contextlib import suppress

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from granny_cv.game.rounds import ORCHARD, Seat, Setup
from granny_cv.game.scoring import Rules
from granny_cv.language.numbers import apples_in_words
from granny_cv.language.phrases import announce
from granny_cv.referee import events
from granny_cv.referee.effects import Later, Reply, Report, Say
from granny_cv.referee.state import Policy, Stale
from granny_cv.storage.game_format import decode_ledger, encode_ledger
from granny_cv.web.views.game import game_view
from granny_cv.web.views.rolls import roll_view
from tests.support.table import (
    FOUR,
    ON_EDGE,
    ONE_AND_A_HALF,
    RACE,
    SEVEN_PIECES,
    SIX,
    Table,
    doubting,
    relabelled,
    scattered,
    swept,
    viewed,
)

ALL_UP = "half half half half worm bird pie granny"
THROWS = [FOUR, SIX, ONE_AND_A_HALF, ALL_UP, ON_EDGE, SEVEN_PIECES, f"{SEVEN_PIECES} unclear"]
SETUPS = [
    RACE,
    Setup(RACE.players, goal=4, seats=(Seat(head_start=7), Seat(head_start=3))),
    Setup(("Ana", "Ben"), take_turns=True),
]
KEYS = [" ", " ", "1", "2", "2", "3", "3", "7", "0", "x", "l", "t", "q", "h", "d", "y", "ArrowRight"]
AMOUNTS = {apples_in_words(halves, "en"): halves for halves in range(ORCHARD + 1)}
recent, seats, twice = st.integers(0, 2), st.integers(0, 1), st.booleans()
doubt_counts = st.sampled_from([0, 0, 1, 2])
with_rolls = precondition(lambda self: self.table.rolls)
with_game = precondition(lambda self: self.table.state.ledger.game)


class Evening(RuleBasedStateMachine):
    """It knows what the referee cannot: which physical throw each roll came from."""

    @initialize(setup=st.sampled_from(SETUPS))
    def sit_down(self, setup):
        self.table = Table(setup)
        self.throws, self.throw_of, self.asked = 0, {}, set()
        self.lying, self.blind, self.heard = None, False, 0
        self.tokens, self.listened = [0, 0, 0], 0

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

    def look(self, passage, doubts=0):
        if self.blind:
            return
        reading, press = self.lying, self.table.state.press
        for at in range(doubts):
            reading = doubting(reading, at, reading.pieces[at].label, "pie")
        self.table.sight(reading, passage)
        self.throw_of.setdefault(self.table.roll.id, self.throws)
        if press:  # the screen said that it was waiting for this roll
            self.asked.add(self.table.roll.id)

    def listen(self, verbs="takes|gives back|has"):
        """The family moves its tokens as it is told, and never looks at the screen."""
        new, self.listened = self.table.effects[self.listened :], len(self.table.effects)
        heard = " ".join(one.text for one in new if isinstance(one, Say) and one.aloud)
        for name, verb, amount in re.findall(rf"(Ana|Ben|Cleo) ({verbs}) ([^.]+)\.", heard):
            seat, halves = RACE.players.index(name), AMOUNTS[amount]
            self.tokens[seat] = {
                "takes": self.tokens[seat] + halves,
                "gives back": self.tokens[seat] - halves,
                "has": halves,
            }[verb]

    @rule(labels=st.sampled_from(THROWS), doubts=doubt_counts, early_key=st.none() | st.sampled_from(KEYS))
    def throw(self, labels, doubts, early_key):
        self.scoop()
        self.throws += 1
        self.lying = scattered(labels, seed=self.throws)
        if early_key and not self.blind:
            self.table.send(events.TableIs("landing"))
            self.press_keys([(early_key, 1)])
        self.look("bare", doubts)

    @precondition(lambda self: self.lying and not self.blind)
    @rule(passage=st.sampled_from(["in-view", "handled", "uncertain"]), doubts=doubt_counts)
    def sweep_the_pieces_aside(self, passage, doubts):
        self.table.send(events.TableIs("cleared"))
        self.lying = swept(self.lying)
        self.look(passage, doubts)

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
        self.look("in-view")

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
            self.look("unwatched")
        else:
            self.table.send(events.TableIs("bare"))

    @rule(labels=st.sampled_from(THROWS))
    def watch_the_demo(self, labels):
        self.table.send(events.Rehearse(True))
        before, heard = self.table.state.parked, len(self.table.effects)
        self.table.start(RACE)
        self.table.throw(labels, seed=-1000)
        self.table.send(events.Rehearse(False))
        del self.table.effects[heard:]
        assert self.table.state.ledger == before
        self.camera_returns_or_settings_close(0)

    @rule(advanced=st.sampled_from([(), ("bird-eats-pie",)]), delay=st.sampled_from([None, 3]))
    def change_settings(self, advanced, delay):
        self.tap(events.Configure(Rules(frozenset(advanced)), "en", Policy(delay, buzzers=True)), again=True)

    @rule()
    def time_passes(self):
        if self.table.state.policy.reveal_after and self.table.rolls:
            self.asked.add(self.table.roll.id)
        due = [one.event for one in self.table.effects if isinstance(one, Later)]
        for time_up in [
            event for event in due if isinstance(event, events.TimeUp | events.Unopposed | events.Unanswered)
        ][-2:]:
            self.tap(time_up, again=True)

    @with_rolls
    @rule(back=recent, again=twice)
    def ask(self, back, again):
        roll = self.pick(back)
        if roll.verdict.status != "reroll":
            self.asked.add(roll.id)
        self.tap(events.Reveal(roll.id, roll.revision), again)

    @rule(
        presses=st.lists(
            st.tuples(st.sampled_from(KEYS), st.sampled_from([0.05, 0.3, 2])), min_size=1, max_size=4
        )
    )
    def press_keys(self, presses):
        for key, pause in presses:
            before = self.table.state
            if key == "y" and self.table.prompt and self.table.prompt.kind == "new-roll":
                continue  # that is answered only with the truth
            if key in " 0123xhd":
                self.asked.update(roll.id for roll in (before.on_show, *self.table.rolls[:1]) if roll)
            effects = self.table.press(key, after=pause)
            after = self.table.state
            is_seen = (before.ledger, before.buzzes, before.counting, before.recap_at) != (
                after.ledger,
                after.buzzes,
                after.counting,
                after.recap_at,
            )
            assert is_seen or any(isinstance(one, Say | Reply) for one in effects), "a press was dropped"
            self.note_another_game(before.ledger)

    def note_another_game(self, before):
        """All the tokens go back to the orchard, and then they hear what each begins with."""
        ledger = self.table.state.ledger
        if ledger.ended is not before.ended or bool(ledger.game) != bool(before.game):
            self.tokens = [0, 0, 0]
            self.listen(verbs="has")

    @with_rolls
    @rule(back=recent)
    def look_at_an_earlier_roll(self, back):
        self.tap(events.Show(self.pick(back).id))

    @with_rolls
    @rule(back=recent, times=st.integers(0, 3))
    def count_aloud(self, back, times):
        self.tap(events.CountAloud(self.pick(back).id, self.pick(back).revision, on=True))
        if times and (self.table.state.policy.reveal_after or self.table.state.press):  # timers run meanwhile
            self.asked.add(self.table.roll.id)
        self.table.wait(times)

    @with_game
    @rule(player=st.none() | seats, halves=st.integers(-3, 3))
    def set_a_pile(self, player, halves):
        before = self.table.match.standing.apples
        self.tap(events.Recount(player, halves))
        if player is not None:  # the tokens lay so already, which is why they set it
            self.tokens[player] += self.table.match.standing.apples[player] - before[player]

    @with_rolls
    @rule(back=recent, player=seats, right=st.booleans(), again=twice)
    def shout(self, back, player, right, again):
        self.ask(back, False)
        if outcome := self.pick(back).outcome():
            self.tap(events.Mark(self.pick(back).id, player, right, outcome.call), again)

    @with_rolls
    @rule(back=recent, player=st.none() | seats, again=twice)
    def nobody_or_unmark(self, back, player, again):
        roll = self.pick(back).id
        self.tap(events.Nobody(roll) if player is None else events.Unmark(roll, player), again)

    @with_rolls
    @rule(back=recent, which=st.integers(0, 5), again=twice)
    def correct(self, back, which, again):
        roll = self.pick(back)
        kind, *values = [
            (events.Rename, 0, "half"),
            (events.Rename, 1, "edge"),
            (events.Remove, 2),
            (events.Add, "whole", None),
            (events.Repeat,),
            (events.UndoChange,),
        ][which]
        if kind is events.Add:  # whoever adds the missing piece wants the total
            self.asked.add(roll.id)
        self.tap(kind(roll.id, roll.revision, *values), again)

    @with_rolls
    @rule(keep=st.sampled_from(["before", "after"]), again=twice)
    def settle_a_nudge(self, keep, again):
        self.tap(events.Choose(self.table.roll.id, keep), again)

    @precondition(lambda self: self.table.prompt and self.table.prompt.kind == "new-roll")
    @rule()
    def say_truly_whether_it_is_a_new_roll(self):
        roll = self.table.state.on_show
        is_new = self.throw_of[roll.id] != self.throw_of[self.table.state.ledger.double_of(roll).id]
        self.tap(events.Decide(self.table.prompt.id, is_new), again=False)

    @with_rolls
    @rule(said=st.sampled_from([8, 10, 3]))
    def enter_a_count(self, said):
        if (roll := self.table.state.on_show) and roll_view(self.table.state, roll).counter is not None:
            self.asked.add(roll.id)
        if roll:
            self.tap(events.Counted(roll.id, roll.revision, said))

    @rule(again=twice)
    def undo(self, again):
        ledger = self.table.state.ledger
        self.tap(events.Undo(ledger.revision), again)

    @rule(setup=st.sampled_from([*SETUPS, events.EndGame, events.BringBack]), again=twice)
    def end_or_start(self, setup, again):
        before = self.table.state.ledger
        self.tap(events.NewGame(setup, before.revision) if setup in SETUPS else setup(before.revision), again)
        self.note_another_game(before)

    @rule()
    def disk_fills(self):
        self.table.disk_is_full = True

    @rule()
    def restart(self):
        if self.table.disk_is_full:  # room is made, and what waited is written at exit
            self.table.disk_is_full, self.table.disk = False, encode_ledger(self.table.state.ledger)
        before = self.table.state.ledger
        if self.table.state.claim:  # its payout was never said, so for once they go by the screen
            self.tokens[: len(self.table.apples)] = self.table.match.standing.apples
        self.table.restart()
        assert self.table.state.ledger == before
        self.table.effects, self.heard, self.listened = [], 0, 0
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
        assert game_view(self.table.state, self.table.match).orchard == standing.orchard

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
            assert roll.id in self.asked or (shown.call is None and not shown.steps and not shown.row)
        new, self.heard = self.table.effects[self.heard :], len(self.table.effects)
        for effect in new:
            if isinstance(effect, Say | Report) and effect.roll and effect.roll.outcome():
                assert effect.roll.id in self.asked
        said = next((one for one in new[::-1] if isinstance(one, Say) and one.text), None)
        if said and said.roll:
            assert state.on_show.id == said.roll.id
            shown = roll_view(state, state.roll(said.roll.id))
            assert shown.message in said.text or announce(said.roll.verdict) in shown.message

    @invariant()
    def by_ear_alone_the_family_has_the_piles_on_the_screen(self):
        self.listen()
        if self.table.state.ledger.game and not self.table.state.claim:
            piles = self.table.match.standing.apples
            assert tuple(self.tokens[: len(piles)]) == piles

    @invariant()
    def the_saved_state_replays_to_the_same(self):
        ledger = self.table.state.ledger
        assert decode_ledger(encode_ledger(ledger)) == ledger


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=90,
    stateful_step_count=60,
    derandomize=True,
    phases=[Phase.generate],  # shrinking a failure takes five minutes
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
