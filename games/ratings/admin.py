"""Ratings in the admin. They are read-only, because they are derived from the games' logs."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from accounts.admin.shared import ReadOnlyAdmin
from games.ratings.models import Record
from whist_service.kernel.admin_paging import InfinitePaginator

_GAMES_SHOWN = 50


@admin.register(Record)
class RatingAdmin(ReadOnlyAdmin):
    list_display = ("user", "variant", "rating", "rated_games", "games", "wins", "walkouts")
    list_filter = ("variant",)
    list_select_related = ("user",)
    search_fields = ("user__name", "user__username", "=user__id")
    search_help_text = _("A player's name, username or id")
    ordering = ("-rating", "-id")
    paginator = InfinitePaginator
    show_full_result_count = False
    fieldsets = (
        (None, {"fields": (("user", "variant"), ("rating", "best_rating"), ("mu", "sigma"))}),
        (_("Rated games"), {"fields": (("rated_games", "rated_wins", "rated_draws"), "history")}),
        (_("All games"), {"fields": (("games", "wins", "draws"), ("walkouts", "streak", "best_streak"))}),
    )
    readonly_fields = ("history",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Record]:
        return Record.objects.filter(user__isnull=False)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description=format_lazy(_("The last {count}"), count=_GAMES_SHOWN))
    def history(self, record: Record) -> str:
        entries = record.entries.filter(rated=True).order_by("-id")
        return render_to_string("ratings/history.html", {"entries": entries[:_GAMES_SHOWN]})
