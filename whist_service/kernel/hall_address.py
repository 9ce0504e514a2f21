"""Finds the address at which other devices, such as the phones in a hall, reach this service."""

import os
import socket
from ipaddress import IPv4Interface, ip_address

import psutil
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

_LISTENING_ON = "_WHIST_LISTENING_ON"  # No setting: `whist serve` writes it.
EVERY_ADDRESS = "0.0.0.0"


def address_for_phones(request: HttpRequest) -> str | None:
    """Return the base URL that other devices can use, with no closing slash, or None if they can't reach us."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    if not is_this_machine_only(split_domain_port(request.get_host())[0]):
        return f"{request.scheme}://{request.get_host()}"
    # A request for localhost that came in on another address was forwarded, as into a container.
    is_direct = is_this_machine_only(request.META["SERVER_NAME"])
    if is_direct and os.environ.get(_LISTENING_ON) == EVERY_ADDRESS and (addresses := lan_addresses()):
        return f"http://{addresses[0]}:{request.get_port()}"
    return None


def note_listening_on(host: str) -> None:
    os.environ[_LISTENING_ON] = host  # In the environment, so that every web process knows.


def is_this_machine_only(host: str) -> bool:
    """Whether a host, in a link, would lead another device to itself."""
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def lan_addresses() -> list[str]:
    """Return this machine's addresses, the likeliest to be the hall's first. It sends nothing, and needs no route."""
    adapters = psutil.net_if_stats()
    found = [
        IPv4Interface(f"{each.address}/{each.netmask or 24}")
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in adapters and adapters[name].isup
    ]
    return [str(each.ip) for each in sorted(found, key=_unlikeliness) if not is_this_machine_only(str(each.ip))]


def _unlikeliness(interface: IPv4Interface) -> tuple[bool, bool, bool, int]:
    is_tunnel = interface.network.num_addresses <= 4
    # A hall's router has the first address. Where this machine has it, the network is Docker's or a virtual machine's.
    is_own_network = int(interface.ip) == int(interface.network.network_address) + 1
    # Small routers hand out 192.168.x.x, and VPNs mostly 10.x.x.x.
    return interface.is_link_local, is_tunnel, is_own_network, -int(interface.ip)
