"""The daily deal in the admin. Staff may have yet to play, so it shows no card and no board's result."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin.shared import ReadOnlyAdmin
from games.daily.models import Attempt, Day


@admin.register(Day)
class DayAdmin(ReadOnlyAdmin):
    list_display = fields = ("date", "variant", "players", "boards_finished")
    list_filter = ("variant",)
    ordering = ("-date", "variant")
    list_per_page = 20

    def get_queryset(self, request: HttpRequest) -> QuerySet[Day]:
        # Subqueries, so that only the days on the page are counted.
        attempts = Attempt.objects.filter(board__day=OuterRef("pk"), is_expert=False).values("board__day")
        return Day.objects.annotate(
            player_count=Subquery(attempts.annotate(count=Count("user", distinct=True)).values("count")),
            finished_count=Subquery(attempts.annotate(count=Count("net")).values("count")),
        )

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description=_("Players"))
    def players(self, day: Any) -> int:
        return day.player_count or 0

    @admin.display(description=_("Boards finished"))
    def boards_finished(self, day: Any) -> int:
        return day.finished_count or 0
