"""Queries for a caller's webhooks and devices. A session token sees all; an API key or an app only what it made."""

from django.db.models import Q, QuerySet

from accounts.models import RegisteredApp
from games.notifications.models import Delivery, DeliveryStatus, Destination
from games.notifications.views import DeliveryView, view_delivery
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.paging import Page, paginate


def webhooks_of(user_id: str) -> QuerySet[Destination]:
    apps = list(RegisteredApp.objects.filter(user_id=user_id).values_list("id", flat=True))
    # Not `push=None`, for which SQLite would walk everyone's webhooks in that column's index.
    return Destination.objects.filter(Q(user_id=user_id) | Q(app__in=apps)).exclude(url="")


def devices_of(user_id: str) -> QuerySet[Destination]:
    return Destination.objects.filter(user_id=user_id, push__isnull=False).select_related("push")


def webhooks(caller: Caller) -> QuerySet[Destination]:
    return _visible(caller, webhooks_of(caller.user_id))


def devices(caller: Caller) -> QuerySet[Destination]:
    return _visible(caller, devices_of(caller.user_id))


def webhook(caller: Caller, webhook_id: str) -> Destination:
    return _one(webhooks(caller), webhook_id, "webhook")


def device(caller: Caller, device_id: str) -> Destination:
    return _one(devices(caller), device_id, "push device")


def deliveries(
    destination: Destination, status: DeliveryStatus | None, cursor: str | None, limit: int
) -> Page[DeliveryView]:
    rows = Delivery.objects.filter(destination=destination)
    return paginate(rows.filter(status=status) if status else rows, "-created_at", cursor, limit, view_delivery)


def _visible(caller: Caller, rows: QuerySet[Destination]) -> QuerySet[Destination]:
    return rows if Scope.ACCOUNT in caller.scopes else rows.filter(token_id=caller.credential_id)


def _one(rows: QuerySet[Destination], wanted_id: str, what: str) -> Destination:
    if (row := rows.filter(id=wanted_id).first()) is None:
        raise Refusal(Code.NOT_FOUND, f"You have no {what} with this id.")
    return row
