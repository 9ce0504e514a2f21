"""Tables in the admin. It reads through the views, as anyone does, and writes through the services."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from unfold.admin import ModelAdmin

from accounts.models import User
from games.rules.terms import Status
from games.rules.views import Reader
from games.tables import access, narration, selectors, store
from games.tables.models import Participant, TableRow
from games.tables.services import directing
from games.tables.table import Table
from games.tables.views import TableView, view_table
from whist_service.kernel.admin_paging import InfinitePaginator

HIDDEN = _("Hidden: a daily board")
"""Staff may have yet to play it, and even its bids and tricks would help them."""


def _reader(table: Table) -> Reader:
    # An admin may well be playing, so not even a spectator's cards are shown until the game is over.
    return access.onlooker(table) if table.state.status.is_over else Reader(blind=True)


def _view(row: TableRow) -> TableView:
    table = store.from_row(row)
    return view_table(table, _reader(table))


@admin.register(TableRow)
class TableAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ("__str__", "status", "players", "score", "visibility", "rated", "created_at")
    list_filter = ("status", "variant", "visibility", "rated", "created_at")
    search_fields = ("id",)
    search_help_text = _("A table's id or invite code, or a player's name or username")
    ordering = ("-created_at", "-id")
    sortable_by = ("created_at",)
    list_per_page = 50
    paginator = InfinitePaginator
    show_full_result_count = False
    actions = ("abandon",)
    fields = readonly_fields = (
        *("id", "variant", "status", "players", "score", "rules"),
        *("visibility", "rated", "turn_seconds", "created_at", "updated_at", "log"),
    )

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_abandon_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("tables.change_tablerow")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[TableRow], search_term: str
    ) -> tuple[QuerySet[TableRow], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        users = User.objects.filter(Q(name__icontains=term) | Q(username__icontains=term) | Q(id=term))
        theirs = Participant.objects.filter(user__in=users).values("table_id")
        found = Q(id__startswith=term.lower()) | Q(invite_code=access.as_invite_code(term)) | Q(id__in=theirs)
        return queryset.filter(found), False

    @admin.display(description=_("Players"))
    def players(self, row: TableRow) -> str:
        return ", ".join(narration.occupant(each.seat, each.name, away=each.away) for each in _view(row).seats)

    @admin.display(description=pgettext_lazy("of a game", "Score"))
    def score(self, row: TableRow) -> str:
        if store.from_row(row).setup.daily:
            return str(HIDDEN)
        view = _view(row)
        score, games = narration.tally(view.score), narration.tally(view.games)
        return _("%(score)s (games: %(games)s)") % {"score": score, "games": games} if view.rules.rubber else score

    @admin.display(description=_("Rules"))
    def rules(self, row: TableRow) -> str:
        return narration.options(_view(row).rules)

    @admin.display(description=_("Log"))
    def log(self, row: TableRow) -> str:
        table = store.from_row(row)
        if table.setup.daily:
            return str(HIDDEN)
        reader = _reader(table)
        events = selectors.events_after(table, reader, 0, limit=table.state.seq).events
        lines = [(event, narration.narrate(event)) for event in events]
        return render_to_string("tables/log.html", {"lines": lines, "cards_hidden": reader.blind})

    @admin.action(description=_("Abandon the selected tables"), permissions=["abandon"])
    def abandon(self, request: HttpRequest, queryset: QuerySet[TableRow]) -> HttpResponse | None:
        rows = list(queryset.filter(status__in=[Status.WAITING, Status.PLAYING]))
        if rows and "confirmed" not in request.POST:
            context = self.admin_site.each_context(request) | {
                "title": _("Abandon these tables?"),
                "opts": self.opts,
                "tables": [(row, self.players(row)) for row in rows],
                "checkbox": ACTION_CHECKBOX_NAME,
            }
            return TemplateResponse(request, "tables/confirm_abandon.html", context)
        for row in rows:
            directing.abandon(table_id=row.id)
            self.log_change(request, row, "Abandoned.")
        self.message_user(
            request, _("Abandoned: %(count)d.") % {"count": len(rows)} if rows else _("Those games were already over.")
        )
        return None
