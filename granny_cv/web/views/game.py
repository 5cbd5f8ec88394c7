"""The score as the page gets it."""

from __future__ import annotations

from granny_cv.game.match import Match, Payout
from granny_cv.game.recap import Recap, recap
from granny_cv.game.rounds import Call
from granny_cv.language.game_lines import ending_line
from granny_cv.language.workings import payout_working
from granny_cv.referee.events import NewGame
from granny_cv.referee.keys import BUZZER_KEYS, of_space
from granny_cv.referee.state import State
from granny_cv.web.views.parts import Part


class PlayerView(Part, frozen=True):
    name: str
    apples: int
    change: int  # in the round on show
    working: str
    mascot: str
    buzzer_key: str | None
    lead: int
    recap: Recap


class ShoutQuestion(Part, frozen=True):
    roll: str
    player: int
    call: Call


class GameView(Part, frozen=True):
    players: list[PlayerView]
    keeper: int
    basket: int
    goal: int
    orchard: int
    take_turns: bool
    penalty: bool
    steps: int
    question: ShoutQuestion | None
    winners: list[int]
    ending: str
    left_out: int
    space_plays_again: bool


def game_view(state: State, match: Match) -> GameView:
    """There is no winner while a claim is open, since a tie or an objection may yet come."""
    setup, standing, paid = match.setup, match.standing, _payout_on_show(state, match)
    questions = (ShoutQuestion(one.roll, player, one.outcome.call) for one, player in match.questions)
    return GameView(
        players=[
            PlayerView(
                name,
                standing.apples[seat],
                paid.change(seat) if paid else 0,
                payout_working(paid, seat, state.language) if paid else "",
                setup.mascots[seat],
                BUZZER_KEYS[seat].upper() if state.policy.buzzers else None,
                setup.seat(seat).lead,
                recap(match, seat),
            )
            for seat, name in enumerate(setup.players)
        ],
        keeper=standing.keeper,
        basket=min(standing.basket, setup.goal),
        goal=setup.goal,
        orchard=standing.orchard,
        take_turns=setup.take_turns,
        penalty=setup.penalty,
        steps=len(match.events),
        question=next(questions, None),
        winners=[] if state.claim else match.winners,
        ending="" if state.claim else ending_line(match, state.language),
        left_out=match.left_out,
        space_plays_again=isinstance(of_space(state), NewGame),
    )


def _payout_on_show(state: State, match: Match) -> Payout | None:
    """Beside an earlier roll, only that roll's own gains and losses make sense."""
    wanted = (paid for paid in reversed(match.payouts) if state.picked in (None, paid.round.roll))
    return next(wanted, None)
