"""Whether phones can reach this computer, on which network, and which of them are paired."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import time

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
_ASLEEP = 120.0  # seconds between two looks, after which the computer may be anywhere


class _Access(msgspec.Struct, frozen=True):
    """Only `pairing` is stored. The rest is the network that the owner chose in this run."""

    pairing: Pairing
    address: str = ""
    router: str = ""  # empty if it could not be read

    @property
    def is_on(self) -> bool:
        return self.pairing.opens_at_start or bool(self.address)

    def place_among(self, networks: Networks) -> str | None:
        """The address to listen at: behind a router that we know, or else just where the owner chose."""
        known = {self.router, self.pairing.router_hash if self.pairing.opens_at_start else ""} - {""}
        allowed = [
            address
            for address, router in networks.items()
            if router in known or (address, router) == (self.address, self.router)
        ]
        return next((one for one in (self.address, self.pairing.address, *allowed) if one in allowed), None)

    def following(self, networks: Networks) -> _Access:
        """A network with no router to know it by cannot be recognised again once it has been left."""
        return self if self.router or networks.get(self.address) == "" else _Access(self.pairing)

    def with_devices(self, *devices: Device) -> _Access:
        return replace(self, pairing=replace(self.pairing, devices=devices))

    def without(self, key_hash: str) -> _Access:
        return self.with_devices(*(one for one in self.pairing.devices if one.key_hash != key_hash))


class HomeNetwork:
    """Letting phones in is part of the session's draft. Ending access is not, so Cancel cannot undo it.

    Its changes wait for the session's loop, so no job may ask for one.
    """

    def __init__(self, session: Session, listeners: Listeners) -> None:
        self.codes = Codes()
        self.followers: list[Callable[[], object]] = []  # told when `view` has changed
        self._session, self._listeners = session, listeners
        self._for_this_run = session.options.home_network
        self._off = _Access(Pairing("", (listeners.local_port, listeners.local_port + 1), False))
        self._kept = self._now = self._off
        self._certificate = load_certificate()
        self._saved = self._off.pairing, self._certificate
        self._listening: tuple[str, tuple[int, int]] | None = None
        self._networks: Networks = {}
        self._looked_at, self._is_asking = time(), False
        self._changed, self._is_closed = threading.Event(), False
        self._watcher = threading.Thread(target=self._watch, name="home-network", daemon=True)

    def start(self) -> None:
        self._session.loop.call(self._load)
        if self._for_this_run:
            self._networks = places_to_listen()
            self._session.loop.call(partial(self._choose, None))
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
        address, ports = self._listening or ("", (0, 0))
        return f"https://{address}:{ports[1]}"

    @property
    def view(self) -> PhonesView:
        address, ports = self._listening or ("", (0, 0))
        origin = f"http://{address}:{ports[0]}" if address else None
        return PhonesView(
            is_on=self._now.is_on,
            origin=origin,
            # A browser never sends what follows the #, so the code does not cross the plain connection.
            links={role: f"{origin}/join#{self.codes.to_show(role)}" for role in SCANNED if origin},
            other_addresses=[one for one in self._networks if origin and one != address],
            devices=[DeviceView(one.key_hash, one.role, one.kind, one.paired_at) for one in self.devices],
        )

    def switch_on(self, address: str | None) -> None:
        """On the network where the computer is now."""
        self._networks, self._looked_at = places_to_listen(), time()
        self._session.loop.call(partial(self._choose, address, in_draft=True))

    def switch_off(self) -> None:
        """This unpairs every device."""
        self._session.loop.call(partial(self._end, lambda _: self._off))

    def pair(self, role: Role, kind: str = "", instead_of: str = "") -> str:
        """Gives the new device's key. `instead_of` is the key that it had before."""
        key = secrets.token_urlsafe(24)

        def job() -> None:
            if not self._listening:
                raise Refusal("home-network-shut")
            if role not in SCANNED:
                self._session.draft.open()
            self._now = self._now.with_devices(*self.devices, Device(hashed(key), role, kind, int(time())))
            self._end(lambda access: access.without(hashed(instead_of)))

        self._session.loop.call(job)
        return key

    def remove(self, key_hash: str) -> None:
        self._session.loop.call(partial(self._end, lambda access: access.without(key_hash)))

    def look_again(self) -> None:
        """Follow the computer from one network or address to another."""
        if not self._now.is_on:
            return
        try:
            self._networks = places_to_listen()
        except GrannyError:
            self._networks = {}
        since = self._networks if time() - self._looked_at < _ASLEEP else {}
        self._looked_at = time()
        self._session.loop.call(partial(self._end, lambda access: access.following(since)))

    def keep_draft(self) -> None:
        self._kept = self._now
        self._store()

    def drop_draft(self) -> None:
        self._end(lambda _: self._kept)

    def _load(self) -> None:
        self._session.draft.include(self)
        try:
            pairing = load_pairing() or self._off.pairing
        except NewerFormat as error:
            return self._session.notices.add("home-network", error.message)
        self._kept = self._now = _Access(pairing)
        self._saved = pairing, self._certificate

    def _choose(self, wanted: str | None, *, in_draft: bool = False) -> None:
        load_pairing()  # a newer release's is refused here
        networks, pairing = self._networks, self._now.pairing
        choices = (wanted, self._now.place_among(networks), *networks)
        address = next(one for one in choices if one and one in networks)
        if not self._for_this_run:
            router = networks[address] or pairing.router_hash
            pairing = replace(pairing, router_hash=router, opens_at_start=True)
        self._become(_Access(pairing, address, networks[address]))
        self._session.draft.open() if in_draft else self.keep_draft()

    def _end(self, narrowed: Callable[[_Access], _Access]) -> None:
        """Take access away from the draft and from what is kept, and store that at once."""
        before, self._now, self._kept = self.devices, narrowed(self._now), narrowed(self._kept)
        if any(one.role == "page" and one not in self.devices for one in before):
            self.codes.withdraw_all()  # that page has seen them
        with suppress(GrannyError):  # the ports are then shut, and the next look tries again
            self._become(self._now)
        self._store() if self._session.draft.is_open else self.keep_draft()

    def _become(self, new: _Access) -> None:
        """Open, move or close the ports to match."""
        address, pairing = new.place_among(self._networks), new.pairing
        if address != (self._listening and self._listening[0]):
            self._listeners.shut_home()
            self._listening = None
            self.codes.withdraw_all()
            if address:
                pem = self._certificate = certificate_for(address, self._certificate, load_certificate())
                ports = self._listeners.open_home(address, pairing.ports, pem, lambda: self.devices)
                self._listening = address, ports
        if self._listening and not (self._for_this_run and pairing.opens_at_start):
            pairing = replace(pairing, address=self._listening[0], ports=self._listening[1])
        self._now = replace(new, pairing=pairing)
        self._ask_if_unsure()
        self._changed.set()

    def _ask_if_unsure(self) -> None:
        routers = (self._now.pairing.router_hash, *self._networks.values())
        is_unsure = self._now.is_on and not self._listening and bool(self._networks) and "" in routers
        if is_unsure != self._is_asking:
            self._is_asking = is_unsure
            self._session.notices.toggle("network-unknown")

    def _store(self) -> None:
        if (self._kept.pairing, self._certificate) != self._saved:
            self._saved = self._kept.pairing, self._certificate
            self._session.unsaved.save("pairing", self._save)

    def _save(self) -> None:
        pairing = self._kept.pairing
        if not (pairing.opens_at_start or pairing.devices):
            return save_pairing(None)
        save_pairing(pairing)
        save_certificate(certificate_for(pairing.address, self._certificate, load_certificate()))

    def _watch(self) -> None:
        told, looks_at = self.view, time() + _BETWEEN_LOOKS
        while not self._is_closed:
            self._changed.wait(min(_BETWEEN_LOOKS, looks_at - time()))
            if not 0 < looks_at - time() <= _BETWEEN_LOOKS:  # however often something else has changed
                self.look_again()
                looks_at = time() + _BETWEEN_LOOKS
            self._changed.clear()
            if (view := self.view) != told:
                told = view
                for follower in self.followers:
                    follower()
