"""Paging for the admin's lists that may be too long to count."""

from django.utils.functional import cached_property
from unfold import paginator

MAX_COUNTED = 1000


class InfinitePaginator(paginator.InfinitePaginator):  # type: ignore[misc]
    """The theme makes its count up, and a history and "Select all" print it. Its templates know it by this name."""

    @cached_property
    def count(self) -> int:
        counted = int(self.object_list[: MAX_COUNTED + 1].count())
        return counted if counted <= MAX_COUNTED else int(super().count)
