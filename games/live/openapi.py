"""What the OpenAPI document says of the streams: each message as it is sent, and examples."""

from functools import reduce
from operator import or_
from types import NoneType
from typing import get_args

import msgspec
from msgspec import Struct

from games.live.messages import Heartbeat, Message, Presence, TurnAnnouncement, Waiting
from games.live.transports.http import frames
from games.tables import announcements
from games.tables.api import examples
from games.tables.selectors import EventPage
from whist_service.kernel.api.openapi_examples import WHEN
from whist_service.kernel.api.openapi_responses import StreamMessage, summary_of
from whist_service.kernel.errors import Code, Problem, Refusal

_LOG_EVENT = "An event of the table's log. It has no `event:`, so it gets SSE's default name. Its `id:` is its `seq`."
_CLOSED = StreamMessage("closed", Problem, "The last message, which says why the stream ended.")
_STOPPING = ("closed", Refusal(Code.UNAVAILABLE, Code.UNAVAILABLE.meaning).problem())


def messages_of(wrapper: type[Struct]) -> list[StreamMessage]:
    """GraphQL sends the wrapper with one field set. SSE sends that field's value, under the field's name."""
    messages = []
    for field in msgspec.structs.fields(wrapper):
        data = reduce(or_, [member for member in get_args(field.type) if member is not NoneType])
        name, description = ("message", _LOG_EVENT) if field.name == "event" else (field.name, summary_of(data))
        messages.append(StreamMessage(name, data, description))
    return [*messages, _CLOSED]


def example_page() -> EventPage:
    table = examples.after_my_card()
    return EventPage(examples.events(table, table.state), has_more=False)


def example_table_stream() -> str:
    """A stream that opens at the player's turn, with `after` set to the last event, and then sees their card."""
    before, after = examples.view(examples.at_my_turn()), examples.after_my_card()
    assert before.turn and before.hand
    turn, legal = before.turn, before.hand.legal_cards
    messages: list[Message] = [
        ("snapshot", before),
        ("turn", TurnAnnouncement(before.seq, turn.number, turn.seat, turn.kind, turn.deadline, legal, WHEN)),
        ("presence", Presence([turn.seat])),
        ("heartbeat", Heartbeat(before.seq, WHEN)),
        *(("event", event) for event in examples.events(after, None)[before.seq :]),
    ]
    return frames([*messages, _STOPPING]).decode()


def example_player_stream() -> str:
    notice = announcements.turn_notice(examples.at_my_turn(), WHEN)
    messages = [("snapshot", Waiting([], WHEN)), ("notice", notice), ("heartbeat", Heartbeat(None, WHEN))]
    return frames([*messages, _STOPPING]).decode()
