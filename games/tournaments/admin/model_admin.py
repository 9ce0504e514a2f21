"""The `ModelAdmin` that lists tournaments, and the URLs of the organiser's pages."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from django.utils import formats
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold.admin import ModelAdmin
from unfold.decorators import display

from games.tournaments.admin import (
    draw,
    entries,
    finishing,
    import_export,
    list_import,
    lists,
    organisers,
    rounds,
    scores,
    setup,
)
from games.tournaments.admin.overview import Overview
from games.tournaments.admin.pages import Page, current_user
from games.tournaments.admin.totals import Totals
from games.tournaments.models import Tournament, TournamentStatus
from games.tournaments.selectors.access import organised_by

_ROUND = "rounds/<int:round_number>"
_TABLE = f"{_ROUND}/tables/<int:table_number>"
_PAGES: dict[str, tuple[str, type[Page]]] = {
    "settings": ("settings", setup.Settings),
    "share": ("share", organisers.Share),
    "entrants": ("entrants", lists.EntryList),
    "import": ("entrants/import", list_import.PreviewEntries),
    "import-confirm": ("entrants/import/confirm", list_import.AddPreviewedEntries),
    "add-one": ("entrants/add", entries.AddEntry),
    "add-bots": ("entrants/add-bots", entries.AddBots),
    **{name: (f"entrants/<int:entry_number>/{name}", page) for name, page in lists.ENTRY_DIALOGS.items()},
    "round": (_ROUND, lists.RoundMatches),
    "draw": (f"{_ROUND}/draw", rounds.Pair),
    "start": (f"{_ROUND}/start", rounds.Start),
    "undo": (f"{_ROUND}/undo", rounds.Undo),
    "swap": (f"{_ROUND}/swap", draw.Swap),
    "scores": (f"{_ROUND}/scores", scores.RoundScores),
    "table": (_TABLE, scores.MatchScore),
    "award": (f"{_TABLE}/award", scores.Award),
    "take-out": (f"{_TABLE}/take-out", scores.RemoveScore),
    "totals": ("totals", Totals),
    "pause": ("pause", rounds.Pause),
    "resume": ("resume", rounds.Resume),
    "finish": ("finish", finishing.Finish),
    "cancel": ("cancel", rounds.Cancel),
    "reopen": ("reopen", rounds.Reopen),
    "standings": ("standings", lists.Standings),
    "log": ("log", lists.Log),
    "boards": ("boards", import_export.ImportBoards),
    "print": ("print/<slug:name>", import_export.Print),
    "download": ("download/<str:name>", import_export.Download),
}
# Each state is listed, since the theme shows the stored value of one that is not.
_COLOURS = dict.fromkeys(TournamentStatus, "") | {
    TournamentStatus.REGISTRATION: "info",
    TournamentStatus.RUNNING: "success",
    TournamentStatus.PAUSED: "warning",
}


@admin.register(Tournament)
class TournamentAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ("name", "date", "state", "format", "variant", "venue", "created")
    list_filter = ("status", "format", "venue")
    search_fields = ("name",)
    list_per_page = 50
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return organised_by(current_user(request))

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("organisers/", guarded(organisers.Organisers.as_view()), name="desk-organisers"),
            *(
                path(f"<slug:tournament_id>/{route}/", guarded(page.as_view()), name=f"desk-{name}")
                for name, (route, page) in _PAGES.items()
            ),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return setup.Create.as_view()(request)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return Overview.as_view()(request, tournament_id=object_id)

    def history_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return lists.Log.as_view()(request, tournament_id=object_id)

    def has_delete_permission(self, request: HttpRequest, obj: Tournament | None = None) -> bool:
        return bool(super().has_delete_permission(request, obj)) and (obj is None or obj.is_over)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Name only the tournament. Django would list every row under it, by its model's name."""
        return [str(each) for each in objs], {str(self.opts.verbose_name_plural): len(objs)}, set(), []

    @display(description=gettext_lazy("Date"))  # type: ignore[untyped-decorator]
    def date(self, tournament: Tournament) -> str:
        return formats.date_format(tournament.day)

    @display(description=gettext_lazy("State"), ordering="status", label=_COLOURS)  # type: ignore[untyped-decorator]
    def state(self, tournament: Tournament) -> tuple[str, str]:
        return tournament.status, tournament.get_status_display()

    @display(description=gettext_lazy("Created at"), ordering="created_at")  # type: ignore[untyped-decorator]
    def created(self, tournament: Tournament) -> str:
        return formats.date_format(tournament.created_at.astimezone(tournament.zone), _("j M Y, H:i T"))
