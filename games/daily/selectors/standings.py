"""Reads the stored standings of the reader's community."""

from collections import Counter

from django.db.models import Count, QuerySet

from accounts.communities import in_community
from games.daily.models import Standing
from games.daily.views import DailyStandingView, view_standing
from games.social.selectors import friend_ids
from games.tables.table_talk import starting_names
from whist_service.kernel.paging import Page, paginate
from whist_service.kernel.ranks import ranks_among


def standings(
    variant: str, period: str, reader_id: str, cursor: str | None, limit: int, *, community: str, friends: bool = False
) -> Page[DailyStandingView]:
    ranked = _ranked(variant, period, community)
    if friends:
        # By id, as the database would otherwise walk the whole ranking to find them.
        theirs = ranked.filter(user_id__in={reader_id, *friend_ids(reader_id)})
        ranked = Standing.objects.filter(pk__in=list(theirs.values_list("pk", flat=True)))
    shown = ranked.filter(user__is_active=True).select_related("user")
    page = paginate(shown, "-score", cursor, limit, lambda row: row)
    ranks, names = _ranks(ranked, [row.score for row in page.items]), starting_names(reader_id)
    return Page([view_standing(row, ranks[row.score], names) for row in page.items], page.next_cursor)


def standing_of(user_id: str, variant: str, period: str, community: str) -> DailyStandingView | None:
    ranked = _ranked(variant, period, community)
    row = ranked.filter(user_id=user_id).select_related("user").first()
    return view_standing(row, _ranks(ranked, [row.score])[row.score], {}) if row else None


def _ranked(variant: str, period: str, community: str) -> QuerySet[Standing]:
    return Standing.objects.filter(in_community(community, "app_id"), variant=variant, period=period)


def _ranks(ranked: QuerySet[Standing], scores: list[int]) -> dict[int, int]:
    """The rank of each score, which is one more than the number of players above it."""
    if not scores:
        return {}
    low, high = min(scores), max(scores)
    above = ranked.filter(score__gt=high).count()
    between = ranked.filter(score__gt=low, score__lte=high).values_list("score").annotate(Count("pk"))
    return ranks_among(Counter(dict(between)), scores, above)
