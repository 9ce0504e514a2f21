"""Finds the IP address that a request comes from."""

from collections.abc import Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any

from django.conf import settings


def client_address(peer: str, forwarded_for: str) -> str:
    """Return the peer's address or, behind trusted proxies, the last untrusted one in `X-Forwarded-For`."""
    address = peer
    for hop in reversed(forwarded_for.split(",")) if forwarded_for else ():
        if not _is_trusted(address) or (earlier := _parse(hop)) is None:
            break
        address = str(earlier)
    return address


def address_of(meta: Mapping[str, Any]) -> str:
    """Return the client's address from a Django request's `META`."""
    return client_address(meta.get("REMOTE_ADDR", ""), meta.get("HTTP_X_FORWARDED_FOR", ""))


@lru_cache(maxsize=4096)
def network_of(address: str) -> str:
    """Return what rate limits count an address as: itself for IPv4, and its /64 for IPv6."""
    parsed = _parse(address)
    return str(IPv6Network((int(parsed), 64), strict=False) if isinstance(parsed, IPv6Address) else parsed or address)


def _is_trusted(address: str) -> bool:
    parsed = _parse(address)
    return parsed is not None and any(parsed in network for network in settings.TRUSTED_PROXIES)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    """Parse an address that may have a port, or be IPv4 mapped into IPv6."""
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        parsed = ip_address(text)
    except ValueError:
        return None
    return (parsed.ipv4_mapped or parsed) if isinstance(parsed, IPv6Address) else parsed
