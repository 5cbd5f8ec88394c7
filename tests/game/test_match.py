"""The whole game: the rulebook's cases one by one, then seeded random games."""

from __future__ import annotations

import random
from collections.abc import Iterator

import pytest

from granny_cv.errors import GrannyError
from granny_cv.game.ledger import Game, Ledger
from granny_cv.game.match import Match
from granny_cv.game.rounds import GRANNY_APPLES, Outcome, Round, Setup, Shout, Standing, settle
from granny_cv.storage.game_format import decode_ledger, encode_ledger

NAMES = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Flo")
RACE = Setup(NAMES[:4])
ALL_UP = Outcome(GRANNY_APPLES, basket=4)


def worth(apples: float, basket: int = 0) -> Outcome:
    return Outcome(round(apples * 2), basket * 2)


def play(held, outcome, right=(), wrong=(), basket=0, keeper=0, setup=RACE):
    """One round from a given standing, in apples: (held, basket, orchard, keeper) afterwards."""
    halves = tuple(round(apples * 2) for apples in held)
    before = Standing(halves, round(basket * 2), 160 - sum(halves) - round(basket * 2), keeper)
    shouts = [Shout(player, said=outcome.call) for player in right]
    shouts += [Shout(player, not_said=(outcome.call,)) for player in wrong]
    after = settle(setup, before, Round("r", outcome, tuple(shouts)))
    return [halves / 2 for halves in after.apples], after.basket / 2, after.orchard / 2, after.keeper


def test_the_right_caller_is_paid_and_keeps_the_orchard():
    assert play([0, 0, 0, 0], worth(4, basket=1), right=[2]) == ([0, 0, 4, 0], 1, 75, 2)


@pytest.mark.parametrize(("held", "left"), [(9, 4.5), (5.5, 3), (1, 0.5), (0.5, 0.5), (0, 0)])
def test_a_wrong_caller_returns_half_with_the_fraction_dropped_first(held, left):
    assert play([0, 0, held, 0], worth(3), wrong=[2]) == ([0, 0, left, 0], 0, 80 - left, 1)


def test_granny_gets_her_apple_after_a_wrong_shout_or_none():
    assert play([0, 0, 0, 0], worth(3, basket=1), wrong=[2])[1] == 1
    assert play([0, 0, 0, 0], worth(3, basket=1), keeper=3) == ([0, 0, 0, 0], 1, 79, 0)


def test_a_tie_pays_each_and_passes_the_orchard_left():
    assert play([0, 4, 0, 0], worth(2.5), right=[2, 3], wrong=[1]) == ([0, 2, 2.5, 2.5], 0, 73, 1)


def test_the_only_right_one_of_several_shouters_becomes_keeper():
    assert play([0, 0, 0, 0], worth(2), right=[3], wrong=[1, 2])[3] == 3


@pytest.mark.parametrize("total", [0, -1.5])
def test_a_total_of_nothing_or_less_pays_nothing_but_wins_the_round(total):
    assert play([0, 0, 3, 0], worth(total), right=[2]) == ([0, 0, 3, 0], 0, 77, 2)


def test_granny_apples_takes_two_from_everyone_even_the_keeper():
    assert play([5, 1.5, 1, 0], ALL_UP, right=[2]) == ([3, 0, 4.5, 0], 2, 70.5, 2)


def test_tied_granny_apples_is_paid_once_and_split_in_halves():
    assert play([5, 0.5, 1, 1], ALL_UP, right=[3, 2]) == ([3, 0, 2.5, 2], 2, 70.5, 1)


def test_a_wrong_shout_on_granny_apples_is_paid_before_the_toll():
    assert play([0, 3, 0, 0], ALL_UP, right=[2], wrong=[1])[0] == [0, 0, 1.5, 0]


def test_granny_apples_uncalled_takes_nothing_from_the_players():
    assert play([5, 5, 5, 5], ALL_UP) == ([5, 5, 5, 5], 2, 58, 1)


def test_a_short_orchard_takes_penalties_then_fills_the_basket_then_splits_the_rest():
    after = play([74.5, 0, 0, 4], worth(5, basket=1), right=[1, 2], wrong=[3])
    assert after == ([74.5, 1.5, 1, 2], 1, 0, 1)


def test_taking_turns_always_passes_left_and_may_forgive():
    kind = Setup(NAMES[:2], take_turns=True, penalty=False)
    assert play([4, 0], worth(3), right=[0], setup=kind) == ([7, 0], 0, 73, 1)
    assert play([4, 0], worth(3), wrong=[0], setup=kind) == ([4, 0], 0, 76, 1)
    assert play([4, 0], worth(3), wrong=[0], setup=Setup(NAMES[:2], take_turns=True))[0] == [2, 0]


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        (NAMES[:1], {}, "2 to 6"),
        ((*NAMES, "Gus"), {}, "2 to 6"),
        (("Ana", "ana", "Ben"), {}, "same name"),
        (("Ana", " ", "Ben"), {}, "a name"),
        (("Ana", "B" * 25, "Cleo"), {}, "at most 24"),
        (NAMES[:2], {}, "take turns"),
        (NAMES[:3], {"goal": 0}, "goal"),
        (NAMES[:3], {"penalty": False}, "penalty"),
    ],
)
def test_an_impossible_setup_is_refused(players, options, cause):
    with pytest.raises(GrannyError, match=cause):
        Setup(players, **options)


def test_the_keeper_cannot_shout_and_only_the_roller_counts_in_turns():
    with pytest.raises(GrannyError):
        Match(RACE).shout("a", worth(3), 0, right=True)
    assert Match(Setup(NAMES[:3], take_turns=True)).may_shout("a") == [0]


def test_the_new_keeper_of_a_round_can_still_be_tied_with():
    match = Match(RACE).shout("a", worth(3), 2, right=True).shout("a", worth(3), 3, right=True)
    assert match.standing == Standing((0, 0, 6, 6), 0, 148, keeper=1)


def test_passing_the_goal_ends_the_game_and_equal_leaders_share_it():
    match = Match(Setup(NAMES[:3], goal=2)).shout("a", worth(3), 1, right=True)
    match = match.shout("b", worth(3), 2, right=True)
    assert not match.over and match.winners == []
    match = match.nobody("c", ALL_UP)
    assert match.over and match.winners == [1, 2]
    with pytest.raises(GrannyError):
        match.shout("d", worth(1), 1, right=True)


def test_an_empty_orchard_ends_the_game():
    match = Match(Setup(NAMES[:2], take_turns=True))
    for turn in range(10):
        assert not match.over
        match = match.shout(str(turn), worth(8), turn % 2, right=True)
    assert match.over and match.winners == [0, 1]


def test_correcting_a_roll_asks_what_a_player_marked_right_had_said():
    match = Match(RACE).shout("a", worth(6), 1, right=True).shout("b", worth(4), 2, right=True)
    corrected = match.correct("b", worth(3.5, basket=1))
    assert [player for _, player in corrected.questions] == [2]
    wrong = corrected.shout("b", worth(3.5, basket=1), 2, right=False)
    assert wrong.standing == Standing((0, 12, 0, 0), 2, 146, keeper=2)
    assert corrected.correct("b", worth(4)).standing == match.standing


def test_correcting_a_roll_asks_again_about_a_wrong_shout():
    match = Match(RACE).shout("a", worth(4), 2, right=False).correct("a", worth(3))
    assert [player for _, player in match.questions] == [2]
    assert match.may_shout("b") == []
    assert match.shout("a", worth(3), 2, right=True).standing.apples == (0, 0, 6, 0)
    still_wrong = match.shout("a", worth(3), 2, right=False)
    assert still_wrong.questions == still_wrong.correct("a", worth(4)).questions == []


def test_a_correction_of_the_basket_alone_asks_nothing():
    match = Match(RACE).shout("a", worth(4), 2, right=False).correct("a", worth(4, basket=1))
    assert match.questions == [] and match.standing.basket == 2


def test_a_repeated_roll_pays_nobody_not_even_granny():
    match = Match(RACE).shout("a", worth(4, basket=1), 2, right=True).repeat("a")
    assert match.standing == Match(RACE).standing


def random_outcome(rng: random.Random) -> Outcome:
    return ALL_UP if rng.random() < 0.08 else Outcome(rng.randint(-3, 16), rng.choice((0, 0, 0, 2)))


def random_move(match: Match, rng: random.Random) -> Match:
    right, dice = rng.random() < 0.7, rng.random()
    if match.questions:
        played, player = rng.choice(match.questions)
        return match.shout(played.roll, played.outcome, player, right=right)
    if match.payouts and dice < 0.35:
        played = rng.choice(match.payouts[-3:]).round
        if dice < 0.03:
            return match.repeat(played.roll)
        if dice < 0.15:
            return match.correct(played.roll, random_outcome(rng))
        return match.shout(played.roll, played.outcome, rng.choice(match.may_shout(played.roll)), right=right)
    roll = f"roll-{len(match.events)}"
    if dice > 0.95:
        return match.nobody(roll, random_outcome(rng))
    return match.shout(roll, random_outcome(rng), rng.choice(match.may_shout(roll)), right=right)


def random_game(seed: int) -> Iterator[Match]:
    rng = random.Random(seed)
    players = NAMES[: rng.randint(2, 6)]
    turns = len(players) == 2 or rng.random() < 0.3
    match = Match(Setup(players, rng.choice((6, 24, 24, 160)), turns, not turns or rng.random() < 0.5))
    yield match
    for _ in range(1000):
        yield (match := random_move(match, rng))
        if match.over:
            return
    pytest.fail(f"game {seed} did not end")


@pytest.fixture(scope="module")
def games() -> list[list[Match]]:
    return [list(random_game(seed)) for seed in range(40)]


def test_the_random_games_reach_both_endings_and_the_hard_cases(games):
    ends = [game[-1] for game in games]
    assert any(end.standing.orchard == 0 for end in ends)
    assert any(end.standing.basket >= end.setup.goal for end in ends)
    assert any(match.questions for game in games for match in game)
    rounds = [paid.round for end in ends for paid in end.payouts]
    assert any(one.outcome == ALL_UP and len(one.players(right=True)) > 1 for one in rounds)


def test_the_eighty_apples_are_conserved_and_nobody_goes_below_zero(games):
    for match in (match for game in games for match in game):
        piles = (*match.standing.apples, match.standing.basket, match.standing.orchard)
        assert sum(piles) == 160
        assert min(piles) >= 0


def test_undo_walks_back_through_every_state(games):
    for game in games:
        match = game[-1]
        for earlier in reversed(game):
            if len(earlier.events) < len(match.events):
                match = match.undo()
            assert match == earlier
            assert (match.standing, match.questions) == (earlier.standing, earlier.questions)
        assert match.undo().standing == Standing((0,) * len(match.setup.players))


def test_a_saved_game_replays_to_the_same_state(games):
    for match in (match for game in games for match in game[::-7]):
        loaded = decode_ledger(encode_ledger(Ledger(game=Game(match)))).game.match
        assert loaded == match
        assert (loaded.standing, loaded.winners) == (match.standing, match.winners)
