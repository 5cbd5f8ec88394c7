"""Access that is ended stays ended, and no network becomes home by itself. All on loopback."""

import shutil
import time

import pytest

from granny_cv.errors import GrannyError
from granny_cv.storage import text_files
from granny_cv.storage.pairing import hashed, load_pairing
from granny_cv.web.http import home_network
from tests.support.phones import (
    OPEN_TO_ALL,
    at_home,
    browser_at,
    files_in,
    is_listening,
    let_phones_in,
    origins,
    paired,
    reachable,
)


def opens_nothing(key, site):
    if not site.state["phones"]["origin"]:
        let_phones_in(site)
    with browser_at(origins(site)[1]) as phone:
        return reachable(phone, site, headers={"Cookie": f"granny-cv-page={key}"}) == OPEN_TO_ALL


def warnings(state):
    return [warning["code"] for warning in state["warnings"]]


@pytest.mark.parametrize("then", ["done", "cancel", "a closed tab", "a kill"])
@pytest.mark.parametrize("where", ["the computer", "a second page"])
@pytest.mark.parametrize("how", ["remove", "switch off"])
def test_the_old_key_opens_nothing_then_or_after_a_restart(
    how, where, then, data_home, tmp_path, monkeypatch
):
    with at_home() as site:
        let_phones_in(site)
        with paired(site, "page") as phone, paired(site, "page") as second_page:
            key, ports = phone.cookies["granny-cv-page"], origins(site)
            assert not opens_nothing(key, site)
            owner = site.client if where == "the computer" else second_page
            owner.post("/api/open-settings", json={}).raise_for_status()
            if how == "remove":
                owner.post("/api/remove-device", json={"id": hashed(key)}).raise_for_status()
            else:
                owner.post("/api/home-network", json={"on": False})
        if then == "a kill":  # which leaves the folder as it is at this moment
            as_it_was_left = shutil.copytree(data_home, tmp_path / "killed")
        elif then != "a closed tab":
            site.act(then)
        assert [*map(is_listening, ports)] == [how == "remove"] * 2
        if then in ("done", "cancel") or how == "remove":
            assert opens_nothing(key, site)
    if then == "a kill":
        monkeypatch.setenv("GRANNY_CV_HOME", str(as_it_was_left))
    with at_home() as site:
        assert len(site.state["phones"]["devices"]) == (how == "remove")
        assert opens_nothing(key, site)


def test_switching_off_and_on_and_then_cancel_leaves_it_off(data_home):
    with at_home() as site:
        let_phones_in(site)
        site.act("home-network", on=False)
        site.act("home-network", on=True)
        assert not site.act("cancel")["phones"]["isOn"] and not (data_home / "pairing.json").exists()


def test_a_removal_keeps_nothing_else_of_the_draft():
    with at_home() as site:
        let_phones_in(site)
        with paired(site, "buzzer") as buzzer:
            site.act("script-key")
            site.act("remove-device", id=hashed(buzzer.cookies["granny-cv-buzzer"]))
    assert load_pairing().devices == ()


def test_a_full_disk_does_not_bring_a_removed_key_back(monkeypatch):
    def full(*_):
        raise GrannyError("disk-full")

    with at_home() as site:
        let_phones_in(site)
        key = site.act("script-key")
        site.act("done")
        monkeypatch.setattr(text_files, "write_atomic", full)
        assert warnings(site.act("remove-device", id=key["id"])) == ["settings-unsaved"]
    assert load_pairing() is None


def test_a_router_that_cannot_be_read_shuts_phones_out_until_the_owner_says_so():
    networks = {"127.0.0.1": "our router"}
    with at_home(networks) as site:
        let_phones_in(site)
        ports = origins(site)
        networks["127.0.0.1"] = ""
        assert warnings(site.until(lambda state: not state["phones"]["origin"])) == ["network-unknown"]
        assert not any(map(is_listening, ports))
        let_phones_in(site)
        assert (origins(site), warnings(site.state)) == (ports, [])
        networks["127.0.0.1"] = "a café's router"
        site.until(lambda state: not state["phones"]["origin"])
        networks["127.0.0.1"] = ""
        assert not site.until(warnings)["phones"]["origin"]
        networks["127.0.0.1"] = "our router"
        assert warnings(site.until(lambda state: state["phones"]["origin"])) == []


def test_a_yes_to_an_unknown_network_does_not_outlast_a_sleep(monkeypatch):
    with at_home({"127.0.0.1": ""}) as site:
        let_phones_in(site)
        monkeypatch.setattr(home_network, "time", lambda: time.time() + 3600)
        assert warnings(site.until(lambda state: not state["phones"]["origin"])) == ["network-unknown"]


@pytest.mark.parametrize("elsewhere", [{"127.0.0.2": "a friend's router"}, {"127.0.0.1": ""}])
def test_the_flag_changes_nothing_that_is_stored_about_home(elsewhere, data_home):
    with at_home() as site:
        let_phones_in(site)
    before = files_in(data_home)
    with at_home(elsewhere, home_network=True) as site:
        assert all(map(is_listening, origins(site)))
        let_phones_in(site)
    assert files_in(data_home) == before
    with at_home(elsewhere) as site:
        assert site.state["phones"]["origin"] is None
    with at_home() as site:
        assert site.state["phones"]["origin"]
