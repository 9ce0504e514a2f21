"""What is under a tournament, and the fields that lead to one."""

from typing import Annotated

from msgspec import Meta

from games.tables.views import TableView
from games.tournaments.api import reading
from games.tournaments.models import Round, Tournament
from games.tournaments.selectors import overview, seating
from games.tournaments.selectors.access import get_tournament
from games.tournaments.selectors.shared import shared
from games.tournaments.selectors.views import RoundView, TournamentView
from games.tournaments.services.online import tournament_id_of
from whist_service.kernel.api.nested_fields import like, link, nest
from whist_service.kernel.callers import Caller
from whist_service.kernel.ids import Id
from whist_service.kernel.notices import Notice
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate


@like(reading.tournament)
def tournaments(caller: Caller, ids: list[str]) -> dict[str, TournamentView]:
    """Null where it belongs to no tournament."""
    rows = list(Tournament.objects.filter(pk__in=ids))
    return {view.id: view for view in overview.tournament_views(rows, caller.user_id)}


@like(reading.tournament_round)
def rounds(
    caller: Caller, tournament_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[RoundView]:
    """The rounds that have been paired, from the first, each with its matches."""
    paired = get_tournament(tournament_id).rounds.all()
    return paginate(
        paired, "number", cursor, limit, lambda each: shared(tournament_id, seating.round_view, each.number)
    )


@like(reading.tournament_round)
def one_round(
    caller: Caller, tournament_id: Id, number: Annotated[int, Meta(description="By default, the latest.")] | None = None
) -> RoundView:
    """Who sits where in a round, and the results. Null until it has been paired."""
    if number is None:
        number = Round.objects.filter(tournament=tournament_id).count()
    return shared(tournament_id, seating.round_view, number)


nest(TournamentView, "entries", reading.tournament_entries, "tournament_id")
nest(TournamentView, "rounds", rounds, "tournament_id")
nest(TournamentView, "round", one_round, "tournament_id")
nest(TournamentView, "standings", reading.tournament_standings, "tournament_id")
nest(TournamentView, "prizes", reading.tournament_prizes, "tournament_id")
nest(TournamentView, "bracket", reading.tournament_bracket, "tournament_id")
nest(TournamentView, "boards", reading.tournament_boards, "tournament_id")

link(Notice, "tournament", tournaments, "tournament_id")
link(TableView, "tournament", tournaments, lambda table: tournament_id_of(table.origin))
