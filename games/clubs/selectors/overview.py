"""Builds the views of a club, its members and evenings. Only `member_view` and `evening_view` can give a name away."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec.structs import replace

from games.clubs.league import LeagueRanking
from games.clubs.models import Evening, Member, MemberResult, Season
from games.clubs.selectors.access import Reader
from games.clubs.selectors.views import ClubView, EveningRowView, EveningView, MemberResultView, MemberView, SeasonView
from games.tournaments.models import TournamentStatus, Venue

FINAL = Q(evening__tournament__status=TournamentStatus.FINISHED)
"""The results that stand. Those of a reopened evening wait for its next finish."""


def club_view(reader: Reader) -> ClubView:
    club = reader.club
    own = club.members.filter(user=reader.user_id).values_list("pk", flat=True).first() if reader.user_id else None
    return ClubView(club.pk, club.name, club.zone.key, club.language, club.shows_names, reader.organises, own)


def member_view(reader: Reader, member: Member) -> MemberView:
    is_known = reader.knows(member)
    view = MemberView(member.pk, member.number, member.name if is_known or reader.sees_names else None, member.is_guest)
    private = ("user_id", "category", "has_left", "other_spellings", "kept_table")
    return replace(view, **{name: getattr(member, name) for name in private}) if is_known else view


def visible_members(reader: Reader) -> QuerySet[Member]:
    """The member list is the organisers'. Others see only those who have a result, and themselves."""
    if reader.organises:
        return reader.club.members.all()
    has_played = Exists(MemberResult.objects.filter(FINAL, member=OuterRef("pk")))
    return reader.club.members.filter(Q(has_played) | Q(user=reader.user_id))


def season_view(season: Season) -> SeasonView:
    return SeasonView(
        season.pk,
        season.club_id,
        season.name,
        season.starts_on,
        season.ends_on,
        LeagueRanking(season.ranking),
        season.best_of,
        season.min_evenings,
        season.ranks_guests,
    )


def evening_view(reader: Reader, evening: Evening) -> EveningView:
    tournament = evening.tournament
    return EveningView(
        evening.pk,
        evening.club_id,
        tournament.name,
        evening.day,
        Venue(tournament.venue),
        TournamentStatus(tournament.status),
        evening.counts,
        tournament.pk if reader.sees_names else None,
    )


def results_in(evening: Evening) -> QuerySet[MemberResult]:
    return evening.results.filter(FINAL).select_related("member").order_by("rank", "pk")


def results_of(member: Member) -> QuerySet[MemberResult]:
    in_order = ("evening__day", "evening__tournament__created_at")
    return member.results.filter(FINAL).select_related("evening__tournament").order_by(*in_order)


def evening_row_view(reader: Reader, result: MemberResult) -> EveningRowView:
    return EveningRowView(member=member_view(reader, result.member), **_figures(result))


def member_result_view(reader: Reader, result: MemberResult) -> MemberResultView:
    return MemberResultView(evening=evening_view(reader, result.evening), **_figures(result))


def _figures(result: MemberResult) -> dict[str, Any]:
    stored = {name: getattr(result, name) for name in ("rank", "shared", "out_of", "score")}
    return stored | {"percent": result.percent / 100, "place_points": result.place_points / 100}
