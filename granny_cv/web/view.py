"""The state as the page gets it. A total that is kept back is not in here, so no page can give it away."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from granny_cv.game.faces import surplus
from granny_cv.game.match import Match
from granny_cv.game.scoring import Rules, Step
from granny_cv.reading import Piece
from granny_cv.voice.game_lines import ending_line
from granny_cv.voice.numbers import apples_in_figures
from granny_cv.voice.phrases import announce, explain_step, face_name, remedy
from granny_cv.web.first_run import FirstRun
from granny_cv.web.roll import Roll
from granny_cv.web.table import Table

Json = dict[str, Any]


def view(table: Table) -> Json:
    preferences, changes, speaker = table.preferences, table.changes, table.voice.speaker
    language, match = preferences.language, table.referee.scores.match
    settings = asdict(preferences.settings)
    del settings["camera"], settings["profile"]  # a stream's address may hold a password
    house = {"houseRules": preferences.house_text, "houseAdvanced": sorted(preferences.house.advanced)}
    problem = speaker and speaker.problem
    return {
        "run": changes.run,
        "version": changes.version,
        "language": language,
        "settings": settings | house,
        "faces": [_face(table, label) for label in table.known_faces],
        "pieceCount": table.learner.reader.profile.piece_count,
        "camera": _camera(table),
        "firstRun": table.first_run and _first_run(table, table.first_run),
        "rolls": [_roll(table, roll) for roll in table.referee.rolls],
        "game": match and _game(match, language),
        "voice": {"status": "broken" if problem else "on" if speaker else "muted", "problem": problem},
        "spoken": {"text": table.voice.text, "count": table.voice.count},
        "warnings": _warnings(table),
    }


def _face(table: Table, label: str) -> Json:
    inventory = table.learner.reader.profile.inventory or {}
    return {
        "label": label,
        "name": face_name(label, table.preferences.language),
        "worth": _worth(label, table.preferences.rules),
        "most": inventory.get(label),
    }


def _worth(label: str, rules: Rules) -> str | None:
    halves = rules.value(label)
    return None if halves is None else apples_in_figures(halves).replace("-", "−")


def _camera(table: Table) -> Json:
    feed, advice = table.lookout.feed, table.lookout.advice
    return {
        "status": feed.status if feed else "off",
        "name": feed.name if feed and not table.in_demo else None,
        "advice": None if advice is None else [remedy(doubt, table.preferences.language) for doubt in advice],
        "demo": table.in_demo,
        "paused": bool(feed and feed.paused),
    }


def _warnings(table: Table) -> list[Json]:
    warnings: list[Json] = [{"code": code, "detail": text} for code, text in table.changes.warnings.items()]
    if table.lookout.feed and table.lookout.feed.trouble:
        warnings.append({"code": "camera", "detail": table.lookout.feed.trouble, "lasting": True})
    return warnings


def _first_run(table: Table, run: FirstRun) -> Json:
    language = table.preferences.language
    return {
        "step": run.step,
        "onlyThis": run.began_at == run.step,
        "known": table.learner.knows_the_set,
        "count": run.count,
        "asking": run.asking,
        "mayLack": run.may_lack,
        "shot": run.photo and {"photo": run.photo.url, "width": run.photo.width, "height": run.photo.height},
        "pieces": [_piece(piece, run.label(at), language) for at, piece in enumerate(run.pieces)],
    }


def _piece(piece: Piece, label: str | None, language: str) -> Json:
    place = {"x": float(piece.x), "y": float(piece.y), "radius": float(piece.radius)}
    return place | {"label": label, "name": label and face_name(label, language)}


def _roll(table: Table, roll: Roll) -> Json:
    language, scores = table.preferences.language, table.referee.scores
    verdict, reading = roll.verdict, roll.now.reading
    kept_back = verdict.score is not None and not roll.revealed
    score = None if kept_back else verdict.score
    outcome = None if kept_back else roll.outcome()
    labels = [piece.label for piece in reading.pieces] if score else []
    inventory = table.learner.reader.profile.inventory or {}

    def piece(one: Piece) -> Json:
        is_culprit = one in verdict.culprits
        label = one.label if roll.revealed or is_culprit else None
        worth = label and _worth(label, roll.rules)
        return _piece(one, label, language) | {"trouble": is_culprit, "worth": worth}

    return {
        "id": roll.id,
        "number": roll.number,
        "revision": roll.revision,
        "place": table.referee.place(roll),
        "status": verdict.status.value,
        "revealed": roll.revealed,
        "repeated": roll.now.repeated,
        "changed": roll.changed,
        "photo": roll.now.photo and roll.now.photo.url,
        "width": int(reading.width),
        "height": int(reading.height),
        "expected": reading.expected,
        "pieces": [] if kept_back else [piece(one) for one in reading.pieces],
        "message": None if kept_back else announce(verdict, language),
        "call": outcome and outcome.call,
        "basket": score and score.basket,
        "steps": [_step(step, language) for step in score.steps] if score else [],
        "surplus": [face_name(label, language) for label in surplus(labels, inventory)],
        "nudge": _nudge(roll),
        "round": _round(scores.playing, roll) if scores.can_score(roll) else None,
        "unscored": scores.can_score(roll) and not scores.has_scored(roll),
    }


def _step(step: Step, language: str) -> Json:
    text = explain_step(step, language).rpartition(": ")[0]  # the amount has a column of its own
    return {"label": step.label, "text": text, "halves": step.halves, "running": step.running}


def _nudge(roll: Roll) -> Json | None:
    if not roll.nudged:
        return None
    outcome = roll.outcome(roll.nudged) if roll.revealed else None
    return {"photo": roll.nudged.photo and roll.nudged.photo.url, "call": outcome and outcome.call}


def _round(match: Match, roll: Roll) -> Json:
    played = match.rounds.get(roll.id)
    return {
        "scored": played is not None,
        "right": played.players(right=True) if played else [],
        "wrong": played.players(right=False) if played else [],
        "mayShout": match.may_shout(roll.id),
    }


def _game(match: Match, language: str) -> Json:
    setup, standing = match.setup, match.standing
    before = match.payouts[-1].before if match.payouts else standing
    questions = [{"roll": one.roll, "player": who, "call": one.outcome.call} for one, who in match.questions]
    return {
        "players": [
            {"name": name, "apples": now, "change": now - then}
            for name, now, then in zip(setup.players, standing.apples, before.apples, strict=True)
        ],
        "keeper": standing.keeper,
        "basket": standing.basket,
        "goal": setup.goal,
        "orchard": standing.orchard,
        "takeTurns": setup.take_turns,
        "penalty": setup.penalty,
        "steps": len(match.events),
        "question": questions[0] if questions else None,
        "winners": match.winners,
        "ending": ending_line(match, language),
    }
