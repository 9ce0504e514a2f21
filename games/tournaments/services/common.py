"""What all services share: the lock, the permission check and the audit log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import User
from games.tournaments.models import Action, AuditEntry, Entry, EntryStatus, Tournament
from games.tournaments.models.audit import MAX_REASON_LENGTH
from games.tournaments.selectors.access import no_such_tournament, require_organiser
from games.tournaments.selectors.ways_back import why_over
from games.tournaments.signals import tournament_changed
from whist_service.kernel.errors import Code, Refusal


@contextmanager
def locked(tournament_id: str) -> Iterator[Tournament]:
    """Lock the tournament in a transaction, so that changes to it happen one at a time."""
    with transaction.atomic():
        if (tournament := Tournament.objects.select_for_update().filter(pk=tournament_id).first()) is None:
            raise no_such_tournament()
        yield tournament
        tournament_changed.send(Tournament, tournament=tournament)
        tournament.mark_changed()


@contextmanager
def organising(tournament_id: str, by: User | None, *, even_if_over: bool = False) -> Iterator[Tournament]:
    """Lock the tournament, and check that `by` organises it. `by` is None for an automatic action."""
    with locked(tournament_id) as tournament:
        if by:
            require_organiser(by, tournament)
        if not even_if_over:
            require_not_over(tournament)
        yield tournament


def require_not_over(tournament: Tournament) -> None:
    if refusal := why_over(tournament):
        raise refusal


def require_playing(entry: Entry) -> None:
    if entry.status != EntryStatus.ACTIVE:
        raise Refusal(Code.WRONG_PHASE, _("Entry %(number)d is not playing.") % {"number": entry.number})


def check_reason(reason: str, otherwise: str) -> None:
    if not reason.strip():
        raise Refusal(Code.INVALID, otherwise, "reason")


def get_entry(tournament: Tournament, number: int) -> Entry:
    if (entry := tournament.entries.filter(number=number).first()) is None:
        raise Refusal(Code.NOT_FOUND, _("There is no entry %(number)d.") % {"number": number}, "entry")
    return entry


def audit(
    tournament: Tournament,
    by: User | None,
    action: Action,
    detail: str | Callable[[], str] = "",
    reason: str = "",
    entry: Entry | None = None,
) -> None:
    """Add a line to the log. Give `detail` as a function, so that it is written in the log's language."""
    if len(reason) > MAX_REASON_LENGTH:
        too_long = _("A reason has at most %(count)d characters.") % {"count": MAX_REASON_LENGTH}
        raise Refusal(Code.INVALID, too_long, "reason")
    with log_language(tournament, by):
        written = detail if isinstance(detail, str) else detail()
    AuditEntry.objects.create(
        tournament=tournament,
        actor=by,
        automatic=by is None,
        action=action,
        entry=entry,
        detail=written,
        reason=reason.strip(),
    )


def log_language(tournament: Tournament, by: User | None) -> translation.override:
    """The tournament's language. If it has none, people write in their own, and the service in its default."""
    return translation.override(tournament.language or (translation.get_language() if by else settings.LANGUAGE_CODE))


# Names from release 1.0.
def require_reason(reason: str, of_what: str) -> None:
    check_reason(reason, f"Give a reason for {of_what}.")
