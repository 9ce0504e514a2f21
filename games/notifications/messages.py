"""The messages that are sent: a notice in a Standard Webhooks envelope."""

from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from games.notifications.models import Delivery
from games.rules.seats import Seat, Tally, Team
from games.rules.terms import EndReason, Status
from whist_service.kernel.notices import Notice, NoticeKind

PING = "ping"


class WebhookMessage(Struct, frozen=True):
    """The body of a webhook request. `type` is the notice's kind, or `ping`, which has no data."""

    type: str
    timestamp: datetime
    data: Notice | None


class FinishedSeat(Struct, frozen=True):
    """Who sat in a seat at the end. Both ids are null for a bot or a deleted player."""

    seat: Seat
    user_id: str | None
    external_id: Annotated[str | None, Meta(description="Null unless this app's server signed the player in.")]
    away: Annotated[bool, Meta(description="The player had left, and a bot was standing in.")]


class TableFinished(Struct, frozen=True):
    """The result of a table that an app's server made. North and South are the team `NS`."""

    table_id: str
    metadata: dict[str, str]
    status: Status
    end_reason: EndReason | None
    winner: Annotated[Team | None, Meta(description="Null for a draw or an abandoned game.")]
    score: Tally
    seats: list[FinishedSeat]
    games: Annotated[Tally | None, Meta(description="A rubber's games. `score` is then its last game's.")] = None


class TableFinishedMessage(Struct, frozen=True):
    """The body of a `table_finished` request."""

    type: str
    timestamp: datetime
    data: TableFinished


def message_of(delivery: Delivery) -> WebhookMessage:
    """Returns a delivery's message. A `table_finished` is no notice, so its data is left out."""
    if delivery.kind == NoticeKind.TABLE_FINISHED:
        whole = msgspec.json.decode(delivery.body, type=TableFinishedMessage)
        return WebhookMessage(whole.type, whole.timestamp, None)
    return msgspec.json.decode(delivery.body, type=WebhookMessage)
