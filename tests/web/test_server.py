"""Who the page's server lets in, and what it does with bad requests. All on loopback."""

from __future__ import annotations

import http.client
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest.mock import MagicMock

import httpx
import pytest

from granny_cv.errors import GrannyError
from granny_cv.storage.games import load_game
from granny_cv.storage.log import log_path
from granny_cv.web.http import network, table_routes, uploads
from granny_cv.web.http.uploads import LARGEST_PHOTO
from tests.support.command_line import PATIENCE, granny, terminal
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.phones import at_home, browser_at, code_for, let_phones_in, origins, paired
from tests.support.pictures import path, photo

GAME = {
    "players": ["Ana", "Ben", "Cleo"],
    "seats": [],
    "goal": 12,
    "take_turns": False,
    "penalty": True,
    "revision": 0,
}
EIGHT = " ".join(["whole"] * 8)


@pytest.fixture
def site():
    with at_home() as site:
        yield site


@pytest.fixture
def stranger():
    with httpx.Client(timeout=PATIENCE, trust_env=False) as client:
        yield client


def test_a_foreign_host_is_refused(site):
    port = httpx.URL(site.address).port
    for host, status in ((f"localhost:{port}", 200), (f"example.test:{port}", 400), ("localhost", 400)):
        assert site.client.get("/api/state", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", ["http://example.test", "http://127.0.0.1:1", "null"])
def test_a_foreign_origin_is_refused(site, origin):
    assert site.client.post("/api/new-game", json=GAME, headers={"Origin": origin}).status_code == 403
    assert site.state["game"] is None
    assert site.client.post("/api/new-game", json=GAME, headers={"Origin": site.address}).status_code == 200


def test_no_other_site_may_frame_the_page_or_show_its_pictures(site):
    headers = site.client.get(site.see(EIGHT)["photo"]).headers
    assert headers["cross-origin-resource-policy"] == "same-origin"
    assert headers["cache-control"] == "no-store"
    assert "frame-ancestors 'none'" in site.client.get("/").headers["content-security-policy"]


def test_switching_the_home_network_off_and_on_shuts_out_old_codes_and_keys(site, stranger):
    let_phones_in(site)
    old = code_for(site, "buzzer")
    with paired(site, "camera") as camera:
        assert site.act("home-network", on=False)["phones"]["origin"] is None
    assert stranger.get(site.address).status_code == 200
    let_phones_in(site)
    with browser_at(origins(site)[1]) as phone:
        phone.cookies = camera.cookies
        assert (phone.get("/camera").status_code, phone.post("/api/join", json=old).status_code) == (403, 400)


def test_started_for_the_home_network_it_does_not_lock_out_the_computers_own_page(stranger):
    with at_home(home_network=True) as site:
        assert "/join#page-" in stranger.get(f"{site.address}/api/state").json()["phones"]["links"]["page"]


def test_a_phone_cannot_make_the_computer_fetch_an_address(site):
    let_phones_in(site)
    with paired(site, "page") as phone, MjpegCamera(photo("roll-empty")) as camera:
        refusal = phone.post("/api/camera", json={"source": camera.url}).json()
    assert (refusal["code"], site.state["camera"]["status"]) == ("address-on-phone", "off")


def unfinished_upload(address):
    connection = http.client.HTTPConnection("127.0.0.1", httpx.URL(address).port, timeout=PATIENCE)
    connection.request("POST", "/api/photo", b"some", headers={"Content-Length": "1000000"})
    return connection


def test_abandoned_uploads_time_out_and_make_room_for_the_next(site, monkeypatch):
    monkeypatch.setattr(uploads, "_LONGEST_SILENCE", 0.3)
    abandoned = [unfinished_upload(site.address) for _ in range(10)]
    assert [connection.getresponse().status for connection in abandoned] == [408] * 10
    assert site.client.post("/api/photo", content=path("roll-01").read_bytes()).status_code == 200


def test_photos_are_decoded_one_at_a_time(site, monkeypatch):
    threads = []

    def decode(data, longest):
        threads.append(threading.current_thread().name)
        raise GrannyError("no photo")

    monkeypatch.setattr(table_routes, "decode_photo", decode)
    with ThreadPoolExecutor(10) as senders:
        list(senders.map(lambda _: site.client.post("/api/photo", content=b"x"), range(10)))
    assert threads == ["photos_0"] * 10


def test_a_second_play_points_to_the_first_and_leaves_its_game_alone(site):
    site.act("new-game", **GAME)
    second = granny("play", "--no-browser", "--port", 0)
    assert (second.status, second.out.split()[-1]) == (0, site.link)
    assert load_game().game.match.setup.players == ("Ana", "Ben", "Cleo")


@pytest.mark.parametrize("address", ["192.168.1.20", "8.8.4.4", "127.0.0.1"])
def test_only_a_private_address_counts_as_the_home_network(monkeypatch, address):
    fake = MagicMock()
    fake.socket.return_value.__enter__.return_value.getsockname.return_value = (address, 5)
    monkeypatch.setattr(network, "socket", fake)
    monkeypatch.setattr(network, "routers", dict)
    if address.startswith("192"):
        assert network.home_address() == address
    else:
        with pytest.raises(GrannyError, match="Wi-Fi"):
            network.home_address()


@pytest.mark.parametrize(("route", "size"), [("/api/photo", LARGEST_PHOTO + 1), ("/api/enter", 100_000)])
def test_an_oversized_upload_is_refused_before_any_of_it_is_sent(site, route, size):
    connection = http.client.HTTPConnection("127.0.0.1", httpx.URL(site.address).port, timeout=PATIENCE)
    connection.request(
        "POST", route, headers={"Content-Length": str(size), "Content-Type": "application/json"}
    )
    assert connection.getresponse().status == 413
    connection.close()


def test_a_file_that_is_no_photo_gets_a_remedy(site):
    refusal = site.client.post("/api/photo", content=b"a shopping list").json()
    assert refusal["code"] == "photo" and "JPEG" in refusal["detail"]


def test_only_the_pages_own_files_are_served(site):
    assert site.client.get("/static/js/main.js").headers["content-type"].startswith("text/javascript")
    assert site.client.get("/static/%2e%2e/routes.py").status_code == 404


def test_bad_requests_are_refused_and_change_nothing(site):
    roll, revision = site.see(EIGHT)["id"], site.roll["revision"]
    game = GAME | {"revision": site.state["gameRevision"]}
    before = site.state
    requests = [
        ("no-such-action", {}),
        ("reveal", {}),
        ("reveal", {"roll": "long gone"}),
        ("rename", {"roll": roll, "revision": revision, "piece": -1, "label": "worm"}),
        ("rename", {"roll": roll, "revision": revision, "piece": True, "label": "worm"}),
        ("rename", {"roll": roll, "revision": revision, "piece": 0, "label": "dragon"}),
        ("add", {"roll": roll, "revision": revision, "label": "worm", "at": [10**400, 1]}),
        ("enter", {"id": "a", "labels": ["whole"] * 7}),
        ("enter", {"id": "a", "labels": [["whole"]] * 8}),
        ("new-game", game | {"players": ["Ana", "Ben", 3]}),
        ("new-game", game | {"players": ["Ana", "Ben", "\u200b"]}),
        ("new-game", game | {"players": ["Ana", "Jos\u00e9", "Jose\u0301"]}),
        ("shout", {"roll": roll, "player": 1, "right": True, "call": 16}),
        ("settings", {"changes": {"delay": -1}}),
        ("settings", {"changes": {"camera": "holiday.mp4"}}),
        ("camera", {"source": __file__}),
        ("set-up", {"screen": "domes"}),
        ("name", {"piece": 0, "label": "worm"}),
        ("snap", {}),
        ("join", {"code": 7}),
        ("home-network", {"on": "yes"}),
        ("script-key", {}),
    ]
    for action, values in requests:
        assert site.post(action, **values).status_code in (400, 409), (action, values)
    for body, kind in ((b"{", "application/json"), (b"[]", "application/json"), (b"{}", "text/plain")):
        assert (
            site.client.post("/api/sound-test", content=body, headers={"Content-Type": kind}).status_code
            == 400
        )
    assert site.state | {"version": 0} == before | {"version": 0}


def test_a_busy_port_or_a_missing_profile_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "--port" in granny("play", "--no-browser", "--port", busy.getsockname()[1]).refusal()
    assert "no profile" in granny("play", "--no-browser", "--port", 0, "--profile", "attic").refusal()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_the_command_listens_on_loopback_and_ctrl_c_ends_it_quietly_with_requests_pending(stranger):
    with terminal("play", "--no-browser", "--mute", "--port", 0) as play:
        link = httpx.URL(play.expect("http://127.0.0.1:").split()[-1])
        state = stranger.get(link.join("/api/state")).json()
        waiting = http.client.HTTPConnection(link.host, link.port, timeout=PATIENCE)
        waiting.request("GET", f"/api/state?run={state['run']}&after={state['version']}")
        pending = unfinished_upload(link)
        stranger.get(link)
        play.process.send_signal(signal.SIGINT)
        assert play.finish() == 0
        waiting.close()
        pending.close()
    assert len(play.seen) == 2


def test_the_servers_own_errors_are_logged_and_a_clean_stop_has_none(capfd, monkeypatch):
    with ExitStack() as still_connected, at_home() as site:
        let_phones_in(site)
        assert still_connected.enter_context(paired(site, "page")).get("/api/state").is_success
    assert not log_path().exists()
    monkeypatch.setattr(table_routes, "list_cameras", lambda: 1 / 0)
    with at_home() as site:
        assert site.client.get("/api/cameras").status_code == 500
    assert "ZeroDivisionError" in log_path().read_text() and capfd.readouterr().err == ""
