"""What is under a table, and the fields that lead to one."""

from contextlib import suppress

from games.live.api import table_chat, table_presence
from games.lobby.views import QueueEntryView
from games.ratings.views import RatingChange
from games.reviews.api import hand_review
from games.reviews.services import request_reviews
from games.reviews.views import HandReview
from games.rules.scored_hands import ScoredHand
from games.social.views import RecentPlayerView
from games.tables import access, selectors, store
from games.tables.api.reading import scored_hand, table
from games.tables.models import TableRow
from games.tables.views import TableView
from games.tournaments.selectors.views import MatchView, MyEntryView
from whist_service.kernel.api.nested_fields import like, link, nest
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Refusal
from whist_service.kernel.ids import Id
from whist_service.kernel.notices import Notice
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, page_of_numbers


@like(table)
def tables(caller: Caller, ids: list[str]) -> dict[str, TableView]:
    """Null where there is no table, or none that I may see."""
    views = {}
    for row in TableRow.objects.filter(id__in=ids):
        with suppress(Refusal):
            views[row.id] = selectors.view_for(store.from_row(row), caller.principal)
    return views


@like(scored_hand, slow=True)
def hands(caller: Caller, table_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[ScoredHand]:
    """Every card of each scored hand, from the first. Null while another table has yet to play these boards."""
    found = store.load(table_id)
    reader, page = access.reader_of(found, caller.principal), page_of_numbers(len(found.state.results), cursor, limit)
    return Page([selectors.hand_record(found, reader, number) for number in page.items], page.next_cursor)


@like(hand_review)
def reviews(
    caller: Caller, table_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[HandReview]:
    """The review of each scored hand, from the first. Each request starts a few, so ask again while any is pending."""
    page = page_of_numbers(len(store.load(table_id).state.results), cursor, limit)
    return Page(request_reviews(table_id=table_id, numbers=page.items, user_id=caller.user_id), page.next_cursor)


nest(TableView, "hands", hands, "table_id")
nest(TableView, "scored_hand", scored_hand, "table_id")
nest(TableView, "reviews", reviews, "table_id")
nest(TableView, "review", hand_review, "table_id")
nest(TableView, "chat", table_chat, "table_id")
nest(TableView, "presence", table_presence, "table_id")

for parent in MatchView, MyEntryView, QueueEntryView, Notice, RecentPlayerView, RatingChange:
    link(parent, "table", tables, "table_id")
