"""What the services share: the club's lock, the permission check and the checking of settings."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User
from games.clubs.models import Club, Season
from games.clubs.selectors.access import get_club, require_organiser
from games.tournaments.services.entries import clean_text
from whist_service.kernel.errors import Code, Refusal, invalid


@contextmanager
def organising(club_id: str, by: User | None) -> Iterator[Club]:
    """Lock the club in a transaction, and check that `by` organises it. `by` is None for an automatic action."""
    with transaction.atomic():
        club = get_club(club_id, Club.objects.select_for_update())
        if by:
            require_organiser(by, club)
        yield club


def save_settings(row: Club | Season, settings: Mapping[str, Any]) -> None:
    known = {field.name for field in row._meta.concrete_fields if field.editable}
    if unknown := sorted(settings.keys() - known):
        raise invalid(unknown[0], "no such setting.")
    for name, value in settings.items():
        setattr(row, name, value)
    row.name = clean_text(row.name, "name", required=True)
    try:
        row.full_clean(exclude=[field.name for field in row._meta.concrete_fields if field.name not in known])
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise Refusal(Code.INVALID, " ".join(messages), name) from None
    row.save()
