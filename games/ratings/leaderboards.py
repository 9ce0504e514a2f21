"""A page of a leaderboard: of everyone or of friends, and from the top or around the reader."""

from collections import Counter

from django.utils.translation import gettext as _

from games.ratings import views
from games.ratings.boards import Board, Place, Row, place_of
from games.ratings.models import MonthRecord
from games.ratings.views import LeaderView
from games.social.selectors import friend_ids
from games.tables.table_talk import starting_names
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.paging import Page, read_cursor, write_cursor
from whist_service.kernel.ranks import ranks_among


class _Friends:
    """The part of a leaderboard that is one player and their friends, who are few enough to rank in memory."""

    def __init__(self, board: Board, user_id: str) -> None:
        self._rows = board.of_players({user_id, *friend_ids(user_id)})

    def next_to(self, place: Place | None, count: int, *, above: bool = False) -> list[Row]:
        if place and above:
            return [row for row in reversed(self._rows) if place_of(row) > place][:count]
        return [row for row in self._rows if place is None or place_of(row) < place][:count]

    def ranks(self, scores: list[int]) -> dict[int, int]:
        return ranks_among(Counter(place_of(row)[0] for row in self._rows), scores)


def page(
    board: Board, reader_id: str, cursor: str | None, limit: int, *, friends: bool, around_me: bool
) -> Page[LeaderView]:
    shown = _Friends(board, reader_id) if friends else board
    if around_me and cursor is None:
        rows = _around(_own_row(board, reader_id), shown, limit)
    else:
        rows = shown.next_to(None if cursor is None else read_cursor(cursor, board.model, board.score), limit + 1)
    next_cursor = write_cursor(rows[limit - 1], board.score) if len(rows) > limit else None
    return Page(_lines(rows[:limit], board, shown, reader_id), next_cursor)


def _own_row(board: Board, user_id: str) -> Row:
    if not (rows := board.of_players({user_id})):
        if board.month:
            detail = _("You are not on this leaderboard: you have no rated %(variant)s game in %(month)s.")
        else:
            detail = _("You are not on this leaderboard: you have no rated %(variant)s game.")
        raise Refusal(Code.NOT_FOUND, detail % {"variant": board.variant, "month": board.month})
    return rows[0]


def _around(own: Row, shown: Board | _Friends, limit: int) -> list[Row]:
    """Returns a page with `own` in the middle, or as near as a full page allows, and the rows that follow it."""
    below = shown.next_to(place_of(own), limit)
    room = max((limit - 1) // 2, limit - 1 - len(below))
    above = shown.next_to(place_of(own), room, above=True) if room else []
    return [*reversed(above), own, *below]


def _lines(rows: list[Row], board: Board, shown: Board | _Friends, reader_id: str) -> list[LeaderView]:
    records = [row.record if isinstance(row, MonthRecord) else row for row in rows]
    ranks = shown.ranks([place_of(row)[0] for row in rows])
    all_time = Board(board.variant, board.community)
    rating_ranks = ranks if shown == all_time else all_time.ranks([record.rating for record in records])
    names = starting_names(reader_id)
    return [
        LeaderView(
            user_id=user.id,
            name=names.get(user.id, user.name),
            is_bot=user.is_bot,
            rating=views.view_rating(record, rating_ranks[record.rating]),
            rank=ranks[place_of(row)[0]],
            month=views.view_month(row) if isinstance(row, MonthRecord) else None,
        )
        for row, record in zip(rows, records, strict=True)
        if (user := record.user)
    ]
