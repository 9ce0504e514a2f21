"""Streams, presence and chat. An operation that stays open returns a `KeepOpen`, which `transports` finishes."""

from functools import partial
from typing import Annotated

from msgspec import Meta

from games.live import chat, presence, tickets
from games.live.fanout.players import waiting_for
from games.live.messages import ChatLineView, PlayerMessage, Presence, TableMessage, Waiting
from games.live.models import MAX_LINE_LENGTH
from games.live.tickets import StreamTicket, TicketAuthentication
from games.live.transports import http
from games.tables import access, selectors, store
from games.tables.api.inputs import After
from games.tables.selectors import EventPage
from whist_service.kernel.api.connection import KeepOpen
from whist_service.kernel.api.operations import operation
from whist_service.kernel.api.rest import EVENT_STREAM
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page

Wait = Annotated[float, Meta(ge=0, le=60, description="Seconds to hold the request until there is an event.")]
Ticket = Annotated[str, Meta(max_length=1000, description="From `POST /stream-tickets`, in place of a token.")]
Views = Annotated[bool, Meta(description="Send a `snapshot` after every change, each bid and card included.")]
_AS_STREAM = {"produces": EVENT_STREAM, "authentication": TicketAuthentication}


@operation("GET", "/tables/{table_id}/events", Scope.READ, servers="too", graphql=("events", "tableEvents"))
def poll_events(caller: Caller, table_id: Id, after: After = 0, wait: Wait = 0) -> EventPage | KeepOpen[EventPage]:
    """A table's log, as far as I may know it.

    With `wait` this is a long-poll: an empty page means that the time was up, so ask again.
    """
    return KeepOpen(partial(http.long_poll, caller, table_id, after, wait)) if wait else events(caller, table_id, after)


@operation("GET", None, Scope.READ, servers="too")
def events(caller: Caller, table_id: Id, after: After = 0) -> EventPage:
    """A table's log, as far as I may know it. To wait for more, subscribe to `tableEvents`."""
    table = store.load(table_id)
    return selectors.events_after(table, access.reader_of(table, caller.principal), after)


@operation(
    "GET",
    "/tables/{table_id}/stream",
    Scope.READ,
    servers="too",
    graphql=("tableEvents", "tableMessages", "tableUpdated"),
    **_AS_STREAM,
)
def table_stream(
    caller: Caller, table_id: Id, after: After = 0, ticket: Ticket | None = None, views: Views = False
) -> KeepOpen[TableMessage]:
    """Follow a table, as Server-Sent Events.

    It opens with a `snapshot`, then sends the events after `Last-Event-ID` or `after`, and then each as it happens.
    With `views=true`, show each `snapshot` and ignore the events.
    A last message named `closed` holds a problem document that says why the stream ended.
    """
    access.reader_of(store.load(table_id), caller.principal)
    return KeepOpen(partial(http.table_stream, caller, table_id, after, views))


@operation("GET", "/me/stream", Scope.READ, graphql=("myMessages",), **_AS_STREAM)
def my_stream(caller: Caller, ticket: Ticket | None = None) -> KeepOpen[PlayerMessage]:
    """Follow all that concerns me, as Server-Sent Events.

    It opens with a `snapshot` of what is waiting for me now, then sends each `notice` as it comes.
    A later `snapshot` replaces all that came before it.
    """
    return KeepOpen(partial(http.player_stream, caller))


@operation("GET", "/me/notices", Scope.READ)
def my_notices(caller: Caller) -> Waiting:
    """What is waiting for me now: my turns, my games in play, invitations and the like."""
    return waiting_for(caller.user_id)


@operation("POST", "/stream-tickets", Scope.READ, status=201)
def create_stream_ticket(caller: Caller) -> StreamTicket:
    """Get a ticket that opens my streams for a minute, for a browser's `EventSource`, which can send no header."""
    return tickets.issue(caller)


@operation("GET", "/tables/{table_id}/presence", Scope.READ, servers="too")
def table_presence(caller: Caller, table_id: Id) -> Presence:
    """Which of a table's players are connected now."""
    table = store.load(table_id)
    access.reader_of(table, caller.principal)
    return Presence(presence.seats_of(table, presence.connected(table.user_ids)))


@operation("POST", "/tables/{table_id}/chat", Scope.PLAY, status=201)
def send_chat(caller: Caller, table_id: Id, text: Annotated[str, Meta(max_length=MAX_LINE_LENGTH)]) -> ChatLineView:
    """Say something to my table, before or after its game."""
    return chat.say(table_id=table_id, user_id=caller.user_id, text=text)


@operation("GET", "/tables/{table_id}/chat", Scope.READ, servers="too")
def table_chat(
    caller: Caller, table_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[ChatLineView]:
    """What was said at a table, newest first. A stream carries only what is said while it is open."""
    return chat.lines_for(table_id, caller.principal, cursor, limit)
