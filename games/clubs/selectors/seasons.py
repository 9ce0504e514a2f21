"""A season's evenings and its league table."""

from collections import defaultdict
from datetime import date

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.clubs.league import LeagueRanking, evenings_needed, league_table
from games.clubs.models import Club, Evening, MemberResult, Season
from games.clubs.selectors.access import Reader
from games.clubs.selectors.overview import member_view
from games.clubs.selectors.views import LeagueRowView, LeagueTableView
from games.tournaments.models import TournamentStatus
from whist_service.kernel.languages import alphabetical


def current_season(club: Club) -> Season | None:
    """Return the running season that lasts longest, or else the one that started last, or else the first to come."""
    seasons, today = list(club.seasons.all()), timezone.localdate(timezone=club.zone)
    begun = [season for season in seasons if span_of(season)[0] <= today]
    running = [season for season in begun if today <= span_of(season)[1]]
    if running:
        return max(running, key=lambda season: span_of(season)[1])
    return begun[0] if begun else seasons[-1] if seasons else None


def span_of(season: Season) -> tuple[date, date]:
    return season.starts_on or date.min, season.ends_on or date.max


def evenings_of(season: Season) -> QuerySet[Evening]:
    return Evening.objects.filter(club=season.club_id, day__range=span_of(season)).select_related("tournament")


def counted_evenings(season: Season) -> QuerySet[Evening]:
    has_results = Exists(MemberResult.objects.filter(evening=OuterRef("pk")))
    return evenings_of(season).filter(has_results, counts=True, tournament__status=TournamentStatus.FINISHED)


def mixes_kinds(season: Season) -> bool:
    """Whether it ranks by percentages of evenings whose scores spread differently, as a drive's and a Swiss's do."""
    played = [evening.tournament for evening in counted_evenings(season)]
    kinds = {(each.variant, each.system.measures(each.plan)[0].name) for each in played}
    return len(kinds) > 1 and season.ranking != LeagueRanking.PLACES


def figures_of(season: Season) -> QuerySet[MemberResult, tuple[str, str, int]]:
    """Return the evening, the member and the figure of each result that counts."""
    figure = "place_points" if season.ranking == LeagueRanking.PLACES else "percent"
    counted = MemberResult.objects.filter(evening__in=counted_evenings(season).order_by().values("pk"))
    return counted.values_list("evening", "member", figure)


def league_table_view(reader: Reader, season: Season) -> LeagueTableView:
    held, figures = set(), defaultdict(list)
    for evening_id, member_id, figure in figures_of(season):
        held.add(evening_id)
        figures[member_id].append(figure)
    # In the order of numbers where names are hidden, or a tie would hint at them.
    members = [member_view(reader, member) for member in reader.club.members.all() if member.pk in figures]
    if reader.sees_names:
        members.sort(key=lambda member: alphabetical(member.name or ""))
    by_id, ranking = {member.id: member for member in members}, LeagueRanking(season.ranking)
    needed = evenings_needed(ranking, season.min_evenings, len(held))
    lines = league_table(
        {member_id: figures[member_id] for member_id in by_id},
        ranking,
        best_of=season.best_of,
        needed=needed,
        unranked={member.id for member in members if member.is_guest and not season.ranks_guests},
    )
    rows = [LeagueRowView(x.rank, x.shared, by_id[x.member_id], x.score / 100, x.evenings) for x in lines]
    return LeagueTableView(len(held), needed, rows)
