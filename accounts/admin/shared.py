"""Helpers for the admin classes of every app."""

from collections.abc import Collection
from typing import Any

from django.db.models import Model
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext
from unfold.admin import ModelAdmin


class ReadOnlyAdmin(ModelAdmin):  # type: ignore[misc]
    """Staff can't add or edit these rows."""

    list_per_page = 50

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def link(url: str, text: object) -> str:
    return format_html('<a href="{}" class="text-primary-600 dark:text-primary-500">{}</a>', url, text)


def log_and_report(admin: ModelAdmin, request: HttpRequest, rows: Collection[Model], done: str) -> None:
    """Records an action in each row's history, and tells the user how many rows it changed.

    Mark `done` with `gettext_noop`. The history is kept in English, and the message is translated.
    """
    for row in rows:
        admin.log_change(request, row, f"{done}.")
    admin.message_user(request, f"{gettext(done)}: {len(rows)}.")
