"""A phone at another address, on a network that the test makes and that reaches nothing else.

It runs this file again inside a new network namespace, with nothing of granny-cv replaced.
"""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from tests.support.command_line import PATIENCE, ROOT, terminal

COMPUTER, PHONE = "192.168.77.20", "192.168.77.1"  # the phone's end of the cable is also the router
HOME_ROUTER, OTHER_ROUTER = "a4:2b:b0:00:00:01", "a4:2b:b0:00:00:02"
_ALONE = ("unshare", "--user", "--map-root-user", "--net")
_PHONE = """
import http.client, json, ssl, sys
print("ready", flush=True)
for line in sys.stdin:
    host, port, path, body, key = json.loads(line)
    headers = {"Cookie": key, "Content-Type": "application/json"}
    line = http.client.HTTPSConnection(host, port, context=ssl._create_unverified_context())
    try:
        line.request("POST" if body else "GET", path, body, headers)
        answer = line.getresponse()
        print(json.dumps([answer.status, answer.getheader("set-cookie", "").partition(";")[0]]), flush=True)
    except ConnectionError:
        print(json.dumps(["shut", ""]), flush=True)
"""


def test_a_phone_pairs_is_shut_out_on_another_network_and_stays_removed():
    tools = all(map(shutil.which, ("unshare", "nsenter", "ip")))
    if (
        not tools
        or subprocess.run([*_ALONE, "ip", "link", "add", "type", "veth"], capture_output=True).returncode
    ):
        pytest.skip("this machine does not let a test make a network")
    command = [*_ALONE, sys.executable, "-m", "tests.web.test_real_network"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=2 * PATIENCE)
    assert (done.returncode, done.stdout) == (0, "it all held\n"), done.stderr


def ip(words, inside=None):
    entering = ["nsenter", "--net", "--target", str(inside.pid)] if inside else []
    subprocess.run([*entering, "ip", *words.split()], check=True)


@contextmanager
def playing():
    with (
        terminal("play", "--no-browser", "--mute", "--port", 8412) as play,  # which ends in a kill
        httpx.Client(base_url=play.expect("http://").split()[-1], trust_env=False, timeout=PATIENCE) as page,
    ):
        yield lambda action, **values: page.post(f"/api/{action}", json=values).raise_for_status().json()


def an_evening_on_the_network(phone):
    def ask(path, body=None, key="", port=8413):
        print(
            json.dumps([COMPUTER, port, path, body and json.dumps(body), key]), file=phone.stdin, flush=True
        )
        return json.loads(phone.stdout.readline())

    def router_is(hardware):
        ip(f"link set router address {hardware}", phone)
        ip(f"neighbour replace {PHONE} lladdr {hardware} dev wifi")

    assert phone.stdout.readline() == "ready\n"
    ip("link set lo up")
    ip(f"link add wifi type veth peer name router netns {phone.pid}")
    for device, address, inside in (("wifi", COMPUTER, None), ("router", PHONE, phone)):
        ip(f"address add {address}/24 dev {device}", inside)
        ip(f"link set {device} up", inside)
    ip(f"route add default via {PHONE}")
    router_is(HOME_ROUTER)
    with playing() as act:
        assert ask("/", port=8412)[0] == ask("/")[0] == "shut"
        link = httpx.URL(act("home-network", on=True)["phones"]["links"]["page"])
        act("done")
        assert (link.host, ask("/api/state")[0]) == (COMPUTER, 403)
        _, key = ask("/api/join", {"code": link.fragment})
        assert ask("/api/state", key=key)[0] == 200
    router_is(OTHER_ROUTER)
    with playing():
        assert ask("/api/state", key=key)[0] == "shut"
    router_is(HOME_ROUTER)
    with playing() as act:
        assert ask("/api/state", key=key)[0] == 200
        act("remove-device", id=act("open-settings")["phones"]["devices"][0]["id"])
        assert ask("/api/state", key=key)[0] == 403
    with playing():
        assert ask("/api/state", key=key)[0] == 403


if __name__ == "__main__":
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["unshare", "--net", sys.executable, "-c", _PHONE], **pipes) as in_its_own_network:
        an_evening_on_the_network(in_its_own_network)
    print("it all held")
