"""Creates a tournament, and changes its settings, organisers and boards."""

from collections.abc import Mapping, Sequence
from copy import copy
from datetime import UTC, datetime
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Field
from django.utils import translation
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.models import User
from games.rules.deals import Deal
from games.tournaments.models import Action, Board, Tournament
from games.tournaments.selectors.wording import became
from games.tournaments.services import timetable
from games.tournaments.services.common import audit, organising
from games.tournaments.services.roster import admit_from_waiting_list
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.languages import NORWEGIAN, number

SETTINGS = frozenset(field.name for field in Tournament._meta.concrete_fields if field.editable)
_MAX_LOGGED_LENGTH = 200


def organiser_defaults() -> dict[str, Any]:
    """The settings with which the admin starts a new tournament, where they differ from the API's."""
    language = NORWEGIAN if translation.get_language() == NORWEGIAN else ""
    return {"shuffle": True, "individuals": True, "language": language}


@transaction.atomic
def create_tournament(*, by: User | None, settings: Mapping[str, Any], app_id: str = "") -> Tournament:
    """Create a tournament with `by` as its organiser, acting through `app_id`. The caller checks that they may."""
    tournament = Tournament(app_id=app_id or None)
    _apply(tournament, settings)
    if by:
        tournament.organisers.add(by)
    audit(tournament, by, Action.CREATED)
    return tournament


def change_settings(
    *, tournament_id: str, by: User | None, settings: Mapping[str, Any], reason: str = ""
) -> Tournament:
    """Change the given settings on a freshly locked row, so that a stale form can't overwrite its state."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        old = copy(tournament)
        if changed := _apply(tournament, settings):
            audit(tournament, by, Action.SETTINGS_CHANGED, lambda: _changes(old, tournament, changed), reason)
        if timetable.SETTINGS.intersection(changed):
            timetable.reschedule(tournament)
        admit_from_waiting_list(tournament)
        return tournament


def set_organiser(*, tournament_id: str, by: User, user: User, organises: bool) -> None:
    with organising(tournament_id, by, even_if_over=True) as tournament:
        if organises == tournament.organisers.contains(user):
            return
        if organises:
            tournament.organisers.add(user)
        elif tournament.organisers.count() == 1 and not by.is_superuser:
            raise Refusal(Code.CONFLICT, _("A tournament needs an organiser. Add another one first."))
        else:
            tournament.organisers.remove(user)
        audit(
            tournament,
            by,
            Action.SETTINGS_CHANGED,
            lambda: _("An organiser was added.") if organises else _("An organiser was removed."),
        )


def import_boards(*, tournament_id: str, by: User, deals: Sequence[Deal]) -> None:
    """Store deals as boards 1, 2, 3 and so on, replacing any that were imported before."""
    with organising(tournament_id, by) as tournament:
        if not tournament.system.uses_boards:
            raise Refusal(Code.INVALID, _("Only a duplicate tournament has boards."))
        if tournament.has_begun:
            raise Refusal(Code.WRONG_PHASE, _("Boards can be imported only before the first round is paired."))
        tournament.boards.all().delete()
        Board.objects.bulk_create(
            Board(tournament=tournament, number=number, data=msgspec.to_builtins(deal))
            for number, deal in enumerate(deals, 1)
        )
        audit(tournament, by, Action.BOARDS_IMPORTED, lambda: _("%(count)d boards.") % {"count": len(deals)})


def _apply(tournament: Tournament, settings: Mapping[str, Any]) -> list[str]:
    """Validate and save settings, and return the names of those that changed."""
    settings = dict(settings)
    if settings.pop("rubber", False):
        raise invalid("rubber", _("A tournament can't play rubbers, since each round is a set number of hands."))
    if unknown := sorted(settings.keys() - SETTINGS):
        raise Refusal(Code.INVALID, f"{unknown[0]}: no such setting.", unknown[0])
    changed = [name for name, value in settings.items() if getattr(tournament, name) != value]
    for name in changed:
        setattr(tournament, name, settings[name])
    try:
        tournament.full_clean(exclude=[f.name for f in Tournament._meta.concrete_fields if f.name not in SETTINGS])
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise invalid(name, " ".join(messages)) from None
    if tournament.starts_at:  # PostgreSQL refuses an offset of 16 hours or more.
        tournament.starts_at = tournament.starts_at.astimezone(UTC)
    if "starts_at" in changed:
        tournament.start_tried_for = None
    tournament.save()
    return changed


def _changes(old: Tournament, new: Tournament, changed: Sequence[str]) -> str:
    return " ".join(
        became(capfirst(field.verbose_name), _in_words(old, field), _in_words(new, field))
        for field in Tournament._meta.concrete_fields
        if field.name in changed
    )


def _in_words(tournament: Tournament, field: "Field[Any, Any]") -> str:
    """Write a setting's value for the log."""
    match value := getattr(tournament, field.name):
        case None | "":
            return pgettext("setting", "empty")
        case bool():
            return _("yes") if value else _("no")
        case datetime():
            return f"{value.astimezone(tournament.zone):%Y-%m-%d %H:%M:%S %Z}"
        case str():
            label = dict(field.flatchoices).get(value, value)
            return _("“%(text)s”") % {"text": Truncator(label).chars(_MAX_LOGGED_LENGTH)}
        case _:
            return number(value) if isinstance(value, float) else str(value)
