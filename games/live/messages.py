"""What the streams carry."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from games.rules.cards import Card
from games.rules.event_types import AnyEventView
from games.rules.seats import Seat
from games.rules.terms import TurnKind
from games.tables.views import TableView
from whist_service.kernel.notices import Notice

ServerTime = Annotated[datetime, Meta(description="Compare deadlines with this, not with the device's clock.")]
HiddenFrom = Annotated[
    tuple[str, ...],
    Meta(description="Only in the answer to its sender: the players here who won't see it until a game together ends."),
]
Message = tuple[str, Struct]
"""A field of `TableMessage` or `PlayerMessage`, and its value."""


class TurnAnnouncement(Struct, frozen=True):
    """Whose turn it is, after the event `seq`."""

    seq: int
    number: int
    seat: Seat
    kind: TurnKind
    deadline: datetime | None
    legal_cards: Annotated[tuple[Card, ...], Meta(description="Empty unless the reader is to play a card.")]
    server_time: ServerTime


class Heartbeat(Struct, frozen=True):
    """The stream is alive, and has sent all that it has."""

    seq: Annotated[int | None, Meta(description="The last event sent. Null on a player's stream.")]
    server_time: ServerTime


class Presence(Struct, frozen=True):
    """Which of a table's players are connected."""

    connected: Annotated[list[Seat], Meta(description="The seats whose players are connected now.")]


class ChatLineView(Struct, frozen=True):
    """A line of a table's chat."""

    id: str
    table_id: str
    user_id: str
    name: str
    text: str
    at: datetime
    hidden_from: HiddenFrom = ()


class Waiting(Struct, frozen=True):
    """All that is waiting for a player now."""

    notices: list[Notice]
    server_time: ServerTime


class TableMessage(Struct, frozen=True, omit_defaults=True):
    """A message of a table's stream, with one field set. In SSE that field's name is the `event:`.

    The exception is `event`, which is sent with no name and with its `seq` as the `id:`.
    """

    event: AnyEventView | None = None
    snapshot: TableView | None = None
    turn: TurnAnnouncement | None = None
    presence: Presence | None = None
    chat: ChatLineView | None = None
    heartbeat: Heartbeat | None = None


class PlayerMessage(Struct, frozen=True, omit_defaults=True):
    """A message of a player's stream, with one field set. In SSE that field's name is the `event:`."""

    snapshot: Waiting | None = None
    notice: Notice | None = None
    heartbeat: Heartbeat | None = None
