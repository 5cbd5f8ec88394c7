"""The one open question, as the page and the TV get it."""

from __future__ import annotations

from granny_cv.game.rounds import GRANNY_APPLES, Call
from granny_cv.language.catalogue import phrase
from granny_cv.language.game_lines import did_they_say
from granny_cv.referee.keys import NO_KEY, YES_KEYS
from granny_cv.referee.prompts import Kind, Prompt, open_prompt
from granny_cv.referee.state import State
from granny_cv.web.views.parts import Part, in_figures


class PromptView(Part, frozen=True):
    kind: Kind
    id: str
    roll: str | None
    players: tuple[int, ...]
    text: str | None
    yes_key: str
    no_key: str


def prompt_view(state: State) -> PromptView | None:
    if not (prompt := open_prompt(state)):
        return None
    keys = YES_KEYS[state.language], NO_KEY
    return PromptView(prompt.kind, prompt.id, prompt.roll, prompt.players, _text(state, prompt), *keys)


def _text(state: State, prompt: Prompt) -> str | None:
    if prompt.call is None or not state.ledger.game:
        return None
    setup, language, call = (
        state.ledger.game.match.setup,
        state.language,
        _written(prompt.call, state.language),
    )
    match prompt.kind:
        case "new-roll":
            return phrase("ask-new-roll", language)
        case "who":
            return phrase("ask-who", language, call=call)
        case "said" | "turn":
            return did_they_say(setup, prompt.players, call, language)
        case "changed":
            return phrase("ask-again", language, name=setup.players[prompt.players[0]], call=call)
    return None


def _written(call: Call, language: str) -> str:
    return phrase("all-up", language) if call == GRANNY_APPLES else in_figures(call)
