"""The `ModelAdmin` that lists clubs, and the URLs of a club's pages."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from unfold.admin import ModelAdmin

from games.clubs.admin import attendance, evenings, member_import, members, seasons, settings
from games.clubs.admin.pages import ClubPage
from games.clubs.models import Club
from games.clubs.selectors.access import organised_by
from games.tournaments.admin.pages import current_user
from games.tournaments.selectors.access import MAY_CREATE, MAY_RUN

_SEASON, _MEMBER, _EVENING = "seasons/<slug:season_id>", "members/<slug:member_id>", "evenings/<slug:evening_id>"
_PAGES: dict[str, tuple[str, type[ClubPage]]] = {
    "settings": ("settings", settings.Settings),
    "organisers": ("organisers", settings.Organisers),
    "download": ("download", settings.Download),
    "delete": ("delete", settings.Delete),
    "members": ("members", members.MemberList),
    "import": ("add-members", member_import.PreviewMembers),
    "import-confirm": ("add-members/confirm", member_import.AddPreviewedMembers),
    "member": (_MEMBER, members.Edit),
    "promote": (f"{_MEMBER}/promote", members.Promote),
    "merge": (f"{_MEMBER}/merge", members.Merge),
    "erase": (f"{_MEMBER}/erase", members.Erase),
    "new-season": ("new-season", seasons.NewSeason),
    "table": (_SEASON, seasons.Overview),
    "rules": (f"{_SEASON}/rules", seasons.ChangeSeason),
    "delete-season": (f"{_SEASON}/delete", seasons.DeleteSeason),
    "print": (f"{_SEASON}/print", seasons.Print),
    "export": (f"{_SEASON}/table.<slug:kind>", seasons.Export),
    "new-evening": ("new-evening", evenings.NewEvening),
    "add-tournament": ("add-tournament", evenings.AddTournament),
    "evening": (_EVENING, evenings.ChangeEvening),
    "remove-evening": (f"{_EVENING}/remove", evenings.RemoveEvening),
    "delete-evening": (f"{_EVENING}/delete", evenings.DeleteEvening),
    "attendance": (f"{_EVENING}/who-came", attendance.Attendance),
}


@admin.register(Club)
class ClubAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ("name", "time_zone", "language")
    search_fields = ("name",)
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Club]:
        return organised_by(current_user(request))

    def get_urls(self) -> list[URLPattern]:
        own = [
            path(f"<slug:club_id>/{route}/", self.admin_site.admin_view(page.as_view()), name=f"club-{name}")
            for name, (route, page) in _PAGES.items()
        ]
        return [*own, *super().get_urls()]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return settings.Create.as_view()(request)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return seasons.Overview.as_view()(request, club_id=object_id)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(MAY_RUN)

    def has_change_permission(self, request: HttpRequest, obj: Club | None = None) -> bool:
        return request.user.has_perm(MAY_RUN)

    def has_view_permission(self, request: HttpRequest, obj: Club | None = None) -> bool:
        return request.user.has_perm(MAY_RUN)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(MAY_CREATE)

    def has_delete_permission(self, request: HttpRequest, obj: Club | None = None) -> bool:
        return False
