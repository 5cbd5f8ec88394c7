"""Whether phones can reach this computer, on which network, and which of them are paired."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec
from msgspec.structs import replace

from granny_cv.errors import GrannyError
from granny_cv.session.play import Session
from granny_cv.session.refusal import Refusal
from granny_cv.storage.pairing import (
    Device,
    Pairing,
    Role,
    hashed,
    load_certificate,
    load_pairing,
    save_certificate,
    save_pairing,
)
from granny_cv.versions import NewerFormat
from granny_cv.web.http.certificate import certificate_for
from granny_cv.web.http.codes import SCANNED, Codes
from granny_cv.web.http.listeners import Listeners, places_to_listen
from granny_cv.web.http.network import Networks
from granny_cv.web.views.connection import DeviceView, PhonesView

_BETWEEN_LOOKS = 10.0  # seconds


class _Access(msgspec.Struct, frozen=True):
    pairing: Pairing
    is_on: bool = False
    is_open: bool = False  # it is on, and the computer is on the pairing's network
    certificate: bytes = b""

    def on(self, networks: Networks) -> _Access:
        """It stays open where it is. It opens by itself only where it knows the router."""
        address, known = self.pairing.address, self.pairing.router_hash
        if self.is_open and address in networks and (not known or networks[address] in (known, "")):
            return self
        found = [at for at, router in networks.items() if self.is_on and known and router == known]
        address = address if address in found or not found else found[0]
        return replace(self, pairing=replace(self.pairing, address=address), is_open=bool(found))


class HomeNetwork:
    """A part of the session's draft. Its changes wait for the session's loop, so no job may ask for one."""

    def __init__(self, session: Session, listeners: Listeners) -> None:
        self.codes = Codes()
        self.followers: list[Callable[[], object]] = []  # told when `view` has changed
        self._session, self._listeners = session, listeners
        self._off = _Access(Pairing("", (listeners.local_port, listeners.local_port + 1), False))
        self._kept = self._now = self._saved = self._off
        self._networks: Networks = {}
        self._changed, self._is_closed = threading.Event(), False
        self._watcher = threading.Thread(target=self._watch, name="home-network", daemon=True)

    def start(self, *, open_now: bool) -> None:
        """`open_now` holds for this run only."""
        self._session.loop.call(self._load)
        if open_now:
            self._networks = places_to_listen()
            self._session.loop.call(self._open_for_this_run)
        else:
            self.look_again()
        self._watcher.start()

    def close(self) -> None:
        self._is_closed = True
        self._changed.set()
        if self._watcher.is_alive():
            self._watcher.join()

    @property
    def devices(self) -> tuple[Device, ...]:
        return self._now.pairing.devices

    @property
    def encrypted_origin(self) -> str:
        pairing = self._now.pairing
        return f"https://{pairing.address}:{pairing.ports[1]}"

    @property
    def view(self) -> PhonesView:
        now, pairing = self._now, self._now.pairing
        origin = f"http://{pairing.address}:{pairing.ports[0]}" if now.is_open else None
        return PhonesView(
            is_on=now.is_on,
            origin=origin,
            # A browser never sends what follows the #, so the code does not cross the plain connection.
            links={role: f"{origin}/join#{self.codes.to_show(role)}" for role in SCANNED if origin},
            other_addresses=[one for one in self._networks if origin and one != pairing.address],
            devices=[DeviceView(one.key_hash, one.role, one.kind, one.paired_at) for one in pairing.devices],
        )

    def switch_on(self, address: str | None) -> None:
        """On the network where the computer is now."""
        self._networks = places_to_listen()
        self._change(lambda: self._opened(address, opens_at_start=True))

    def switch_off(self) -> None:
        """This unpairs every device."""
        self._change(lambda: self._off)

    def pair(self, role: Role, kind: str = "", instead_of: str = "") -> str:
        """Gives the new device's key. `instead_of` is the key that it had before."""
        key = secrets.token_urlsafe(24)

        def paired() -> _Access:
            if not self._now.is_open:
                raise Refusal("home-network-shut")
            return self._without(hashed(instead_of), Device(hashed(key), role, kind, int(time.time())))

        self._change(paired, opens_draft=role not in SCANNED)
        return key

    def remove(self, key_hash: str) -> None:
        self._change(partial(self._without, key_hash))

    def look_again(self) -> None:
        """Follow the computer from one network or address to another."""
        if not (self._now.is_on or self._kept.is_on):
            return
        try:
            self._networks = places_to_listen()
        except GrannyError:
            self._networks = {}
        self._session.loop.call(self._follow)

    def keep_draft(self) -> None:
        self._kept = kept = self._now
        if (kept.pairing, kept.certificate) != (self._saved.pairing, self._saved.certificate):
            self._saved = kept
            self._session.unsaved.save("pairing", partial(self._save, kept))

    def drop_draft(self) -> None:
        try:
            self._become(self._kept)
        except GrannyError:  # its address has gone meanwhile
            self._become(replace(self._kept, is_open=False))
        self._kept = self._now

    def _load(self) -> None:
        self._session.draft.include(self)
        try:
            pairing = load_pairing()
        except NewerFormat as error:
            return self._session.notices.add("home-network", error.message)
        if pairing:
            access = _Access(pairing, pairing.opens_at_start, certificate=load_certificate())
            self._kept = self._now = self._saved = access
            if pairing.opens_at_start and not pairing.router_hash:
                self._session.notices.add("network-unknown")

    def _open_for_this_run(self) -> None:
        is_home = self._now.on(self._networks).is_open
        self._become(self._opened(None, opens_at_start=is_home))
        self.keep_draft()

    def _opened(self, wanted: str | None, opens_at_start: bool) -> _Access:
        load_pairing()  # a newer release's is refused here
        networks, now = self._networks, self._now.on(self._networks)
        choices = (wanted, now.pairing.address if now.is_open else None, *networks)
        address = next(one for one in choices if one and one in networks)
        pairing = replace(
            now.pairing, address=address, router_hash=networks[address], opens_at_start=opens_at_start
        )
        self._session.notices.forget("network-unknown")
        return replace(now, pairing=pairing, is_on=True, is_open=True)

    def _without(self, key_hash: str, *new: Device) -> _Access:
        devices = (*(one for one in self.devices if one.key_hash != key_hash), *new)
        return replace(self._now, pairing=replace(self._now.pairing, devices=devices))

    def _change(self, changed: Callable[[], _Access], opens_draft: bool = True) -> None:
        def job() -> None:
            self._become(changed())
            if opens_draft:
                self._session.draft.open()
            if not self._session.draft.is_open:
                self.keep_draft()

        self._session.loop.call(job)

    def _follow(self) -> None:
        self._kept = self._kept.on(self._networks)
        with suppress(GrannyError):  # the next look tries again
            self._become(self._now.on(self._networks))
        if not self._session.draft.is_open:
            self.keep_draft()

    def _become(self, new: _Access) -> None:
        """Open, move or close the ports to match."""
        old, address = self._now, new.pairing.address
        if any(one.role == "page" and one not in new.pairing.devices for one in old.pairing.devices):
            self.codes.withdraw_all()  # that page has seen them
        if (old.is_open, old.pairing.address, old.pairing.ports) != (new.is_open, address, new.pairing.ports):
            self._listeners.shut_home()
            self._now = replace(old, is_open=False)
            self.codes.withdraw_all()
            if new.is_open:
                pem = certificate_for(address, new.certificate, load_certificate())
                ports = self._listeners.open_home(address, new.pairing.ports, pem, lambda: self.devices)
                new = replace(new, pairing=replace(new.pairing, ports=ports), certificate=pem)
        self._now = new
        self._changed.set()

    def _save(self, access: _Access) -> None:
        save_pairing(access.pairing if access.pairing.address else None)
        if access.certificate:
            save_certificate(access.certificate)

    def _watch(self) -> None:
        told = self.view
        while not self._is_closed:
            if not self._changed.wait(_BETWEEN_LOOKS):
                self.look_again()
            self._changed.clear()
            if (view := self.view) != told:
                told = view
                for follower in self.followers:
                    follower()
