"""Every read of a table on a caller's behalf."""

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from games.rules.event_types import AnyEventView
from games.rules.event_views import view_event
from games.rules.scored_hands import ScoredHand, scored_hand
from games.rules.terms import Status
from games.rules.views import Reader
from games.tables import access, announcements, store
from games.tables.models import Participant
from games.tables.table import Table
from games.tables.views import TableView, view_table
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.notices import Notice, NoticeKind
from whist_service.kernel.paging import Page, paginate

EVENTS_IN_A_PAGE = 500


class EventPage(Struct, frozen=True):
    """A page of events. If `has_more` is true, ask again after the last `seq`."""

    events: list[AnyEventView]
    has_more: bool


def view_for(table: Table, user_id: str) -> TableView:
    return view_table(table, access.reader_of(table, user_id))


def events_after(table: Table, reader: Reader, after: int, limit: int = EVENTS_IN_A_PAGE) -> EventPage:
    """Read a page of the log. A card that now lies face down for this reader is null."""
    state = table.state
    require_in_log(table, after, "after")
    through = min(state.seq, after + limit)
    logged = store.read_log(table.id, after, through) if through > after else []
    return EventPage([view_event(each.event, each.seq, each.at, reader, state) for each in logged], through < state.seq)


def require_in_log(table: Table, seq: int, field: str) -> None:
    if seq > (last := table.state.seq):
        raise invalid(field, f"{seq} is beyond the table's last event, which is {last}.")


def require_scored(table: Table, reader: Reader, number: int) -> None:
    """Raise `not_found` unless this reader may see every card of that hand."""
    if not 1 <= number <= len(table.state.results):
        raise Refusal(Code.NOT_FOUND, _("Hand %(number)d has not been scored.") % {"number": number})
    if reader.blind:
        detail = _("Hand %(number)d stays hidden until every table has played its board.")
        raise Refusal(Code.NOT_FOUND, detail % {"number": number})


def hand_record(table: Table, reader: Reader, number: int) -> ScoredHand:
    require_scored(table, reader, number)
    result = table.state.results[number - 1]
    return scored_hand([each.event for each in store.read_log(table.id, result.first_seq - 1, result.last_seq)])


def tables_of(
    user_id: str, status: Status | None, cursor: str | None, limit: int, *, my_turn: bool | None = None
) -> Page[TableView]:
    rows = Participant.objects.filter(user_id=user_id).select_related("table")
    if status:
        rows = rows.filter(status=status)
    if my_turn is not None:
        waiting = Q(status=Status.PLAYING, table_id__in=_waiting_for(user_id))
        rows = rows.filter(waiting if my_turn else ~waiting)
    return paginate(rows, "-joined_at", cursor, limit, lambda row: view_for(store.from_row(row.table), user_id))


def games_in_play(user_id: str) -> list[Notice]:
    """A notice for each of the player's games: `your_turn` if it waits for them, or else `game_started`."""
    now, waiting = timezone.now(), []
    for row in store.rows_in_play(user_id):
        turn = announcements.turn_notice(store.from_row(row), now)
        waiting.append(
            turn if turn and turn.user_id == user_id else Notice(NoticeKind.GAME_STARTED, user_id, now, row.id)
        )
    return waiting


def _waiting_for(user_id: str) -> list[str | None]:
    """Reads each of a player's games in play, because an index of turns would cost every move a write."""
    return [notice.table_id for notice in games_in_play(user_id) if notice.kind is NoticeKind.YOUR_TURN]
