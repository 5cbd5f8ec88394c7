"""Streams, on a loopback camera, and video files."""

import struct
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from granny_cv.capture.addresses import hide_passwords
from granny_cv.capture.photos import save_photo
from granny_cv.capture.sources import open_source
from granny_cv.errors import GrannyError
from granny_cv.web.http.certificate import certificate_for
from tests.capture.test_cameras import PATIENT, live_through
from tests.support.command_line import granny, granny_process
from tests.support.mjpeg_camera import MjpegCamera


def grey(level):
    return np.full((120, 160, 3), level, np.uint8)


@pytest.fixture
def camera():
    with MjpegCamera(grey(100), fps=50) as camera:
        yield camera


def with_password(url):
    return url.replace("://", "://granny:s3cret@") + "?pwd=s3cret"


def write_video(path, codec="mp4v", frames=40):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 10, (160, 120))
    for number in range(frames):
        image = grey(40 + 4 * number)
        image[:30, :30] = 255
        writer.write(image)
    writer.release()
    return path


def test_a_stream_shows_what_the_camera_sees(camera):
    with open_source(with_password(camera.url)) as frames:
        assert (frames.live, frames.name) == (True, camera.url.removesuffix("/video"))
        assert abs(next(iter(frames)).image.mean() - 100) < 4
        camera.show(grey(200))
        assert next(frame for frame in frames if frame.image.mean() > 190).time > 0


@pytest.mark.parametrize(
    ("fault", "shorter", "message"),
    [("stall", {"stall": 0.5}, "stopped"), ("refuse", {}, "stopped"), ("freeze", {"frozen": 0.5}, "frozen")],
)
def test_a_stream_that_fails_is_reconnected(camera, fault, shorter, message):
    troubles, _ = live_through(
        lambda: setattr(camera, "fault", fault),
        lambda _: setattr(camera, "fault", None),
        replace(PATIENT, **shorter),
        with_password(camera.url),
    )
    assert message in troubles[0]
    assert "camera app" in troubles[0]
    assert "s3cret" not in str(troubles)
    assert camera.connections >= 2


def test_a_stream_that_never_answers(camera):
    camera.fault = "silent"
    with pytest.raises(GrannyError, match=r"does not answer.*same network"):  # noqa: SIM117
        with open_source(camera.url, patience=replace(PATIENT, stream=0.3)):
            pass


def test_a_recording_that_cannot_be_fetched_is_not_called_cut_off(camera):
    camera.fault = "refuse"
    with pytest.raises(GrannyError, match="address and password"), open_source(f"{camera.url}.mp4"):
        pass


def test_no_library_prints_a_refused_password(camera):
    camera.fault = "refuse"
    result = granny_process("cameras", "--use", with_password(camera.url))
    assert "address and password" in result.refusal()
    assert "s3cret" not in result.out + result.err


def test_a_remembered_stream_is_listed_without_its_password(camera):
    result = granny("cameras", "--use", with_password(camera.url))
    assert f"stream: {camera.url.removesuffix('/video')} (in use)" in result.out
    assert "s3cret" not in result.out


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://me:s3cret@127.0.0.1:554/live",
        "rtsp://me:a@s3cret@127.0.0.1/live",
        "rtsp://me:s3cret/#?@127.0.0.1/live",
        "rtsp://127.0.0.1/user=me_password=s3cret_channel=1",
        "http://127.0.0.1/video?key=a@s3cret",
        "RTSP:/me:s3cret@127.0.0.1",
        "me:s3cret@127.0.0.1/video",
        "rtsp://me:s3cret",
        "127.0.0.1/video?pwd=s3cret",
        "127.0.0.1/video?key=s3cret",
    ],
)
def test_passwords_are_hidden_however_the_address_is_mistyped(address):
    assert "s3cret" not in hide_passwords(f"Cannot open {address}: try again.")
    assert "s3cret" not in granny("watch", address).refusal(2)


def test_doctor_hides_the_key_of_an_address_with_no_scheme():
    assert "s3cret" not in granny("doctor", "--mute", "--source", "127.0.0.1/video?key=s3cret").out


def test_ordinary_text_is_not_taken_for_an_address():
    text = r"Cannot read C:\photos\me@home.jpg or C:/photos/me@home.jpg: check the name."
    assert hide_passwords(text) == text


def test_a_file_gives_every_frame_on_its_own_clock(tmp_path):
    path = write_video(tmp_path / "plain.mp4").rename(tmp_path / "la tirada de Begoña.MP4")
    troubles = []
    with open_source(path, on_trouble=troubles.append) as frames:
        assert not frames.live
        assert [frame.time for frame in frames] == pytest.approx([number / 10 for number in range(40)])
    assert not troubles


def test_a_video_honours_its_rotation(tmp_path):
    path = write_video(tmp_path / "upright.mp4")
    data = bytearray(path.read_bytes())
    matrix = data.rindex(b"tkhd") + 44  # a quarter turn clockwise, as a phone held upright records it
    data[matrix : matrix + 36] = struct.pack(">9i", 0, 1 << 16, 0, -(1 << 16), 0, 0, 0, 0, 1 << 30)
    path.write_bytes(data)
    with open_source(path) as frames:
        image = next(iter(frames)).image
    assert image.shape == (160, 120, 3)
    assert image[10, -10].min() > 200


def test_a_video_that_breaks_off_says_so(tmp_path):
    path, troubles = write_video(tmp_path / "half.avi", "MJPG"), []
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with open_source(path, on_trouble=troubles.append) as frames:
        assert 5 < len(list(frames)) < 30
    assert "breaks off" in str(troubles[0])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cut.mp4", "cut off"),
        ("blank.mp4", "gives no pictures"),
        ("photo.jpg", "granny-cv read"),
        ("absent.mp4", "no file"),
        (".", "is a folder"),
    ],
)
def test_what_is_no_video(tmp_path, name, cause):
    whole = write_video(tmp_path / "whole.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    start, end = whole.index(b"mdat") + 4, whole.rindex(b"moov") - 4
    (tmp_path / "blank.mp4").write_bytes(whole[:start] + bytes(end - start) + whole[end:])
    save_photo(tmp_path / "photo.jpg", grey(90))
    with pytest.raises(GrannyError, match=cause), open_source(tmp_path / name) as frames:
        list(frames)


def first_frame(address):
    with open_source(address, patience=PATIENT) as frames:
        return next(iter(frames)).image


def test_a_stream_that_changes_shape_is_not_stretched(camera):
    with open_source(camera.url) as frames:
        camera.show(np.full((160, 120, 3), 50, np.uint8))
        assert next(frame for frame in frames if frame.image.mean() < 70).image.shape == (160, 120, 3)


def test_an_address_that_gives_one_picture_is_asked_again_and_again(camera):
    troubles, camera.style = [], "snapshot"
    with open_source(camera.url, on_trouble=troubles.append) as frames:
        assert len(list(islice(frames, 5))) == 5
    assert not troubles


def test_a_stream_need_not_state_the_length_of_its_pictures(camera):
    camera.style = "no-length"
    assert first_frame(camera.url).mean() == pytest.approx(100, abs=3)


def test_a_camera_is_reached_with_its_password_and_never_through_a_proxy(camera, monkeypatch):
    camera.password = "granny:s3/cret"
    with MjpegCamera() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/video"))
        assert first_frame(camera.url.replace("://", "://granny:s3%2Fcret@")).any()
        assert proxy.connections == 0


def test_a_cameras_own_certificate_is_named_and_can_be_trusted(tmp_path):
    (tmp_path / "camera.pem").write_bytes(certificate_for("127.0.0.1"))
    with MjpegCamera(certificate=tmp_path / "camera.pem") as camera:
        with pytest.raises(GrannyError, match=r"certificate.*add #trust"):
            first_frame(camera.url)
        assert first_frame(f"{camera.url}#trust").any()


def test_without_ffmpeg_a_stream_still_works_and_a_video_names_the_cause(camera, monkeypatch, tmp_path):
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda _: False)
    assert first_frame(camera.url).any()
    (tmp_path / "rolls.mp4").write_bytes(b"only FFmpeg would know")
    with pytest.raises(GrannyError, match="no FFmpeg"):
        first_frame(tmp_path / "rolls.mp4")


def with_header(path, field, offset, *numbers):
    """The MP4, with some 32-bit numbers of its header replaced."""
    data = bytearray(path.read_bytes())
    struct.pack_into(f">{len(numbers)}I", data, data.rindex(field) + offset, *numbers)
    path.write_bytes(data)
    return path


def test_wide_pixels_are_shown_as_a_player_shows_them(tmp_path):
    plain = write_video(tmp_path / "wide.mp4", "mp4v")
    height, width = first_frame(plain).shape[:2]
    data = plain.read_bytes()
    wide = (
        with_header(plain, b"pasp", 4, 2, 1)
        if b"pasp" in data
        else with_header(plain, b"tkhd", 80, 2 * width << 16)
    )
    assert first_frame(wide).shape[:2] == (height, 2 * width)


def test_a_video_with_a_frame_only_on_change_shows_each_until_the_next(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "sparse.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 0.5, (160, 120))
    for level in (50, 200):
        writer.write(grey(level))
    writer.release()
    with open_source(tmp_path / "sparse.avi") as frames:
        shown = [(frame.time < 2, frame.image.mean() < 100) for frame in frames]
    assert shown.count((True, True)) == 20 and shown.count((False, False)) == len(shown) - 20 > 10
