"""What a lamp or a real buzzer may rely on."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.table import FOUR
from tests.support.web_site import serving


def test_events_keep_a_total_hidden_until_the_button_is_pressed():
    with serving() as site:
        site.start_game("Ana", "Ben", "Cleo")
        start = site.client.get("/v1/events").json()
        with ThreadPoolExecutor() as lamp:
            waiting = lamp.submit(site.client.get, "/v1/events", params={"after": start["last"]})
            site.see(FOUR)
            assert waiting.result().json()["events"] == [
                {"id": start["last"] + 1, "event": "ready", "roll": 1}
            ]
        site.client.post("/v1/buzz", json={"player": 3}).raise_for_status()
        assert "total" not in site.client.get("/v1/events").text
        site.client.post("/v1/press", json={"player": 3}).raise_for_status()
        after = site.client.get("/v1/events", params={"after": start["last"] + 1}).json()
        buzz, total, score, said = after["events"][:4]
        assert buzz["order"] == [{"player": 3, "behind": 0, "first": True}]
        assert (total["total"], total["basket"], total["narration"][-1]) == (4, 1, "So that is four apples.")
        assert (score["players"][2], score["rolls_next"]) == ({"name": "Cleo", "apples": 4}, 3)
        assert said["text"] == total["message"]
        restarted = site.client.get("/v1/events", params={"after": 99, "run": "old"}).json()
        assert restarted["events"][0]["id"] == 1


def test_a_wrong_request_is_refused_and_presses_nothing():
    with serving() as site:
        site.see(FOUR)
        answers = [
            site.client.post("/v1/press", data={"player": "1"}),
            site.client.post("/v1/press", json={"player": 0}),
            site.client.post("/v1/press", json={}, headers={"Origin": "http://elsewhere.example"}),
            site.client.get("/v1/events?after=soon"),
        ]
        assert [answer.status_code for answer in answers] == [400, 400, 403, 400] and not site.roll[
            "revealed"
        ]


def test_play_prints_only_events_on_standard_output():
    command = [sys.executable, "-m", "granny_cv", "play", "--json", "--mute", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as play:
        try:
            with httpx.Client(
                base_url=play.stderr.readline().split()[-1], trust_env=False, timeout=60
            ) as page:
                page.post("/api/done", json={})
                page.post("/api/enter", json={"id": "a", "labels": FOUR.split()})
            event = json.loads(play.stdout.readline())
        finally:
            play.kill()
    assert (event["event"], event["total"]) == ("total", 4)
