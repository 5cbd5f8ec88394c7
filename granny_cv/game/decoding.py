"""From the evidence about each thing to a roll: which are pieces, what they show, and what is in doubt."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from granny_cv.game.scoring import Rules, score
from granny_cv.game.tallies import MANY, Tallies, Tally
from granny_cv.reading import EDGE, IGNORE, UNCLEAR, Doubt, Evidence, Piece, Reading

SURE = 0.95  # the chance that a total needs, or a piece's name; below it, the players are asked
_WORTH_A_GUESS = 0.01
_SHOWN_ODDS = 2  # on a roll's being all there
_MISNAMED = 0.02  # the chance, for each of too many sure things of one face
_ON_TOP, _AT_ITS_SIDE, _IN_ITS_SHADOW = 0.15, 1.1, 1.5  # radii between two things
_PLAIN, _LIKELY = 0.98, 0.5  # chances of being a piece, by looks alone
_DOUBTS = {IGNORE: Doubt.TOKEN, EDGE: Doubt.LEANING, UNCLEAR: Doubt.NEW_PICTURE}

Place = list[Piece]  # things that may all be one piece, the likeliest first


def decode(reading: Reading, rules: Rules | None = None, sure: float = SURE) -> Reading:
    """The reading, worked out afresh. With `rules`, a doubt that cannot change the score is no doubt."""
    things = [*reading.pieces, *reading.spares]
    known = [piece for piece in reading.pieces if not piece.evidence]
    if not (places := _places([one for one in things if one.evidence], known)):
        return replace(reading, pieces=tuple(known), spares=tuple(one for one in things if one not in known))
    decoded = _by_the_inventory if reading.inventory else _one_by_one
    pieces, spares = decoded(places, known, reading, rules, sure)
    weighed = {(one.x, one.y) for one in (*known, *pieces, *spares)}
    hidden = [_unnamed(one) if one.evidence else one for one in things if (one.x, one.y) not in weighed]
    order = {(one.x, one.y): at for at, one in enumerate(things)}
    in_order = sorted([*known, *pieces], key=lambda one: order[one.x, one.y])
    return replace(reading, pieces=tuple(in_order), spares=(*spares, *hidden))


def piece_chance(thing: Piece) -> float:
    return 1 - _evidence(thing).chance(IGNORE)


def _evidence(thing: Piece) -> Evidence:
    assert thing.evidence
    return thing.evidence


def _places(things: Sequence[Piece], known: Sequence[Piece]) -> list[Place]:
    """One piece is never two things: the nearer a thing lies to another, the surer it must be to count apart.

    Asked about a piece's side or shadow, the players would name that piece, which would then count twice.
    In generated homes, about one in five such things with a chance of 50 to 95% turns out to be no piece.
    """
    places: list[Place] = [[piece] for piece in known]
    for thing in sorted(things, key=piece_chance, reverse=True):
        reach = _reach(piece_chance(thing))
        near = (place for place in places if _radii_apart(thing, place[0]) < reach)
        if place := next(near, None):
            place.append(thing)
        else:
            places.append([thing])
    return places[len(known) :]


def _reach(chance: float) -> float:
    if chance >= SURE:
        return _ON_TOP
    return _AT_ITS_SIDE if chance >= _LIKELY else _IN_ITS_SHADOW


def _radii_apart(one: Piece, other: Piece) -> float:
    return math.dist((one.x, one.y), (other.x, other.y)) / max(one.radius, other.radius)


def _odds(thing: Piece) -> Counter[str]:
    chances = dict(_evidence(thing).chances)
    against = max(chances.pop(IGNORE, 0.0), 1e-9)
    return Counter({label: chance / against for label, chance in chances.items()})


def _odds_of_any(place: Place) -> Counter[str]:
    return sum(map(_odds, place), Counter())


def _allowing_for_doubles(
    places: list[Counter[str]], known: list[Piece], inventory: Mapping[str, int]
) -> list[Counter[str]]:
    """A second worm is still a piece: one of the two has a face that cannot be named."""
    for label, most in inventory.items():
        plain = [odds for odds in places if odds[label] > SURE * (1 + odds.total())]
        if len(plain) + sum(piece.label == label for piece in known) > most:
            for odds in plain:
                odds.update(Counter({UNCLEAR: _MISNAMED * odds[label]}))
    return places


def _by_the_inventory(
    places: list[Place], known: list[Piece], reading: Reading, rules: Rules | None, sure: float
) -> tuple[list[Piece], list[Piece]]:
    inventory = dict(reading.inventory)
    odds = _allowing_for_doubles([_odds_of_any(place) for place in places], known, inventory)
    tallies = Tallies(odds, (piece.label for piece in known), inventory)
    tally, outcomes = _likeliest(tallies, reading.expected, rules)
    outcome = outcomes[tally]
    chance = sum(each for one, each in tallies.chances.items() if outcomes[one] == outcome)
    labels = tallies.likeliest_way_to(tally)
    is_named = len(tally) == reading.expected and outcome not in (EDGE, UNCLEAR)
    if is_named and chance >= sure:
        return _counted(places, labels, chance)
    chances, agreeing = tallies.joint(lambda _: True), tallies.joint(lambda one: outcomes[one] == outcome)
    worths = [_worth(each, joint, chance) for each, joint in zip(chances, agreeing, strict=True)]
    asked = worths.index(max(worths)) if is_named else None
    if asked is not None and labels[asked] == IGNORE and chances[asked][IGNORE] > 1 - _WORTH_A_GUESS:
        asked = max(
            (at for at, label in enumerate(labels) if label != IGNORE), key=worths.__getitem__, default=asked
        )
    pieces, spares = [], []
    for at, (place, label, each, worth) in enumerate(zip(places, labels, chances, worths, strict=True)):
        # Among several unlikely things, one may well be a piece, though none is likely to be the one.
        is_unlikely = tallies.is_short(tally) and each[IGNORE] > _LIKELY
        if (label == IGNORE or is_unlikely) and at != asked:
            is_needed = tallies.is_short(tally) and 1 - each[IGNORE] > _WORTH_A_GUESS
            spares.append(_doubted(place[0], each, worth) if is_needed else _unnamed(place[0]))
        elif label == outcome == EDGE or (at != asked and label != UNCLEAR and each[label] >= sure):
            pieces.append(_named(place, label, each[label]))
        else:
            pieces.append(_doubted(place[0], each, worth))
    if tally == MANY:
        pieces = _with_the_weakest_doubted(pieces)
    return pieces, spares


def _counted(places: list[Place], labels: list[str], chance: float) -> tuple[list[Piece], list[Piece]]:
    """A sure roll, unless a likely thing shares a piece's place: a token may be standing in for that one."""
    labelled = list(zip(places, labels, strict=True))
    pieces = [_named(place, label, chance) for place, label in labelled if label != IGNORE]
    weakest = min(pieces, key=piece_chance, default=None)
    is_one_hidden = any(piece_chance(one) >= _LIKELY for place in places for one in place[1:])
    if weakest and is_one_hidden and piece_chance(weakest) <= _PLAIN:
        looks = {weakest.label: piece_chance(weakest), IGNORE: 1 - piece_chance(weakest)}
        pieces[pieces.index(weakest)] = _doubted(weakest, looks, looks[IGNORE])
    return pieces, [_unnamed(place[0]) for place, label in labelled if label == IGNORE]


def _likeliest(tallies: Tallies, count: int, rules: Rules | None) -> tuple[Tally, dict[Tally, Hashable]]:
    """The likeliest tally of the likeliest kind (short, over, on edge or flat), and every tally's outcome."""

    def kind(tally: Tally) -> str:
        return (
            "over" if tally == MANY else "short" if len(tally) < count else EDGE if EDGE in tally else "flat"
        )

    def outcome(tally: Tally) -> Hashable:
        if kind(tally) != "flat":
            return kind(tally)
        if UNCLEAR in tally:
            return UNCLEAR
        if rules is None or any(rules.value(label) is None for label in tally):
            return tally
        worth = score(tally, rules)
        return worth.halves, worth.basket, worth.granny_apples

    kinds: dict[str, dict[Tally, float]] = defaultdict(dict)
    for tally, chance in tallies.chances.items():
        kinds[kind(tally)][tally] = chance
    weights = {kind: sum(each.values()) for kind, each in kinds.items()}
    likeliest = max(weights, key=weights.__getitem__)
    # A toss-up is not shown as the eighth piece.
    if likeliest == "flat" and _SHOWN_ODDS * weights.get("short", 0) > weights["flat"]:
        likeliest = "short"
    chances = kinds[likeliest]
    return max(chances, key=chances.__getitem__), {tally: outcome(tally) for tally in tallies.chances}


def _worth(chances: Mapping[str, float], agreeing: Counter[str], chance: float) -> float:
    """How much of the variance of "the likeliest outcome is right" an answer about this place removes."""
    settled = sum(agreeing[label] ** 2 / each for label, each in chances.items() if each) - chance**2
    return settled + chances.get(UNCLEAR, 0.0)


def _with_the_weakest_doubted(pieces: list[Piece]) -> list[Piece]:
    """Among too many, even a likely piece may be a token, and one answer may settle all of its look."""
    weakest = min(pieces, key=piece_chance, default=None)
    if weakest is None or any(piece.guesses for piece in pieces):
        return pieces
    doubted = _doubted(weakest, {IGNORE: 0.6, weakest.label: 0.4}, 0.0)
    return [doubted if piece is weakest else piece for piece in pieces]


def _one_by_one(
    places: list[Place], known: list[Piece], reading: Reading, rules: Rules | None, sure: float
) -> tuple[list[Piece], list[Piece]]:
    """With no inventory, no piece says anything of another."""
    pieces, spares, doubts = [], [], []
    for place in places:
        odds = _odds_of_any(place) + Counter({IGNORE: 1})
        chances = {label: each / odds.total() for label, each in odds.items()}
        label = max(chances, key=chances.__getitem__)
        doubted = _doubted(place[0], chances, 1 - chances[label] + chances.get(UNCLEAR, 0.0))
        if chances[IGNORE] > sure:
            spares.append(_unnamed(place[0]))
            continue
        is_shown = label not in (UNCLEAR, IGNORE) and chances[label] >= sure
        pieces.append(_named(place, label, chances[label]) if is_shown else doubted)
        doubts.append(doubted)
    is_named = len(known) + len(pieces) == reading.expected and all(p.label != UNCLEAR for p in pieces)
    if is_named and math.prod(piece.confidence for piece in pieces) < sure:
        weakest = min(range(len(pieces)), key=lambda at: pieces[at].confidence)
        pieces[weakest] = doubts[weakest]
    return pieces, spares


def _named(place: Place, label: str, confidence: float) -> Piece:
    thing = max(place, key=lambda one: _odds(one)[label])
    return replace(thing.named(label), confidence=confidence, evidence=thing.evidence)


def _unnamed(thing: Piece) -> Piece:
    return replace(thing.named(UNCLEAR), confidence=0.0, evidence=thing.evidence)


def _doubted(thing: Piece, chances: Mapping[str, float], worth: float) -> Piece:
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    guesses = tuple(label for at, label in enumerate(ranked) if at < 2 or chances[label] > _WORTH_A_GUESS)
    doubt = next((_DOUBTS[label] for label in ranked[:2] if label in _DOUBTS), Doubt.LOOKALIKE)
    confidence = max((each for label, each in chances.items() if label not in _DOUBTS), default=0.0)
    doubt = _evidence(thing).flaw or doubt
    return replace(_unnamed(thing), confidence=confidence, doubt=doubt, guesses=guesses, worth=worth)
