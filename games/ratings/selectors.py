"""Queries for ratings. None gets slower as games are added."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from django.db.models import QuerySet, Subquery

from accounts.communities import communities_of, community_of
from accounts.models import User
from accounts.services import player
from games.ratings import leaderboards, views
from games.ratings.boards import Board
from games.ratings.models import ALL_TIME, Entry, Record
from games.ratings.scale import NEWCOMER
from games.ratings.views import LeaderView, PlayerStatistics, RatingChange, RatingView
from games.rules.variants import VARIANTS
from games.tables.table_talk import starting_names
from whist_service.kernel.paging import Page, paginate


def skills(user_ids: Iterable[str], variant: str) -> dict[str, float]:
    """Returns each user's estimated skill (openskill's mu), which is 25 for an unrated user."""
    found = dict.fromkeys(user_ids, NEWCOMER.mu)
    return found | dict(Record.objects.filter(user_id__in=found, variant=variant).values_list("user_id", "mu"))


def leaderboard(
    variant: str,
    reader_id: str,
    cursor: str | None,
    limit: int,
    *,
    community: str | None = None,
    month: str | None = None,
    friends: bool = False,
    around_me: bool = False,
) -> Page[LeaderView]:
    """Returns a page of a community's leaderboard, by default the reader's."""
    board = Board(variant, community_of(reader_id) if community is None else community, month or ALL_TIME)
    return leaderboards.page(board, reader_id, cursor, limit, friends=friends, around_me=around_me)


def statistics(user_id: str, reader_id: str) -> PlayerStatistics:
    user = player(user_id)
    stored = {record.variant: record for record in Record.objects.filter(user=user)}
    records = [stored.get(variant) or Record(variant=variant) for variant in VARIANTS]
    ranks = _ranks(stored.values())
    rows = [views.view_statistics(each, ranks.get(each.pk)) for each in records]
    return PlayerStatistics(user.id, starting_names(reader_id).get(user.id, user.name), user.is_bot, rows)


def ratings_of(user_ids: Iterable[str], variant: str) -> dict[str, RatingView]:
    """Returns each user's rating, in a number of queries that does not grow with the users."""
    records = dict.fromkeys(user_ids, Record(variant=variant))
    records |= {str(each.user_id): each for each in Record.objects.filter(user_id__in=records, variant=variant)}
    ranks = _ranks(records.values())
    return {user_id: views.view_rating(record, ranks.get(record.pk)) for user_id, record in records.items()}


def history(user_id: str, variant: str, reader_id: str, cursor: str | None, limit: int) -> Page[RatingChange]:
    rows = rated_entries(player(user_id), variant)
    return paginate(rows, "-id", cursor, limit, partial(views.view_change, own=user_id == reader_id))


def rated_entries(user: User, variant: str) -> QuerySet[Entry]:
    record = Record.objects.filter(user=user, variant=variant).values("id")[:1]
    # As `in`, because SQLite takes a bare boolean column for no part of an index.
    return Entry.objects.filter(record_id=Subquery(record), rated__in=[True])


def _ranks(records: Iterable[Record]) -> dict[int, int]:
    """Maps the id of each ranked record to its rank in its player's community."""
    ranked = [each for each in records if each.is_ranked]
    communities, boards = communities_of(str(each.user_id) for each in ranked), defaultdict(list)
    for each in ranked:
        boards[Board(each.variant, communities[str(each.user_id)])].append(each)
    ranks = {board: board.ranks([each.rating for each in own]) for board, own in boards.items()}
    return {each.pk: ranks[board][each.rating] for board, own in boards.items() for each in own}
