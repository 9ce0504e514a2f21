"""Who is connected: whoever has a stream or a long-poll open, or has lately called the API.

Each web process notes its own callers in memory and stores them in batches, so a request pays no query for it.
"""

import threading
import time
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from games.live import store
from games.live.models import Lease
from games.rules.seats import SEATS, Seat
from games.tables.table import Table
from whist_service.kernel.callers import Caller
from whist_service.kernel.ids import new_id

LEASE_SECONDS = 45
RENEWED_WITH_SECONDS_LEFT = 20
SECONDS_TO_RECONNECT = 5
_BATCH_SIZE = 500

_process = new_id()
_lock = threading.Lock()
_holds: Counter[str] = Counter()
_until: dict[str, int] = {}
_unstored: set[str] = set()


def connected(user_ids: Iterable[str]) -> set[str]:
    """Return those of these users who are connected, to any process."""
    asked, now = set(user_ids), int(time.time())
    here = {user_id for user_id in asked if user_id in _holds or _until.get(user_id, 0) > now}
    return here | store.leased(asked - here, now) if asked - here else here


def leased_user_ids() -> QuerySet[Lease, Any]:
    """Everyone who is connected, as a subquery. It may lag by a second."""
    return Lease.objects.filter(until__gt=int(time.time())).values("user_id")


def seats_of(table: Table, user_ids: set[str] | frozenset[str]) -> list[Seat]:
    return [seat for seat, each in zip(SEATS, table.roster, strict=True) if each and each.user_id in user_ids]


def note_call(caller: Caller) -> None:
    if caller.user_id:
        _renew(caller.user_id)


def hold(user_id: str) -> None:
    with _lock:
        _holds[user_id] += 1
    _renew(user_id)


def release(user_id: str, *, is_leaving: bool) -> None:
    """Note that a stream has ended. A user whose long-poll was answered is expected back, so is not leaving."""
    with _lock:
        _holds[user_id] -= 1
        if _holds[user_id]:
            return
        del _holds[user_id]
    if is_leaving:
        _set(user_id, int(time.time()) + SECONDS_TO_RECONNECT)
    else:
        _renew(user_id)


def has_work() -> bool:
    return bool(_until)


def store_leases() -> None:
    """Store this process's new and renewed leases, for the other processes to read."""
    now = int(time.time())
    with _lock:
        for user_id in [each for each, until in _until.items() if until < now + RENEWED_WITH_SECONDS_LEFT]:
            if user_id in _holds:
                _until[user_id] = now + LEASE_SECONDS
                _unstored.add(user_id)
            elif _until[user_id] < now and user_id not in _unstored:
                del _until[user_id]
        batch = {user_id: _until[user_id] for user_id in islice(_unstored, _BATCH_SIZE)}
        _unstored.difference_update(batch)
    try:
        Lease.objects.bulk_create(
            [Lease(user_id=user_id, process=_process, until=until) for user_id, until in batch.items()],
            update_conflicts=True,
            unique_fields=["user_id", "process"],
            update_fields=["until"],
        )
    except Exception:
        with _lock:
            _unstored.update(batch.keys() & _until.keys())
        raise


def delete_old_leases() -> None:
    old = Lease.objects.filter(until__lt=int(time.time()))
    if old.exists():  # Spares SQLite its write lock.
        old.delete()


def _renew(user_id: str) -> None:
    now = int(time.time())
    if _until.get(user_id, 0) < now + RENEWED_WITH_SECONDS_LEFT:
        _set(user_id, now + LEASE_SECONDS)


def _set(user_id: str, until: int) -> None:
    with _lock:
        _until[user_id] = until
        _unstored.add(user_id)
