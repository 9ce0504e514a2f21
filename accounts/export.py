"""Exports all the data that the service holds about one user."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.utils import timezone
from django.utils.translation import gettext_noop
from msgspec import Meta, Struct

from accounts import signals, views
from accounts.models import User
from whist_service.kernel import limits

MAX_EXPORTS_PER_HOUR = 10


class DataExport(Struct, frozen=True):
    """All that the service holds about the caller."""

    exported_at: datetime
    account: views.UserView
    sections: Annotated[dict[str, Any], Meta(description="By topic: `tables`, `devices`, `blocks` and so on.")]


def export(user: User) -> DataExport:
    limits.spend(gettext_noop("exports by this user"), user.id, MAX_EXPORTS_PER_HOUR, 3600)
    answers: list[tuple[Any, Any]] = signals.export_requested.send(User, user=user)
    sections = {name: content for _, more in answers for name, content in more.items()}
    return DataExport(timezone.now(), views.view_user(user), msgspec.to_builtins(dict(sorted(sections.items()))))
