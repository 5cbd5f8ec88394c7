"""What each kind of device may do, and how it gains and loses that. All on loopback."""

import http.client
import io
import json
import re
import time
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from granny_cv.session.options import Options
from granny_cv.storage.pairing import hashed, load_pairing
from granny_cv.web.http import codes, home_network, network, server
from tests.support.command_line import PATIENCE, wait_until
from tests.support.phones import (
    HOME,
    OPEN_TO_ALL,
    at_home,
    browser_at,
    code_for,
    files_in,
    is_listening,
    let_phones_in,
    origins,
    paired,
    reachable,
)
from tests.support.table import FOUR

RELEASED = Path(__file__).parents[1] / "fixtures/released/format-2/pairing.json"


@pytest.fixture
def site():
    with at_home() as site:
        let_phones_in(site)
        yield site


def test_each_key_opens_only_its_own_routes_and_nothing_plain_shows_a_picture(site):
    picture = site.see(FOUR)["photo"]
    plain, encrypted = origins(site)
    for origin in plain, encrypted:
        with browser_at(origin) as stranger:
            assert reachable(stranger, site, params={"token": "ñ"}) == OPEN_TO_ALL
    with paired(site, "buzzer") as buzzer:
        own = {"/buzzer", "/api/buzzer/state", "/api/buzzer/buzz", "/api/clock"}
        assert reachable(buzzer, site) == OPEN_TO_ALL | own
        key = buzzer.cookies["granny-cv-buzzer"]
        as_a_page = {"Cookie": f"granny-cv-page={key}; granny-cv-buzzer={key}"}
        assert buzzer.get(encrypted + picture, headers=as_a_page).status_code == 403
    with paired(site, "camera") as camera:
        assert reachable(camera, site) == OPEN_TO_ALL | {"/camera", "/api/camera/state", "/api/frame"}
        assert set(camera.get("/api/camera/state").json()) == {
            "run",
            "version",
            "language",
            "isChosen",
            "advice",
        }
    with browser_at(plain) as script:
        token = {"token": site.act("script-key")["key"]}
        assert reachable(script, site, params=token) == OPEN_TO_ALL | {"/v1/events", "/v1/press", "/v1/buzz"}
        assert script.post("/v1/press", params=token, json={}).status_code == 204 and site.roll["revealed"]
    with paired(site, "page") as page, browser_at(plain) as in_clear:
        assert page.get(picture).headers["content-type"] == "image/jpeg"
        assert [cookie.secure for cookie in page.cookies.jar] == [True]
        key = page.cookies["granny-cv-page"]
        sent_anyway = {"headers": {"Cookie": f"granny-cv-page={key}"}, "params": {"token": key}}
        assert reachable(in_clear, site, **sent_anyway) == OPEN_TO_ALL


def test_a_buzzer_sees_the_players_the_order_and_why_it_was_refused(site):
    site.change(buzzers=True)
    site.start_game("Ana", "Ben", "Cleo")
    site.see(FOUR)
    with paired(site, "buzzer") as buzzer:
        for player in (1, 0):
            buzz = {"player": player, "at": buzzer.get("/api/clock").json(), "slack": 0.1, "device": "a"}
            assert buzzer.post("/api/buzzer/buzz", json=buzz).status_code == 204
        state = buzzer.get("/api/buzzer/state").json()
    assert set(state) == {"run", "version", "language", "isOn", "players", "buzzes", "reply"}
    assert state["players"][0] == {"name": "Ana", "mascot": "cat", "rolls": True}
    assert [one["player"] for one in state["buzzes"]] == [1] and "Ana" in state["reply"]["text"]


def test_a_used_expired_or_overheard_code_gets_nothing(site, monkeypatch):
    plain, encrypted = origins(site)
    assert re.fullmatch(rf"{plain}/join#page-[\w-]{{16}}", site.state["phones"]["links"]["page"])
    with browser_at(encrypted) as phone:

        def is_refused(code, origin=encrypted):
            answer = phone.post(f"{origin}/api/join", json=code)
            return answer.status_code == 400 and answer.json()["code"] == "code-spent" and not phone.cookies

        used = code_for(site, "buzzer")
        with paired(site, "buzzer"):
            assert is_refused(used) and code_for(site, "buzzer") != used
        for role in ("page", "camera"):
            overheard = code_for(site, role)
            assert is_refused(overheard, plain) and is_refused(overheard)
        old, now = code_for(site, "page"), time.time()
        monkeypatch.setattr(codes, "time", lambda: now + codes.LIFE)
        assert is_refused(old)
        assert phone.post("/api/join", json=code_for(site, "page")).status_code == 204
        assert phone.post("/api/join", json=code_for(site, "page")).status_code == 204
    assert [device["role"] for device in site.state["phones"]["devices"]] == ["buzzer", "page"]


def test_a_removed_device_gets_nothing_at_once_not_even_the_news_or_codes_that_it_had(site, data_home):
    with paired(site, "buzzer") as buzzer, paired(site, "page") as page:
        stored, key = (data_home / "pairing.json").read_text(), page.cookies["granny-cv-page"]
        assert key not in stored and hashed(key) in stored
        seen, state = code_for(site, "page"), site.act("open-settings")
        waiting = http.client.HTTPConnection("127.0.0.1", buzzer.base_url.port, timeout=PATIENCE)
        cookie = {"Cookie": f"granny-cv-buzzer={buzzer.cookies['granny-cv-buzzer']}"}
        waiting.request(
            "GET", f"/api/buzzer/state?run={state['run']}&after={state['version']}", headers=cookie
        )
        assert buzzer.get("/api/clock").status_code == 200
        for device in state["phones"]["devices"]:
            site.act("remove-device", id=device["id"])
        assert waiting.getresponse().status == page.get("/api/state").status_code == 403
        waiting.close()
        assert page.post("/api/join", json=seen).status_code == 400
        assert hashed(key) not in (data_home / "pairing.json").read_text()


def test_cancel_leaves_the_data_folder_and_the_ports_as_they_were(data_home):
    with at_home() as site:
        before = files_in(data_home)
        site.act("set-up", screen="camera")
        site.act("home-network", on=True)
        site.act("camera", source="page:phone")
        site.act("script-key")
        ports = origins(site)
        with paired(site, "camera"):
            assert site.act("cancel")["phones"]["devices"] == []
        assert not any(map(is_listening, ports)) and files_in(data_home) == before


def test_it_opens_again_only_behind_the_same_router_and_follows_a_new_address(data_home):
    with at_home() as site:
        let_phones_in(site)
        with paired(site, "camera") as camera:
            cookies, ports = camera.cookies, origins(site)
    certificate, networks = (data_home / "certificate.pem").read_bytes(), {"127.0.0.1": "a café's router"}
    with at_home(networks) as site:
        assert site.state["phones"]["links"] == {} and not any(map(is_listening, ports))
        networks["127.0.0.1"] = "our router"
        site.until(lambda state: state["phones"]["origin"])
        with browser_at(ports[1]) as camera:
            camera.cookies = cookies
            assert camera.get("/camera").is_success
        assert (data_home / "certificate.pem").read_bytes() == certificate
        networks.update({"127.0.0.1": "a café's router", "127.0.0.2": "our router"})
        moved = site.until(lambda state: "127.0.0.2" in state["phones"]["links"].get("camera", ""))
        assert moved["phones"]["otherAddresses"] == ["127.0.0.1"] and not any(map(is_listening, ports))
        assert site.act("home-network", on=True, address="127.0.0.1")["phones"]["origin"] == ports[0]


def test_a_phone_of_the_last_release_is_told_to_scan_again(data_home):
    old = json.loads(RELEASED.read_bytes()) | {"address": "127.0.0.1", "ports": [0, 0]}
    data_home.mkdir(exist_ok=True)
    (data_home / "pairing.json").write_text(json.dumps(old))
    with at_home() as site:
        assert [warning["code"] for warning in site.state["warnings"]] == ["network-unknown"]
        assert site.state["phones"]["origin"] is None
        let_phones_in(site)
        assert site.state["warnings"] == [] and old["token"] not in (data_home / "pairing.json").read_text()
        for origin in origins(site):
            with browser_at(origin) as phone:
                phone.headers["Cookie"] = f"granny-cv-token={old['token']}"
                refusal = phone.get("/v1/events", params={"token": old["token"]})
                assert refusal.status_code == 403 and "Scan a new code" in refusal.json()["remedy"]
                page = phone.get("/camera", headers={"Accept": "text/html"})
                assert page.status_code == 403 and "join.js" in page.text


def test_a_newer_pairing_is_refused_and_kept(data_home):
    data_home.mkdir(exist_ok=True)
    (data_home / "pairing.json").write_text('{"version": 99}')
    with at_home() as site:
        assert "newer release" in site.post("home-network", on=True).json()["detail"]
        site.act("home-network", on=False)
        site.act("done")
    assert (data_home / "pairing.json").read_text() == '{"version": 99}'


ROUTES = {
    "linux": "tun0\t00000000\t0100080A\t0003\nwlan0\t00000000\t0101A8C0\t0003\n",
    "win32": """  0.0.0.0   0.0.0.0   10.8.0.1   10.8.0.2   3\r
          0.0.0.0          0.0.0.0      192.168.1.1    192.168.1.20     35\r""",
}
ARP = {
    "linux": "192.168.1.1   0x1   0x2   a4:2b:b0:01:02:03   *   wlan0\n",
    "win32": """Interface: 192.168.1.20 --- 0x5\r\n  192.168.1.1    a4-2b-b0-01-02-03   dynamic\r
  10.8.0.1    00-ff-12-34-56-78   dynamic\r\n""",
}
SCUTIL = {
    "list State:/Network/Service/[^/]+/IPv4": """  subKey [0] = State:/Network/Service/VPN/IPv4
  subKey [1] = State:/Network/Service/5E1F/IPv4\n""",
    "show State:/Network/Service/VPN/IPv4": "<dictionary> {\n  InterfaceName : utun4\n}\n",
    "show State:/Network/Service/5E1F/IPv4": """<dictionary> {
  NetworkSignature : IPv4.Router=192.168.1.1;IPv4.RouterHardwareAddress=a4:2b:b0:01:02:03\n}\n""",
}
STORED = {"linux": "a4:2b:b0:01:02:03", "win32": "a4:2b:b0:01:02:03", "darwin": "a4:2b:b0:1:2:3"}


@pytest.mark.parametrize("system", STORED)
def test_the_router_is_read_and_a_vpn_that_takes_the_default_route_is_not_offered(monkeypatch, system):
    def table(name, *_, script=""):
        if system == "darwin":  # where `arp` prints nothing
            return "".join(SCUTIL[line] for line in script.splitlines() if name == "scutil")
        return (ARP if name.endswith("arp") else ROUTES)[system]

    monkeypatch.setattr(network, "sys", SimpleNamespace(platform=system, byteorder="little"))
    monkeypatch.setattr(network, "Path", lambda name: SimpleNamespace(read_text=lambda: table(name)))
    monkeypatch.setattr(network, "_output", table)
    monkeypatch.setattr(
        network,
        "_own_address_towards",
        lambda other: "192.168.1.20" if other == "192.168.1.1" else "10.8.0.2",
    )
    assert network.home_address() == "192.168.1.20"
    assert network.routers() == {"192.168.1.20": hashed(STORED[system])}


def test_the_printed_link_pairs_a_page_and_is_then_replaced(monkeypatch):
    out, links = io.StringIO(), []

    def printed():
        return re.findall(r"http://\S+/join#\S+", out.getvalue())

    def play(_):
        for _ in range(2):
            wait_until(lambda: len(printed()) > len(links))
            links.append(link := httpx.URL(printed()[-1]))
            with browser_at(link.copy_with(path="/", fragment=None)) as phone:
                encrypted = phone.get("/api/join").json()["encryptedOrigin"]
                phone.post(f"{encrypted}/api/join", json={"code": link.fragment}).raise_for_status()
                assert phone.get(f"{encrypted}/api/state").json()["onPhone"]

    monkeypatch.setattr(home_network, "places_to_listen", HOME.copy)
    monkeypatch.setattr(server, "stay_awake_during_play", play)
    server.serve(Options(port=0, mute=True, home_network=True), open_browser=False, out=out)
    assert len(set(links)) == 2 and "▀" in out.getvalue()
    assert load_pairing() is None
