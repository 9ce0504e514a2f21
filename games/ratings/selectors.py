"""Queries for ratings. None gets slower as games are added."""

from collections.abc import Iterable
from functools import partial

from django.db.models import QuerySet, Subquery, Sum

from accounts.models import User
from accounts.services import player
from games.ratings import views
from games.ratings.models import RANKED, Band, Entry, Record
from games.ratings.scale import NEWCOMER
from games.ratings.views import LeaderView, PlayerStatistics, RatingChange
from games.rules.variants import VARIANTS
from games.tables.table_talk import starting_names
from whist_service.kernel.paging import Page, paginate


def skills(user_ids: Iterable[str], variant: str) -> dict[str, float]:
    """Returns each user's estimated skill (openskill's mu), which is 25 for an unrated user."""
    found = dict.fromkeys(user_ids, NEWCOMER.mu)
    return found | dict(Record.objects.filter(user_id__in=found, variant=variant).values_list("user_id", "mu"))


def leaderboard(variant: str, reader_id: str, cursor: str | None, limit: int) -> Page[LeaderView]:
    rows = Record.objects.filter(RANKED, variant=variant, user__is_active=True).select_related("user")
    page = paginate(rows, "-rating", cursor, limit, lambda record: record)
    ranks = _ranks(variant, [record.rating for record in page.items])
    names = starting_names(reader_id)
    leaders = [
        LeaderView(user.id, names.get(user.id, user.name), user.is_bot, views.view_rating(record, ranks[record.rating]))
        for record in page.items
        if (user := record.user)
    ]
    return Page(leaders, page.next_cursor)


def statistics(user_id: str, reader_id: str) -> PlayerStatistics:
    user = player(user_id)
    stored = {record.variant: record for record in Record.objects.filter(user=user)}
    records = [stored.get(variant) or Record(variant=variant) for variant in VARIANTS]
    rows = [
        views.view_statistics(each, _rank(each.variant, each.rating) if each.is_ranked else None) for each in records
    ]
    return PlayerStatistics(user.id, starting_names(reader_id).get(user.id, user.name), user.is_bot, rows)


def history(user_id: str, variant: str, reader_id: str, cursor: str | None, limit: int) -> Page[RatingChange]:
    rows = rated_entries(player(user_id), variant)
    return paginate(rows, "-id", cursor, limit, partial(views.view_change, own=user_id == reader_id))


def rated_entries(user: User, variant: str) -> QuerySet[Entry]:
    record = Record.objects.filter(user=user, variant=variant).values("id")[:1]
    # As `in`, because SQLite takes a bare boolean column for no part of an index.
    return Entry.objects.filter(record_id=Subquery(record), rated__in=[True])


def _rank(variant: str, rating: int) -> int:
    above: int | None = Band.objects.filter(variant=variant, rating__gt=rating).aggregate(all=Sum("players"))["all"]
    return (above or 0) + 1


def _ranks(variant: str, ratings: list[int]) -> dict[int, int]:
    if not ratings:
        return {}
    rank, ranks = _rank(variant, max(ratings)), {}
    bands = Band.objects.filter(variant=variant, rating__range=(min(ratings), max(ratings)))
    players = dict(bands.values_list("rating", "players"))
    for rating in sorted({*players, *ratings}, reverse=True):
        ranks[rating] = rank
        rank += players.get(rating, 0)
    return ranks
