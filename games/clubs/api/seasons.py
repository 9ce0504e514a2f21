"""Operations on a club's seasons."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from games.clubs.api.inputs import NewSeason, SeasonSettings
from games.clubs.selectors import overview, seasons
from games.clubs.selectors.access import get_club, get_season, organiser_for, reader_for
from games.clubs.selectors.views import EveningView, LeagueTableView, SeasonView
from games.clubs.services import clubs
from games.clubs.services.members import MAX_MEMBERS
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate


@operation("GET", "/clubs/{club_id}/seasons", Scope.READ, servers="too")
def club_seasons(
    caller: Caller, club_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[SeasonView]:
    """A club's seasons, the newest first."""
    return paginate(get_club(club_id).seasons.all(), "-created_at", cursor, limit, overview.season_view)


@operation(
    "POST",
    "/clubs/{club_id}/seasons",
    Scope.ORGANISE,
    status=201,
    body="season",
    example={"name": "Spring", "starts_on": "2030-01-01", "ranking": "total", "best_of": 10},
)
def create_season(caller: Caller, club_id: Id, season: NewSeason) -> SeasonView:
    """Create a season. Its evenings are the club's between its two dates."""
    by = organiser_for(caller, get_club(club_id))
    return overview.season_view(clubs.create_season(club_id=club_id, by=by, settings=season.given()))


@operation("GET", "/seasons/{id}", Scope.READ, servers="too")
def season(caller: Caller, id: Id) -> SeasonView:
    """A season's dates and rules."""
    return overview.season_view(get_season(id))


@operation("PATCH", "/seasons/{id}", Scope.ORGANISE, body="settings", example={"ranking": "average"})
def change_season(caller: Caller, id: Id, settings: SeasonSettings) -> SeasonView:
    """Change some settings. The league table follows at once."""
    by = organiser_for(caller, get_season(id).club)
    return overview.season_view(clubs.change_season(season_id=id, by=by, settings=settings.given()))


@operation("DELETE", "/seasons/{id}", Scope.ORGANISE, status=204)
def delete_season(caller: Caller, id: Id) -> None:
    """Delete a season. Its evenings stay."""
    clubs.delete_season(season_id=id, by=organiser_for(caller, get_season(id).club))


@operation("GET", "/seasons/{season_id}/league-table", Scope.READ, servers="too", cost=5, slow=True)
def league_table(
    caller: Caller,
    season_id: Id,
    top: Annotated[int, Meta(ge=1, le=MAX_MEMBERS, description="Only so many rows.")] | None = None,
) -> LeagueTableView:
    """The league table, over the season's finished evenings."""
    found = get_season(season_id)
    view = seasons.league_table_view(reader_for(caller, found.club), found)
    return replace(view, rows=view.rows[:top])


@operation("GET", "/seasons/{season_id}/evenings", Scope.READ, servers="too")
def season_evenings(
    caller: Caller, season_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[EveningView]:
    """The evenings between the season's dates, the latest first."""
    reader = reader_for(caller, (found := get_season(season_id)).club)
    return paginate(seasons.evenings_of(found), "-day", cursor, limit, lambda e: overview.evening_view(reader, e))
