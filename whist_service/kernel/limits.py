"""Rate limits."""

import hashlib
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from whist_service.kernel import metrics, work
from whist_service.kernel.addresses import network_of
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import grouped
from whist_service.kernel.rate_counters import RateCounter, RateCounters

_MINUTE = 60
_EMPTY_GRAPHQL = "GraphQL requests that run no operation"
# A process tells Redis of its requests each time they reach this share of a limit.
_SLACK = 1 / 100
_WORK = gettext_noop("milliseconds of CPU time for this caller's costly reads")
_ADDRESS_WORK = "milliseconds of CPU time for costly reads from this address"
_SERVER_WORK_IN_USERS, _ADDRESS_WORK_IN_USERS, _BUSY_ADDRESS_DIVISOR = 10, 2, 6


class _RequestLimits(NamedTuple):
    """The names of the limits on reads, or of those on writes."""

    server: str
    user: str
    no_token: str
    app: str
    address: str


_READS = _RequestLimits(
    "reads by this app's server",
    gettext_noop("reads by this user"),
    gettext_noop("reads without a token from this address"),
    gettext_noop("reads by this app"),
    gettext_noop("reads from this address"),
)
_WRITES = _RequestLimits(
    "writes by this app's server",
    gettext_noop("writes by this user"),
    gettext_noop("writes without a token from this address"),
    gettext_noop("writes by this app"),
    gettext_noop("writes from this address"),
)

counters = RateCounters()


def spend(name: str, key: str, limit: int, seconds: int) -> None:
    """Count one more of `name` for `key`, and raise `rate_limited` if that makes more than `limit` in `seconds`.

    Give `name` in English, since it names the count too. Mark it with `gettext_noop`, and the error translates it.
    """
    if settings.RATE_LIMITS:
        _check(counters.add(_key(name, key), seconds, 1), name, limit)


@contextmanager
def failures(name: str, key: str, limit: int, seconds: int) -> Iterator[None]:
    """Limit how often a block raises. It is charged first and refunded, so racing attempts can't overrun."""
    spend(name, key, limit, seconds)
    yield
    if settings.RATE_LIMITS:
        counters.add(_key(name, key), seconds, -1)


def count_request(caller: Caller, cost: int, *, writes: bool) -> None:
    """Count a request. Reads and writes are counted apart, so a client that polls too hard can still move.

    The narrowest limit comes first, so that what it refuses is not charged to other users of the app or the address.
    """
    if not settings.RATE_LIMITS:
        return
    names, network = _WRITES if writes else _READS, network_of(caller.address)
    if caller.is_server:
        _count(names.server, caller.app_id, settings.APP_RATE, cost)
    elif caller.is_authenticated:
        _count(names.user, f"{caller.user_id} {caller.app_id}", settings.USER_RATE, cost)
    else:
        _count(names.no_token, network, settings.USER_RATE, cost)
    if caller.app_id and not caller.is_server:
        _count(names.app, caller.app_id, settings.APP_RATE, cost)
    _count(names.address, network, settings.ADDRESS_RATE, cost)


def charge_work(client: work.Client, seconds: float) -> None:
    """Count the CPU time that a request used beyond what any request may."""
    client.free_seconds -= seconds
    if settings.RATE_LIMITS and (caller := client.caller) and (milliseconds := int(-1000 * client.free_seconds)) > 0:
        client.free_seconds += milliseconds / 1000
        counters.add(_work_key(caller), _MINUTE, milliseconds, slack=100)
        counters.add(_key(_ADDRESS_WORK, network_of(caller.address)), _MINUTE, milliseconds, slack=100)


def check_work(caller: Caller) -> None:
    """Refuse a read by a caller who has used their CPU time for this minute.

    An address that has used much leaves each of its callers less, but never nothing. So many guests can't share out a
    greedy job, and nor can they lock out the hall that they sit in.
    """
    if not settings.RATE_LIMITS or (used := counters.peek(_work_key(caller))) is None:
        return
    if not caller.principal and not work.is_costly():  # A whole hall shares this count, so its quick reads must pass.
        return
    limit, by_address = 1000 * settings.WORK_SECONDS, counters.peek(_key(_ADDRESS_WORK, network_of(caller.address)))
    if caller.is_server:
        limit *= _SERVER_WORK_IN_USERS
    elif by_address and by_address.count > limit * _ADDRESS_WORK_IN_USERS:
        limit //= _BUSY_ADDRESS_DIVISOR
    _check(used, _WORK, limit)


def _work_key(caller: Caller) -> str:
    return _key(_WORK, caller.principal or network_of(caller.address))


def count_address(what: str, address: str) -> None:
    """Count a request that has no caller against its address. Each kind, `what`, has a count of its own."""
    if settings.RATE_LIMITS:
        _count(f"{what} from this address", network_of(address), settings.ADDRESS_RATE, 1)


def count_empty_graphql_request(caller: Caller) -> None:
    """Count a GraphQL request that ran no operation, such as a faulty query or introspection."""
    if settings.RATE_LIMITS:
        counters.add(_empty_graphql_key(caller), _MINUTE, 1, slack=math.ceil(settings.USER_RATE * _SLACK))


def check_empty_graphql_requests(caller: Caller) -> None:
    if settings.RATE_LIMITS and (counter := counters.peek(_empty_graphql_key(caller))):
        _check(counter, _EMPTY_GRAPHQL, settings.USER_RATE)


def _empty_graphql_key(caller: Caller) -> str:
    return _key(
        _EMPTY_GRAPHQL, f"{caller.user_id} {caller.app_id}" if caller.is_authenticated else network_of(caller.address)
    )


def _count(name: str, key: str, limit: int, cost: int) -> None:
    _check(counters.add(_key(name, key), _MINUTE, min(cost, limit), slack=math.ceil(limit * _SLACK)), name, limit)


def _key(name: str, key: str) -> str:
    # Hashed, so that Redis holds no address or username.
    return "limit:" + hashlib.blake2b(f"{name}\n{key}".encode(errors="replace"), digest_size=16).hexdigest()


def _check(counter: RateCounter, name: str, limit: int) -> None:
    if counter.count > limit:
        work.note_throttled()
        metrics.throttled_requests.labels("cpu" if name == _WORK else "rate").inc()
        wait = max(1, math.ceil(counter.seconds_left))
        detail = _("Over the limit for %(name)s: %(limit)s in %(seconds)s seconds. Try again in %(wait)s seconds.")
        values = {"name": _(name), "limit": grouped(limit), "seconds": grouped(counter.seconds), "wait": grouped(wait)}
        raise Refusal(Code.RATE_LIMITED, detail % values, retry_after=wait)
