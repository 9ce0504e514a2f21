"""Gives a row's history a true pager, in the admins whose long lists are not counted."""

from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.utils.functional import cached_property
from unfold.paginator import InfinitePaginator


class _Paginator(InfinitePaginator):  # type: ignore[misc]
    """Django pages a history with the list's paginator, and prints its count, which the theme makes up."""

    @cached_property
    def count(self) -> int:
        return int(self.object_list.count() if self.object_list.model is LogEntry else super().count)


def apply() -> None:
    for model in filter(admin.site.is_registered, apps.get_models()):
        if (model_admin := admin.site.get_model_admin(model)).paginator is InfinitePaginator:
            model_admin.paginator = _Paginator  # type: ignore[misc]
