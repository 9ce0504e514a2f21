"""The order and the ranks of a leaderboard. Rows are stored by the app that made each player, and merged here."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Max, Min, QuerySet, Sum

from accounts.communities import in_community
from games.ratings.models import ALL_TIME, RANKED, RANKED_IN_MONTH, Band, MonthRecord, Record
from whist_service.kernel.ranks import ranks_among

Row = Record | MonthRecord
Place = tuple[int, int]
"""A row's score and id. A leaderboard runs from the highest place down."""


def place_of(row: Row) -> Place:
    return row.gain if isinstance(row, MonthRecord) else row.rating, row.pk


@dataclass(frozen=True)
class Board:
    """One community's leaderboard: by rating or, in a month, by the rating gained."""

    variant: str
    community: str
    month: str = ALL_TIME

    @property
    def model(self) -> type[Row]:
        return MonthRecord if self.month else Record

    @property
    def score(self) -> str:
        return "gain" if self.month else "rating"

    def next_to(self, place: Place | None, count: int, *, above: bool = False) -> list[Row]:
        """Returns the rows below a place, or above it, nearest first. With no place, it starts from the top."""
        bands = self._bands
        if place:
            bands = bands.filter(rating__gte=place[0]) if above else bands.filter(rating__lte=place[0])
        nearest = bands.values_list("app_id").annotate(nearest=Min("rating") if above else Max("rating"))
        found: list[Row] = []
        for app_id, score in nearest.order_by("nearest" if above else "-nearest"):
            if len(found) == count and (score > place_of(found[-1])[0] if above else score < place_of(found[-1])[0]):
                break  # No other app has a player near enough.
            found += self._next_in_app(app_id, place, count, above)
            found = sorted(found, key=place_of, reverse=not above)[:count]
        return found

    def of_players(self, user_ids: set[str]) -> list[Row]:
        """Returns the rows of those of these players who are on the leaderboard, in its order."""
        # By id, as SQLite would otherwise walk the whole leaderboard to find them.
        records = Record.objects.filter(user_id__in=user_ids, variant=self.variant).values("id")
        rows = self._rows().filter(**{"record__in" if self.month else "id__in": records})
        return sorted(rows, key=place_of, reverse=True)

    def ranks(self, scores: list[int]) -> dict[int, int]:
        """Returns the rank of each score, which is one more than the number of players above it."""
        if not scores:
            return {}
        low, high = min(scores), max(scores)
        above = self._bands.filter(rating__gt=high).aggregate(all=Sum("players"))["all"] or 0
        between = self._bands.filter(rating__gt=low, rating__lte=high).values_list("rating")
        players = Counter(dict(between.annotate(Sum("players")) if low < high else ()))
        return ranks_among(players, scores, above)

    @cached_property
    def _bands(self) -> QuerySet[Band]:
        ours = in_community(self.community, "app_id")
        return Band.objects.filter(ours, variant=self.variant, month=self.month, players__gt=0)

    def _rows(self) -> QuerySet[Any]:
        if self.month:
            months = MonthRecord.objects.filter(RANKED_IN_MONTH, month=self.month, record__user__is_active=True)
            return months.select_related("record__user")
        return Record.objects.filter(RANKED, user__is_active=True).select_related("user")

    def _next_in_app(self, app_id: str, place: Place | None, count: int, above: bool) -> list[Row]:
        sign, beyond = ("", "gt") if above else ("-", "lt")
        rows = self._rows().filter(variant=self.variant, app_id=app_id).order_by(sign + self.score, sign + "id")
        if place is None:
            return list(rows[:count])
        # In two steps, since one would read all who share the score, and thousands may after their first game.
        tied = list(rows.filter(**{self.score: place[0], f"id__{beyond}": place[1]})[:count])
        return [*tied, *rows.filter(**{f"{self.score}__{beyond}": place[0]})[: count - len(tied)]]
