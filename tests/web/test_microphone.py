"""The replay and the family's own voice, with a file as Chromium's microphone."""

import re
import wave
from pathlib import Path

import numpy as np
import pytest

from granny_cv.storage.folder import data_dir
from tests.support.browser import button, expect, from_the_menu, tap
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.pictures import photo
from tests.support.reading_the_page import until
from tests.support.table import FOUR
from tests.support.web_site import serving

GAP = 0.3  # seconds between the two shouts, which overlap
BEFORE, AFTER = 40, 60  # the widths by which two pictures are told apart
# A microphone and a camera whose picture changes at the very moment that a tone begins.
CLAPPERBOARD = """async () => {
  const sound = new AudioContext(), microphone = sound.createMediaStreamDestination();
  const tone = sound.createOscillator(), volume = new GainNode(sound, { gain: 0.001 });
  tone.connect(volume).connect(microphone);
  tone.start();
  navigator.mediaDevices.getUserMedia = async () => (await sound.resume(), microphone.stream);
  const [before, after] = await Promise.all([BEFORE, AFTER].map((width) => {
    const canvas = new OffscreenCanvas(width, 10);
    canvas.getContext("2d");
    return canvas.convertToBlob();
  }));
  const plain = fetch;
  window.fetch = async (url, options) => {
    if (url !== "/live.jpg?width=640") return plain(url, options);
    if (window.isDue) volume.gain.value = 0.5;
    return { status: 200, blob: async () => (window.isDue ? after : before) };
  };
}""".replace("BEFORE, AFTER", f"{BEFORE}, {AFTER}")


@pytest.fixture(scope="module")
def browser(chromium, tmp_path_factory):
    """Its microphone hears, every three seconds: a piece's click, a shout, and a louder one on top of it."""
    time = np.arange(3 * 48000) / 48000
    sound = np.random.default_rng(0).normal(0, 0.002, len(time))
    for begins, lasts, pitch, loudness in [
        (0.3, 0.02, 2500, 0.6),
        (1, 0.7, 300, 0.2),
        (1 + GAP, 0.6, 470, 0.5),
    ]:
        sound += loudness * np.sin(2 * np.pi * pitch * time) * (time > begins) * (time < begins + lasts)
    path = tmp_path_factory.mktemp("microphone") / "shouts.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes((sound * 32000).astype("<i2").tobytes())
    fakes = ("ui-for-media-stream", "device-for-media-stream")
    with chromium(
        *(f"--use-fake-{fake}" for fake in fakes), f"--use-file-for-fake-audio-capture={path}"
    ) as browser:
        yield browser


def open_extras(page):
    tap(page, "Settings")
    tap(page, "Sounds, TV, buzzers, replay")


def test_the_replay_marks_the_rest_and_the_shouts_slows_down_and_sends_nothing(visit):
    with serving() as site:
        page, sent = visit(site.link), []
        page.on("request", lambda request: request.method == "GET" or sent.append(request.url))
        expect(button(page, "Microphone on")).to_be_hidden()
        open_extras(page)
        tap(page, page.get_by_text("Instant replay", exact=True))
        expect(button(page, "Microphone on")).to_be_attached()
        tap(page, "Cancel")
        until(page, "recent-past.js", "({ clip }) => clip().seconds > 1")
        site.see(FOUR)
        until(page, "recent-past.js", "({ clip }) => clip().seconds > 5 && clip().shouts.length > 3")
        from_the_menu(page, "Instant replay")
        expect(page.locator(".flag.rest")).to_be_visible()
        labels = page.get_by_role("button", name="Shout").all_inner_texts()
        gaps = np.diff([float(re.search(r"(\S+) s", label)[1]) for label in labels])
        assert abs(min(gaps) - GAP) < 0.07 and max(gaps) > 2.2  # so the click was no shout
        page.get_by_label("Speed").fill("0.25")
        assert page.locator("audio").evaluate("(sound) => [sound.playbackRate, sound.duration > 5]") == [
            0.25,
            True,
        ]
        tap(page, "Close")
        tap(page, "Microphone on")
        tap(page, "Menu")
        expect(button(page, "Say it again").or_(button(page, "Don’t count this roll"))).to_be_visible()
        expect(button(page, "Instant replay")).to_be_hidden()
        assert [url.rpartition("/")[2] for url in sent] == ["open-settings", "cancel"]
        assert not list(data_dir().rglob("*.wav"))


def test_the_replays_picture_changes_with_the_sound_that_came_with_it(visit):
    with MjpegCamera(photo("roll-empty")[::4, ::4], fps=2) as camera, serving(source=camera.url) as site:
        page = visit(site.link)
        page.evaluate(CLAPPERBOARD)
        open_extras(page)
        tap(page, page.get_by_text("Instant replay", exact=True))
        expect(button(page, "Microphone on")).to_be_attached()
        tap(page, "Cancel")
        site.enter(FOUR)
        until(page, "recent-past.js", "({ clip }) => clip().seconds > 1.5 && clip().frames.length > 3")
        page.evaluate("() => { window.isDue = true; }")
        until(page, "recent-past.js", "({ clip }) => clip().seconds > clip().shouts[0] + 0.6")
        from_the_menu(page, "Instant replay")
        [label] = page.get_by_role("button", name="Shout").all_inner_texts()
        heard_at = float(re.search(r"(\S+) s", label)[1])
        for offset, width in ((-0.3, BEFORE), (0.3, AFTER), (-0.3, BEFORE)):
            seek = "(sound, at) => { sound.pause(); sound.currentTime = at; }"
            page.locator("audio").evaluate(seek, heard_at + offset)
            expect(page.locator(".replayed")).to_have_js_property("naturalWidth", width)


def test_a_recorded_call_takes_the_place_of_the_computers_until_it_is_deleted(visit):
    with serving() as site:
        page = visit(site.link)
        open_extras(page)
        tap(page, "Record your own voice")
        row = page.get_by_role("listitem", name="Four apples.", exact=True)
        tap(page, row.get_by_role("button", name="Record"))
        expect(row.get_by_role("button", name="Listen")).to_be_visible()
        tap(page, "Done")
        expect(page.get_by_role("dialog")).to_be_hidden()
        site.see(FOUR)
        site.on_roll("reveal")
        recording, rest = site.spoken()
        with wave.open(recording) as sound:
            assert 0.5 < sound.getnframes() / sound.getframerate() < 6
        assert rest == "One for Granny's basket."
        open_extras(page)
        tap(page, "Record your own voice")
        tap(page, row.get_by_role("button", name="Delete"))
        expect(row.get_by_role("button", name="Listen")).to_be_hidden()
        site.act("done")
        site.on_roll("reveal")
        assert site.spoken()[-1] == "Four apples. One for Granny's basket." and not Path(recording).exists()


def test_what_is_no_recording_of_a_call_is_refused():
    with serving() as site:
        wav = {"Content-Type": "audio/wav"}
        assert "WAV" in site.client.post("/voice/repeat", content=b"RIFF....", headers=wav).json()["detail"]
        assert site.client.post("/voice/..%2Fsettings", content=b"", headers=wav).status_code == 404
        assert not (data_dir() / "voice").exists()
