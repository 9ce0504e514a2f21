"""The address that phones in a hall are given."""

import os
import socket
from types import SimpleNamespace

import psutil
import pytest

from whist_service.kernel.hall_address import address_for_phones, lan_addresses, note_listening_on

LOOPBACK, WIFI = "127.0.0.1/255.0.0.0", "10.0.0.23/255.255.255.0"


@pytest.fixture
def adapters(monkeypatch):
    """Give this machine other network adapters, and forget afterwards where the service listened."""
    monkeypatch.setattr(os, "environ", dict(os.environ))

    def plug_in(*up, down=()):
        fields = {name: dict(zip(("address", "netmask"), name.split("/"), strict=True)) for name in (*down, *up)}
        addresses = {name: [SimpleNamespace(family=socket.AF_INET, **each)] for name, each in fields.items()}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name in up) for name in fields})

    return plug_in


@pytest.mark.parametrize(
    ("host", "came_in_on", "listening_on", "expected"),
    [
        ("10.0.0.23:8000", "10.0.0.23", "0.0.0.0", "http://10.0.0.23:8000"),
        ("klubb.local", "127.0.0.1", "127.0.0.1", "http://klubb.local"),
        ("localhost:8000", "127.0.0.1", "0.0.0.0", "http://10.0.0.23:8000"),
        ("0.0.0.0:8000", "127.0.0.1", "0.0.0.0", "http://10.0.0.23:8000"),
        ("127.0.0.1:8000", "127.0.0.1", "127.0.0.1", None),
        ("[::1]:8000", "::1", "::1", None),
        ("localhost:8000", "172.18.0.3", "0.0.0.0", None),  # In a container.
    ],
)
def test_the_address(rf, adapters, settings, host, came_in_on, listening_on, expected):
    adapters(LOOPBACK, WIFI)
    note_listening_on(listening_on)
    request = rf.get("/", HTTP_HOST=host, SERVER_NAME=came_in_on, SERVER_PORT="8000")
    assert address_for_phones(request) == expected
    settings.PUBLIC_URL = "https://whist.example"
    assert address_for_phones(request) == "https://whist.example"


def test_a_laptop_on_no_network_has_no_address(rf, adapters):
    adapters(LOOPBACK, down=[WIFI])
    note_listening_on("0.0.0.0")
    assert address_for_phones(rf.get("/", HTTP_HOST="localhost", SERVER_NAME="127.0.0.1")) is None


@pytest.mark.parametrize(
    "other",
    [
        "172.17.0.1/255.255.0.0",  # Docker
        "192.168.56.1/255.255.255.0",  # VirtualBox
        "100.101.4.7/255.255.255.255",  # A VPN
        "169.254.80.3/255.255.0.0",  # A cable that leads nowhere
    ],
)
def test_the_wifi_comes_first(adapters, other):
    adapters(other, WIFI, LOOPBACK)
    assert lan_addresses() == ["10.0.0.23", other.partition("/")[0]]


def test_each_real_address_is_this_machines_own():
    for address in lan_addresses():
        with socket.socket() as probe:
            probe.bind((address, 0))
    assert "127.0.0.1" not in lan_addresses()
