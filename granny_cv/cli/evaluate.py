from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from granny_cv.cli import options
from granny_cv.cli.output import note, show, show_json
from granny_cv.errors import GrannyError, Message
from granny_cv.evaluation.trials import Result, Share, Trial, compare, confusion, roll_shares
from granny_cv.game.decoding import decode
from granny_cv.language.phrases import announce

_TITLES = {
    Result.RIGHT: "Right totals",
    Result.WRONG: "Wrong totals",
    Result.ASKED: "Asked for help",
    Result.REFUSED: "Rightly gave no total",
}


def evaluate(
    labels: Annotated[
        Path,
        typer.Argument(metavar="LABELS", help="A labels file, ours or COCO, or a report's zip."),
    ],
    profile: options.ProfileOption = None,
    rule: options.RuleOption = None,
    house_rules: options.HouseRulesOption = None,
    failures: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save a labelled picture of each failure there.")
    ] = None,
    language: options.LanguageOption = None,
    json: options.JsonOption = False,
) -> None:
    """Measure it on your own marked photos, or on a report."""
    from granny_cv.capture.photos import save_photo, unused_path
    from granny_cv.storage.head_cache import cached_reader
    from granny_cv.storage.labels import ENROL, TEST, near_misses, spelt_as
    from granny_cv.storage.profiles import load_profile
    from granny_cv.storage.reports import load_marked
    from granny_cv.vision.drawing import captioned, draw

    if language:
        options.chosen_language(language)
    marked = load_marked(labels)
    rules = (
        marked.rules
        if marked.rules and not (rule or house_rules)
        else options.chosen_rules(rule, house_rules)
    )
    reader = cached_reader(marked.profile if marked.profile and not profile else load_profile(profile))
    known = reader.profile.faces_on_offer(rules)
    photos = spelt_as(marked.photos, known)
    tests = [photo for photo in photos if photo.role == TEST]
    if not tests:
        note(Message("no-test-photos"))
    for warning in near_misses(tests or photos, known):
        note(warning)
    for photo in photos if tests else ():
        if photo.role not in (TEST, ENROL):
            note(Message("role-left-out", photo=photo.path, role=photo.role))
    if unchecked := [photo for photo in tests or photos if photo.unchecked]:
        count = sum(len(photo.unchecked) for photo in unchecked)
        note(Message("labels-unchecked", count=count, of=sum(len(one.pieces) for one in tests or photos)))
    trials, failed, unscored, unusable = [], [], [], 0
    for photo in tests or photos:
        try:
            image = photo.load()
        except GrannyError as error:
            unusable += 1
            note(error)
            continue
        trial = compare(decode(reader.read(image), rules), photo.pieces, photo.complete, rules)
        trials.append(trial)
        if trial.outcome is Result.UNSCORED:
            unscored.append(str(photo.path))
            note(_why_unscored(photo.path, trial, photo.complete))
        if trial.failed:
            summary, picture = _summary(trial), None
            if failures:
                picture = str(unused_path(failures, f"{photo.path.stem}-{trial.outcome}"))
                save_photo(picture, captioned(draw(image, trial.said.reading), summary))
            failed.append(
                {"file": str(photo.path), "outcome": trial.outcome, "message": summary, "picture": picture}
            )

    if json:
        rolls = {outcome: _share_as_json(share) for outcome, share in roll_shares(trials).items()}
        figures = {"photos": len(trials), "rolls": rolls, "confusion": confusion(trials)}
        files = {"unscored": unscored, "unchecked": [str(photo.path) for photo in unchecked]}
        show_json({**figures, "failures": failed, **files})
    else:
        _show_rolls(trials)
        _show_confusion(confusion(trials))
        for failure in failed:
            show(f"{failure['picture'] or failure['file']}: {failure['message']}")
        if failed and not failures:
            note(Message("see-failures"))
    raise typer.Exit(int(unusable > 0))


def _why_unscored(photo: Path, trial: Trial, complete: bool) -> Message:
    if not complete:
        return Message("unscored-incomplete", photo=photo)
    labels = dict.fromkeys(piece.label for piece in trial.truth.culprits)
    return Message("unscored-no-value", photo=photo, labels=", ".join(map(repr, labels)))


def _summary(trial: Trial) -> str:
    if trial.outcome in (Result.WRONG, Result.ASKED):
        return f'said "{announce(trial.said)}" for "{announce(trial.truth)}"'
    return ", ".join(f"{marked} as {read}" for marked, read in dict.fromkeys(trial.pairs) if marked != read)


def _share_as_json(share: Share) -> dict[str, Any]:
    return {"count": share.count, "of": share.out_of, "interval": [round(end, 4) for end in share.interval]}


def _show_rolls(trials: list[Trial]) -> None:
    show(f"Photos read: {len(trials)}")
    for outcome, share in roll_shares(trials).items():
        if share.out_of:
            low, high = share.interval
            counts = f"{share.count} of {share.out_of}"
            percent = f"{share.count / share.out_of:6.1%}"
            show(f"{_TITLES[outcome]:<22}{counts:>12} {percent}  (95% interval {low:.1%} to {high:.1%})")
    if unscored := sum(trial.outcome is Result.UNSCORED for trial in trials):
        show(f"Not counted as rolls, since their marks give no total: {unscored}")


def _show_confusion(table: dict[str, dict[str, int]]) -> None:
    if not table:
        return
    columns = sorted({label for row in table.values() for label in row})
    first = max(map(len, table))
    show("")
    show("Pieces, as marked (rows) and as read (columns):")
    show("  ".join([" " * first, *(f"{column:>4}" for column in columns)]))
    for label, row in table.items():
        cells = (f"{row.get(column, '.'):>{max(4, len(column))}}" for column in columns)
        show("  ".join([label.ljust(first), *cells]))
    show("")
