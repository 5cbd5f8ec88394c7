"""A misread travels in a report to a computer that knows nothing of the set."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from granny_cv import __version__
from granny_cv.capture.held_photo import Photo
from granny_cv.errors import GrannyError
from granny_cv.evaluation.reporting import make_report
from granny_cv.game.questions import thing_at
from granny_cv.game.rolls import Roll, Version
from granny_cv.game.scoring import Rules
from granny_cv.reading import Area
from granny_cv.storage import reports
from granny_cv.storage.archives import zipped
from granny_cv.storage.profiles import load_profile
from granny_cv.storage.reports import load_marked
from granny_cv.vision.reader import Reader
from granny_cv.vision.teaching import sample_to_learn
from scripts.training.real_cases import of_a_real_set
from tests.support.command_line import granny
from tests.support.examples import full, full_reader, reader
from tests.support.pictures import known_set, mark, path, photo, set_never_shown

RULES = Rules(frozenset({"worm-half"}), {"pie": -5, "piña": 2}, {"piña": ("pie",)})


def rolled(by, image, number=1):
    held = Photo(image)
    return Roll(f"id-{number}", number, RULES, (Version(by.read(image), photo=held),))


@pytest.fixture(scope="module")
def misread():
    """A roll with a worm that the set never saw, as the players put it right, and the reader since."""
    before, worm = reader().with_profile(set_never_shown("worm")), mark("roll-01", "worm")
    roll = rolled(before, photo("roll-01"))
    piece = thing_at(roll.now.reading, worm.x, worm.y)
    assert piece.label == "unclear"
    lesson = replace(sample_to_learn(before.models, photo("roll-01"), piece, "worm"), lesson="the-worm")
    earlier = replace(before.profile.samples[0], origin="correction", lesson="last-week")
    since = before.with_profile(before.profile.with_samples([earlier, lesson]))
    return roll.changed_to(roll.now.answering(piece, "worm", RULES)), since


@pytest.fixture(scope="module")
def report(misread):
    roll, since = misread
    return make_report([roll, roll.without_pictures()], since, RULES, {"the-worm"})


@pytest.fixture
def saved(report, tmp_path):
    (tmp_path / "report.zip").write_bytes(report.as_zip())
    return tmp_path / "report.zip"


def test_evaluate_shows_the_misread_and_calibrate_mends_it(saved, misread):
    shown = granny("evaluate", saved, "--json")
    assert shown.records[0]["confusion"]["worm"] == {"unclear": 1}
    assert [one["outcome"] for one in shown.records[0]["failures"]] == ["asked"]
    assert "7 of 8 labels are the reader’s own" in shown.err

    assert granny("calibrate", "--labels", saved, "--profile", "theirs").status == 0
    mended, theirs = load_profile(), misread[1].profile
    assert [one.label for one in mended.samples] == [one.label for one in theirs.samples]
    assert mended.inventory == theirs.inventory
    [figures] = granny("evaluate", saved, "--profile", "theirs", "--json").records
    assert (figures["rolls"]["right"]["count"], figures["failures"]) == (1, [])
    assert granny("read", path("roll-02"), "--json").records[0]["status"] == "total"


def test_a_wrong_total_from_swapped_names_shows_again_and_calibrate_mends_it(tmp_path):
    swapped, worm = (
        reader().with_profile(known_set().with_names_swapped("worm", "pie")),
        mark("roll-01", "worm"),
    )
    roll = rolled(swapped, photo("roll-01"))
    roll = roll.changed_to(roll.now.answering(thing_at(roll.now.reading, worm.x, worm.y), "worm", RULES))
    (saved := tmp_path / "report.zip").write_bytes(make_report([roll], swapped, RULES).as_zip())
    assert granny("evaluate", saved, "--json").records[0]["rolls"]["wrong"]["count"] == 1
    assert "I swapped the two names" in granny("calibrate", "--labels", saved).err
    assert granny("evaluate", saved, "--profile", "default", "--json").records[0]["failures"] == []
    assert granny("read", path("roll-02"), "--json").records[0]["total"] == 1.5


def test_the_preview_is_exactly_what_is_inside_and_nothing_is_personal(report, saved):
    with zipfile.ZipFile(saved) as archive:
        assert {one.filename: one.file_size for one in archive.infolist()} == report.sizes
        assert {one.date_time for one in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
    assert set(report.sizes) == {
        "roll-01.jpg",
        "labels.json",
        "set.granny",
        "house-rules.toml",
        "report.json",
    }
    [jpeg] = map(Image.open, map(io.BytesIO, report.photos.values()))
    assert jpeg.width * jpeg.height < 0.7 * photo("roll-01")[..., 0].size
    assert [name for name, _ in jpeg.applist] == ["APP0"]  # JPEG's own header, and no EXIF
    assert not [word for word in (b"id-1", b"last-week", b"/photos/") if word in saved.read_bytes()]
    assert b"/" not in report.files["labels.json"] + report.files["report.json"]
    assert load_marked(saved).rules == RULES


def test_it_tells_the_versions_and_what_the_classifier_was_given(report):
    about = json.loads(report.files["report.json"])
    assert (about["program"], about["models"].split()[1]) == (__version__, reader().models.version)
    [roll] = about["rolls"]
    assert (roll["shows_again"], roll["at_the_table"]["status"]) == (True, "unsure")
    explained = [one["witnesses"] for one in roll["from_this_photo"]["pieces"]]
    assert len(explained) == 8 and all(
        {"classifier", "candidate", "embedding"} < set(one) for one in explained
    )


def test_a_crop_of_a_full_table_reads_as_the_table_did_and_keeps_to_the_play_area():
    roll = rolled(full_reader(), full("roll-01"))
    left = (min(one.x - 2 * one.radius for one in roll.now.reading.pieces)) / roll.now.reading.width
    files = make_report([roll], full_reader(), RULES, area=Area(left=left)).files
    assert json.loads(files["report.json"])["rolls"][0]["shows_again"]
    frame = json.loads(files["labels.json"])["images"][0]["frame"]
    assert 0 <= left * frame["width"] - frame["left"] < 16 < frame["left"]


def test_what_the_players_took_away_or_added_unseen_is_marked_so(misread, tmp_path):
    roll, since = misread
    gone = next(one for one in roll.now.reading.pieces if one.label == "half")
    roll = roll.changed_to(roll.now.answering(gone, "ignore", RULES).adding("pie", None, RULES))
    (tmp_path / "r.zip").write_bytes(make_report([roll], since, RULES).as_zip())
    [marked] = load_marked(tmp_path / "r.zip").photos
    assert ([one.label for one in marked.only_checked().pieces], marked.complete) == (
        ["worm", "ignore"],
        False,
    )
    assert (marked.pieces[-1].x, marked.pieces[-1].y) == pytest.approx((gone.x, gone.y), abs=0.1)


def test_a_roll_with_no_photo_makes_no_report(misread):
    with pytest.raises(GrannyError, match="no photo"):
        make_report([misread[0].without_pictures()], misread[1], RULES)


def test_training_takes_only_the_checked_label_as_true(saved):
    case, *_ = of_a_real_set(np.random.default_rng(0), reader().models, load_marked(saved))
    [known] = [right for right in case.right if not right.all()]
    assert [
        name
        for name, is_right in zip(Reader(load_marked(saved).profile).gallery.outcomes, known, strict=True)
        if is_right
    ] == ["worm"]


def test_it_opens_the_same_unpacked_or_zipped_again(report, saved, tmp_path):
    with zipfile.ZipFile(saved) as archive:
        archive.extractall(tmp_path / "informe")
    again = {f"informe/{name}": data for name, data in report.files.items()}
    (tmp_path / "again").write_bytes(zipped(again | {"__MACOSX/informe/._report.json": b"\0"}))
    opened = [load_marked(one) for one in (saved, tmp_path / "informe", tmp_path / "again")]
    assert len({(one.photos[0].pieces, one.photos[0].data, len(one.profile.samples)) for one in opened}) == 1


def naming(report, *names):
    labels = json.loads(report.files["labels.json"])
    labels["images"] = [labels["images"][0] | {"file": name} for name in names]
    return zipped(report.files | {"labels.json": json.dumps(labels).encode(), names[0]: b"x"})


SPOILT = {
    "cut off or damaged. Copy": lambda report: report.as_zip()[:-200],
    "damaged": lambda report: zipped({n: data for n, data in report.files.items() if n != "roll-01.jpg"}),
    "not a granny-cv report": lambda report: report.files["set.granny"],
    "Use the zip": lambda report: zipped({"report.json": b'{"sales": 3}'}),
    "newer release": lambda report: zipped({"report.json": b'{"version": 2}'}),
    "a file outside": lambda report: naming(report, "../roll-01.jpg"),
    "outside itself": lambda report: naming(report, str(path("roll-01"))),
    "100 photos": lambda report: naming(report, *["roll-01.jpg"] * 101),
}


@pytest.mark.parametrize("cause", SPOILT)
def test_a_zip_that_cannot_be_used_gets_one_line_and_changes_nothing(report, saved, data_home, cause):
    saved.write_bytes(SPOILT[cause](report))
    assert cause in granny("evaluate", saved).refusal()
    assert cause in granny("calibrate", "--labels", saved).refusal()
    assert not (data_home / "profiles").exists()


def test_a_small_zip_that_unpacks_large_is_refused(saved, monkeypatch):
    monkeypatch.setattr(reports, "MOST_BYTES", 2_000_000)
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("film.mp4", bytes(2_000_000))
    assert "over 2 MB" in granny("evaluate", saved).refusal()


def test_read_saves_labels_that_evaluate_calls_the_readers_own_until_they_are_checked(saved, tmp_path):
    (tmp_path / "set").write_bytes(zipfile.Path(saved, "set.granny").read_bytes())
    labels, worm, profile = (
        tmp_path / "día" / "labels.json",
        mark("roll-01", "worm"),
        ("--profile", tmp_path / "set"),
    )
    read = ("read", path("roll-01"), *profile, "--answer", f"{worm.x},{worm.y}=worm", "--save-labels", labels)
    assert granny(*read).status == 0
    [marked] = load_marked(labels).photos
    assert marked.path.samefile(path("roll-01"))
    assert (len(marked.pieces), [one.label for one in marked.only_checked().pieces]) == (8, ["worm"])

    labels.write_text(
        checked := labels.read_text("utf-8").replace('"checked": false', '"checked": true'), "utf-8"
    )
    measured = granny("evaluate", labels, *profile, "--json")
    assert (measured.err, measured.records[0]["unchecked"], measured.records[0]["photos"]) == ("", [], 1)
    assert "already exists" in granny(*read).refusal()
    assert labels.read_text("utf-8") == checked
