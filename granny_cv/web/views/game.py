"""The score as the page gets it."""

from __future__ import annotations

from granny_cv.game.apple_row import Row, row_of
from granny_cv.game.match import Match, Payout
from granny_cv.game.recap import Recap, recap
from granny_cv.game.rounds import (
    APPLE,
    FEWEST_PLAYERS,
    FEWEST_TO_RACE,
    MAX_NAME,
    MOST_HEAD_START,
    MOST_LEAD,
    MOST_PLAYERS,
    ORCHARD,
    USUAL_GOAL,
)
from granny_cv.language.game_lines import ending_line
from granny_cv.language.workings import payout_working
from granny_cv.referee.keys import BUZZER_KEYS
from granny_cv.referee.state import State
from granny_cv.web.views.parts import Part


class PlayerView(Part, frozen=True):
    name: str
    apples: int
    pile: Row
    change: int  # in the round on show
    working: str
    mascot: str
    buzzer_key: str | None
    lead: int
    recap: Recap


class GameView(Part, frozen=True):
    players: list[PlayerView]
    keeper: int
    basket: int
    basket_pile: Row
    basket_room: int  # whole apples, until the game ends
    goal: int
    orchard: int
    take_turns: bool
    penalty: bool
    can_undo: bool
    winners: list[int]
    ending: str
    left_out: int
    shows_recap: bool
    last_roll: str | None
    has_rolled: bool


class NewGameView(Part, frozen=True):
    """What the form for a new game may offer. Amounts are in whole apples, but head starts are in halves."""

    seats: int
    cannot_race: tuple[int, ...]  # with so many players
    longest_name: int
    goal: int
    most_goal: int
    head_starts: tuple[int, ...]
    leads: tuple[int, ...]


def new_game_view(state: State) -> NewGameView:
    return NewGameView(
        seats=MOST_PLAYERS,
        cannot_race=tuple(range(FEWEST_PLAYERS, FEWEST_TO_RACE)),
        longest_name=MAX_NAME,
        goal=(state.ledger.game.match.setup.goal if state.ledger.game else USUAL_GOAL) // APPLE,
        most_goal=ORCHARD // APPLE,
        head_starts=(0, 2 * APPLE, 4 * APPLE, 6 * APPLE, MOST_HEAD_START),
        leads=(0, 1, 2, 3, 5, MOST_LEAD),
    )


def game_view(state: State, match: Match) -> GameView:
    """There is no winner while a claim is open, since a tie or an objection may yet come."""
    setup, standing, paid = match.setup, match.standing, _payout_on_show(state, match)
    basket = min(standing.basket, setup.goal)
    return GameView(
        players=[
            PlayerView(
                name,
                standing.apples[seat],
                row_of(standing.apples[seat]),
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
        basket=basket,
        basket_pile=row_of(basket),
        basket_room=(setup.goal - basket) // APPLE,
        goal=setup.goal,
        orchard=standing.orchard,
        take_turns=setup.take_turns,
        penalty=setup.penalty,
        can_undo=bool(match.events or (state.on_show and state.on_show.shouters)),
        winners=[] if state.claim else match.winners,
        ending="" if state.claim else ending_line(match, state.language),
        left_out=match.left_out,
        shows_recap=state.shows_recap,
        last_roll=match.last_roll if state.ledger.find(match.last_roll or "") else None,
        has_rolled=state.has_rolled,
    )


def _payout_on_show(state: State, match: Match) -> Payout | None:
    """Beside a roll, only that roll's own gains and losses make sense."""
    shown = state.on_show
    return next((paid for paid in reversed(match.payouts) if not shown or shown.id == paid.round.roll), None)
