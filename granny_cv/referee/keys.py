"""What a key, or a typed line, means. The page and the terminal both send them as they come."""

from __future__ import annotations

from typing import Literal

from granny_cv.game.buzzes import Buzz
from granny_cv.language.catalogue import phrase
from granny_cv.language.phrases import face_name
from granny_cv.names import plain_name
from granny_cv.referee import events
from granny_cv.referee.answers import choices
from granny_cv.referee.asking import roll_to_mark
from granny_cv.referee.effects import Reply
from granny_cv.referee.events import SPACE, Event, Key
from granny_cv.referee.prompts import Prompt, open_prompt
from granny_cv.referee.state import State

BUZZER_KEYS = "altvpm"  # far apart, so that several hands fit
YES_KEYS, NO_KEY = {"en": "y", "es": "s"}, "n"
_TAKE_OFFER, _WRONG = "+", "x"
_STEPS: dict[str, Literal[-1, 1]] = {"ArrowLeft": -1, "ArrowRight": 1}


def meaning(state: State, key: Key) -> Event | Reply:
    prompt, name, roll = open_prompt(state), plain_name(key.key), state.on_show
    is_seen = not prompt or key.seen in (None, prompt.id)
    if prompt and (answer := _answer(state, prompt, key)):
        return answer if is_seen else _reply(state, "too-quick")
    if key.key == SPACE:
        return of_space(state)
    if key.key in _STEPS and roll and roll.revealed and roll.outcome():
        return events.CountStep(roll.id, _STEPS[key.key])
    if key.key == _TAKE_OFFER and (offer := on_offer(state)):
        return offer
    if len(name) == 1 and name.isascii() and name.isdigit() and key.at is not None:
        return _of_a_number(state, int(name), prompt if is_seen else None)
    if state.ledger.game and name == _WRONG:
        return _of_wrong(state)
    if state.policy.buzzers and key.at is not None and len(name) == 1 and name in BUZZER_KEYS:
        return Buzz(BUZZER_KEYS.index(name), key.at, key.slack, key.device)
    if prompt and prompt.kind == "piece":
        return _reply(state, "no-such-answer")
    return _reply(state, "line-unused" if key.at is None else "key-unused")


def of_space(state: State) -> events.Ask | events.Reveal | events.CountAloud | events.Ending:
    """It is for the roll on show, unless that is done with and the next may be on its way."""
    roll, current, prompt = state.on_show, state.current, open_prompt(state)
    if state.counting:
        return events.CountAloud(state.counting.roll, state.counting.revision, on=False)
    if prompt and prompt.kind == "last-round":
        return events.ShowRecap()
    if state.ledger.game and state.shows_recap:
        return events.NewGame(state.ledger.game.match.setup, state.ledger.revision)
    if not roll:
        return events.Ask()
    if not state.picked:
        if roll.now.repeated or state.is_stirred or (current and not current.revealed):
            return events.Ask()
        if not current and state.table == "bare" and state.policy.speaks_doubts:  # no screen shows its total
            return events.Reveal(roll.id, roll.revision)
        is_argued = prompt and prompt.kind in ("who", "turn", "said")
        if not current and not is_argued and (state.table != "out-of-sight" or not roll.revealed):
            return events.Ask()
    if roll.revealed and roll.outcome() and not (roll.nudged and state.policy.speaks_doubts):
        return events.CountAloud(roll.id, roll.revision, on=True)
    return events.Reveal(roll.id, roll.revision)


def on_offer(state: State) -> events.AnswerSwap | events.Choose | None:
    """What + agrees to."""
    if state.swap:
        return events.AnswerSwap(swap=True)
    roll = state.on_show
    if not roll or not roll.rival or (roll.nudged and not roll.revealed):
        return None
    return events.Choose(roll.id, "after" if roll.nudged else "both")


def _answer(state: State, prompt: Prompt, key: Key) -> Event | None:
    name = plain_name(key.key)
    if key.key == SPACE:
        return meant if isinstance(meant := of_space(state), events.Ending) else None
    if name in YES_KEYS.values() or (key.key == _TAKE_OFFER and prompt.kind == "new-roll"):
        return prompt.yes
    if name == NO_KEY:
        return prompt.no
    roll = state.on_show
    question = roll and state.open_question(roll)
    for choice in choices(question, roll.rules) if roll and question else ():
        typed = (choice.label, face_name(choice.label, state.language), str(choice.number))
        if (
            roll
            and choice.offered
            and (name in map(plain_name, typed) if key.at is None else name == choice.key)
        ):
            return events.Answer(roll.id, roll.revision, choice.label)
    return None


def _of_a_number(state: State, number: int, seen: Prompt | None) -> events.Score:
    """It pays at once only if whoever pressed had the total before their eyes."""
    if not number:
        return events.Score(None)
    roll = roll_to_mark(state)
    is_checked = seen and roll and seen.roll == roll.id and seen.kind in ("who", "turn", "paid", "last-round")
    return events.Score(number - 1, right=True if is_checked else None)


def _of_wrong(state: State) -> Event | Reply:
    """It is about whoever was named last, or else whoever has the turn."""
    game, roll = state.ledger.game, state.on_show
    assert game
    if state.press and state.press.shouters and (player := state.press.shouters[-1].player) is not None:
        return events.Score(player, right=False)
    if roll and roll.shouters and (player := roll.shouters[-1].player) is not None:
        return events.Judge(roll.id, wrong=(player,))
    last = state.claim.roll if state.claim else roll.id if roll and not state.is_stirred else ""
    if (played := game.match.rounds.get(last)) and played.shouts:
        players, named = [shout.player for shout in played.shouts], state.named_last
        player = named.player if named and named.roll == last and named.player in players else players[-1]
        return events.Mark(last, player, False, played.outcome.call)
    if game.match.setup.take_turns:
        is_open = roll and not state.ledger.is_paid(roll) and not state.is_stirred
        return events.Score(state.ledger.turn(roll if is_open else None), right=False)
    return _reply(state, "number-first")


def _reply(state: State, key: str) -> Reply:
    return Reply(phrase(key, state.language))
