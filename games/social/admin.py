"""Avatars in the admin, where staff can delete an offensive one."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from accounts.admin.shared import ReadOnlyAdmin, link
from games.social import avatars
from games.social.models import Avatar
from whist_service.kernel.admin_paging import InfinitePaginator


@admin.register(Avatar)
class AvatarAdmin(ReadOnlyAdmin):
    list_display = ("user", "picture", "updated_at")
    list_select_related = ("user",)
    search_fields = ("user__name", "user__username", "user__id__exact")
    search_help_text = _("A player's name, username or id")
    ordering = ("-updated_at",)
    paginator = InfinitePaginator
    show_full_result_count = False
    fields = readonly_fields = ("user", "picture", "updated_at")

    @admin.display(description="URL")
    def picture(self, avatar: Avatar) -> str:
        # A link and not an image, so that opening the list tells no other host about the staff.
        return link(avatar.url, Truncator(avatar.url).chars(80))

    def delete_model(self, request: HttpRequest, obj: Avatar) -> None:
        avatars.take_down(user_id=obj.user_id)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Avatar]) -> None:
        for avatar in queryset:
            avatars.take_down(user_id=avatar.user_id)
