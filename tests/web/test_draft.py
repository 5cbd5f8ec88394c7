"""Settings are a draft until Done."""

import random
from dataclasses import replace

import pytest

from granny_cv.game.faces import PICTURES
from granny_cv.game.scoring import Rules
from granny_cv.reading import Area
from granny_cv.storage.profile_format import decode_profile, encode_profile
from granny_cv.storage.profiles import load_profile, replace_profile
from granny_cv.storage.settings import house_rules_path, load_settings, update_settings
from tests.support.fake_cameras import FakeSystem
from tests.support.pictures import FIXTURES, known_set, path
from tests.support.table import FOUR
from tests.support.web_site import calibrate, serving

LEFT = {"left": 0, "top": 0, "right": 0.4, "bottom": 1}
RECORDING = next((FIXTURES / "released/format-2/voice/es").iterdir()).read_bytes()


@pytest.fixture
def cameras(monkeypatch):
    system = FakeSystem(monkeypatch)
    system.plug(name="Kitchen Cam", path="usb-1")
    system.plug(name="Other", path="usb-2")
    update_settings({"camera": "Kitchen Cam <usb-1>", "area": LEFT})
    calibrate()


def upload(site, name):
    return site.client.post("/api/photo", content=path(name).read_bytes())


def teach(site, order=PICTURES):
    site.act("set-up", screen="pieces")
    upload(site, "faces")
    for label in PICTURES:
        site.act("name", piece=order.index(label), label=label)
    upload(site, "domes")


def samples(site, label):
    return next(face["samples"] for face in site.state["draft"]["faces"] if face["label"] == label)


def warnings(state):
    return {warning["code"] for warning in state["warnings"]}


def test_any_path_that_ends_in_cancel_changes_nothing(cameras, data_home):
    replace_profile(known_set().with_names_swapped("worm", "pie"))
    quick = [
        lambda: site.post("settings", changes={"mirror": rng.random() < 0.5}),
        lambda: site.post("settings", changes={"area": None, "delay": 9, "mode": "announce"}),
        lambda: site.post(
            "settings", changes={"language": "es", "rules": ["bird-eats-pie"], "buzzers": True}
        ),
        lambda: site.post("camera", source=rng.choice(["", "Other <usb-2>", "htp:/mistyped", "page:phone"])),
        lambda: site.post("set-up", screen=rng.choice(["camera", "pieces", "area", "test"])),
        lambda: site.post("home-network", on=rng.random() < 0.7),
        lambda: site.post("face-value", label="pie", by=1),
        lambda: site.post("house-rules", text="[values]\nacorn = 2"),
        lambda: site.client.post("/voice/repeat", content=RECORDING, headers={"Content-Type": "audio/wav"}),
    ]
    slow = [
        lambda: teach(site),
        lambda: site.post("earlier-set"),
        lambda: site.post("rename-sample", photo=samples(site, "half")[0]["photo"], label="worm"),
        lambda: site.client.post("/api/set", content=encode_profile(known_set())),
    ]

    def everything():
        files = {file.name: file.read_bytes() for file in data_home.rglob("[!.]*") if file.is_file()}
        state = site.state
        shown = [state[part] for part in ("settings", "faces", "language", "setUp", "draft", "warnings")]
        return files, shown, state["camera"]["name"], state["phones"]

    with serving() as site:
        site.enter(FOUR)
        site.until(lambda state: state["camera"]["status"] == "live")
        before = everything()
        for seed in range(12):
            rng, steps = random.Random(seed), slow[seed : seed + 1]
            steps += rng.choices(quick, k=6)
            site.act("open-settings")
            for step in rng.sample(steps, len(steps)):
                step()
            site.act("cancel")
            assert everything() == before, seed
        assert site.session.profile.samples[0].label == load_profile().samples[0].label


def test_a_set_is_replaced_only_at_done_and_can_be_brought_back_with_its_corrections():
    calibrate()
    with serving() as site:
        upload(site, "roll-01")
        site.on_roll("rename", piece=0, label=site.on_roll("reveal")["rolls"][0]["pieces"][0]["label"])
        teach(site)
        assert len(load_profile().corrections) == 1
        site.act("done")
        assert not load_profile().corrections and site.act("open-settings")["draft"]["hasEarlierSet"]
        site.act("earlier-set")
        site.act("done")
    assert len(load_profile().corrections) == 1


def test_a_sample_is_renamed_or_removed_and_that_can_be_undone():
    calibrate()
    with serving() as site:
        site.act("open-settings")
        first, second, *_ = samples(site, "half")
        assert first["source"] == "laid-out" and site.client.get(first["photo"]).content.startswith(
            b"\xff\xd8"
        )
        site.act("rename-sample", photo=first["photo"], label="ignore")
        site.act("rename-sample", photo=second["photo"], label=None)
        assert len(samples(site, "half")) == 2
        site.act("undo-set")
        site.act("done")
    labels = [sample.label for sample in load_profile().samples]
    assert (labels.count("half"), load_profile().corrections[0].label) == (3, "ignore")


def test_samples_of_pieces_on_edge_are_shown_apart_from_the_faces():
    replace_profile(known_set().with_samples([replace(known_set().samples[0], label="edge")]), None)
    with serving() as site:
        site.act("open-settings")
        assert len(site.state["draft"]["edges"]) == 1 and "edge" not in str(site.state["draft"]["faces"])


def test_a_set_saved_to_a_file_opens_on_another_computer(monkeypatch, tmp_path):
    calibrate()
    with serving() as site:
        saved = site.client.get("/api/set").content
    monkeypatch.setenv("GRANNY_CV_HOME", str(tmp_path / "another"))
    with serving() as site:
        assert site.client.post("/api/set", content=saved[:900]).json()["code"] == "not-a-set"
        assert site.client.post("/api/set", content=saved).json()["draft"]["setIsNew"]
        site.act("done")
        upload(site, "roll-01")
        assert site.on_roll("reveal")["rolls"][0]["call"] == 8
    assert len(load_profile().samples) == len(decode_profile(saved, "").samples)


def test_a_flip_turns_the_area_and_is_warned_of_until_it_is_flipped_back(cameras):
    with serving() as site:
        assert "flipped" in warnings(site.change(mirror=True))
        assert load_settings().area == Area(left=0.6)
        assert "flipped" not in warnings(site.change(mirror=False))


def test_a_stepper_keeps_the_comments_of_the_house_rules():
    house_rules_path().write_text("# Ours\n[values]\nPie = -3  # he bakes\n", encoding="utf-8")
    with serving() as site:
        site.act("face-value", label="pie", by=1)
        site.act("done")
    assert house_rules_path().read_text(encoding="utf-8") == "# Ours\n[values]\nPie = -2.5  # he bakes\n"


def test_house_rules_from_another_file_never_overwrite_the_familys(tmp_path):
    (tmp_path / "other.toml").write_text("[values]\npie = -3\n")
    house_rules_path().write_text("[values]\nworm = -2\n")
    with serving(house_file=tmp_path / "other.toml", rules=Rules(values={"pie": -6})) as site:
        site.act("face-value", label="pie", by=1)
        assert "pie = -2.5" in site.act("done")["settings"]["houseRules"]
    assert house_rules_path().read_text() == "[values]\nworm = -2\n"
    assert (tmp_path / "other.toml").read_text() == "[values]\npie = -3\n"
