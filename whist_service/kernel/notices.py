"""Notices tell a player that something happened. Streams, webhooks and push all carry them."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from functools import partial

import msgspec
from django.db import transaction
from msgspec import Struct

from games.rules.seats import Seat, Tally, Team
from games.rules.terms import EndReason
from whist_service.kernel import pubsub
from whist_service.kernel.outbox import Topic


class NoticeKind(StrEnum):
    YOUR_TURN = "your_turn"
    GAME_STARTED = "game_started"
    GAME_OVER = "game_over"
    INVITED = "invited"
    FRIEND_REQUESTED = "friend_requested"
    FRIEND_ACCEPTED = "friend_accepted"
    MATCH_FOUND = "match_found"
    ROUND_STARTED = "round_started"
    TOURNAMENT_FINISHED = "tournament_finished"
    TABLE_FINISHED = "table_finished"  # Only for an app's webhooks, which choose it among these kinds.


class Notice(Struct, frozen=True):
    """Something that a player is told. It holds no card or name, so it is safe wherever it goes."""

    kind: NoticeKind
    user_id: str
    at: datetime
    table_id: str | None = None
    turn: int | None = None
    deadline: datetime | None = None
    invitation_id: str | None = None
    tournament_id: str | None = None
    round: int | None = None
    seat: Seat | None = None
    end_reason: EndReason | None = None
    winner: Team | None = None
    score: Tally | None = None
    player_id: str | None = None
    games: Tally | None = None


Source = Callable[[str], Iterable[Notice]]

OUTDATED = b""
"""On a player's channel: something that was waiting for them no longer is."""

topic = Topic(Notice)
_sources: list[Source] = []


def send(notices: Sequence[Notice]) -> None:
    """Send notices to the outbox and to streams. Call it inside the transaction that makes them true."""
    topic.send(notices)
    transaction.on_commit(lambda: announce(notices), robust=True)


def announce(notices: Iterable[Notice]) -> None:
    for notice in notices:
        pubsub.publish(channel_of(notice.user_id), msgspec.json.encode(notice))


def outdate(user_ids: Iterable[str]) -> None:
    """Have these players' streams reload what is waiting, once this transaction commits."""
    for user_id in set(user_ids):
        transaction.on_commit(partial(pubsub.publish, channel_of(user_id), OUTDATED))


def channel_of(user_id: str) -> str:
    return f"player:{user_id}"


def pending_source(source: Source) -> Source:
    """Register a function that reads, from the database, the notices that an app has waiting for a user."""
    _sources.append(source)
    return source


def pending(user_id: str) -> list[Notice]:
    return [notice for source in _sources for notice in source(user_id)]
