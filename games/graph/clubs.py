"""What is under a club, a season, an evening and a member."""

from games.clubs.api import clubs, evenings, members, seasons
from games.clubs.models import Club
from games.clubs.selectors.access import reader_for
from games.clubs.selectors.overview import club_view
from games.clubs.selectors.views import ClubView, EveningView, MemberView, SeasonView
from games.graph.tournaments import tournaments
from whist_service.kernel.api.nested_fields import like, link, nest
from whist_service.kernel.callers import Caller


@like(clubs.club)
def clubs_by_id(caller: Caller, ids: list[str]) -> dict[str, ClubView]:
    """The club that it belongs to."""
    return {club.pk: club_view(reader_for(caller, club)) for club in Club.objects.filter(pk__in=ids)}


nest(ClubView, "members", members.club_members, "club_id")
nest(ClubView, "seasons", seasons.club_seasons, "club_id")
nest(ClubView, "evenings", evenings.club_evenings, "club_id")
nest(SeasonView, "league_table", seasons.league_table, "season_id")
nest(SeasonView, "evenings", seasons.season_evenings, "season_id")
nest(EveningView, "results", evenings.evening_results, "evening_id")
nest(MemberView, "results", members.member_results, "member_id")

link(SeasonView, "club", clubs_by_id, "club_id")
link(EveningView, "club", clubs_by_id, "club_id")
link(EveningView, "tournament", tournaments, "tournament_id")
