"""Operations that read a tournament."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from accounts.communities import community_of_caller
from games.tournaments.files import Board
from games.tournaments.formats.base import MAX_ENTRIES
from games.tournaments.models import EntryStatus, TournamentStatus
from games.tournaments.selectors import boards, overview, seating, standings
from games.tournaments.selectors.access import get_tournament, listed_in, made_through, tournaments_of
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.shared import shared
from games.tournaments.selectors.views import (
    BracketRoundView,
    EntryView,
    PrizeListView,
    RoundSummaryView,
    RoundView,
    StandingsView,
    TournamentView,
)
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

_WHOLE_TOURNAMENT = 5
"""The cost of a call that reads every round."""


class Prizes(Struct, frozen=True):
    """A tournament's prize lists."""

    lists: list[PrizeListView]


class Bracket(Struct, frozen=True):
    """A knockout's rounds, up to the final."""

    rounds: list[BracketRoundView]


@operation("GET", "/tournaments", Scope.READ, servers="too", cost=2)
def tournaments(
    caller: Caller,
    status: TournamentStatus | None = None,
    mine: bool = False,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[TournamentView]:
    """The listed tournaments or, with `mine`, all that I have entered or organise. Newest first.

    For an app's server, `mine` gives those that were made through the app.
    """
    if mine:
        rows = made_through(caller.app_id) if caller.is_server else tournaments_of(caller.user_id, caller.app_id)
    else:
        rows = listed_in(community_of_caller(caller))
    if status:
        rows = rows.filter(status=status)
    page = paginate(rows, "-created_at", cursor, limit, lambda row: row)
    return Page(overview.tournament_views(page.items, caller.user_id), page.next_cursor)


@operation("GET", "/tournaments/{id}", Scope.READ, servers="too")
def tournament(caller: Caller, id: Id) -> TournamentView:
    """A tournament, with my entry and the table that I should be at."""
    return overview.tournament_view(get_tournament(id), caller.user_id)


@operation("GET", "/tournaments/{tournament_id}/entries", Scope.READ, servers="too")
def tournament_entries(
    caller: Caller,
    tournament_id: Id,
    status: EntryStatus | None = None,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[EntryView]:
    """The entries, in the order in which they entered. The waiting list has the same order."""
    rows = get_tournament(tournament_id).entries.prefetch_related("players", "penalties")
    if status:
        rows = rows.filter(status=status)
    return paginate(rows, "number", cursor, limit, overview.lone_entry_view)


@operation("GET", "/tournaments/{tournament_id}/rounds", Scope.READ, servers="too")
def tournament_rounds(
    caller: Caller, tournament_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[RoundSummaryView]:
    """The rounds that have been paired."""
    return paginate(get_tournament(tournament_id).rounds.all(), "number", cursor, limit, seating.round_summary)


@operation(
    "GET", "/tournaments/{tournament_id}/rounds/{number}", Scope.READ, servers="too", cost=_WHOLE_TOURNAMENT, slow=True
)
def tournament_round(caller: Caller, tournament_id: Id, number: int) -> RoundView:
    """Who sits where in a round, and the results."""
    return shared(tournament_id, seating.round_view, number)


@operation(
    "GET", "/tournaments/{tournament_id}/standings", Scope.READ, servers="too", cost=_WHOLE_TOURNAMENT, slow=True
)
def tournament_standings(
    caller: Caller,
    tournament_id: Id,
    top: Annotated[int, Meta(ge=1, le=MAX_ENTRIES, description="Only so many rows.")] | None = None,
) -> StandingsView:
    """The standings now, with each tie-break stated."""
    view = shared(tournament_id, standings.standings_view)
    return replace(view, rows=view.rows[:top])


@operation("GET", "/tournaments/{tournament_id}/prizes", Scope.READ, servers="too", cost=_WHOLE_TOURNAMENT, slow=True)
def tournament_prizes(caller: Caller, tournament_id: Id) -> Prizes:
    """The prize lists: overall, by category, for each half and for the lowest score."""
    return Prizes(shared(tournament_id, standings.prize_lists))


@operation("GET", "/tournaments/{tournament_id}/bracket", Scope.READ, servers="too", cost=_WHOLE_TOURNAMENT, slow=True)
def tournament_bracket(caller: Caller, tournament_id: Id) -> Bracket:
    """A knockout's bracket, up to the final. It has no rounds in another format, or before the draw."""
    return Bracket(shared(tournament_id, seating.bracket))


@operation("GET", "/tournaments/{tournament_id}/boards", Scope.READ, servers="too")
def tournament_boards(
    caller: Caller, tournament_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[Board]:
    """The duplicate boards that every table has played."""
    progress = Progress(get_tournament(tournament_id))
    released = boards.released(progress.tournament)
    return paginate(released, "number", cursor, limit, lambda board: boards.board_view(progress, board))
