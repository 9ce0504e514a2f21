"""Decides whether and when a destination gets a message. This is checked on queueing, and again before sending."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Token
from accounts.registered_apps import authorised_apps
from games.live import presence
from games.notifications.messages import message_of
from games.notifications.models import Delivery, Destination
from games.tables import announcements, store
from games.tables.models import TableRow
from whist_service.kernel.notices import Notice, NoticeKind

_UNTIL_PRESENCE_ENDS = timedelta(seconds=presence.LEASE_SECONDS + 5)
_MIN_WAIT = timedelta(seconds=presence.SECONDS_TO_RECONNECT)
_UNTIL_OVERLOOKED = timedelta(minutes=10)
"""A tab that was left open on a desk must not keep a turn from the player's phone."""


def active_destinations() -> QuerySet[Destination]:
    # An app's grant outlives its access token, which is refreshed.
    token_is_valid = Q(token__expires_at=None) | Q(token__expires_at__gt=timezone.now()) | Q(token__kind=Token.Kind.APP)
    owner_is_active = (Q(user=None) | Q(user__is_active=True)) & (Q(app__user=None) | Q(app__user__is_active=True))
    return Destination.objects.filter(token_is_valid, owner_is_active, enabled=True)


def due_times(destination: Destination, deliveries: list[Delivery], now: datetime) -> list[datetime | None]:
    """Returns when to send each delivery: `now`, later, or None to drop it. One that names no user always goes."""
    user_ids = {delivery.user_id for delivery in deliveries if delivery.user_id}
    if destination.push_id:
        connected = presence.connected(user_ids)
        return [_push_due_time(each, connected, now) for each in deliveries]
    if destination.app_id:
        user_ids = {user_id for user_id, app_id in authorised_apps(user_ids) if app_id == destination.app_id}
    return [now if not each.user_id or each.user_id in user_ids else None for each in deliveries]


def next_presence_check(push: Delivery, now: datetime) -> datetime | None:
    """Returns when to reconsider a push to a connected player, who may soon leave. None means to drop it."""
    age = now - push.created_at
    if push.kind == NoticeKind.ROUND_STARTED:
        return now + _UNTIL_PRESENCE_ENDS if age < _UNTIL_PRESENCE_ENDS else None
    wait = min(max(_UNTIL_PRESENCE_ENDS, age / 4), (push.expires_at - now) / 2)
    return now + wait if push.kind == NoticeKind.YOUR_TURN and wait >= _MIN_WAIT else None


def _push_due_time(push: Delivery, connected: set[str], now: datetime) -> datetime | None:
    if push.user_id and _is_stale(push):
        return None
    is_overlooked = push.kind == NoticeKind.YOUR_TURN and now - push.created_at >= _UNTIL_OVERLOOKED
    return next_presence_check(push, now) if push.user_id in connected and not is_overlooked else now


def _is_stale(push: Delivery) -> bool:
    notice = message_of(push).data
    if notice and notice.kind is NoticeKind.YOUR_TURN and not _is_current_turn(notice):
        return True
    return push.expires_at <= timezone.now()


def _is_current_turn(turn: Notice) -> bool:
    row = TableRow.objects.filter(id=turn.table_id or "").first()
    current = announcements.turn_notice(store.from_row(row), turn.at) if row else None
    return current is not None and (current.user_id, current.turn) == (turn.user_id, turn.turn)
